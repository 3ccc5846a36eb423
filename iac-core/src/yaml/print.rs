//! YAML that reads the same under version 1.1, which kubectl has, and 1.2.

use std::fmt::Write;

use super::keyed;
use crate::evaluate::Data;

/// The keys that people look for first. The others are sorted.
const LEADING_KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];
/// Words that some parser reads as a boolean, null or a number, in some case or other.
const RESERVED: [&str; 12] = [
    "y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity",
];
/// A key longer than 1024 characters must be marked with `?`.
const MAX_IMPLICIT_KEY: usize = 1000;

pub(super) fn document(object: &Data) -> String {
    let mut entries = object.entries().map(keyed).unwrap_or_default();
    entries.sort_by_key(|(key, _)| {
        let leading = LEADING_KEYS.iter().position(|leading| leading == key);
        leading.unwrap_or(LEADING_KEYS.len())
    });
    let mut out = String::new();
    mapping(&entries, "", &mut out);
    out
}

/// The line of the first entry is already indented.
fn mapping(entries: &[(&str, &Data)], indent: &str, out: &mut String) {
    for (position, (key, value)) in entries.iter().enumerate() {
        out.push_str(if position == 0 { "" } else { indent });
        let key = scalar(key);
        if key.len() > MAX_IMPLICIT_KEY {
            out.extend(["? ", &key, "\n", indent, ":"]);
        } else {
            out.extend([&key, ":"]);
        }
        node(value, indent, false, out);
    }
}

/// Writes what follows a `key:` or, with `is_item`, a `-`, to the end of its last line.
fn node(value: &Data, outer: &str, is_item: bool, out: &mut String) {
    let indent = format!("{outer}  ");
    let lead = match is_item {
        true => " ".to_owned(),
        false => format!("\n{indent}"),
    };
    match value {
        Data::Map { entries, .. } => match keyed(entries) {
            entries if entries.is_empty() => out.push_str(" {}\n"),
            entries => {
                out.push_str(&lead);
                mapping(&entries, &indent, out);
            }
        },
        Data::List { items, .. } if items.iter().all(Data::is_null) => out.push_str(" []\n"),
        Data::List { items, .. } => {
            for (position, item) in items.iter().filter(|it| !it.is_null()).enumerate() {
                out.extend([if position == 0 { &lead } else { &indent }, "-"]);
                node(item, &indent, true, out);
            }
        }
        Data::Text(text) if fits_block(text) => {
            out.push_str(if text.ends_with('\n') {
                " |\n"
            } else {
                " |-\n"
            });
            for line in text.lines() {
                out.extend([if line.is_empty() { "" } else { &indent }, line, "\n"]);
            }
        }
        Data::Text(text) => out.extend([" ", &scalar(text), "\n"]),
        _ => out.extend([" ", &value.text().unwrap_or_default(), "\n"]),
    }
}

/// Whether a literal block keeps `text` as it is, even through an editor that trims lines.
fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with(' ')
        && !text.ends_with("\n\n")
        && !text.contains(" \n")
        && text
            .chars()
            .all(|letter| letter == '\n' || is_printable(letter))
}

fn is_printable(letter: char) -> bool {
    !letter.is_control()
        && !matches!(
            letter,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Bare only where no parser could take it for anything but a string.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "._/-".contains(it))
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if is_printable(letter) => quoted.push(letter),
            // Writing to a `String` cannot fail.
            _ => drop(write!(quoted, "\\u{:04x}", u32::from(letter))),
        }
    }
    quoted + "\""
}
