//! Finds the user's package, and asks Cargo to run it.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use cargo_metadata::{Message, Metadata, MetadataCommand, Package, TargetKind};

use crate::args::Build;
use crate::failure::{Failure, Result};

pub const TARGET: &str = "CARGO_TARGET_DIR";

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
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["run", "--manifest-path"]).arg(&manifest);
    // The program sees the same folder wherever the user stands.
    let folder = member_folder(build, &manifest);
    cargo.current_dir(folder.as_deref().or(manifest.parent()).unwrap_or(&manifest));
    let target = env::var_os(TARGET).filter(|it| !it.is_empty());
    cargo.envs(target.and_then(|it| Some((TARGET, std::path::absolute(it).ok()?))));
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
    let mut messages = Message::parse_stream(stdout).map_while(|message| message.ok());
    let finished = messages.find_map(|message| match message {
        Message::BuildFinished(build) => Some(build.success),
        _ => None,
    });
    finished.unwrap_or_default()
}

/// The workspace of the chosen program.
pub fn workspace(build: &Build) -> Result<Metadata> {
    let mut cargo = MetadataCommand::new();
    cargo
        .manifest_path(manifest(build)?)
        .no_deps()
        .exec()
        .map_err(Failure::new)
}

pub fn manifest(build: &Build) -> Result<PathBuf> {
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

/// The folder of the workspace member that Cargo will run. Where the choice is wrong or unclear
/// there is none, and `cargo run` says why.
fn member_folder(build: &Build, manifest: &Path) -> Option<PathBuf> {
    // A package on its own is the usual case, and needs no second start of Cargo.
    if build.package.is_none() && !fs::read_to_string(manifest).ok()?.contains("members") {
        return None;
    }
    let workspace = workspace(build).ok()?;
    let is_selected = |package: &&Package| match &build.package {
        Some(spec) => spec.split('@').next() == Some(package.name.as_str()),
        None => workspace.workspace_default_members.contains(&package.id),
    };
    let mut candidates: Vec<_> = workspace.packages.iter().filter(is_selected).collect();
    candidates.retain(|package| has_program(package, build));
    if candidates.len() > 1 {
        candidates.retain(|package| package.default_run.is_some());
    }
    match candidates[..] {
        [package] => Some(package.manifest_path.parent()?.into()),
        _ => None,
    }
}

fn has_program(package: &Package, build: &Build) -> bool {
    let (kind, name) = match &build.example {
        Some(name) => (TargetKind::Example, Some(name)),
        None => (TargetKind::Bin, build.bin.as_ref()),
    };
    let mut targets = package.targets.iter();
    targets.any(|it| it.kind.contains(&kind) && name.is_none_or(|name| it.name == *name))
}
