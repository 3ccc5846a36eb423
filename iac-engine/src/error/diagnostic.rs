//! One problem, shown the way rustc shows its own.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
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
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            _ => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.summary));
        let mut subject = self.subject();
        if let Some(at) = &self.location {
            let (file, line) = (at.file.to_string_lossy(), at.line as usize);
            group = match &at.text {
                Some(text) => {
                    let name = AnnotationKind::Primary.span(name_at(text, at.column));
                    let snippet = Snippet::source(text).path(file).line_start(line);
                    group.element(snippet.annotation(name.label(subject.take())))
                }
                None => group.element(
                    Origin::path(file)
                        .line(line)
                        .char_column(at.column as usize),
                ),
            };
        }
        let subject = subject.map(|subject| format!("in {subject}"));
        let notes = subject.iter().chain([&self.detail]).chain(&self.notes);
        let notes = notes.map(|note| note.trim()).filter(|it| !it.is_empty());
        let notes = notes.map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        let renderer = match colored {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        let text = renderer.render(&[group.elements(notes.chain(help))]);
        Vec::from_iter(text.lines().map(str::trim_end)).join("\n")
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

/// The bytes of the name that starts at `column`.
fn name_at(text: &str, column: u32) -> Range<usize> {
    let start = text.char_indices().nth((column as usize).saturating_sub(1));
    let start = start.map_or(text.len(), |(at, _)| at);
    let rest = text[start..].trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
    start..text.len() - rest.len()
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
