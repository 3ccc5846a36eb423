//! Functions on numbers.

use super::{call, variadic};
use crate::base::Number;
use crate::typed::expr::Expr;
use crate::typed::value::{IntoExpr, Variadic};

functions! {
    /// The number without its sign.
    fn abs(number: Number) -> Number;
    /// The number rounded up to a whole one.
    fn ceil(number: Number) -> Number;
    /// The number rounded down to a whole one.
    fn floor(number: Number) -> Number;
    /// The logarithm of `number` to `base`.
    fn log(number: Number, base: Number) -> Number;
    /// The whole number that `digits` spell in `base`, from 2 to 62.
    fn parseint(digits: String, base: Number) -> Number;
    /// `base` raised to `exponent`.
    fn pow(base: Number, exponent: Number) -> Number;
    /// -1, 0 or 1, as the whole number is negative, zero or positive.
    fn signum(number: Number) -> Number;
}

/// The largest of one or more numbers.
pub fn max(numbers: impl Variadic<Number>) -> Expr<Number> {
    Expr::from_term(variadic("max", [], numbers.list_term(), 1))
}

/// The smallest of one or more numbers.
pub fn min(numbers: impl Variadic<Number>) -> Expr<Number> {
    Expr::from_term(variadic("min", [], numbers.list_term(), 1))
}

/// Counts up to a limit, which is left out: `[limit]`, `[start, limit]` or `[start, limit, step]`.
pub fn range(bounds: impl Variadic<Number>) -> Expr<Vec<Number>> {
    Expr::from_term(variadic("range", [], bounds.list_term(), 1))
}

/// The total of one or more numbers.
pub fn sum(numbers: impl Variadic<Number>) -> Expr<Number> {
    call("sum", [numbers.list_term()])
}
