//! What the API's kinds cost to compile: `cargo bench -p iac-test-kubernetes`. Fails on a missed target.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use iac_test_support::{run, workspace_root};

const TARGET_SECONDS: f64 = 2.0;

fn main() -> ExitCode {
    // `cargo test --all-targets` also starts this, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().unwrap();
    cargo(scratch.path(), "build -p iac-core");
    let measure = |features: &str, runs| {
        let times = (0..runs).map(|_| compile(scratch.path(), features));
        let best = times.fold(f64::INFINITY, f64::min);
        println!("compile iac-kubernetes with {features:<28}{best:>6.2} s");
        best
    };
    let time = measure("rbac,admissionregistration", 3);
    measure("apps", 1);
    measure("full", 1);
    if time < TARGET_SECONDS {
        return ExitCode::SUCCESS;
    }
    println!("MISSED: rbac and admissionregistration must take under {TARGET_SECONDS} s");
    ExitCode::FAILURE
}

fn compile(scratch: &Path, features: &str) -> f64 {
    cargo(scratch, "clean -p iac-kubernetes");
    let start = Instant::now();
    cargo(scratch, &format!("build -p iac-kubernetes -F {features}"));
    start.elapsed().as_secs_f64()
}

fn cargo(scratch: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(workspace_root());
    // As for a dependency from a registry.
    command.env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_TARGET_DIR", scratch);
    run(command.args(arguments.split(' '))).success();
}
