//! The lines under a change: each value before and after.

use iac_engine::{Attribute, Planned};
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::paint;

const INDENT: &str = "            ";
/// How many equal lines stand around each change in a long text.
const CONTEXT: usize = 2;

pub fn render(attribute: &Attribute) -> Vec<String> {
    let Attribute { before, after, .. } = attribute;
    let (sign, tag) = match (before, after) {
        _ if !attribute.changes => (' ', Some(ChangeTag::Equal)),
        (Planned::Absent, _) => ('+', Some(ChangeTag::Insert)),
        (_, Planned::Absent) => ('-', Some(ChangeTag::Delete)),
        _ => ('~', None),
    };
    let diff = diff(before, after).filter(|_| attribute.changes);
    let values = match sign {
        _ if diff.is_some() => String::new(),
        '~' => format!("{} -> {}", inline(before), inline(after)),
        '-' => inline(before),
        _ => inline(after),
    };
    let name = match attribute.path.as_str() {
        "" => String::new(),
        path => format!("{path} = "),
    };
    let line = format!("{INDENT}{sign} {name}{values}");
    let line = match attribute.forces_replacement {
        true => paint(format!(
            "{}  # forces replacement",
            visible(line.trim_end())
        ))
        .red()
        .bold()
        .to_string(),
        false => coloured(line.trim_end(), tag),
    };
    [line]
        .into_iter()
        .chain(diff.into_iter().flatten())
        .collect()
}

fn inline(value: &Planned) -> String {
    match value {
        Planned::Known(value) => value.to_string(),
        Planned::Absent => "null".to_owned(),
        Planned::Unknown => "(known after apply)".to_owned(),
        _ => "(sensitive value)".to_owned(),
    }
}

/// The lines that differ, if one of the two is a text of several lines or a JSON document.
fn diff(before: &Planned, after: &Planned) -> Option<Vec<String>> {
    let (old, new) = (as_lines(before)?, as_lines(after)?);
    // Two spellings of one document are shown as they are spelt.
    if old == new || old.lines().count().max(new.lines().count()) < 2 {
        return None;
    }
    Some(differing_lines(&old, &new))
}

/// The lines of two texts that differ, with a few around each.
pub(super) fn differing_lines(old: &str, new: &str) -> Vec<String> {
    let (diff, mut lines) = (TextDiff::from_lines(old, new), Vec::new());
    for (index, group) in diff.grouped_ops(CONTEXT).iter().enumerate() {
        lines.extend(
            (index > 0).then(|| coloured(&format!("{INDENT}      ..."), Some(ChangeTag::Equal))),
        );
        lines.extend(
            group
                .iter()
                .flat_map(|op| diff.iter_changes(op))
                .map(|change| {
                    let text = change.value();
                    let text = text.strip_suffix('\n').unwrap_or(text);
                    coloured(
                        &format!("{INDENT}    {} {text}", change.tag()),
                        Some(change.tag()),
                    )
                }),
        );
    }
    lines
}

fn as_lines(value: &Planned) -> Option<String> {
    match value {
        Planned::Absent => Some(String::new()),
        Planned::Known(Value::String(text)) => Some(match serde_json::from_str(text) {
            Ok(document @ (Value::Object(_) | Value::Array(_))) => format!("{document:#}\n"),
            _ => text.clone(),
        }),
        _ => None,
    }
}

/// No tag stands for a value that is changed.
fn coloured(line: &str, tag: Option<ChangeTag>) -> String {
    let line = paint(visible(line));
    match tag {
        Some(ChangeTag::Insert) => line.green(),
        Some(ChangeTag::Delete) => line.red(),
        Some(ChangeTag::Equal) => line.dim(),
        None => line.yellow(),
    }
    .to_string()
}

/// A value must not be able to move the cursor and paint over the plan.
pub(super) fn visible(text: &str) -> String {
    let letters = text
        .chars()
        .map(|letter| match letter.is_control() && letter != '\t' {
            true => letter.escape_default().to_string(),
            false => letter.to_string(),
        });
    letters.collect()
}
