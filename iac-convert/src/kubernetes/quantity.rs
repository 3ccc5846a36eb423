//! What a quantity amounts to, however it is spelt.

use iac_yaml::value::{Form, Value};

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const BILLION: i128 = 1_000_000_000;

/// In billionths. `None` if it is no quantity, is finer than `1n`, or is larger than 2^63 - 1.
pub fn amount(value: &Value) -> Option<i128> {
    match &value.form {
        Form::Integer { value, .. } => parse(&value.to_string()),
        Form::Float(value) => parse(&value.to_string()),
        Form::Text(text) => parse(text),
        _ => None,
    }
}

fn parse(text: &str) -> Option<i128> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.starts_with(['+', '-']) {
        return None;
    }
    let digits: i128 = [whole, fraction].concat().parse().ok()?;
    let step = |units: &[&str]| (0..).zip(units).find(|it| *it.1 == unit).map(|it| it.0);
    let (digits, power): (_, i32) = match (step(&DECIMAL), step(&BINARY)) {
        (Some(step), _) => (digits, 3 * step),
        (_, Some(step)) => (digits.checked_mul(1024 << (10 * step))?, 9),
        _ => (
            digits,
            9 + i32::from(unit.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?),
        ),
    };
    let power = power - i32::try_from(fraction.len()).ok()?;
    let scale = 10i128.checked_pow(power.unsigned_abs())?;
    let amount = match power {
        0.. => digits.checked_mul(scale)?,
        _ => (digits % scale == 0).then_some(digits / scale)?,
    };
    i64::try_from(amount / BILLION).ok().map(|_| amount)
}
