//! Reads what a `cargo-iac` offers from its help.

use std::process::Command;

use iac_test_support::{Finished, run};

use crate::tree::Tree;

/// Parses the words, and stops before doing what they say.
pub fn with_help(tree: &Tree, words: &[String]) -> Finished {
    let mut command = Command::new(tree.cli());
    run(command.args(words).arg("--help").env("NO_COLOR", "1"))
}

/// What the `--help` of one command lists.
pub struct Help(pub Vec<Entry>);

/// A subcommand, an argument or a flag.
pub struct Entry {
    pub names: Vec<String>,
    pub takes_value: bool,
    /// It comes after `--`, where `--help` would be one more value.
    pub follows_dashes: bool,
    /// The only values that it takes, if there is such a list.
    pub values: Vec<String>,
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
