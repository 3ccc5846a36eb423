//! Terraform's own meaning, where iac's function or method of that name has a safer one. A port of
//! deployed HCL needs these to keep its values.

use super::arguments::MapOf;
use super::call;
use crate::base::Number;
use crate::model::term::{Access, Operator, Term};
use crate::typed::Untyped;
use crate::typed::expr::Expr;
use crate::typed::field::{Ref, Type};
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

/// The value under `key`, or else `default`, which the engine converts to the type of the map's values.
pub fn lookup<T: Type>(
    map: impl MapOf<T>,
    key: impl IntoExpr<String>,
    default: impl Value<State: Complete>,
) -> Ref<T> {
    T::reference(Term::call(
        "lookup",
        [map.term(), key.term(), default.term()],
    ))
}

/// `lookup(object, "name", default)`, for the getter `object.name()`. The default counts only if the
/// object turns out to lack the field, and not for a null.
pub fn lookup_field<V: Value>(field: V, default: impl Value<State: Complete>) -> Ref<V::Type> {
    V::Type::reference(match field.term().last_step() {
        Some((object, Access::Attribute(key))) => Term::call(
            "lookup",
            [object.clone(), Term::text(key.name()), default.term()],
        ),
        _ => Term::invalid(
            "`lookup_field` is not given a field",
            "pass a getter's result, or use `func::lookup`",
        ),
    })
}
