//! Runs the user's program, and finds what it wrote.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use iac_core::manifest::{FILE_NAME, OUT_DIRECTORY, RECEIPT_VARIABLE};
use serde_json::Value;

use crate::args::{Build, Program};
use crate::failure::{Failure, Result};

/// The folder that holds `iac.out`, after running the program unless that is skipped.
pub fn root(program: &Program) -> Result<PathBuf> {
    if !program.skip_synth {
        return synthesize(&program.build);
    }
    let manifest = Path::new(OUT_DIRECTORY).join(FILE_NAME);
    let root = root_from_environment().or_else(|| nearest_folder_with(&manifest));
    root.ok_or_else(|| {
        Failure::with_help(
            format!("there is no {} here or above", manifest.display()),
            "leave out --skip-synth, or bring iac.out from the job that ran `cargo iac synth`",
        )
    })
}

/// Runs the program. It says where it wrote, so an old `iac.out` is never taken for its work.
pub fn synthesize(build: &Build) -> Result<PathBuf> {
    let receipt = tempfile::NamedTempFile::new()
        .map_err(|error| Failure::io("write to", &env::temp_dir(), error))?;
    let mut cargo = cargo_run(build)?;
    cargo.env(RECEIPT_VARIABLE, receipt.path());
    let cannot_run = |error: io::Error| {
        Failure::with_help(
            format!("cannot run cargo: {error}"),
            "install Rust, or pass --skip-synth to use iac.out as it is",
        )
    };
    let mut child = cargo.stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
    let mut built = false;
    if let Some(mut stdout) = child.stdout.take().map(BufReader::new) {
        built = build_succeeds(&mut stdout);
        // What the program prints must not mix with this command's own result.
        let _ = io::copy(&mut stdout, &mut io::stderr());
    }
    let status = child.wait().map_err(cannot_run)?;
    if !built {
        return Err(Failure::new(
            "the program did not build, so nothing was done",
        ));
    } else if !status.success() {
        let summary = format!("the program failed ({status}), so nothing was done");
        return Err(Failure::new(summary));
    }
    match fs::read_to_string(receipt.path()) {
        Ok(root) if !root.is_empty() => Ok(root.into()),
        _ => Err(Failure::with_help(
            "the program ended without synthesizing",
            "end `main` with `app.synth()?`",
        )),
    }
}

/// The nearest folder upward that has a `Cargo.toml`.
pub fn package_folder() -> Option<PathBuf> {
    nearest_folder_with(Path::new("Cargo.toml"))
}

fn cargo_run(build: &Build) -> Result<Command> {
    let manifest = match &build.manifest_path {
        Some(path) => fs::metadata(path)
            .and_then(|_| std::path::absolute(path))
            .map_err(|error| Failure::io("read", path, error))?,
        None => package_folder()
            .map(|folder| folder.join("Cargo.toml"))
            .ok_or_else(|| {
                Failure::with_help(
                    "there is no Cargo.toml here or above",
                    "start a project with `cargo iac new NAME`, or pass --skip-synth to use iac.out",
                )
            })?,
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // The program sees the same folder wherever the user stands.
    cargo.current_dir(manifest.parent().unwrap_or(&manifest));
    cargo.args(["run", "--message-format=json-render-diagnostics"]);
    cargo.arg("--manifest-path").arg(&manifest);
    for (flag, value) in [
        ("package", &build.package),
        ("bin", &build.bin),
        ("example", &build.example),
        ("features", &build.features),
    ] {
        cargo.args(value.iter().map(|value| format!("--{flag}={value}")));
    }
    cargo.envs(build.hcl.then_some(("IAC_FORMAT", "hcl")));
    Ok(cargo)
}

/// Reads Cargo's messages up to the last. The program's own output follows them.
fn build_succeeds(stdout: &mut impl BufRead) -> bool {
    let lines = stdout.split(b'\n').map_while(io::Result::ok);
    lines
        .filter_map(|line| serde_json::from_slice::<Value>(&line).ok())
        .find(|message| message["reason"] == "build-finished")
        .is_some_and(|message| message["success"] == true)
}

/// As in synthesis, a relative root starts from the package.
fn root_from_environment() -> Option<PathBuf> {
    let root = env::var_os("IAC_ROOT").filter(|root| !root.is_empty())?;
    Some(package_folder().unwrap_or_default().join(root))
}

fn nearest_folder_with(file: &Path) -> Option<PathBuf> {
    let here = env::current_dir().ok()?;
    let mut folders = here.ancestors();
    let found = folders.find(|folder| folder.join(file).is_file());
    found.map(Path::to_owned)
}
