//! What the benchmarks share.

use std::env;
use std::path::Path;
use std::process::Command;

use iac_test_support::{Engine, target_directory};

/// Through `cargo`, as a user starts it.
pub fn cargo_iac(engine: Engine, providers: &[&str], folder: &Path, arguments: &[&str]) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_cargo-iac")).with_file_name("");
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut command = Command::new("cargo");
    command.arg("iac").args(arguments).current_dir(folder);
    command.envs(engine.env(providers)).env("PATH", path);
    command.env("IAC_ENGINE", engine.binary());
    command.env("CARGO_TARGET_DIR", target_directory());
    command
}
