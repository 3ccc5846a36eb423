//! The ledger as text: sorted, with one fact on each line, so that branches merge.

use std::fmt;

use super::{Ledger, Protection};
use crate::base::manifest::StatePlace;

/// The format that this release writes, and the newest that it reads.
const FORMAT: u32 = 1;
const HEADING: &str = "\
# Written by iac; commit it. It remembers where state was and what was protected.
# In a merge or a revert, keep the lines of both sides.";
const CONFLICT_MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

#[derive(Debug, PartialEq)]
pub(crate) enum Unreadable {
    Newer(u32),
    /// The number of a line that is no fact.
    Line(usize),
}

impl Ledger {
    /// A conflict reads as the facts of both its sides.
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        let mut ledger = Self::default();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).map(str::trim).enumerate() {
            let (first, rest) = first_word(line);
            match (first, rest.parse()) {
                ("", _) => {}
                _ if line.starts_with('#') || is_conflict_mark(line) => {}
                ("format", Ok(format)) if format > FORMAT => return Err(Unreadable::Newer(format)),
                ("format", Ok(_)) => {}
                _ => ledger.add(first, rest).ok_or(Unreadable::Line(index + 1))?,
            }
        }
        Ok(ledger)
    }

    /// Whether a merge left its marks in `text`.
    pub fn has_conflict(text: &str) -> bool {
        text.lines().any(is_conflict_mark)
    }

    fn add(&mut self, stack: &str, fact: &str) -> Option<()> {
        let (kind, rest) = first_word(fact);
        let (subject, rest) = first_word(rest);
        let facts = self.stacks.entry(stack.to_owned()).or_default();
        let mut protect = |protection: Protection| {
            let known = facts.protected.entry(subject.into()).or_insert(protection);
            *known = protection.max(*known);
        };
        match (kind, subject, rest) {
            (_, "", _) => return None,
            ("follows", _, "") => drop(facts.follows.insert(subject.to_owned())),
            ("protects", _, "") => protect(Protection::Standing),
            ("protected", _, "") => protect(Protection::Former),
            ("state", number, place) => {
                let (backend, settings) = first_word(place);
                let place = StatePlace {
                    backend: backend.to_owned(),
                    settings: serde_json::from_str(settings).ok()?,
                };
                facts.places.retain(|(_, known)| !known.is_same(&place));
                facts.places.push((number.parse().ok()?, place));
                facts.places.sort_by_key(|(number, _)| *number);
            }
            _ => return None,
        }
        Some(())
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (stack, facts) in &self.stacks {
            for other in &facts.follows {
                lines.push(format!("{stack} follows {other}"));
            }
            for (address, protection) in &facts.protected {
                lines.push(match protection {
                    Protection::Standing => format!("{stack} protects {address}"),
                    Protection::Former => format!("{stack} protected {address}"),
                });
            }
            for (number, StatePlace { backend, settings }) in &facts.places {
                let mut settings = serde_json::Value::from(settings.clone());
                // Another crate of the program may have made maps keep their order.
                settings.sort_all_objects();
                lines.push(format!("{stack} state {number} {backend} {settings}"));
            }
        }
        lines.sort();
        writeln!(f, "{HEADING}\nformat {FORMAT}")?;
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

fn is_conflict_mark(line: &str) -> bool {
    CONFLICT_MARKS.iter().any(|mark| line.starts_with(mark))
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
