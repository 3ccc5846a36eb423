//! Conversions, fallbacks and secrecy.

use super::arguments::Candidates;
use super::{call, variadic};
use crate::base::Number;
use crate::model::term::Term;
use crate::typed::expr::Expr;
use crate::typed::field::{Ref, Type};
use crate::typed::fits::Printable;
use crate::typed::value::{Complete, Value};

/// Whether the engine can work the value out without an error.
pub fn can(value: impl Value<State: Complete>) -> Expr<bool> {
    call("can", [value.term()])
}

/// The first value that is neither null nor an empty string, after all are converted to one type.
/// [`Expr::or_else`] converts nothing.
pub fn coalesce<C: Candidates>(values: C) -> Ref<C::Item> {
    C::Item::reference(variadic("coalesce", [], values.candidates(), 1))
}

/// The value with null in place of each ephemeral part, so that it can be stored.
pub fn ephemeralasnull<V: Value<State: Complete>>(value: V) -> Ref<V::Type> {
    V::Type::reference(Term::call("ephemeralasnull", [value.term()]))
}

/// Whether the value itself is marked as a secret; its parts are not looked at.
pub fn issensitive(value: impl Value<State: Complete>) -> Expr<bool> {
    call("issensitive", [value.term()])
}

/// The value without its mark as a secret, so that plans show it. Its parts keep theirs.
pub fn nonsensitive<V: Value<State: Complete>>(value: V) -> Ref<V::Type> {
    V::Type::reference(Term::call("nonsensitive", [value.term()]))
}

/// The value marked as a secret, which plans hide. State still holds it.
pub fn sensitive<V: Value<State: Complete>>(value: V) -> Ref<V::Type> {
    V::Type::reference(Term::call("sensitive", [value.term()]))
}

/// The boolean that `"true"` or `"false"` spells.
pub fn tobool(value: impl Value<Type: Printable>) -> Expr<bool> {
    call("tobool", [value.term()])
}

/// The number that decimal digits spell.
pub fn tonumber(value: impl Value<Type: Printable>) -> Expr<Number> {
    call("tonumber", [value.term()])
}

/// A number or boolean as text. Null stays null.
pub fn tostring(value: impl Value<Type: Printable>) -> Expr<String> {
    call("tostring", [value.term()])
}

/// The first value that the engine can work out without an error.
pub fn r#try<C: Candidates>(values: C) -> Ref<C::Item> {
    C::Item::reference(variadic("try", [], values.candidates(), 1))
}
