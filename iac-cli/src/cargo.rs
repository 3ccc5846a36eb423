//! Finds the user's package, and asks Cargo to run it.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use crate::args::Build;
use crate::failure::{Failure, Result};

/// The nearest folder upward that has a `Cargo.toml`.
pub fn package_folder() -> Option<PathBuf> {
    nearest_folder_with(Path::new("Cargo.toml"))
}

pub fn nearest_folder_with(file: &Path) -> Option<PathBuf> {
    let here = env::current_dir().ok()?;
    let mut folders = here.ancestors();
    let found = folders.find(|folder| folder.join(file).is_file());
    found.map(Path::to_owned)
}

/// `cargo run` for the chosen program. Its standard output is for [`build_succeeds`].
pub fn run(build: &Build) -> Result<Command> {
    let manifest = manifest(build)?;
    let mut cargo = command("run", &manifest);
    // The program sees the same folder wherever the user stands.
    if let Some(folder) = member_folder(build, &manifest) {
        cargo.current_dir(folder);
    }
    cargo.arg("--message-format=json-render-diagnostics");
    for (flag, values) in [
        ("package", build.package.as_slice()),
        ("bin", build.bin.as_slice()),
        ("example", build.example.as_slice()),
        ("features", &build.features),
    ] {
        cargo.args(values.iter().map(|value| format!("--{flag}={value}")));
    }
    cargo.args(build.all_features.then_some("--all-features"));
    cargo.args(build.no_default_features.then_some("--no-default-features"));
    cargo.args(build.locked.then_some("--locked"));
    Ok(cargo)
}

/// Reads Cargo's messages up to the last. The program's own output follows them.
pub fn build_succeeds(stdout: &mut impl BufRead) -> bool {
    let lines = stdout.split(b'\n').map_while(io::Result::ok);
    lines
        .filter_map(|line| serde_json::from_slice::<Value>(&line).ok())
        .find(|message| message["reason"] == "build-finished")
        .is_some_and(|message| message["success"] == true)
}

fn manifest(build: &Build) -> Result<PathBuf> {
    match &build.manifest_path {
        Some(path) => fs::metadata(path)
            .and_then(|_| std::path::absolute(path))
            .map_err(|error| Failure::io("read", path, error)),
        None => package_folder()
            .map(|folder| folder.join("Cargo.toml"))
            .ok_or_else(|| {
                Failure::with_help(
                    "there is no Cargo.toml here or above",
                    "start a project with `cargo iac new NAME`, or pass --skip-synth to use iac.out",
                )
            }),
    }
}

fn command(verb: &str, manifest: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(manifest.parent().unwrap_or(manifest));
    cargo.args([verb, "--manifest-path"]).arg(manifest);
    cargo
}

/// The folder of the workspace member that Cargo will run. Where the choice is wrong or unclear
/// there is none, and `cargo run` says why.
fn member_folder(build: &Build, manifest: &Path) -> Option<PathBuf> {
    // A package on its own is the usual case, and needs no second start of Cargo.
    if build.package.is_none() && !fs::read_to_string(manifest).ok()?.contains("members") {
        return None;
    }
    let mut cargo = command("metadata", manifest);
    cargo.args(["--no-deps", "--format-version=1"]);
    let answer = cargo.stderr(Stdio::null()).output().ok()?;
    let workspace: Value = serde_json::from_slice(&answer.stdout).ok()?;

    let defaults = workspace["workspace_default_members"].as_array()?;
    let is_selected = |package: &&Value| match &build.package {
        Some(spec) => package["name"].as_str() == spec.split('@').next(),
        None => defaults.contains(&package["id"]),
    };
    let packages = workspace["packages"].as_array()?.iter();
    let mut candidates: Vec<_> = packages.filter(is_selected).collect();
    candidates.retain(|package| has_program(package, build));
    if candidates.len() > 1 {
        candidates.retain(|package| package["default_run"].is_string());
    }
    let [package] = candidates[..] else {
        return None;
    };
    Some(
        Path::new(package["manifest_path"].as_str()?)
            .parent()?
            .to_owned(),
    )
}

fn has_program(package: &Value, build: &Build) -> bool {
    let (kind, name) = match &build.example {
        Some(name) => ("example", Some(name)),
        None => ("bin", build.bin.as_ref()),
    };
    let mut targets = package["targets"].as_array().into_iter().flatten();
    targets.any(|it| it["kind"][0] == kind && name.is_none_or(|name| it["name"] == **name))
}
