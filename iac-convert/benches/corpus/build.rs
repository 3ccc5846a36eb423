//! All the programs as one package, so that the providers' crates are built once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use iac_convert::Program;
use iac_test_support::{run, workspace_root};
use serde_json::Value;

use crate::Converted;

/// Formats and writes the programs. A file that is right already keeps its time.
pub fn write(all: &mut [Converted], work: &Path) {
    let mut manifest = "[package]\nname = \"corpus\"\nedition = \"2024\"\n\n[workspace]\n\n[profile.dev]\ndebug = false\nincremental = false\n".to_owned();
    let record = work.join("features.txt");
    // Features only grow, so that a run on a part builds no provider again.
    let known = fs::read_to_string(&record).unwrap_or_default();
    let mut features: BTreeSet<(&str, &str)> =
        known.lines().filter_map(|it| it.split_once('/')).collect();
    for Converted { name, program, .. } in all.iter_mut() {
        format(program, &work.join(&name));
        for (path, text) in program.files.iter().chain(&program.bindings) {
            write_file(&work.join(&name).join(path), text);
        }
        manifest += &format!("\n[[bin]]\nname = \"{name}\"\npath = \"{name}/src/main.rs\"\n");
        for (provider, own) in &program.providers {
            features.extend(own.iter().chain(&[""]).map(|feature| (*provider, *feature)));
        }
    }
    manifest += &format!(
        "\n[dependencies]\niac-core.path = {:?}\n",
        workspace_root().join("iac-core")
    );
    for provider in BTreeSet::from_iter(features.iter().map(|it| it.0)) {
        let own = Vec::from_iter(
            features
                .iter()
                .filter(|it| it.0 == provider && !it.1.is_empty())
                .map(|it| it.1),
        );
        manifest += &format!(
            "iac-{provider} = {{ path = {:?}, features = {own:?} }}\n",
            workspace_root().join("providers").join(provider)
        );
    }
    write_file(
        &record,
        &String::from_iter(
            features
                .iter()
                .map(|(provider, feature)| format!("{provider}/{feature}\n")),
        ),
    );
    write_file(&work.join("Cargo.toml"), &manifest);
}

/// rustfmt takes longer than all else, so a program that is as it was gets the files of the last run.
fn format(program: &mut Program, folder: &Path) {
    let (record, unformatted) = (
        folder.join("unformatted.txt"),
        format!("{:?}", program.files),
    );
    if fs::read_to_string(&record).is_ok_and(|it| it == unformatted) {
        for (path, text) in &mut program.files {
            *text = fs::read_to_string(folder.join(path)).expect("read a program");
        }
        return;
    }
    let _ = fs::remove_dir_all(folder);
    write_file(&record, &unformatted);
    program.format(folder).expect("run rustfmt");
}

fn write_file(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::write(path, text))
            .expect("write a program");
    }
}

/// The folders whose programs have a warning, or do not build, run or agree with their source.
/// The warnings of synthesis are printed: each should be a real mistake of the project.
pub fn prove(all: &[Converted], work: &Path, is_linted: bool) -> Vec<(String, String)> {
    let mut messages = compiler_messages("build", work);
    if is_linted {
        messages.extend(compiler_messages("clippy", work));
    }
    let failure = |it: &Converted| {
        if let Some(message) = messages.get(&it.name) {
            return Some(message.clone());
        }
        let root = tempfile::tempdir().expect("create a root");
        let ran = run(
            Command::new(work.join("target/debug").join(&it.name)).env("IAC_ROOT", root.path())
        );
        if ran.code != Some(0) {
            return Some(ran.stderr);
        }
        for warning in ran
            .stderr
            .split("\n\n")
            .filter(|it| it.starts_with("warning"))
        {
            println!("{}: {warning}\n", it.folder);
        }
        match it.catalog.compare(root.path()) {
            Ok(differences) => differences
                .first()
                .map(|first| format!("{} differences, such as {first}", differences.len())),
            Err(error) => Some(error.to_string()),
        }
    };
    all.iter()
        .filter_map(|it| Some((it.folder.clone(), failure(it)?)))
        .collect()
}

/// The first that each program gets.
fn compiler_messages(command: &str, work: &Path) -> BTreeMap<String, String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args([command, "--keep-going", "--message-format=json"])
        .current_dir(work)
        .env_remove("CARGO_TARGET_DIR");
    let output = cargo.output().expect("run cargo");
    let lines = String::from_utf8_lossy(&output.stdout).into_owned();
    let mut first = BTreeMap::new();
    for line in lines
        .lines()
        .filter_map(|it| serde_json::from_str::<Value>(it).ok())
    {
        if let Some((name, text)) = line["target"]["name"]
            .as_str()
            .zip(line["message"]["rendered"].as_str())
        {
            first
                .entry(name.to_owned())
                .or_insert_with(|| text.to_owned());
        }
    }
    let is_explained = output.status.success() || first.keys().any(|it| it.starts_with("c-"));
    assert!(
        is_explained,
        "{first:?}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    first
}
