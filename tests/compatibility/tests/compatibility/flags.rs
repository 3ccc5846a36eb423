//! Today's `cargo-iac` accepts every subcommand, argument and flag in a release's help.
//!
//! Each is tried, and not looked up in today's help, which may hide what is deprecated.

use std::process::Command;

use iac_test_support::{Finished, run};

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

/// Parses the words, and stops before doing what they say.
fn with_help(tree: &Tree, words: &[String]) -> Finished {
    let mut command = Command::new(tree.cli());
    run(command.args(words).arg("--help").env("NO_COLOR", "1"))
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

/// What the `--help` of one command lists.
pub struct Help(Vec<Entry>);

/// A subcommand, an argument or a flag.
struct Entry {
    names: Vec<String>,
    takes_value: bool,
    /// It comes after `--`, where `--help` would be one more value.
    follows_dashes: bool,
    /// The only values that it takes, if there is such a list.
    values: Vec<String>,
}

impl Help {
    pub fn of(tree: &Tree, command: &[String]) -> Self {
        let text = with_help(tree, command).success().stdout;
        let (_, sections) = text.split_once("Usage:").unwrap();
        let (usage, sections) = sections.split_once("\n\n").unwrap();
        let mut entries: Vec<Entry> = Vec::new();
        for line in sections.lines().filter(|line| line.starts_with("  ")) {
            let text = line.trim_start();
            // Descriptions are indented further than any name.
            if line.len() - text.len() <= 6 && !text.is_empty() {
                let head = text.split("  ").next().unwrap();
                let (names, value) = head.split_once(" <").unwrap_or((head, ""));
                entries.push(Entry {
                    names: names.split(", ").map(str::to_owned).collect(),
                    takes_value: !value.is_empty(),
                    follows_dashes: usage.contains(&format!(" -- {head}")),
                    values: Vec::new(),
                });
            }
            let entry = entries.last_mut().unwrap();
            entry.names.extend(list_after(text, "[alias: "));
            entry.names.extend(list_after(text, "[aliases: "));
            entry.values.extend(list_after(text, "[possible values: "));
            let value = text.strip_prefix("- ").and_then(|it| it.split(':').next());
            entry.values.extend(value.map(str::to_owned));
        }
        Self(entries)
    }

    pub fn values_of(&self, flag: &str) -> &[String] {
        let has_flag = |entry: &&Entry| entry.names.iter().any(|name| name == flag);
        let values = &self.0.iter().find(has_flag).unwrap().values;
        assert!(!values.is_empty(), "the help lists no value for {flag}");
        values
    }
}

fn list_after(text: &str, opening: &str) -> Vec<String> {
    let rest = text.split_once(opening).map(|(_, rest)| rest);
    let list = rest.and_then(|rest| rest.split(']').next());
    let items = list.into_iter().flat_map(|list| list.split(", "));
    items.map(str::to_owned).collect()
}
