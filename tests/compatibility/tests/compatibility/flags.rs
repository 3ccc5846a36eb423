//! Today's `cargo-iac` accepts every subcommand, argument and flag in a release's help.
//!
//! Each is tried, and not looked up in today's help, which may hide what is deprecated.

use crate::help::{Help, with_help};
use crate::tree::{RELEASES, TODAY, Tree};

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn released_command_lines_are_accepted() {
    // All of this rests on `--help` not hiding a mistake before it.
    for wrong in [
        "plan --no-such-flag",
        "plan --out",
        "plan --all=1",
        "graph --format=1",
        "completions bash 1",
    ] {
        let words: Vec<_> = wrong.split(' ').map(str::to_owned).collect();
        with_help(&TODAY, &words).failure();
    }
    for release in RELEASES.iter() {
        let lines = command_lines(release, &[]);
        for known in ["generate provider -t=1", "new --provider=aws", "plan 1 1"] {
            let is_known = |line: &Vec<String>| line.join(" ") == known;
            assert!(lines.iter().any(is_known), "`{known}` was not read");
        }
        let mut refused = Vec::new();
        for line in lines {
            with_help(release, &line).success();
            if with_help(&TODAY, &line).code != Some(0) {
                refused.push(line.join(" "));
            }
        }
        let name = &release.name;
        assert!(refused.is_empty(), "{name} accepted {refused:#?}");
    }
}

/// A line for each use of `command` and of those below it.
fn command_lines(release: &Tree, command: &[String]) -> Vec<Vec<String>> {
    let mut lines = vec![command.to_vec()];
    let mut positional = command.to_vec();
    for entry in Help::of(release, command).0 {
        let name = &entry.names[0];
        let after = |words: &[String], word: &String| [words, std::slice::from_ref(word)].concat();
        let values = match entry.values.is_empty() {
            true => vec!["1".to_owned()],
            false => entry.values.clone(),
        };
        if name.starts_with('-') {
            for flag in &entry.names {
                let words = match entry.takes_value {
                    true => values.iter().map(|it| format!("{flag}={it}")).collect(),
                    false => vec![flag.clone()],
                };
                lines.extend(words.iter().map(|word| after(command, word)));
            }
        } else if !name.starts_with(['<', '[']) {
            if name != "help" {
                lines.extend(command_lines(release, &after(command, name)));
            }
        } else if !entry.follows_dashes {
            lines.extend(values.iter().map(|value| after(&positional, value)));
            positional.push(values[0].clone());
            lines.extend(
                name.ends_with("...")
                    .then(|| after(&positional, &values[0])),
            );
        }
    }
    lines
}
