//! The one spelling that the API server has for each quantity.
//!
//! The server stores `0.5` as `500m`. The provider takes any such change for a failed apply, so a
//! literal is written the server's way to begin with.

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// The power of ten of `n`, the finest unit.
const NANO: i32 = -9;

/// `None` if `text` is no quantity, is finer than `1n`, or is larger than 2^63 - 1.
pub(crate) fn canonical(text: &str) -> Option<String> {
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let is_suffix = |letter: char| !letter.is_ascii_digit() && letter != '.';
    let (number, suffix) = unsigned.split_at(unsigned.find(is_suffix).unwrap_or(unsigned.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: u128 = [whole, fraction].concat().parse().ok()?;

    let position = |units: &[&str]| {
        (0..)
            .zip(units)
            .find(|unit| *unit.1 == suffix)
            .map(|unit| unit.0)
    };
    let (decimal, binary): (Option<i32>, _) = (position(&DECIMAL), position(&BINARY));
    let mut exponent = match (decimal, binary) {
        (Some(step), _) => NANO + 3 * step,
        (None, Some(step)) => {
            digits = digits.checked_mul(1 << (10 * step))?;
            0
        }
        (None, None) => suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into(),
    } - i32::try_from(fraction.len()).ok()?;
    if digits == 0 {
        return Some("0".to_owned());
    }
    while digits.is_multiple_of(10) {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    let nanos = digits.checked_mul(10u128.checked_pow(u32::try_from(exponent - NANO).ok()?)?)?;
    let units = nanos / 1_000_000_000;
    i64::try_from(units).ok()?;

    if decimal.is_none() && binary.is_some() && exponent >= 0 && units >= 1024 {
        let (digits, step) = largest_unit(units, 1024);
        return Some(format!("{sign}{digits}{}", BINARY.get(step)?));
    }
    let (digits, step) = largest_unit(nanos, 1000);
    Some(match (decimal.or(binary), *DECIMAL.get(step)?) {
        (None, unit) if !unit.is_empty() => {
            format!("{sign}{digits}e{}", NANO + 3 * i32::try_from(step).ok()?)
        }
        (_, unit) => format!("{sign}{digits}{unit}"),
    })
}

/// `amount`, which is not zero, divided by `base` as often as it goes, and how often that is.
fn largest_unit(mut amount: u128, base: u128) -> (u128, usize) {
    let mut steps = 0;
    while amount.is_multiple_of(base) {
        (amount, steps) = (amount / base, steps + 1);
    }
    (amount, steps)
}
