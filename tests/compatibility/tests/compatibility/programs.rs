//! A release's examples, templates and manual build and run with today's crates.
//!
//! They form one workspace, so that each provider is compiled once, with the features of all.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use iac_test_support::{path_with_cargo_lambda, run};
use serde_json::Value;
use toml::Table;

use crate::help::Help;
use crate::tree::{RELEASES, TODAY, Tree, cargo, entries, read_manifest, remove, write};

/// The package, inside a program's own, that a function is built from.
const HANDLER: &str = "handler";

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn released_programs_run_with_todays_crates() {
    for release in RELEASES.iter() {
        let workspace = assemble(release);
        let cargo = |arguments: &str| {
            let mut cargo = cargo(&workspace, &release.output("programs-built"));
            run(cargo.args(arguments.split(' '))).success()
        };
        let tested = cargo("test --workspace").stdout;
        let is_snippet = |line: &&str| line.contains("/tests/docs/") && line.ends_with("... ok");
        let passed = tested.lines().filter(is_snippet).count();
        assert_eq!(passed, count_snippets(release), "{tested}");

        // `--examples` selects the features that the tests had.
        let built =
            cargo("build --workspace --bins --examples --message-format=json-render-diagnostics");
        let messages = built.stdout.lines().map(serde_json::from_str::<Value>);
        let programs: Vec<_> = messages
            .map(Result::unwrap)
            .filter(|message| message["executable"].is_string())
            .filter(|message| !package_of(message).ends_with(HANDLER))
            .collect();
        assert!(!programs.is_empty(), "{built}");
        programs.iter().for_each(assert_synthesizes);
    }
}

/// The release's workspace, with today's crates in the place of its own.
fn assemble(release: &Tree) -> PathBuf {
    let workspace = release.output("programs");
    let root = workspace.join(&release.name);
    let mut manifest = release.unpack(&workspace);
    let dependencies = manifest["workspace"]["dependencies"].as_table_mut();
    for (_, dependency) in dependencies.unwrap().iter_mut() {
        let path = dependency.get("path").and_then(toml::Value::as_str);
        let path = path.map(|path| Path::new(path).strip_prefix(&release.name).unwrap());
        if let Some(path) = path.filter(|path| !path.starts_with("tests")) {
            remove(&root.join(path));
            let today = TODAY.root.join(path).display().to_string();
            dependency["path"] = today.into();
            dependency.as_table_mut().unwrap().remove("version");
        }
    }

    let mut members = entries(&root.join("examples"));
    members.retain(|folder| folder.join("Cargo.toml").exists());
    // The programs of `tests/providers` are those in `examples/providers`.
    for name in ["docs", "providers", "support"] {
        let package = root.join("tests").join(name);
        // The project's own tests are no user's programs.
        remove(&package.join("tests"));
        members.push(package);
    }
    members.extend(create_templates(release, &root));
    let handlers = members.iter().map(|it| it.join(HANDLER));
    members.extend(Vec::from_iter(handlers.filter(|it| it.exists())));
    let members = members.iter().map(|path| path.display().to_string());
    manifest["workspace"]["members"] = members.collect::<Vec<_>>().into();
    write(workspace.join("Cargo.toml"), manifest.to_string());
    TODAY.lock_versions(&workspace);
    workspace
}

/// A project of each template, as the released `cargo iac new` writes it.
fn create_templates(release: &Tree, root: &Path) -> Vec<PathBuf> {
    let create = |template: &String| {
        let folder = root.join(format!("template-{template}"));
        let mut new = Command::new(release.cli());
        new.args(["new", "--template", template, "--iac-path"]);
        run(new.args([&TODAY.root, &folder])).success();
        let mut manifest: Table = read_manifest(&folder);
        manifest.remove("workspace");
        manifest.remove("profile");
        write(folder.join("Cargo.toml"), manifest.to_string());
        folder
    };
    let help = Help::of(release, &["new".to_owned()]);
    help.values_of("--template").iter().map(create).collect()
}

fn count_snippets(release: &Tree) -> usize {
    let mut pages = entries(&release.root.join("docs"));
    pages.push(release.root.join("README.md"));
    let texts = pages.iter().map(|page| fs::read_to_string(page).unwrap());
    texts.map(|text| text.matches("```rust").count()).sum()
}

fn package_of(artifact: &Value) -> &Path {
    let manifest = Path::new(artifact["manifest_path"].as_str().unwrap());
    manifest.parent().unwrap()
}

/// Runs a program that Cargo reported, as `cargo run` would.
fn assert_synthesizes(artifact: &Value) {
    let package = package_of(artifact);
    let out = package.join("iac.out");
    remove(&out);
    let mut program = Command::new(artifact["executable"].as_str().unwrap());
    if package.join(HANDLER).exists() {
        program.env("PATH", path_with_cargo_lambda());
    }
    program.env("CARGO_MANIFEST_DIR", package);
    let finished = run(program.current_dir(package)).success();
    let wrote = out.join("stacks").is_dir() && !entries(&out.join("stacks")).is_empty();
    assert!(wrote, "no stack was written: {finished}");
}
