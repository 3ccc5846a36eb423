//! The time and memory of a conversion before its build, for one folder and for ten times its text.
//!
//! `cargo bench -p iac-convert --bench speed -- FOLDER`, where the folder needs only the AWS provider.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use iac_convert::{Catalog, Project, Registry, Schemas};
use iac_test_support::{provider_schema, provider_version};
use nix::sys::resource::{UsageWho, getrusage};

const RUNS: usize = 5;

struct AtHand;

impl Registry for AtHand {
    fn provider(&self, _: &str, _: Option<&str>) -> Result<(Vec<u8>, String), String> {
        Ok((provider_schema("aws"), provider_version("aws").to_owned()))
    }

    fn module(&self, source: &str, _: Option<&str>) -> Result<PathBuf, String> {
        Err(format!("{source} is not at hand"))
    }
}

fn main() -> ExitCode {
    let Some(folder) = env::args()
        .nth(1)
        .filter(|it| it != "--bench")
        .map(PathBuf::from)
    else {
        eprintln!("give a folder");
        return ExitCode::FAILURE;
    };
    let (seconds, megabytes) = measure(&folder);
    let (tenfold_seconds, _) = measure(tenfold(&folder).path());
    let growth = tenfold_seconds / seconds;
    println!("ten times the input takes {growth:.1} times as long");
    ExitCode::from(u8::from(
        seconds >= 2.0 || megabytes >= 300.0 || growth > 13.0,
    ))
}

/// The median seconds with rustfmt, and the peak of this process or of rustfmt.
fn measure(folder: &Path) -> (f64, f64) {
    let run = |_| {
        let start = Instant::now();
        let project =
            Project::read(folder, &[String::new()], true, false).expect("read the folder");
        let catalog = Catalog::new(project, &Schemas::new(&AtHand)).expect("find its types");
        let mut program = catalog.translate().expect("translate it");
        let unformatted = start.elapsed().as_secs_f64();
        program.format(folder).expect("run rustfmt");
        (
            start.elapsed().as_secs_f64(),
            unformatted,
            program.tally.lines,
        )
    };
    let mut runs = Vec::from_iter((0..RUNS).map(run));
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (seconds, unformatted, lines) = runs[RUNS / 2];
    let peaks = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN]
        .map(|who| getrusage(who).expect("read the usage").max_rss());
    let megabytes = peaks[0].max(peaks[1]) as f64 * 1024.0 / 1e6;
    println!(
        "{lines} lines: {seconds:.2} s, of which {unformatted:.2} s before rustfmt; {megabytes:.0} MB"
    );
    (seconds, megabytes)
}

/// One configuration with ten copies of each file but `versions.tf`, each copy with names of its own.
fn tenfold(folder: &Path) -> tempfile::TempDir {
    let larger = tempfile::tempdir().expect("create a folder");
    for path in fs::read_dir(folder)
        .expect("list the folder")
        .flatten()
        .map(|it| it.path())
    {
        if path.extension().is_some_and(|it| it == "tf") && !path.ends_with("versions.tf") {
            let text = fs::read_to_string(&path).expect("read a file");
            let copies =
                String::from_iter((0..10).map(|copy| renamed(&text, &format!("c{copy}_"))));
            fs::write(
                larger.path().join(path.file_name().unwrap_or_default()),
                copies,
            )
            .expect("write a file");
        }
    }
    larger
}

/// Relies on the layout that the engine's `fmt` gives.
fn renamed(text: &str, prefix: &str) -> String {
    let (mut all, mut in_locals) = (String::new(), false);
    for line in text.lines() {
        in_locals = line.starts_with("locals") || (in_locals && line != "}");
        let is_block = ["resource ", "data ", "variable ", "output "]
            .iter()
            .any(|it| line.starts_with(it));
        let is_local = in_locals
            && line.starts_with("  ")
            && line[2..].starts_with(|it: char| it.is_ascii_alphabetic());
        let name_at = match line.trim_end_matches([' ', '{', '}', '"']).rfind('"') {
            Some(quote) if is_block => Some(quote + 1),
            _ => is_local.then_some(2),
        };
        let mut line = line.to_owned();
        name_at
            .into_iter()
            .for_each(|at| line.insert_str(at, prefix));
        let mut previous = "";
        for word in line.split_inclusive(|it: char| !it.is_ascii_alphanumeric() && it != '_') {
            let follows_kind = matches!(previous, "var." | "local.")
                || (previous.starts_with("aws_") && previous.ends_with('.'));
            all.extend([if follows_kind { prefix } else { "" }, word]);
            previous = word;
        }
        all.push('\n');
    }
    all
}
