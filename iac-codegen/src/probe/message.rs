//! Reads the messages of the two plugin libraries' validators.
//!
//! Only whole messages match. A keyword in a provider's own prose is no evidence of a rule.

use super::azure;
use crate::rule::{Bounds, Format};

/// Why a value was refused.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Complaint {
    OneOf(Vec<String>),
    Range(Bounds),
    Length(Bounds),
    Format(Format),
    Whole,
    Id(azure::Template),
    Other,
}

/// Paths have names and dots only.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Message {
    /// With the path that it names, which may be only the end of one, or empty.
    Value(String, Complaint),
    /// The plugin framework could not read a number as an integer, and gave up on what holds it.
    Unreadable,
    Conflict(String, String),
    /// Exactly one of these is needed, with the member that complained, or an empty path.
    Group(String, Vec<String>),
    /// The first needs all of the others.
    Needs(String, Vec<String>),
}

type Reader = fn(&[&str]) -> Option<Complaint>;

/// `@` stands for the field's path and `#` for any text. A reader gets what each `#` matched.
#[rustfmt::skip]
const VALUES: &[(&str, Reader)] = &[
    // SDKv2 says everything in the summary.
    ("expected @ to be one of [#], got #", |it| one_of(it[0])),
    ("expected @ to be an empty string: got #", |_| one_of("\"\"")),
    ("expected @ to be in the range (# - #), got #", |it| range(it[0], it[1])),
    ("expected @ to be at least (#), got #", |it| range(it[0], "")),
    ("expected @ to be at most (#), got #", |it| range("", it[0])),
    ("expected @ to be a valid port number, got: #", |_| range("1", "65535")),
    ("expected @ to be a valid port number or 0, got: #", |_| range("0", "65535")),
    ("expected length of @ to be in the range (# - #), got #", |it| length(it[0], it[1])),
    ("Attribute must be a whole number, got #", |_| Some(Complaint::Whole)),
    ("@ (#) is an invalid ARN: arn: invalid prefix", |_| ARN),
    ("@ contains an invalid JSON: #", |_| JSON),
    ("@ contains an invalid JSON policy: #", |_| JSON),
    ("\"#\" is not a valid CIDR block: invalid CIDR address: #", |_| CIDR),
    ("expected @ to be a valid CIDR Value, got #: invalid CIDR address: #", |_| CIDR),
    ("expected @ to contain a valid Value, got: # with err: invalid CIDR address: #", |_| CIDR),
    // The plugin framework says it in the detail.
    ("Attribute @ value must be one of: [#], got: #", |it| one_of(it[0])),
    ("Attribute @ value must be between # and #, got: #", |it| range(it[0], it[1])),
    ("Attribute @ value must be at least #, got: #", |it| range(it[0], "")),
    ("Attribute @ value must be at most #, got: #", |it| range("", it[0])),
    ("Attribute @ string length must be between # and #, got: #", |it| length(it[0], it[1])),
    ("Attribute @ string length must be at least #, got: #", |it| length(it[0], "")),
    ("Attribute @ string length must be at most #, got: #", |it| length("", it[0])),
    ("Attribute @ UTF-8 character count must be between # and #, got: #", |it| length(it[0], it[1])),
    ("Attribute @ UTF-8 character count must be at least #, got: #", |it| length(it[0], "")),
    ("Attribute @ UTF-8 character count must be at most #, got: #", |it| length("", it[0])),
    ("Attribute @ value must be a valid ARN, got: #", |_| ARN),
    ("Attribute @ value must be valid JSON, got: #", |_| JSON),
    ("The provided value does not match any valid values.\n\nPath: @\nGiven Value: #\nValid Values: [#]", |it| one_of(it[1])),
    ("Value [#] at attribute @ is not a valid enum value. Valid values are: [#]", |it| one_of(it[1])),
    ("The provided value cannot be parsed as an ARN.\n\nPath: @\nValue: #", |_| ARN),
    ("A string value was provided that is not valid JSON string format (RFC 7159).\n\n#", |_| JSON),
];

const ARN: Option<Complaint> = Some(Complaint::Format(Format::Arn));
const CIDR: Option<Complaint> = Some(Complaint::Format(Format::Cidr));
const JSON: Option<Complaint> = Some(Complaint::Format(Format::Json));

/// `text` is a diagnostic's detail, or its summary if it has none, after [`without_set_keys`].
pub(super) fn read(text: &str) -> Message {
    let value = |(pattern, reader): &(&str, Reader)| {
        let (subject, holes) = matches(pattern, text)?;
        Some(Message::Value(path(subject), reader(&holes)?))
    };
    let known = VALUES.iter().find_map(value).or_else(|| combination(text));
    known.unwrap_or_else(|| match azure::Template::read(text) {
        Some(template) => Message::Value(String::new(), Complaint::Id(template)),
        None if matches("#Value %!s(*big.Float=#) is not an integer.", text).is_some() => {
            Message::Unreadable
        }
        None => Message::Value(String::new(), Complaint::Other),
    })
}

fn combination(text: &str) -> Option<Message> {
    const CONFLICTS: [&str; 2] = [
        "@: conflicts with #",
        "Attribute \"#\" cannot be specified when @ is specified",
    ];
    const GROUPS: [&str; 5] = [
        "@: only one of `#` can be specified, but `#` were specified.",
        "@: one of `#` must be specified",
        "Exactly one of these attributes must be configured: [#]",
        "No attribute specified when one (and only one) of [#] is required",
        "@ attributes specified when one (and only one) of [#] is required",
    ];
    let first = |patterns: &[&str]| {
        let (own, holes) = patterns.iter().find_map(|it| matches(it, text))?;
        Some((path(own), Vec::from_iter(holes[0].split(',').map(path))))
    };
    if let Some((own, mut others)) = first(&CONFLICTS) {
        return Some(Message::Conflict(own, others.pop()?));
    }
    let group = first(&GROUPS).map(|(own, members)| {
        // A relative path in the framework's list starts at the member that complained.
        let relative = text
            .split_once(".<")
            .and_then(|(start, _)| start.split_once(" of ["));
        let start = relative.and_then(|(_, list)| list.rsplit(',').next());
        Message::Group(start.map_or(own, path), members)
    });
    let needs = || first(&["@: all of `#` must be specified"]);
    group.or_else(|| needs().map(|(own, others)| Message::Needs(own, others)))
}

/// What `@` and each `#` of `pattern` stand for, if it matches all of `text`.
fn matches<'a>(pattern: &str, text: &'a str) -> Option<(&'a str, Vec<&'a str>)> {
    let (mut subject, mut holes) = ("", Vec::new());
    let mut literals = pattern.split(['@', '#']).peekable();
    let mut rest = text.strip_prefix(literals.next()?)?;
    for mark in pattern.matches(['@', '#']) {
        let literal = literals.next()?;
        let hole;
        (hole, rest) = match literals.peek() {
            Some(_) => rest.split_once(literal)?,
            None => (rest.strip_suffix(literal)?, ""),
        };
        match mark {
            "@" if hole.contains(char::is_whitespace) => return None,
            "@" => subject = hole,
            _ => holes.push(hole),
        }
    }
    Some((subject, holes))
}

/// `a.b` for SDKv2's `"a.0.b"`, and for the framework's `a[0].b` and `a[0].c.<.b`.
pub(super) fn path(written: &str) -> String {
    let mut names = Vec::new();
    for step in written.trim_matches('"').split('.') {
        match step.split('[').next().unwrap_or(step) {
            "<" => drop(names.pop()),
            name if name.bytes().all(|it| it.is_ascii_digit()) => {}
            name => names.push(name),
        }
    }
    names.join(".")
}

/// The framework names an item of a set by all of its contents, other fields' junk included.
pub(super) fn without_set_keys(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, key)) = rest.split_once("[Value(") {
        let Some((_, after)) = key.split_once(")]") else {
            break;
        };
        plain.extend([before, "[0]"]);
        rest = after;
    }
    plain + rest
}

/// Go prints a list with spaces between its items, which may be in quotes.
fn one_of(list: &str) -> Option<Complaint> {
    let mut values: Vec<String> = match list.starts_with('"') {
        true => {
            let items = serde_json::Deserializer::from_str(list).into_iter();
            items.collect::<Result<_, _>>().ok()?
        }
        false => list.split_whitespace().map(str::to_owned).collect(),
    };
    // Some providers list the keys of a map, in another order each time.
    values.sort();
    values.dedup();
    let is_usable = !values.is_empty() && !values.iter().any(|it| it.contains(char::is_control));
    is_usable.then_some(Complaint::OneOf(values))
}

fn range(min: &str, max: &str) -> Option<Complaint> {
    bounds(min, max).map(Complaint::Range)
}

fn length(min: &str, max: &str) -> Option<Complaint> {
    bounds(min, max).map(Complaint::Length)
}

fn bounds(min: &str, max: &str) -> Option<Bounds> {
    let end = |text: &str| match text {
        "" => Some(None),
        _ => text.parse().ok().map(Some),
    };
    Some(Bounds::new(end(min)?, end(max)?))
}

#[cfg(test)]
mod tests;
