//! Indexing and `for` expressions. Each closure runs once, at once, on the loop's variables.

use super::Expr;
use crate::base::Number;
use crate::model::term::Term;
use crate::typed::field::{Ref, Type};
use crate::typed::fits::Printable;
use crate::typed::func::arguments::Sequence;
use crate::typed::value::{Complete, IntoExpr, Value};
use crate::typed::{Any, Map, Set, Untyped};

macro_rules! sequences {
    ($($collection:ident, $indexed:expr, $filtered:expr, $get_docs:literal;)*) => {$(
        impl<T: Type> Expr<$collection<T>> {
            #[doc = $get_docs]
            pub fn get(&self, index: impl IntoExpr<Number>) -> Ref<T> {
                T::reference($indexed(self.term()).index(index.term()))
            }

            /// A list of what `make` gives for each item. In a block field, a `dynamic` block.
            pub fn map<V: Value<State: Complete>>(&self, make: impl FnOnce(Ref<T>) -> V) -> Expr<Vec<V::Type>> {
                Expr::from_term(self.term().comprehension(|each| each.value = make(T::reference(each.value.clone())).term()))
            }

            /// The items for which `keep` is true.
            pub fn filter<V: IntoExpr<bool>>(&self, keep: impl FnOnce(Ref<T>) -> V) -> Self {
                Self::from_term($filtered(
                    self.term().comprehension(|each| each.condition = Some(keep(T::reference(each.value.clone())).term())),
                ))
            }

            /// The items by their `key`. Two items with one key are an error at plan.
            pub fn key_by<K: IntoExpr<String>>(&self, key: impl FnOnce(Ref<T>) -> K) -> Expr<Map<T>> {
                Expr::from_term(keyed(self.term(), false, |item| key(T::reference(item)).term()))
            }

            /// The items that share a `key`, by that key.
            pub fn group_by<K: IntoExpr<String>>(&self, key: impl FnOnce(Ref<T>) -> K) -> Expr<Map<Vec<T>>> {
                Expr::from_term(keyed(self.term(), true, |item| key(T::reference(item)).term()))
            }
        }
    )*};
}

sequences! {
    Vec, std::convert::identity, std::convert::identity, "The item at `index`, from 0.";
    Set, Term::into_list, Term::into_set, "The item at `index` in the engine's order of the set. It cannot be changed through this.";
}

fn keyed(collection: Term, grouped: bool, key: impl FnOnce(Term) -> Term) -> Term {
    collection.comprehension(|each| {
        each.key = Some(key(each.value.clone()));
        each.grouped = grouped;
    })
}

impl<T: Type> Expr<Vec<T>> {
    /// Like [`map`](Self::map), with each item's index too.
    pub fn map_indexed<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Expr<Number>, Ref<T>) -> V,
    ) -> Expr<Vec<V::Type>> {
        Expr::from_term(self.term().comprehension(|each| {
            each.value = make(
                Expr::from_term(each.variables.key()),
                T::reference(each.value.clone()),
            )
            .term();
        }))
    }
}

impl<T: Type> Expr<Map<T>> {
    /// The value under `key`. A missing key is an error at plan; `func::lookup` takes a default.
    pub fn get(&self, key: impl IntoExpr<String>) -> Ref<T> {
        T::reference(self.term().index(key.term()))
    }

    /// The same keys, with what `make` gives for each entry. In a block field, a `dynamic` block.
    pub fn map<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Expr<String>, Ref<T>) -> V,
    ) -> Expr<Map<V::Type>> {
        self.each_entry(make, |each, made| each.value = made)
    }

    /// The entries for which `keep` is true.
    pub fn filter<V: IntoExpr<bool>>(&self, keep: impl FnOnce(Expr<String>, Ref<T>) -> V) -> Self {
        self.each_entry(keep, |each, kept| each.condition = Some(kept))
    }

    /// The same values under new keys. Two entries with one key are an error at plan.
    pub fn key_by<K: IntoExpr<String>>(&self, key: impl FnOnce(Expr<String>, Ref<T>) -> K) -> Self {
        self.each_entry(key, |each, key| each.key = Some(key))
    }

    fn each_entry<V: Value, R>(
        &self,
        make: impl FnOnce(Expr<String>, Ref<T>) -> V,
        place: impl FnOnce(&mut crate::model::term::For, Term),
    ) -> Expr<R> {
        Expr::from_term(self.term().comprehension(|each| {
            let key = each.variables.key();
            let made = make(
                Expr::from_term(key.clone()),
                T::reference(each.value.clone()),
            )
            .term();
            each.key = Some(key);
            place(each, made);
        }))
    }
}

macro_rules! of_unknown_type {
    ($($ty:ty)*) => {$(
        impl Expr<$ty> {
            /// The attribute, entry or item under `key`, a string or a number.
            pub fn get(&self, key: impl Value<Type: Printable>) -> Self {
                Self::from_term(self.term().index(key.term()))
            }

            /// A list of what `make` gives for each item. In a block field, a `dynamic` block.
            pub fn map<V: Value<State: Complete>>(&self, make: impl FnOnce(Self) -> V) -> Expr<Vec<V::Type>> {
                self.entries().to_list(|_, item| make(item))
            }
        }
    )*};
}

of_unknown_type!(Any Untyped);

impl<C: Sequence> Expr<C> {
    /// Terraform's `list[*].part`. Unlike `map`, it keeps a list a list, where `part` only reads
    /// attributes and items. A value that is no list counts as a list of one, or of none if it is
    /// null. A list that is null is an error.
    pub fn splat<V: Value>(&self, part: impl FnOnce(Ref<C::Item>) -> V) -> Expr<Vec<V::Type>> {
        Expr::from_term(self.term.clone().comprehension(|each| {
            each.value = part(C::Item::reference(each.value.clone())).term();
            each.is_splat = true;
        }))
    }
}
