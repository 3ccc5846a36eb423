//! The figures, for each project and for all.

use std::collections::{BTreeSet, HashMap};

use crate::Converted;

pub fn print(
    folders: &[String],
    converted: &[Converted],
    failures: &[(String, String)],
    is_proved: bool,
) {
    let projects = BTreeSet::from_iter(folders.iter().filter_map(|it| it.split('/').next()));
    let passed = if is_proved { "Proved" } else { "Converted" };
    println!(
        "| Project | Valid folders | {passed} | Lines of HCL | Rust for each | With `raw!` | With a cast | Comments kept |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for project in projects.into_iter().map(Some).chain([None]) {
        let is_in = |folder: &str| project.is_none() || folder.split('/').next() == project;
        let total = folders.iter().filter(|it| is_in(it)).count();
        let passed = total - failures.iter().filter(|it| is_in(&it.0)).count();
        let sum = |count: &dyn Fn(&Converted) -> usize| {
            converted
                .iter()
                .filter(|it| is_in(&it.folder))
                .map(count)
                .sum::<usize>() as f64
        };
        let (lines, arguments) = (
            sum(&|it| it.program.tally.lines),
            sum(&|it| it.program.tally.arguments),
        );
        println!(
            "| {} | {total} | {passed} | {lines} | {:.2} | {:.2}% | {:.2}% | {:.2}% |",
            project.unwrap_or("All"),
            sum(&|it| it
                .program
                .files
                .values()
                .map(|text| text.lines().count())
                .sum())
                / lines,
            100.0 * sum(&|it| it.program.tally.with_raw) / arguments,
            100.0 * sum(&|it| it.program.tally.with_cast) / arguments,
            100.0
                * (sum(&kept_comments) / sum(&|it| it.catalog.project().comments().len())).min(1.0),
        );
    }
}

/// How many of the source's comments have each of their lines in a Rust comment of their own.
fn kept_comments(converted: &Converted) -> usize {
    let mut written: HashMap<&str, usize> = HashMap::new();
    for line in converted.program.files.values().flat_map(|it| it.lines()) {
        if let Some(text) = line
            .trim()
            .strip_prefix("//")
            .filter(|it| !it.starts_with('/'))
        {
            *written.entry(text.trim()).or_default() += 1;
        }
    }
    let mut take = |line: &str| {
        written
            .get_mut(line.trim())
            .and_then(|count| count.checked_sub(1).map(|left| *count = left))
            .is_some()
    };
    converted
        .catalog
        .project()
        .comments()
        .into_iter()
        .filter(|it| it.split('\n').all(&mut take))
        .count()
}
