//! Functions on text and numbers.

use std::cmp::Ordering;

use crate::evaluate::operators::order;
use crate::evaluate::{Data, MAX_LENGTH};

/// The engine's own limit.
const MAX_RANGE: i64 = 1024;

pub(super) fn call(name: &str, arguments: &[Data]) -> Option<Data> {
    numbers(name, arguments)
        .or_else(|| mixed(name, arguments))
        .or_else(|| {
            let texts: Vec<_> = arguments
                .iter()
                .map(Data::normal_text)
                .collect::<Option<_>>()?;
            text(name, &Vec::from_iter(texts.iter().map(String::as_str)))
        })
}

fn numbers(name: &str, arguments: &[Data]) -> Option<Data> {
    Some(match (name, arguments) {
        ("tonumber", [value]) => Data::Number(value.number()?),
        ("abs", [number]) => number.whole()?.checked_abs()?.into(),
        ("ceil" | "floor", [number]) => number.whole()?.into(),
        ("min" | "max", [first, others @ ..]) => {
            let wanted = if name == "min" {
                Ordering::Less
            } else {
                Ordering::Greater
            };
            let better = |best, next| {
                Some(if order(next, best)? == wanted {
                    next
                } else {
                    best
                })
            };
            Data::Number(others.iter().try_fold(first, better)?.number()?)
        }
        ("sum", [list]) => {
            let (first, others) = list.items()?.split_first()?;
            let add = |sum: i64, next: &Data| sum.checked_add(next.whole()?);
            others.iter().try_fold(first.whole()?, add)?.into()
        }
        ("range", _) => {
            let (start, end, step) = match arguments
                .iter()
                .map(Data::whole)
                .collect::<Option<Vec<_>>>()?[..]
            {
                [end] => (0, end, 1),
                [start, end] => (start, end, 1),
                [start, end, step] => {
                    (start, end, usize::try_from(step).ok().filter(|it| *it > 0)?)
                }
                _ => return None,
            };
            let is_plain = (0..=MAX_RANGE).contains(&end.checked_sub(start)?);
            Data::list(
                is_plain
                    .then_some(start..end)?
                    .step_by(step)
                    .map(Data::from),
            )
        }
        _ => return None,
    })
}

fn mixed(name: &str, arguments: &[Data]) -> Option<Data> {
    Some(match (name, arguments) {
        ("tostring", [value]) => value.text()?.into(),
        ("tobool", [value]) => Data::Bool(value.text()?.parse().ok()?),
        ("join", [separator, list]) => {
            let parts: Vec<_> = list
                .items()?
                .iter()
                .map(Data::text)
                .collect::<Option<_>>()?;
            let separator = separator.text()?;
            (separator.len() * parts.len() <= MAX_LENGTH)
                .then(|| parts.join(&separator))?
                .into()
        }
        ("substr", [text, offset, length]) => {
            let text = text.text().filter(|it| has_plain_letters(it))?;
            let rest = text
                .get(usize::try_from(offset.whole()?).ok()?..)
                .unwrap_or_default();
            let length = usize::try_from(length.whole()?).unwrap_or(usize::MAX);
            rest[..length.min(rest.len())].to_owned().into()
        }
        ("format", [template, values @ ..]) => format(template.as_str()?, values)?.into(),
        _ => return None,
    })
}

fn text(name: &str, arguments: &[&str]) -> Option<Data> {
    let result = match (name, arguments) {
        ("length", [text]) if has_plain_letters(text) => {
            return Some(Data::Number(text.len().into()));
        }
        ("startswith", [text, part]) => return Some(Data::Bool(text.starts_with(part))),
        ("endswith", [text, part]) => return Some(Data::Bool(text.ends_with(part))),
        ("strcontains", [text, part]) => return Some(Data::Bool(text.contains(part))),
        ("split", [separator, text]) if !separator.is_empty() => {
            return Some(Data::list(
                text.split(separator).map(|it| Data::Text(it.into())),
            ));
        }
        ("lower", [text]) if text.is_ascii() => &text.to_ascii_lowercase(),
        ("upper", [text]) if text.is_ascii() => &text.to_ascii_uppercase(),
        // Between slashes it is a regular expression.
        ("replace", [text, old, new])
            if !(old.len() > 1 && old.starts_with('/') && old.ends_with('/')) =>
        {
            let fits = text.matches(old).count() * new.len() <= MAX_LENGTH;
            &fits.then(|| text.replace(old, new))?
        }
        ("chomp", [text]) => text.trim_end_matches(['\r', '\n']),
        ("trim", [text, letters]) => text.trim_matches(|it| letters.contains(it)),
        ("trimprefix", [text, part]) => text.strip_prefix(part).unwrap_or(text),
        ("trimsuffix", [text, part]) => text.strip_suffix(part).unwrap_or(text),
        ("trimspace", [text]) => text.trim(),
        _ => return None,
    };
    Some(Data::Text(result.into()))
}

/// Whether each byte is one letter to the engine, which counts what a reader sees.
fn has_plain_letters(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

/// Only `%s`, `%d`, `%0Nd` and `%%`.
fn format(template: &str, values: &[Data]) -> Option<String> {
    let (mut result, mut rest, mut values) = (String::new(), template, values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let (width, after) = after.split_at(after.find(|it: char| !it.is_ascii_digit())?);
        result += before;
        result += &match (width, after.chars().next()?) {
            ("", '%') => "%".to_owned(),
            ("", 's') => values.next()?.text()?,
            ("", 'd') => values.next()?.whole()?.to_string(),
            (_, 'd') if width.starts_with('0') => {
                let width = usize::from(width.parse::<u8>().ok()?);
                format!("{:0width$}", values.next()?.whole()?)
            }
            _ => return None,
        };
        rest = &after[1..];
    }
    values.next().is_none().then(|| result + rest)
}
