//! Functions on maps.

use super::arguments::{ListOf, MapOf, Maps};
use super::{call, variadic};
use crate::model::term::Term;
use crate::typed::Map;
use crate::typed::expr::Expr;
use crate::typed::field::{Ref, Type};
use crate::typed::fits::{Alike, Fits};
use crate::typed::value::{Complete, IntoExpr, Value, converted};

functions! {
    /// The map turned around: for each string in its lists, the keys that had it.
    fn transpose(map: Map<Vec<String>>) -> Map<Vec<String>>;
}

/// The keys, sorted.
pub fn keys<T: Type>(map: impl MapOf<T>) -> Expr<Vec<String>> {
    call("keys", [map.term()])
}

/// The value under `key`, or `default` when the map has no such key. If the map has a declared
/// type, as a literal has not, the default is converted to that of its values.
pub fn lookup<T: Type, D>(
    map: impl MapOf<T>,
    key: impl IntoExpr<String>,
    default: D,
) -> Ref<<D::Type as Alike<T>>::Either>
where
    D: Value<Type: Alike<T>, State: Complete>,
{
    let default = <D::Type as Fits<T>>::convert(default.term());
    <D::Type as Alike<T>>::Either::reference(Term::call(
        "lookup",
        [map.term(), key.term(), default],
    ))
}

/// The entries of all the maps. Of two with one key the later wins; a null map is skipped.
pub fn merge<M: Maps>(maps: M) -> Expr<Map<M::Item>> {
    Expr::from_term(variadic("merge", [], maps.maps(), 0))
}

/// The entries as a map, with the values converted to one type.
pub fn tomap<T: Type>(map: impl MapOf<T>) -> Expr<Map<T>> {
    call("tomap", [map.term()])
}

/// The values, in the order of [`keys`].
pub fn values<T: Type>(map: impl MapOf<T>) -> Expr<Vec<T>> {
    call("values", [map.term()])
}

/// A map of each key to the value at its position.
pub fn zipmap<T: Type>(keys: impl IntoExpr<Vec<String>>, values: impl ListOf<T>) -> Expr<Map<T>> {
    call("zipmap", [converted(&keys), values.listed()])
}
