//! A run as a comment for a pull request.
//!
//! All that comes from users or providers stands in fenced blocks, where Markdown means nothing.

use std::fs;
use std::path::Path;

use console::strip_ansi_codes;
use iac_engine::{Change, Leftover, Report, StackReport};

use super::attributes::{self, visible};
use super::plan::{counts, heading, place};
use super::{permissions, wording};
use crate::args::Detail;
use crate::failure::{Failure, Result};

/// GitHub takes 65,536 characters. Counting bytes stays below that.
const LIMIT: usize = 65_000;
const CUT: &str = "... cut here; the log has the rest";

/// The file of `--markdown`, if there is one.
pub struct File<'a> {
    path: Option<&'a Path>,
    is_brief: bool,
}

/// Lines in a fenced block, between a `start` and an `end` that are Markdown.
struct Section {
    start: String,
    lines: Vec<String>,
    end: &'static str,
}

impl<'a> File<'a> {
    /// Fails before anything is applied if the file cannot be written, and leaves no older summary.
    pub fn prepare(detail: &'a Detail) -> Result<Self> {
        let file = Self {
            path: detail.markdown.as_deref(),
            is_brief: detail.brief,
        };
        file.replace("The run ended before it had a result. See its log.\n")
            .map(|()| file)
    }

    pub fn write(&self, title: &str, report: &Report, leftovers: &[Leftover]) -> Result<()> {
        match self.path {
            Some(_) => self.replace(&render(title, report, leftovers, self.is_brief)),
            None => Ok(()),
        }
    }

    fn replace(&self, text: &str) -> Result<()> {
        let write = |path| fs::write(path, text).map_err(|error| Failure::io("write", path, error));
        self.path.map_or(Ok(()), write)
    }
}

fn render(title: &str, report: &Report, leftovers: &[Leftover], is_brief: bool) -> String {
    let all = report.stacks.iter().flat_map(|it| &it.changes);
    let mut text = format!("## {title}: {}\n", strip_ansi_codes(&counts(all, false)));
    let listed = |title: &str, lines: &dyn Fn(&StackReport) -> Vec<String>| Section {
        start: format!("### {title}"),
        lines: report.stacks.iter().flat_map(lines).collect(),
        end: "",
    };
    let mut sections = vec![
        listed("Destroyed or replaced", &destructive),
        listed("Errors", &errors),
        Section {
            start: "### Stacks that left the program and still have resources".to_owned(),
            lines: leftovers
                .iter()
                .map(|it| format!("! {}: {}", it.stack, it.resources.join(", ")))
                .collect(),
            end: "",
        },
        listed("Permissions", &policies),
        listed("Stacks", &|it| {
            vec![format!("  {}: {}", it.stack, summary(it))]
        }),
    ];
    sections.extend(report.stacks.iter().map(|it| details(it, is_brief)));
    sections.retain(|section| !section.lines.is_empty());
    for (index, section) in sections.iter().enumerate() {
        // One long section leaves room for those after it.
        let room = LIMIT.saturating_sub(text.len());
        let share = if index + 1 < sections.len() {
            room / 2
        } else {
            room
        };
        match section.render(share) {
            Some(rendered) => text += &rendered,
            None => return format!("{text}\n{CUT}\n"),
        }
    }
    text
}

impl Section {
    /// Nothing, if not even its frame fits in `room` bytes.
    fn render(&self, room: usize) -> Option<String> {
        let lines = self
            .lines
            .iter()
            .map(|line| visible(&strip_ansi_codes(line)));
        let lines: Vec<_> = lines.collect();
        let runs = lines.iter().flat_map(|line| line.split(|it| it != '`'));
        let fence = "`".repeat(runs.map(str::len).max().unwrap_or(0).max(2) + 1);
        let mut text = format!("\n{}\n\n{fence}diff\n", self.start);
        let end = format!("{fence}\n{}", self.end);
        let room = room.checked_sub(text.len() + end.len() + CUT.len() + 1)? + text.len();
        for line in lines {
            if text.len() + line.len() >= room {
                text.extend([CUT, "\n"]);
                break;
            }
            text.extend([&line, "\n"]);
        }
        Some(text + &end)
    }
}

fn summary(stack: &StackReport) -> String {
    let outcome = format!("{:?}", stack.outcome).to_lowercase();
    format!("{outcome}, {}", super::summary::remark(stack))
}

fn destructive(stack: &StackReport) -> Vec<String> {
    let changes = stack.changes.iter().filter(|it| it.action.is_destructive());
    let mut lines = Vec::from_iter(changes.map(|it| format!("- {}: {}", stack.stack, row(it))));
    for rename in &stack.renames {
        let advice = format!("{rename}{}", place(rename.location.as_ref(), ", at "));
        lines.extend(advice.lines().map(|line| format!("! {line}")));
    }
    lines
}

fn errors(stack: &StackReport) -> Vec<String> {
    let error = stack
        .error
        .iter()
        .filter(|_| stack.outcome != iac_engine::Outcome::Waiting);
    let text = String::from_iter(error.map(ToString::to_string));
    text.lines().map(|line| format!("  {line}")).collect()
}

fn policies(stack: &StackReport) -> Vec<String> {
    let mut lines = Vec::new();
    for change in &stack.changes {
        for attribute in &change.attributes {
            let statements = permissions::statements(attribute);
            if !statements.is_empty() {
                let place = place(change.location.as_ref(), "  ");
                lines.push(format!(
                    "  {}: {} {}{place}",
                    stack.stack, change.address, attribute.path
                ));
                lines.extend(statements);
            }
        }
    }
    lines
}

/// An id has only letters, digits, `_` and `-`, so it is safe in HTML.
fn details(stack: &StackReport, is_brief: bool) -> Section {
    let mut changes: Vec<_> = stack.changes.iter().chain(&stack.output_changes).collect();
    changes.sort_by_key(|it| !it.action.is_destructive());
    let mut lines = Vec::new();
    for change in changes {
        lines.push(format!("@@ {} @@", row(change)));
        let attributes = change.attributes.iter().filter(|_| !is_brief);
        // GitHub colours a line by its first character.
        let rendered = attributes
            .flat_map(attributes::render)
            .map(|it| strip_ansi_codes(&it).into_owned());
        lines.extend(rendered.map(|line| match line.trim_start() {
            signed if signed.starts_with(['+', '-', '~']) => {
                signed.replacen('~', "!", usize::from(signed.starts_with('~')))
            }
            context => format!("  {context}"),
        }));
    }
    let preview = if stack.preview { " (preview)" } else { "" };
    Section {
        start: format!(
            "<details><summary><code>{}</code>{preview}</summary>",
            stack.stack
        ),
        lines,
        end: "\n</details>\n",
    }
}

fn row(change: &Change) -> String {
    strip_ansi_codes(&heading(change, wording(change.action).order))
        .trim()
        .to_owned()
}
