//! Operators on known values. Only whole numbers are worked with: the engine rounds others in binary.

use std::cmp::Ordering;

use super::Data;
use crate::model::term::Operator;

pub(super) fn binary(operator: Operator, left: &Data, right: &Data) -> Option<Data> {
    Some(Data::Bool(match operator {
        Operator::Equal => left.equals(right)?,
        Operator::NotEqual => !left.equals(right)?,
        Operator::And => left.as_bool()? & right.as_bool()?,
        Operator::Or => left.as_bool()? | right.as_bool()?,
        Operator::Less => order(left, right)?.is_lt(),
        Operator::AtMost => order(left, right)?.is_le(),
        Operator::Greater => order(left, right)?.is_gt(),
        Operator::AtLeast => order(left, right)?.is_ge(),
        _ => return arithmetic(operator, left.whole()?, right.whole()?).map(Data::from),
    }))
}

fn arithmetic(operator: Operator, left: i64, right: i64) -> Option<i64> {
    let result = match operator {
        Operator::Add => return left.checked_add(right),
        Operator::Subtract => return left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right)?,
        Operator::Divide if left.checked_rem(right)? == 0 => left / right,
        Operator::Remainder => left.checked_rem(right)?,
        _ => return None,
    };
    // The engine has a negative zero.
    (result != 0 || (left >= 0 && right >= 0)).then_some(result)
}

pub(super) fn order(left: &Data, right: &Data) -> Option<Ordering> {
    let (left, right) = (left.number()?, right.number()?);
    match (left.as_i64(), right.as_i64()) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ if left == right => Some(Ordering::Equal),
        _ => left
            .as_f64()
            .partial_cmp(&right.as_f64())
            .filter(|it| it.is_ne()),
    }
}
