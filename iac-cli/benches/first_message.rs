//! The time from saving a wrong value to its message, beside that of `cargo iac validate`.
//!
//! Run with `cargo bench -p iac-cli --bench first_message`. It fails above a sixth.

mod common;

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use iac_test_support::{Engine, run, workspace_root};

const ROUNDS: usize = 5;

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let iac = |arguments: &[&str]| {
        run(&mut common::cargo_iac(
            Engine::Tofu,
            &["aws"],
            root,
            arguments,
        ))
    };
    iac(&["new", ".", "--name", "first-message", "--template", "aws"]).success();
    fs::copy(workspace_root().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    iac(&["validate"]).success();

    let main = root.join("src/main.rs");
    let wrong = fs::read_to_string(&main)
        .unwrap()
        .replace("Enabled", "Enabeld");
    // Without the denial, the value gets as far as the provider.
    let let_through = wrong.replace(".deny_warnings()", "");
    let cases = [
        (&wrong, "synth", "did you mean"),
        (&let_through, "validate", "the engine points at"),
    ];
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for ((program, command, message), times) in cases.iter().zip(&mut times) {
            fs::write(&main, program).unwrap();
            let start = Instant::now();
            let said = iac(&[command]);
            times.push(start.elapsed().as_secs_f64());
            assert!(
                said.code == Some(1) && said.stderr.contains(message),
                "{}",
                said.stderr
            );
        }
    }
    let [ours, engine] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!(
        "synth: {ours:.2} s; validate: {engine:.2} s; share: {:.3}",
        ours / engine
    );
    ExitCode::from(u8::from(ours * 6.0 > engine))
}
