//! Functions on sets.

use super::arguments::{ListOf, Lists};
use super::{call, joined, variadic};
use crate::typed::Set;
use crate::typed::expr::Expr;
use crate::typed::field::Type;
use crate::typed::value::{IntoExpr, converted};

/// The items that are in every one of the sets.
pub fn setintersection<L: Lists>(sets: L) -> Expr<Set<L::Item>> {
    Expr::from_term(variadic("setintersection", [], sets.lists(), 1))
}

/// Every way to take one item from each of two or more lists, each way as a list.
///
/// To pair two kinds of struct, use one `map` inside another, and [`flatten`](super::flatten).
pub fn setproduct<L: Lists>(lists: L) -> Expr<Vec<Vec<L::Item>>> {
    Expr::from_term(variadic("setproduct", [], lists.lists(), 2))
}

/// The items of `set` that are not in `removed`.
pub fn setsubtract<T: Type>(set: impl ListOf<T>, removed: impl IntoExpr<Set<T>>) -> Expr<Set<T>> {
    call("setsubtract", [set.term(), converted(&removed)])
}

/// The items that are in at least one of the sets.
pub fn setunion<L: Lists>(sets: L) -> Expr<Set<L::Item>> {
    Expr::from_term(joined("setunion", sets.lists()))
}

/// The items as a set: converted to one type, sorted, and without repeats.
pub fn toset<T: Type>(items: impl ListOf<T>) -> Expr<Set<T>> {
    Expr::from_term(items.term().into_set())
}
