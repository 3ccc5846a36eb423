//! Synthesis of programs that are easy to make quadratic. It fails if four times the program takes
//! more than eight times as long.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use iac_core::TerraformDataHandle;
use iac_core::prelude::*;

/// Each scope has five resources.
const SCOPES: [usize; 3] = [500, 1_000, 2_000];
/// Linear growth gives 4, and quadratic growth 16.
const MAX_RATIO: f64 = 8.0;

type Program = fn(&App, usize);

fn main() -> ExitCode {
    let programs: [(&str, Program); 4] = [
        ("plain resources", plain),
        ("moved scopes", moved_scopes),
        ("moved resources that another stack reads", moved_exports),
        ("an aspect that changes and prints each element", printed),
    ];
    let mut code = ExitCode::SUCCESS;
    for (name, program) in programs {
        let times = SCOPES.map(|scopes| fastest_of_three(program, scopes));
        let ratio = times[2] / times[0];
        println!("{name}: {times:.3?} s for {SCOPES:?} scopes, {ratio:.1} times");
        if ratio > MAX_RATIO {
            eprintln!("error: that is more than {MAX_RATIO} times");
            code = ExitCode::FAILURE;
        }
    }
    code
}

fn fastest_of_three(program: Program, scopes: usize) -> f64 {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("growth");
    let once = |_| {
        fs::create_dir_all(&root).unwrap();
        let started = Instant::now();
        let app = App::new().root(&root);
        program(&app, scopes);
        app.synth().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        fs::remove_dir_all(&root).unwrap();
        seconds
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

/// Adds the scopes, and gives `each` every resource with its scope and its number there.
fn fill(stack: &Stack, scopes: usize, mut each: impl FnMut(&Scope, usize, &TerraformDataHandle)) {
    let mut previous = Expr::from("first");
    for scope in (0..scopes).map(|number| stack.scope(format!("scope{number}"))) {
        for number in 0..5 {
            let data = scope.add(
                format!("data{number}"),
                TerraformData::builder().input(previous),
            );
            each(&scope, number, &data);
            previous = data.id();
        }
    }
}

fn plain(app: &App, scopes: usize) {
    fill(&app.stack("main"), scopes, |_, _, _| {});
}

fn moved_scopes(app: &App, scopes: usize) {
    fill(&app.stack("main"), scopes, |scope, number, _| {
        if number == 0 {
            scope.moved_from(format!("old_{}", scope.id()));
        }
    });
}

fn moved_exports(app: &App, scopes: usize) {
    let reader = app.stack("reader");
    fill(&app.stack("main"), scopes, |scope, number, data| {
        data.moved_from(format!("./old{number}"));
        _ = reader.local(format!("{}_{number}", scope.id()), data.id());
    });
}

fn printed(app: &App, scopes: usize) {
    let stack = app.stack("main");
    fill(&stack, scopes, |_, _, _| {});
    stack.add_aspect(|node| {
        node.set("triggers_replace", "changed");
        assert!(node.to_json().unwrap().contains("changed"));
    });
}
