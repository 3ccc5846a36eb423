//! Conda packages, installed once for each user.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run;

const CARGO_LAMBDA: [&str; 2] = ["cargo-lambda==1.9.2", "ziglang==0.17.1"];
const NODE: &str = "nodejs=22.22.3";
const RATTLER: &str = "py-rattler==0.30.0";

/// Installs conda-forge packages, such as `["etcd=3.6.5"]`, and returns their prefix. Programs are
/// in its `bin`.
pub fn install(packages: &[&str]) -> PathBuf {
    cached(&folder_name(packages), |prefix| {
        install_in(prefix, packages)
    })
}

/// Installs conda-forge packages in a new folder outside the cache, for another user to run.
pub fn install_in(prefix: &Path, packages: &[&str]) {
    eprintln!("installing {} in {}", packages.join(" "), prefix.display());
    // Installers share a download cache, so they take turns.
    let _turn = lock(&cache_directory().join("installer.lock"));
    run(installer().arg(prefix).args(packages)).success();
}

/// Installs npm packages, such as `["cdktf@0.21.0"]`, and returns a `node` command that finds them.
pub fn node_with(packages: &[&str]) -> Command {
    let bin = install(&[NODE]).join("bin");
    let path = path_with(&bin);
    let folder = cached(&format!("npm+{}", folder_name(packages)), |folder| {
        let mut npm = Command::new(bin.join("npm"));
        npm.args([
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--prefix",
        ]);
        run(npm.arg(folder).args(packages).env("PATH", &path)).success();
    });
    let mut node = Command::new(bin.join("node"));
    node.env("PATH", path)
        .env("NODE_PATH", folder.join("node_modules"));
    node
}

/// Installs cargo-lambda and Zig, and returns a `PATH` that has them.
pub fn path_with_cargo_lambda() -> OsString {
    path_with(&python_with(&CARGO_LAMBDA))
}

fn path_with(bin: &Path) -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [bin.to_owned()]
        .into_iter()
        .chain(env::split_paths(&inherited));
    env::join_paths(folders).expect("put a folder on the path")
}

/// Installs packages from PyPI, and returns the folder of their programs.
fn python_with(packages: &[&str]) -> PathBuf {
    let venv = cached(&packages.join("+").replace("==", "-"), |venv| {
        run(Command::new("python3").args(["-m", "venv"]).arg(venv)).success();
        run(Command::new(venv.join("bin/pip"))
            .arg("install")
            .args(packages))
        .success();
    });
    venv.join("bin")
}

fn folder_name(packages: &[&str]) -> String {
    packages.join("+").replace(
        |c: char| !c.is_ascii_alphanumeric() && !".+".contains(c),
        "-",
    )
}

/// A command that takes a prefix and then the packages.
fn installer() -> Command {
    if Command::new("micromamba").arg("--version").output().is_ok() {
        let mut command = Command::new("micromamba");
        command.args(["create", "--yes", "--quiet", "--override-channels"]);
        command.args(["--channel", "conda-forge", "--prefix"]);
        return command;
    }
    let mut command = Command::new(python_with(&[RATTLER]).join("python"));
    command.args(["-c", include_str!("install.py")]);
    command
}

/// A folder of the cache, which `fill` creates unless an earlier call finished doing so.
///
/// A conda prefix cannot be moved, so it is made in place and a marker is written last.
pub(crate) fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let cache = cache_directory();
    let folder = cache.join(name);
    let marker = folder.join(".complete");
    if marker.exists() {
        return folder;
    }
    let _lock = lock(&cache.join(format!("{name}.lock")));
    if !marker.exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder).expect("remove an interrupted install");
        }
        fill(&folder);
        fs::write(marker, "").expect("mark an install as complete");
    }
    folder
}

/// Waits for an exclusive lock, which ends with the returned file or the process.
pub(crate) fn lock(path: &Path) -> File {
    let acquire = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::create(path)?;
        file.lock().map(|()| file)
    };
    acquire().unwrap_or_else(|error| panic!("cannot lock {}: {error}", path.display()))
}

fn cache_directory() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    if let Some(chosen) = variable("IAC_TEST_TOOLS") {
        return std::path::absolute(chosen).expect("resolve IAC_TEST_TOOLS");
    }
    variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| env::home_dir().map(|home| home.join(".cache")))
        .expect("no home folder: set IAC_TEST_TOOLS")
        .join("iac-test-tools")
}
