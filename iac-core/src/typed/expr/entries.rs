//! A `for` expression in full: any collection to a list or a map, with a condition.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Expr;
use crate::base::Number;
use crate::model::term::{For, Form, Loop, Term};
use crate::typed::derived::Block;
use crate::typed::field::{Ref, Type};
use crate::typed::fits::Printable;
use crate::typed::seal::Seal;
use crate::typed::value::{Complete, IntoExpr, Value};
use crate::typed::{Any, Map, Set, Untyped};

/// A type that the engine can loop over.
#[diagnostic::on_unimplemented(message = "a `{Self}` has no entries to loop over")]
pub trait Iterable {
    /// The index of a list, the key of a map, the name of a struct's field, or the item of a set.
    type Key: Type;
    /// What is under each key.
    type Item: Type;

    #[doc(hidden)]
    const __IS_LIST: bool = false;
    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

macro_rules! iterables {
    ($([$($generics:tt)*] $ty:ty: $key:ty => $item:ty $(, is_list = $is_list:literal)?;)*) => {$(
        impl<$($generics)*> Iterable for $ty {
            type Key = $key;
            type Item = $item;
            $(const __IS_LIST: bool = $is_list;)?

            fn __sealed(_: Seal) {}
        }
    )*};
}

iterables! {
    [T: Type] Vec<T>: Number => T, is_list = true;
    [T: Type] Set<T>: T => T;
    [T: Type] Map<T>: String => T;
    [T: Block] T: String => Any;
    [] Any: Any => Any;
    [] Untyped: Untyped => Untyped;
}

/// Calls `work` with the variables of a loop over a `C`.
pub(crate) fn on_entry<C: Iterable, R>(
    variables: &Arc<Loop>,
    work: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> R,
) -> R {
    work(
        C::Key::reference(variables.key()),
        C::Item::reference(variables.value()),
    )
}

/// The keys and items of a collection `C`, on their way into another. See [`Expr::entries`].
#[must_use = "end it with `to_list`, `to_map` or `to_groups`"]
pub struct Entries<C> {
    collection: Term,
    variables: Arc<Loop>,
    condition: Option<Term>,
    /// A closure of it is running. A second loop in there would capture the first's variables.
    is_open: Cell<bool>,
    ty: PhantomData<fn() -> C>,
}

impl<C: Iterable> Expr<C> {
    /// Starts a loop over the keys and items, which can filter them and make a list or a map.
    ///
    /// ```
    /// # use iac_core::prelude::*;
    /// # let stack = App::new().stack("example");
    /// let ports = stack.variable::<Map<Number>>("ports").value();
    /// let low: Expr<Vec<String>> = ports
    ///     .entries()
    ///     .filter(|_, port| port.less_than(1024))
    ///     .to_list(|name, port| template!("{name}:{port}"));
    /// ```
    pub fn entries(&self) -> Entries<C> {
        Entries {
            collection: self.term.clone(),
            variables: Loop::new(self.term.origin()),
            condition: None,
            is_open: Cell::new(false),
            ty: PhantomData,
        }
    }
}

impl<C: Iterable> Entries<C> {
    /// Only those for which `keep` is true. It is not asked of those that an earlier filter dropped.
    pub fn filter<V: IntoExpr<bool>>(
        mut self,
        keep: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> V,
    ) -> Self {
        let kept = on_entry::<C, _>(&self.variables, keep).term();
        let conditions = self.condition.into_iter().chain([kept]);
        self.condition =
            conditions.reduce(|earlier, later| earlier.choose(later, Term::bool(false)));
        self
    }

    /// A list of what `make` gives for each. In a block field, a `dynamic` block.
    pub fn to_list<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> V,
    ) -> Expr<Vec<V::Type>> {
        self.finish(false, |key, item| (None, make(key, item).term()))
    }

    /// A map of the keys and values that `make` gives. Two with one key are an error at plan.
    pub fn to_map<K: Value<Type: Printable>, V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> (K, V),
    ) -> Expr<Map<V::Type>> {
        self.finish(false, |key, item| keyed(make(key, item)))
    }

    /// Like [`to_map`](Self::to_map), with a list of all the values that have each key.
    pub fn to_groups<K: Value<Type: Printable>, V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> (K, V),
    ) -> Expr<Map<Vec<V::Type>>> {
        self.finish(true, |key, item| keyed(make(key, item)))
    }

    fn finish<R>(
        &self,
        grouped: bool,
        make: impl FnOnce(Ref<C::Key>, Ref<C::Item>) -> (Option<Term>, Term),
    ) -> Expr<R> {
        if self.is_open.replace(true) {
            let message = "the result of `entries` is used inside its own loop";
            return Expr::from_term(Term::invalid(
                message,
                "call `entries` again for the inner loop",
            ));
        }
        let (key, value) = on_entry::<C, _>(&self.variables, make);
        self.is_open.set(false);
        Expr::from_term(Term::new(Form::For(Arc::new(For {
            variables: self.variables.clone(),
            collection: self.collection.clone(),
            key,
            value,
            condition: self.condition.clone(),
            grouped,
            is_splat: false,
        }))))
    }
}

fn keyed((key, value): (impl Value, impl Value)) -> (Option<Term>, Term) {
    (Some(key.term()), value.term())
}

impl<C> fmt::Debug for Entries<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Entries<{}>", std::any::type_name::<C>())
    }
}
