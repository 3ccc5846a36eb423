//! One spelling for each number.

use super::{Expr, Head};

/// Beyond this, no engine keeps all the digits.
const MAX_EXPONENT: i64 = 400;

/// `1.50e2` as `150`. Nothing for what is no number, or is too large to write out.
pub fn plain(text: &str) -> Option<String> {
    let (sign, text) = text
        .strip_prefix('-')
        .map_or(("", text), |rest| ("-", rest));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent
        .parse()
        .ok()
        .filter(|it| (-MAX_EXPONENT..=MAX_EXPONENT).contains(it))?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty()
        || !whole
            .bytes()
            .chain(fraction.bytes())
            .all(|it| it.is_ascii_digit())
    {
        return None;
    }
    let padding = "0".repeat(exponent.unsigned_abs() as usize);
    let digits = [&padding, whole, fraction, &padding].concat();
    let point = (padding.len() + whole.len()).checked_add_signed(exponent as isize)?;
    let (whole, fraction) = (
        digits[..point].trim_start_matches('0'),
        digits[point..].trim_end_matches('0'),
    );
    Some(match (whole, fraction) {
        ("", "") => format!("{sign}0"),
        (_, "") => format!("{sign}{whole}"),
        ("", _) => format!("{sign}0.{fraction}"),
        _ => format!("{sign}{whole}.{fraction}"),
    })
}

/// Works out the sums and products of whole numbers in a variable's default, which iac takes only as a literal.
pub fn fold(expr: &mut Expr) {
    expr.parts.iter_mut().for_each(fold);
    let whole = |part: &Expr| match &part.head {
        Head::Number(text) => text.parse::<i64>().ok(),
        _ => None,
    };
    let result = match (&expr.head, &expr.parts[..]) {
        (Head::Binary(operator), [left, right]) => {
            whole(left)
                .zip(whole(right))
                .and_then(|(left, right)| match *operator {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right).filter(|it| *it != 0),
                    _ => None,
                })
        }
        _ => None,
    };
    if let Some(result) = result {
        (expr.head, expr.parts) = (Head::Number(result.to_string()), Vec::new());
    }
}
