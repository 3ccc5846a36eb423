//! Patterns for a part of a list, a map or a JSON document.

use crate::model::term::{Part, Term};
use crate::typed::expr::Expr;
use crate::typed::value::Value;

/// In a [pattern](super::Tree::assert_has), matches a list or a set that has these items among
/// others, or a map that has these entries. The same goes for what is inside them.
pub fn including<V: Value>(part: V) -> Expr<V::Type> {
    matcher(&part, false)
}

/// In a [pattern](super::Tree::assert_has), matches JSON text whose document has this part, as
/// [`including`] does. The text may be a literal, or come from `func::jsonencode`.
pub fn json_including(part: impl Value) -> Expr<String> {
    matcher(&part, true)
}

fn matcher<T>(part: &impl Value, is_in_json: bool) -> Expr<T> {
    let wanted = part.term();
    Expr::from_term(Term::matcher(Part { wanted, is_in_json }))
}
