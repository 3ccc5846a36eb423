//! Scalars as kubectl reads them, which is nearly as YAML 1.1 does.

use std::rc::Rc;

use crate::syntax::Style;
use crate::value::Form;

pub fn form(text: &Rc<str>, style: &Style) -> Result<Form, String> {
    let tag = match style {
        Style::Text => return Ok(Form::Text(text.clone())),
        Style::Plain => return plain(text),
        Style::Tagged(tag) => tag,
    };
    match (&**tag, plain(text)?) {
        ("!!bool", form @ Form::Bool(_))
        | ("!!int" | "!!float", form @ Form::Integer { .. })
        | ("!!float", form @ Form::Float(_)) => Ok(form),
        _ => Err(format!(
            "this cannot be read with the tag `{tag}`; write the value without it"
        )),
    }
}

/// A key is read as any scalar and then made text, so `on` is `true`.
pub fn key(text: &str, style: &Style) -> Result<Rc<str>, String> {
    let text = Rc::from(text);
    Ok(match form(&text, style)? {
        Form::Bool(value) => value.to_string().into(),
        Form::Integer { value, .. } => value.to_string().into(),
        Form::Float(value) if (value as f32).to_string() != *text => {
            return Err(format!(
                "kubectl rewrites the key `{text}` as a number; put it in quotes"
            ));
        }
        _ => text,
    })
}

fn plain(text: &Rc<str>) -> Result<Form, String> {
    Ok(match &**text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Form::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Form::Bool(false)
        }
        other
            if matches!(
                other.trim_start_matches(['+', '-']),
                ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
            ) =>
        {
            return Err(format!(
                "JSON has no number `{text}`; put it in quotes if it is text"
            ));
        }
        other => number(other).unwrap_or_else(|| Form::Text(text.clone())),
    })
}

fn number(text: &str) -> Option<Form> {
    let starts_as_one =
        text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    if !starts_as_one || text.starts_with("._") {
        return None;
    }
    let text = text.replace('_', "").to_ascii_lowercase();
    integer(&text).or_else(|| float(&text))
}

fn integer(text: &str) -> Option<Form> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        Some(_) if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))?;
    let value = i128::from(size) * if text.starts_with('-') { -1 } else { 1 };
    Some(match i64::try_from(value) {
        Ok(value) => Form::Integer {
            value,
            is_octal: radix == 8 && value > 0,
        },
        Err(_) => Form::Float(value as f64),
    })
}

/// JSON does not tell `3.0` from `3`.
fn float(text: &str) -> Option<Form> {
    let value = text.parse().ok().filter(|it: &f64| it.is_finite())?;
    Some(
        match value.fract() == 0.0 && value.abs() < i64::MAX as f64 {
            true => Form::Integer {
                value: value as i64,
                is_octal: false,
            },
            false => Form::Float(value),
        },
    )
}
