//! Measures iac beside CDK Terrain and terrars: `cargo bench -p iac-bench [-- GROUP...]`.
//!
//! The groups are those of [`GROUPS`]; the default is all. The peers are installed under
//! `target/bench` on first use, which `prepare` does alone.

mod agreement;
mod builds;
mod growth;
mod measure;
mod projects;
mod synthesis;

use std::process::ExitCode;

use crate::measure::Report;

type Group = (&'static str, fn(&mut Report));

const GROUPS: [Group; 8] = [
    ("synthesis", synthesis::beside_cdk_terrain),
    ("terrars", synthesis::of_terrars),
    ("scaling", synthesis::scaling),
    ("builds", builds::beside_terrars),
    ("profile", builds::profile),
    ("edit", builds::edit),
    ("derive", builds::derive),
    ("growth", growth::since_base),
];

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` also starts this, without the flag.
    let is_wanted = arguments.pop_if(|last| last == "--bench").is_some();
    match arguments.split_first() {
        Some((first, command)) if first == measure::CHILD => return measure::child(command),
        _ if !is_wanted => return ExitCode::SUCCESS,
        Some((first, [])) if first == "prepare" => {
            synthesis::prepare();
            return ExitCode::SUCCESS;
        }
        _ => {}
    }
    if let Some(unknown) = arguments
        .iter()
        .find(|name| GROUPS.iter().all(|group| group.0 != *name))
    {
        eprintln!(
            "there is no group `{unknown}`; choose from {:?}",
            GROUPS.map(|group| group.0)
        );
        return ExitCode::from(2);
    }
    let mut report = Report::default();
    for (name, group) in GROUPS {
        if arguments.is_empty() || arguments.iter().any(|chosen| chosen == name) {
            println!("\n{name}");
            group(&mut report);
        }
    }
    ExitCode::from(u8::from(report.missed))
}
