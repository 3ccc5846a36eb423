//! Builds a binary of the Cargo workspace for Lambda, with cargo-lambda.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use cargo_metadata::{Metadata, MetadataCommand};
use iac_core::{Asset, Finding};
use serde_json::{Value, json};

use crate::base::{Architecture, naming};

pub(super) const RUNTIME: &str = "provided.al2023";
/// What that runtime has. Zig links against this version, whatever the machine has.
const GLIBC: &str = "2.34";
/// The file that the runtime starts.
pub(super) const BOOTSTRAP: &str = "bootstrap";

/// All that decides what is built.
#[derive(Debug)]
pub(super) struct Binary {
    pub name: String,
    pub architecture: Architecture,
    pub features: Vec<String>,
}

impl Binary {
    /// Functions with the same key share one build.
    pub fn key(&self) -> String {
        let (name, features) = (&self.name, self.features.join(","));
        format!("lambda {name} {} {features}", self.target())
    }

    fn target(&self) -> &'static str {
        match self.architecture {
            Architecture::X86_64 => "x86_64-unknown-linux-gnu",
            Architecture::Arm64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// Cargo decides whether there is anything to do. The workspace is that of the running program.
    pub fn build(&self, root: &Path) -> Result<Asset, Finding> {
        let folder = env::var_os("CARGO_MANIFEST_DIR").map_or(root.to_owned(), PathBuf::from);
        let workspace = MetadataCommand::new().current_dir(&folder).no_deps().exec();
        let workspace = workspace.map_err(|error| {
            Finding::error(
                "build-failed",
                format!("cannot read the Cargo workspace: {error}"),
            )
            .remedy("run the program with `cargo iac` or `cargo run`")
        })?;
        // Workspaces may share a target folder.
        let own = format!("{} {}", self.key(), workspace.workspace_root);
        let out = (workspace.target_directory.join("iac-lambda")).join(naming::id_for(&own));

        let mut cargo = tool("CARGO", "cargo", &folder);
        cargo.args(["lambda", "build", "--release", "--compiler=cargo-zigbuild"]);
        // Otherwise it would change the user's toolchain without asking.
        cargo.args(["--skip-target-check", "--output-format=binary"]);
        cargo.args([
            format!("--target={}.{GLIBC}", self.target()),
            format!("--package={}", self.package(&workspace)?),
            format!("--bin={}", self.name),
            format!("--flatten={}", self.name),
            format!("--lambda-dir={out}"),
            format!("--config=build.rustflags={}", portable_paths(&workspace)),
        ]);
        cargo.args(self.features.iter().map(|it| format!("--features={it}")));
        match cargo.stdout(io::stderr()).status() {
            Ok(status) if status.success() => Ok(Asset::archive(out.join(BOOTSTRAP))),
            _ => Err(self.failure(&folder)),
        }
    }

    fn package<'a>(&self, workspace: &'a Metadata) -> Result<&'a str, Finding> {
        let binaries = workspace.packages.iter().flat_map(|package| {
            let targets = package.targets.iter().filter(|it| it.is_bin());
            targets.map(|target| (target.name.as_str(), package.name.as_str()))
        });
        let own = Vec::from_iter(binaries.clone().filter(|it| it.0 == self.name));
        let (problem, remedy) = match own[..] {
            [(_, package)] => return Ok(package),
            [] => {
                let names = Vec::from_iter(binaries.map(|it| it.0)).join(", ");
                let remedy = format!("it has {names}; is the package among its `members`?");
                ("no binary", remedy)
            }
            _ => ("more than one binary", "rename one of them".to_owned()),
        };
        let message = format!("the Cargo workspace has {problem} `{}`", self.name);
        Err(Finding::error("unknown-binary", message).remedy(remedy))
    }

    /// The tools are looked for only now, so that a build that works pays nothing for it.
    fn failure(&self, folder: &Path) -> Finding {
        let (name, target) = (&self.name, self.target());
        let answer = |command: &mut Command| {
            let output = command.output().ok().filter(|it| it.status.success())?;
            String::from_utf8(output.stdout).ok()
        };
        let lambda =
            |words: &[&str]| answer(tool("CARGO", "cargo", folder).arg("lambda").args(words));
        let system = lambda(&["system", "--output-format=json"]);
        let system = system.and_then(|text| serde_json::from_str::<Value>(&text).ok());
        let libraries = ["--print=target-libdir", "--target", target];
        let libraries = answer(tool("RUSTC", "rustc", folder).args(libraries));

        let (code, problem, remedy) = if lambda(&["--version"]).is_none() {
            let remedy = "install it with `pip install cargo-lambda`, which brings Zig too";
            (
                "missing-tool",
                "cargo-lambda is not installed".into(),
                remedy.into(),
            )
        } else if system.is_some_and(|it| it["zig"]["version"].is_null()) {
            let remedy =
                "put `zig` on the PATH, or run `pip install ziglang` for the `python3` there";
            (
                "missing-tool",
                "cargo-lambda finds no Zig to link with".into(),
                remedy.into(),
            )
        } else if libraries.is_some_and(|it| !Path::new(it.trim_end()).is_dir()) {
            let problem = format!("Rust lacks the target {target}");
            (
                "missing-tool",
                problem,
                format!("run `rustup target add {target}`"),
            )
        } else {
            let remedy = format!(
                "mend the errors above; `cargo lambda build --release --bin {name} --target {target}` shows them again"
            );
            ("build-failed", "it does not compile".to_owned(), remedy)
        };
        Finding::error(code, format!("cannot build `{name}` for Lambda: {problem}")).remedy(remedy)
    }
}

/// Cargo or rustc, without what `cargo run` has said of the running program: some build scripts
/// watch those variables, and would run again.
fn tool(variable: &str, name: &str, folder: &Path) -> Command {
    let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| OsString::from(name)));
    command.current_dir(folder).stdin(Stdio::null());
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// Panic messages hold the paths of dependencies, so each machine would deploy a different binary.
fn portable_paths(workspace: &Metadata) -> Value {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let target = Some(workspace.target_directory.clone().into());
    let flag = |(path, name): (Option<PathBuf>, &str)| {
        Some(format!("--remap-path-prefix={}={name}", path?.display()))
    };
    json!(Vec::from_iter(
        [(home, "cargo"), (target, "target")]
            .into_iter()
            .filter_map(flag)
    ))
}
