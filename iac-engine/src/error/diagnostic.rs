//! One problem, shown the way rustc shows its own.

use std::fmt;
use std::path::PathBuf;

use iac_core::Severity;
use serde::{Deserialize, Serialize};

/// A place in the Rust program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file, relative to the current folder if it is under it.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// The line's text, if the file is at hand.
    pub text: Option<String>,
}

/// An error or a warning. Known secrets are masked in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// The problem in one line.
    pub summary: String,
    /// The explanation, which may be empty.
    pub detail: String,
    /// The stack that it is about.
    pub stack: Option<String>,
    /// What it is about, such as `aws_subnet.private["a"]` or `var.cidr`.
    pub address: Option<String>,
    /// The Rust code that made that.
    pub location: Option<Location>,
    /// Further facts, such as the values in a failed expression.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(summary: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            summary: summary.into(),
            detail: String::new(),
            stack: None,
            address: None,
            location: None,
            notes: Vec::new(),
            help: None,
        }
    }

    /// The text for a person, with or without terminal colours.
    pub fn render(&self, colored: bool) -> String {
        let paint = |style: &str, text: &str| match colored {
            true => format!("\x1b[{style}m{text}\x1b[0m"),
            false => text.to_owned(),
        };
        let (level, accent) = match self.severity {
            Severity::Error => ("error", "1;31"),
            _ => ("warning", "1;33"),
        };
        let margin = |text: &str| paint("1;34", text);
        let number = self.location.as_ref().map(|at| at.line.to_string());
        let pad = " ".repeat(number.as_ref().map_or(1, String::len));

        let title = paint("1", &format!(": {}", self.summary));
        let mut lines = vec![paint(accent, level) + &title];
        let mut subject = self.subject();
        if let (Some(at), Some(number)) = (&self.location, number) {
            let place = format!("{}:{}:{}", at.file.display(), at.line, at.column);
            lines.push(format!("{pad}{} {place}", margin("-->")));
            if let Some(text) = &at.text {
                let bar = margin("|");
                let (indent, width) = underline(text, at.column);
                let label = subject.take().unwrap_or_default();
                let marks = paint(accent, &format!("{} {label}", "^".repeat(width)));
                lines.push(format!("{pad} {bar}"));
                lines.push(format!("{} {bar} {}", margin(&number), untab(text)));
                lines.push(format!("{pad} {bar} {}{marks}", " ".repeat(indent)));
                lines.push(format!("{pad} {bar}"));
            }
        }
        let subject = subject.map(|subject| format!("in {subject}"));
        let notes = subject.iter().chain([&self.detail]).chain(&self.notes);
        let notes = notes.map(|note| ("note", note));
        for (label, text) in notes.chain(self.help.iter().map(|help| ("help", help))) {
            for (index, line) in text.trim().lines().enumerate() {
                let line = match index {
                    0 => format!("{pad} {} {}: {line}", margin("="), paint("1", label)),
                    _ => format!("{pad}         {line}"),
                };
                lines.push(line.trim_end().to_owned());
            }
        }
        lines.join("\n")
    }

    fn subject(&self) -> Option<String> {
        let stack = self.stack.as_ref()?;
        Some(match &self.address {
            Some(address) => format!("{address} of stack `{stack}`"),
            None => format!("stack `{stack}`"),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

fn untab(text: &str) -> String {
    text.replace('\t', "    ")
}

/// Where the name at `column` starts on the screen, and its length.
fn underline(text: &str, column: u32) -> (usize, usize) {
    let start = (column as usize).saturating_sub(1);
    let before: String = text.chars().take(start).collect();
    let name = text.chars().skip(start);
    let width = name.take_while(|&c| c.is_alphanumeric() || c == '_');
    (untab(&before).chars().count(), width.count().max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_stand_under_the_call() {
        let diagnostic = Diagnostic {
            detail: "first\n\nsecond".into(),
            stack: Some("web".into()),
            address: Some("a.b".into()),
            location: Some(Location {
                file: "src/main.rs".into(),
                line: 12,
                column: 4,
                text: Some("\té.add(x);".into()),
            }),
            help: Some("retry".into()),
            ..Diagnostic::error("refused")
        };
        let expected = "\
error: refused
  --> src/main.rs:12:4
   |
12 |     é.add(x);
   |       ^^^ a.b of stack `web`
   |
   = note: first

           second
   = help: retry";
        assert_eq!(diagnostic.to_string(), expected);
    }
}
