//! The time that `cargo iac plan` adds to the bare engine when nothing needs rebuilding.
//!
//! Run with `cargo bench -p iac-cli --bench plan_overhead`. It fails if a plan with no changes is
//! over budget. One with changes starts the providers again to be read, and has none.

mod common;

use std::fs;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use iac_test_support::{Engine, run, workspace_root};

const BUDGET: Duration = Duration::from_millis(300);
const ROUNDS: usize = 11;
const PROVIDERS: &[&str] = &["local", "random"];

fn main() -> ExitCode {
    let mut within_budget = true;
    println!("| Engine | Plan | Bare engine | cargo iac | Added |\n|---|---|---|---|---|");
    for engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let iac = |arguments: &[&str]| common::cargo_iac(engine, PROVIDERS, root, arguments);
        run(&mut iac(&["new", ".", "--name", "plan-overhead"])).success();
        fs::copy(workspace_root().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        run(&mut iac(&["validate"])).success();
        run(&mut iac(&["plan"])).success();

        let mut bare = engine.command(PROVIDERS);
        bare.current_dir(root.join("iac.out/stacks/main"))
            .arg("plan");
        let mut measure = |case: &str, arguments: &[&str]| {
            let [bare, ours] = medians([&mut bare, &mut iac(arguments)]);
            let added = ours.saturating_sub(bare);
            let cells = [bare, ours, added].map(|time| format!("{} ms", time.as_millis()));
            println!("| {engine} | {case} | {} |", cells.join(" | "));
            added
        };
        measure("two additions", &["plan"]);
        run(&mut iac(&["deploy", "--auto-approve"])).success();
        within_budget &= measure("no changes", &["plan"]) < BUDGET;
        let main = root.join("src/main.rs");
        fs::write(
            &main,
            fs::read_to_string(&main).unwrap().replace("Hello", "Bye"),
        )
        .unwrap();
        run(&mut iac(&["synth"])).success();
        measure("a replacement", &["plan"]);
    }
    if !within_budget {
        eprintln!("a plan with no changes added more than {BUDGET:?}");
    }
    ExitCode::from(u8::from(!within_budget))
}

/// The commands take turns, so that a busy moment slows both.
fn medians(mut commands: [&mut Command; 2]) -> [Duration; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run(command).success();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2]
    })
}
