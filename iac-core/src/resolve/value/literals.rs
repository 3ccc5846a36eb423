//! Checks on literals, for what their Rust type could not say.

use super::Resolver;
use crate::base::Number;
use crate::base::code::Code;
use crate::model::term::{Form, Term};
use crate::schema::Shape;

/// Stands for a hole in the source that [`check_source`] gets.
pub(super) const HOLE: char = '\u{fffc}';

impl Resolver<'_> {
    /// Checks the literals in `term` against `shape`. A struct's fields are checked as it is written.
    pub fn check_literal(&mut self, term: &Term, shape: Shape) {
        match (term.unconverted().form(), shape.present()) {
            (Form::Number(number), Shape::Integer(min, max)) if !is_within(number, min, max) => {
                self.error(
                    Code::InvalidValue,
                    format!("the value must be {}", whole_number(min, max)),
                    "pass a number that the field's type can hold",
                );
            }
            (Form::Text(text), Shape::Enum(names)) if !names.contains(&&**text) => {
                self.error(
                    Code::InvalidValue,
                    format!("the value must be {}", one_of(names)),
                    "pass a variant of the field's enum",
                );
            }
            (Form::List(items), Shape::List(item) | Shape::Set(item)) => items
                .iter()
                .for_each(|value| self.check_literal(value, item())),
            (Form::Object(entries), Shape::Map(item)) => entries
                .iter()
                .for_each(|(_, value)| self.check_literal(value, item())),
            // Only `Node::set` and `cast` get past the compiler.
            (Form::Text(text), Shape::Integer(..) | Shape::Number)
                if text.parse::<Number>().is_err() =>
            {
                self.wrong_type("a number")
            }
            (Form::Text(text), Shape::Bool) if !matches!(&**text, "true" | "false") => {
                self.wrong_type("a boolean")
            }
            (Form::Bool(_) | Form::Number(_) | Form::Text(_), shape) if shape.is_collection() => {
                self.wrong_type("a collection")
            }
            (Form::List(_) | Form::Object(_), shape) if shape.is_scalar() => {
                self.wrong_type("one value, not a collection")
            }
            _ => {}
        }
    }

    fn wrong_type(&mut self, expected: &str) {
        self.error(
            Code::InvalidValue,
            format!("the value must be {expected}"),
            "pass a value of the field's type",
        );
    }
}

fn is_within(number: &Number, min: i128, max: u128) -> bool {
    match number.as_i64() {
        Some(small) => {
            i128::from(small) >= min && u128::try_from(small).ok().is_none_or(|small| small <= max)
        }
        None if number.is_negative() => number.parse::<i128>().is_some_and(|number| number >= min),
        None => number.parse::<u128>().is_some_and(|number| number <= max),
    }
}

pub fn whole_number(min: i128, max: u128) -> String {
    format!("a whole number from {min} to {max}")
}

pub fn one_of(names: &[&str]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    format!("one of {}", quoted.join(", "))
}

/// Refuses raw source that could break out of its place, or whose hole would become text.
pub fn check_source(source: &str) -> Result<(), (&'static str, &'static str)> {
    const UNBALANCED: (&str, &str) = (
        "the brackets or quotes of raw source do not match",
        "write one whole expression; `{{` and `}}` are braces",
    );
    const HOLE_IN_TEXT: (&str, &str) = (
        "a hole of `raw!` is inside a string or comment, where it would be text",
        "use `template!`, or write `${{{}}}` in the string",
    );
    if source.trim().is_empty() {
        return Err(("raw source is empty", "write an expression"));
    }
    // A heredoc has no rules for what is inside it; the engine judges those.
    if source.contains("<<") {
        return Ok(());
    }
    let mut closers = Vec::new();
    let mut rest = source;
    while let Some(letter) = rest.chars().next() {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix));
        let mut length = letter.len_utf8();
        let in_string = closers.last() == Some(&'"');
        match letter {
            '\\' if in_string => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            _ if in_string && starts(&["$${", "%%{"]) => length = 3,
            _ if in_string && starts(&["${", "%{"]) => {
                closers.push('}');
                length = 2;
            }
            '"' if in_string => drop(closers.pop()),
            HOLE if in_string => return Err(HOLE_IN_TEXT),
            _ if in_string => {}
            _ if starts(&["#", "//", "/*"]) => {
                length = if starts(&["/*"]) {
                    rest.find("*/").ok_or(UNBALANCED)? + 2
                } else {
                    rest.find('\n').unwrap_or(rest.len())
                };
                if rest[..length].contains(HOLE) {
                    return Err(HOLE_IN_TEXT);
                }
            }
            '"' => closers.push('"'),
            '(' => closers.push(')'),
            '[' => closers.push(']'),
            '{' => closers.push('}'),
            ')' | ']' | '}' if closers.pop() != Some(letter) => return Err(UNBALANCED),
            _ => {}
        }
        rest = &rest[length..];
    }
    if closers.is_empty() {
        Ok(())
    } else {
        Err(UNBALANCED)
    }
}
