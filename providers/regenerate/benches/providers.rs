//! What the bundled providers cost: `cargo bench -p iac-regenerate`. Fails on a missed target.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use iac_codegen::ProviderGenerator;
use iac_codegen::bundled::BUNDLED;
use iac_test_support::{provider_schema, run, workspace_root};
use nix::sys::resource::{UsageWho, getrusage};

#[derive(Default)]
struct Report {
    missed: bool,
}

impl Report {
    fn row(&mut self, what: &str, value: f64, unit: &str, limit: f64) {
        let verdict = if value <= limit { "" } else { "  MISSED" };
        println!("{what:<34}{value:>8.2} {unit:<9} limit {limit}{verdict}");
        self.missed |= value > limit;
    }
}

fn main() -> ExitCode {
    // `cargo test --all-targets` also starts this, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut report = Report::default();
    generate(scratch.path(), &mut report);
    compile(scratch.path(), &mut report);
    pack(scratch.path(), &mut report);
    ExitCode::from(u8::from(report.missed))
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn cargo(scratch: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(workspace_root());
    // Cargo never builds a dependency from a registry incrementally.
    command.env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_TARGET_DIR", scratch);
    run(command.args(arguments.split(' '))).success();
}

fn generate(scratch: &Path, report: &mut Report) {
    let schema = provider_schema("aws");
    let time = seconds(|| {
        let files = ProviderGenerator::from_schema(&schema).unwrap().generate();
        files.unwrap().write_to(scratch.join("aws")).unwrap();
    });
    report.row("generate and write all of AWS", time, "s", 5.0);
}

fn compile(scratch: &Path, report: &mut Report) {
    cargo(scratch, "build -p iac-aws");
    let time = seconds(|| cargo(scratch, "build -p iac-aws --features full"));
    report.row("compile iac-aws with `full`", time, "s", 120.0);

    let peak = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64;
    let bytes = peak
        * if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
    report.row("peak memory of that", bytes / 1e9, "GB", 6.0);
}

fn pack(scratch: &Path, report: &mut Report) {
    let packages = String::from_iter(BUNDLED.iter().map(|it| format!(" -p iac-{}", it.name)));
    let command = "package --no-verify --allow-dirty -p iac-derive -p iac-yaml -p iac-core";
    cargo(scratch, &format!("{command}{packages}"));
    for name in BUNDLED.iter().map(|it| it.name) {
        let archive = format!("package/iac-{name}-{}.crate", env!("CARGO_PKG_VERSION"));
        let size = fs::metadata(scratch.join(archive)).unwrap().len() as f64;
        report.row(&format!("iac-{name} packed"), size / 1e6, "MB", 10.0);

        let manifest = workspace_root().join(format!("providers/{name}/Cargo.toml"));
        let manifest = fs::read_to_string(manifest).unwrap();
        let (_, features) = manifest.split_once("[features]").unwrap();
        let count = features.matches(" = [").count() as f64;
        report.row(&format!("iac-{name} features"), count, "", 300.0);
    }
}
