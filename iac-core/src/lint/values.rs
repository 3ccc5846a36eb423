//! Holds a value to its field's rules. No message quotes the value.

use super::Linter;
use crate::base::At;
use crate::base::code::Code;
use crate::base::spelling::nearest;
use crate::evaluate::network::Cidr;
use crate::evaluate::{Data, json};
use crate::model::term::Term;
use crate::schema::{Rules, TextFormat};

/// A remedy lists no more values than this.
const MAX_LISTED: usize = 12;

/// The code, what the value must be, and the remedy.
type Breach = (Code, String, String);

impl<'a> Linter<'a> {
    pub(super) fn value(&mut self, rules: &Rules, term: &'a Term, at: At) {
        if !rules.concern_the_value() {
            return;
        }
        let answer = self.ask(term.unconverted());
        let subject = if answer.data.text().is_some() {
            "the value"
        } else {
            "each item"
        };
        for scalar in std::iter::once(&answer.data).chain(answer.data.children()) {
            if let Some((code, demand, remedy)) = breach(rules, scalar, answer.is_secret) {
                self.warn(code, at, format!("{subject} must be {demand}"), remedy);
            }
        }
    }
}

fn breach(rules: &Rules, value: &Data, is_secret: bool) -> Option<Breach> {
    let text = value.text().filter(|it| !rules.also.contains(it))?;
    choice(rules, &text, is_secret)
        .or_else(|| range(rules, value))
        .or_else(|| length(rules, &value.normal_text()?))
        .or_else(|| format(rules.format?, &text))
}

fn choice(rules: &Rules, text: &str, is_secret: bool) -> Option<Breach> {
    let choices = || rules.one_of.iter().map(String::as_str);
    let is_same = |it: &str| it == text || (rules.ignore_case && it.eq_ignore_ascii_case(text));
    if rules.one_of.is_empty() || choices().any(is_same) {
        return None;
    }
    let listed = Vec::from_iter(choices().take(MAX_LISTED).map(|it| format!("{it:?}")));
    let mut demand = format!("one of {}", listed.join(", "));
    if rules.one_of.len() > MAX_LISTED {
        demand += &format!(" and {} more", rules.one_of.len() - MAX_LISTED);
    }
    // What a secret is near to gives it away.
    let remedy = match nearest(text, choices()).filter(|_| !is_secret) {
        Some(meant) => format!("did you mean {meant:?}?"),
        None => {
            "use one of those; if a newer provider has added this one, allow the code".to_owned()
        }
    };
    Some((Code::NotAllowed, demand, remedy))
}

fn range(rules: &Rules, value: &Data) -> Option<Breach> {
    let has_bound = rules.whole || rules.min.is_some() || rules.max.is_some();
    let number = has_bound.then(|| value.number())??.as_f64();
    let is_outside =
        rules.min.is_some_and(|min| number < min) || rules.max.is_some_and(|max| number > max);
    let noun = if rules.whole {
        "a whole number"
    } else {
        "a number"
    };
    let remedy = match (is_outside, rules.whole && number.fract() != 0.0) {
        (true, _) => "use a number within those bounds",
        (_, true) => "round it",
        _ => return None,
    };
    Some((
        Code::OutOfRange,
        format!("{noun}{}", bounds(rules.min, rules.max)),
        remedy.to_owned(),
    ))
}

/// Providers count in bytes or in characters, so only what fails both ways is refused.
fn length(rules: &Rules, text: &str) -> Option<Breach> {
    let remedy = match (rules.min_length, rules.max_length) {
        (Some(min), _) if text.len() < min => "use a longer text",
        (_, Some(max)) if text.len() > max && text.chars().count() > max => "shorten it",
        _ => return None,
    };
    let demand = format!(
        "text with a length{}",
        bounds(rules.min_length, rules.max_length)
    );
    Some((Code::BadLength, demand, remedy.to_owned()))
}

fn bounds<T: std::fmt::Display>(min: Option<T>, max: Option<T>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!(" from {min} to {max}"),
        (Some(min), None) => format!(" of at least {min}"),
        (None, Some(max)) => format!(" of at most {max}"),
        (None, None) => String::new(),
    }
}

fn format(format: TextFormat, text: &str) -> Option<Breach> {
    let (demand, remedy) = match format {
        TextFormat::Arn if !text.starts_with("arn:") || text.split(':').count() < 6 => (
            "an ARN",
            "pass the object's `arn()`, or write `arn:partition:service:region:account:resource`",
        ),
        TextFormat::Cidr if Cidr::parse(text).is_none() => (
            "a CIDR block",
            "write an address and the length of its prefix, such as `10.0.1.0/24`",
        ),
        TextFormat::Json if !json::is_valid(text) => {
            ("JSON", "build it with `func::jsonencode(value!({ .. }))`")
        }
        _ => return None,
    };
    Some((Code::BadFormat, demand.to_owned(), remedy.to_owned()))
}
