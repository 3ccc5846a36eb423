//! Functions on lists.

use super::arguments::{ListOf, Lists, Measurable, Nested};
use super::{call, joined, variadic};
use crate::base::Number;
use crate::model::term::Term;
use crate::typed::expr::Expr;
use crate::typed::field::{Ref, Type};
use crate::typed::value::{Complete, IntoExpr, Value, Variadic, converted};

functions! {
    /// The strings that are neither null nor empty.
    fn compact(strings: Vec<String>) -> Vec<String>;
    /// The strings in the order of their code points.
    fn sort(strings: Vec<String>) -> Vec<String>;
}

/// Whether every condition holds; true when there is none.
pub fn alltrue(conditions: impl Variadic<bool>) -> Expr<bool> {
    call("alltrue", [conditions.list_term()])
}

/// Whether at least one condition holds.
pub fn anytrue(conditions: impl Variadic<bool>) -> Expr<bool> {
    call("anytrue", [conditions.list_term()])
}

/// The list cut into lists of `size` items; the last may be shorter. The items are converted to one type.
pub fn chunklist<T: Type>(list: impl ListOf<T>, size: impl IntoExpr<Number>) -> Expr<Vec<Vec<T>>> {
    call("chunklist", [list.listed(), size.term()])
}

/// The first of the lists that has an item.
pub fn coalescelist<L: Lists>(lists: L) -> Expr<Vec<L::Item>> {
    Expr::from_term(variadic("coalescelist", [], lists.lists(), 1))
}

/// The items of all the lists, in order. They are converted to one type if each list has a
/// declared one, as a literal has not.
pub fn concat<L: Lists>(lists: L) -> Expr<Vec<L::Item>> {
    Expr::from_term(joined("concat", lists.lists()))
}

/// Whether an item [equals](Expr::equals) `value`. Among strings, numbers or booleans, a `value` that
/// turns out to be null is an error, unlike [`Expr::null`] itself.
pub fn contains<T: Type>(list: impl ListOf<T>, value: impl IntoExpr<T>) -> Expr<bool> {
    call("contains", comparable::<T>(list.term(), converted(&value)))
}

/// The list with only the first of equal items, after they are converted to one type.
pub fn distinct<T: Type>(list: impl ListOf<T>) -> Expr<Vec<T>> {
    call("distinct", [list.listed()])
}

/// The item at `index`, which starts over past the end of the list.
pub fn element<T: Type>(list: impl ListOf<T>, index: impl IntoExpr<Number>) -> Ref<T> {
    T::reference(Term::call("element", [list.listed(), index.term()]))
}

/// The items of lists within lists, to any depth, as one list.
pub fn flatten<T: Nested>(lists: impl ListOf<T>) -> Expr<Vec<T::Leaf>> {
    call("flatten", [lists.term()])
}

/// The position of the first item that [equals](Expr::equals) `value`. There must be one.
/// Null is as for [`contains`].
pub fn index<T: Type>(list: impl ListOf<T>, value: impl IntoExpr<T>) -> Expr<Number> {
    call("index", comparable::<T>(list.listed(), converted(&value)))
}

/// The engine compares types too, and a list is no tuple. It refuses to look for a null.
fn comparable<T: Type>(list: Term, value: Term) -> [Term; 2] {
    if T::shape().is_scalar() && !value.is_null() {
        return [list, value];
    }
    let encode = |term| Term::call("jsonencode", [term]);
    [
        list.comprehension(|each| each.value = encode(each.value.clone())),
        encode(value),
    ]
}

/// How many items a collection has, or how many characters a string.
pub fn length(value: impl Value<Type: Measurable, State: Complete>) -> Expr<Number> {
    call("length", [value.term()])
}

/// Those of `values` whose counterpart in `keys` is among `wanted`, converted to one type.
pub fn matchkeys<T: Type, K: Type>(
    values: impl ListOf<T>,
    keys: impl ListOf<K>,
    wanted: impl IntoExpr<Vec<K>>,
) -> Expr<Vec<T>> {
    call(
        "matchkeys",
        [values.listed(), keys.listed(), converted(&wanted)],
    )
}

/// The only item, or null when there is none. More than one is an error.
pub fn one<T: Type>(list: impl ListOf<T>) -> Ref<T> {
    T::reference(Term::call("one", [list.term()]))
}

/// The items from last to first.
pub fn reverse<T: Type>(list: impl ListOf<T>) -> Expr<Vec<T>> {
    call("reverse", [list.listed()])
}

/// The items from `start` up to `end`, which is left out.
pub fn slice<T: Type>(
    list: impl ListOf<T>,
    start: impl IntoExpr<Number>,
    end: impl IntoExpr<Number>,
) -> Expr<Vec<T>> {
    call("slice", [list.listed(), start.term(), end.term()])
}

/// The items as a list, converted to one type.
pub fn tolist<T: Type>(items: impl ListOf<T>) -> Expr<Vec<T>> {
    call("tolist", [items.term()])
}
