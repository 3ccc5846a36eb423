//! Terraform's own meaning, where iac's function or method of that name has a safer one. A port of
//! deployed HCL needs these to keep its values.

use super::call;
use crate::base::Number;
use crate::model::term::{Operator, Term};
use crate::typed::Untyped;
use crate::typed::expr::Expr;
use crate::typed::value::{Complete, IntoExpr, Value};

macro_rules! of_any_two {
    ($($(#[$docs:meta])+ fn $name:ident($first:ident, $second:ident) -> $result:ty = $term:expr;)*) => {$(
        $(#[$docs])+
        pub fn $name($first: impl Value<State: Complete>, $second: impl Value<State: Complete>) -> Expr<$result> {
            let ($first, $second) = ($first.term(), $second.term());
            Expr::from_term($term)
        }
    )*};
}

of_any_two! {
    /// `left == right`, which is false for two types: a list never equals a literal.
    fn equals(left, right) -> bool = left.binary(Operator::Equal, right);
    /// `left != right`, which is true for two types.
    fn not_equals(left, right) -> bool = left.binary(Operator::NotEqual, right);
    /// Whether an item of `list` [`equals`] `value`.
    fn contains(list, value) -> bool = Term::call("contains", [list, value]);
    /// The position of the first item of `list` that [`equals`] `value`.
    fn index(list, value) -> Number = Term::call("index", [list, value]);
    /// The template in the file at `path`, which starts from the folder that the engine runs in. One
    /// that is a single `${..}` keeps that value's type.
    fn templatefile(path, variables) -> Untyped = Term::call("templatefile", [path, variables]);
}

/// `text` with each `from` replaced. A `from` between slashes is a regular expression.
pub fn replace(
    text: impl IntoExpr<String>,
    from: impl IntoExpr<String>,
    to: impl IntoExpr<String>,
) -> Expr<String> {
    call("replace", [text.term(), from.term(), to.term()])
}
