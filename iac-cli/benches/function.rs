//! What an unchanged function adds to a synthesis, beside Cargo's check of it through cargo-lambda.
//!
//! Run with `cargo bench -p iac-cli --bench function`. It fails if anything is compiled again.

mod common;

use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use iac_test_support::{Engine, path_with_cargo_lambda, run, workspace_root};

const ROUNDS: usize = 11;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let iac = |words: &str| {
        let mut command =
            common::cargo_iac(Engine::Tofu, &[], root, &Vec::from_iter(words.split(' ')));
        let own = command
            .get_envs()
            .find(|it| it.0 == "PATH")
            .and_then(|it| it.1);
        let lambda = path_with_cargo_lambda();
        let folders = env::split_paths(&lambda)
            .take(1)
            .chain(env::split_paths(own.unwrap()));
        command.env("PATH", env::join_paths(folders).unwrap());
        command
    };
    run(&mut iac("new . --name unchanged --template aws-lambda")).success();
    fs::copy(workspace_root().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    let mut alone = Command::new("cargo");
    alone.args([
        "lambda",
        "build",
        "--release",
        "--skip-target-check",
        "--package=handler",
    ]);
    alone
        .current_dir(root)
        .env("PATH", path_with_cargo_lambda());

    let mut commands = [iac("synth"), iac("list"), alone];
    for command in &mut commands {
        run(command).success();
    }
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run(command).success().never_says("Compiling");
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [synth, list, alone] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("synth: {synth:.2} s; list: {list:.2} s; cargo lambda build alone: {alone:.2} s");
}
