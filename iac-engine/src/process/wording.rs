//! Reading the engine's `-no-color` text, for runs that cannot give JSON as well.
//!
//! A `-json` plan has no attributes, and showing them afterwards starts every provider again. So a
//! plan that is only looked at is made as text. Nothing that is read here gets applied.

use std::collections::BTreeMap;

use crate::process::protocol::{Fact, Position, Range, RawDiagnostic, Snippet};
use crate::{Action, Change, Progress};

/// The engine wraps its text to this width when it has no terminal.
const WIDTH: usize = 77;

/// How the line above a resource ends. `None` is a change that was made outside.
const HEADINGS: [(&str, Option<Action>); 12] = [
    (" will be created", Some(Action::Create)),
    (" will be updated in-place", Some(Action::Update)),
    (" will be destroyed", Some(Action::Delete)),
    (" will be read during apply", Some(Action::Read)),
    (" will be imported", Some(Action::Import)),
    (" is tainted, so must be replaced", Some(Action::Replace)),
    (" is tainted, so it must be replaced", Some(Action::Replace)),
    (" must be replaced", Some(Action::Replace)),
    (" will be replaced, as requested", Some(Action::Replace)),
    (
        " will be replaced due to changes in replace_triggered_by",
        Some(Action::Replace),
    ),
    (" has changed", None),
    (" has been deleted", None),
];

/// What a plan's text says.
pub(crate) struct Preview {
    pub details: String,
    pub changes: Vec<Change>,
    pub outputs: BTreeMap<String, Action>,
}

/// `None` unless every heading is understood and they add up to the engine's own count.
pub(crate) fn preview(stdout: &str) -> Option<Preview> {
    // Progress comes first, and holds ids, which can be secrets.
    let lines = stdout.lines().skip_while(|line| !line.is_empty());
    let lines: Vec<_> = lines
        .take_while(|line| !line.starts_with("Warning: "))
        .collect();
    let outputs_start = lines.iter().position(|line| *line == "Changes to Outputs:");
    let (resources, outputs) = lines.split_at(outputs_start.unwrap_or(lines.len()));

    let mut changes: Vec<Change> = Vec::new();
    for line in resources {
        let Some(heading) = line.strip_prefix("  # ").or(line.strip_prefix(" # ")) else {
            continue;
        };
        if let Some(old) = heading.strip_prefix("(moved from ") {
            changes.last_mut()?.moved_from = Some(old.strip_suffix(')')?.to_owned());
        } else if !heading.starts_with('(') {
            changes.extend(change(heading)?);
        }
    }
    let outputs: BTreeMap<_, _> = outputs.iter().filter_map(|line| output(line)).collect();

    let count = |actions: &[Action]| {
        changes
            .iter()
            .filter(|c| actions.contains(&c.action))
            .count()
    };
    let counts = format!(
        " {} to add, {} to change, {} to destroy.",
        count(&[Action::Create, Action::Replace]),
        count(&[Action::Update]),
        count(&[Action::Delete, Action::Replace])
    );
    let adds_up = match resources.iter().find(|line| line.starts_with("Plan: ")) {
        Some(total) => total.ends_with(&counts) && !changes.is_empty(),
        None => changes.is_empty() && !outputs.is_empty(),
    };
    adds_up.then(|| Preview {
        details: lines.join("\n"),
        changes,
        outputs,
    })
}

/// The outer `None` is a heading that is not understood.
fn change(heading: &str) -> Option<Option<Change>> {
    let known = |(ending, action): &(&str, _)| Some((heading.strip_suffix(ending)?, *action, None));
    let moved = || {
        let (old, new) = heading.split_once(" has moved to ")?;
        Some((new, Some(Action::Move), Some(old.to_owned())))
    };
    let (address, action, moved_from) = HEADINGS.iter().find_map(known).or_else(moved)?;
    (!address.contains(" (deposed")).then(|| {
        action.map(|action| Change {
            address: address.to_owned(),
            action,
            moved_from,
            progress: Progress::Planned,
        })
    })
}

/// Reads `  ~ name = ...`. The lines inside a value are indented further.
fn output(line: &str) -> Option<(String, Action)> {
    let action = match line.get(..4)? {
        "  + " => Action::Create,
        "  ~ " => Action::Update,
        "  - " => Action::Delete,
        _ => return None,
    };
    Some((
        line[4..].split(' ').next()?.trim_matches('"').to_owned(),
        action,
    ))
}

/// The errors and warnings in a text.
pub(crate) fn diagnostics(text: &str) -> Vec<RawDiagnostic> {
    let mut found: Vec<RawDiagnostic> = Vec::new();
    let mut previous = "";
    for line in text.lines() {
        let start = [("Error: ", "error"), ("Warning: ", "warning")]
            .iter()
            .find_map(|(label, severity)| Some((line.strip_prefix(label)?, severity)));
        if let Some((summary, severity)) = start.filter(|_| previous.is_empty()) {
            found.push(RawDiagnostic {
                severity: (*severity).to_owned(),
                summary: summary.to_owned(),
                ..RawDiagnostic::default()
            });
        } else if let Some(diagnostic) = found.last_mut()
            && !(diagnostic.detail.is_empty() && read_place(diagnostic, line, previous))
        {
            // Wrapping is undone, since it could hide a secret from masking.
            let first_word = line.split(' ').next().unwrap_or_default();
            let was_wrapped = !first_word.is_empty()
                && !previous.starts_with(' ')
                && !previous.is_empty()
                && previous.len() + 1 + first_word.len() > WIDTH;
            let gap = if was_wrapped { " " } else { "\n" };
            diagnostic.detail.extend([gap, line]);
        }
        previous = line;
    }
    found
}

/// Takes in a line from before the detail: the address, the place, or the quoted configuration.
fn read_place(diagnostic: &mut RawDiagnostic, line: &str, previous: &str) -> bool {
    if let Some(address) = line.strip_prefix("  with ") {
        diagnostic.address = Some(address.trim_end_matches(',').to_owned());
    } else if let Some(range) = range(line) {
        diagnostic.range = Some(range);
    } else if diagnostic.range.is_some() && !previous.is_empty() && !line.is_empty() {
        let snippet = diagnostic.snippet.get_or_insert_with(Snippet::default);
        let fact = line
            .strip_prefix("    │ ")
            .and_then(|fact| fact.split_once(' '));
        if let Some((traversal, statement)) = fact.filter(|(first, _)| *first != "while") {
            snippet.values.get_or_insert_default().push(Fact {
                traversal: traversal.to_owned(),
                statement: statement.to_owned(),
            });
        } else if snippet.code.is_empty() {
            snippet.code = line.split_once(": ").unwrap_or_default().1.to_owned();
        }
    } else {
        return line.is_empty();
    }
    true
}

/// Reads `  on main.tf line 3, in module "a":`.
fn range(line: &str) -> Option<Range> {
    let (filename, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    let line = rest.split([',', ':']).next()?.parse().ok()?;
    Some(Range {
        filename: filename.to_owned(),
        start: Position { line },
    })
}

#[test]
fn headings_that_do_not_add_up_are_not_trusted() {
    let text = |count| {
        format!("\n  # a.b will be destroyed\n\nPlan: 0 to add, 0 to change, {count} to destroy.\n")
    };
    assert_eq!(preview(&text(1)).unwrap().changes[0].address, "a.b");
    assert!(preview(&text(2)).is_none());
}
