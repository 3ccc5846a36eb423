//! What the generic functions take, and the types that they infer from it.

use crate::base::Number;
use crate::model::term::Term;
use crate::typed::derived::Block;
use crate::typed::field::Type;
use crate::typed::fits::{Alike, Fits, Mix, convert_items};
use crate::typed::seal::Seal;
use crate::typed::value::{Complete, IntoExpr, Value, converted};
use crate::typed::{Any, Map, Set, Untyped};

/// The type of a list or a set.
#[diagnostic::on_unimplemented(message = "expected a list or a set, found `{Self}`")]
pub trait Sequence {
    /// The type of its items.
    type Item: Type;
    /// Most functions refuse a set.
    const IS_SET: bool = false;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<T: Type> Sequence for Vec<T> {
    type Item = T;

    fn __sealed(_: Seal) {}
}

impl<T: Type> Sequence for Set<T> {
    type Item = T;
    const IS_SET: bool = true;

    fn __sealed(_: Seal) {}
}

/// The type of a map, or of a struct as the map of its fields.
#[diagnostic::on_unimplemented(message = "expected a map, found `{Self}`")]
pub trait Mapping {
    /// The type of its values.
    type Item: Type;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<T: Type> Mapping for Map<T> {
    type Item = T;

    fn __sealed(_: Seal) {}
}

#[diagnostic::do_not_recommend]
impl<T: Block> Mapping for T {
    type Item = Any;

    fn __sealed(_: Seal) {}
}

macro_rules! could_be_either {
    ($($ty:ty)*) => {$(
        impl Sequence for $ty {
            type Item = Self;

            fn __sealed(_: Seal) {}
        }

        impl Mapping for $ty {
            type Item = Self;

            fn __sealed(_: Seal) {}
        }
    )*};
}

could_be_either!(Any Untyped);

/// A list or set of `T`, which is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list or a set",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait ListOf<T>: Value<Type: Sequence<Item = T>, State: Complete> {
    /// The term, as a list.
    #[doc(hidden)]
    fn listed(&self) -> Term {
        let term = self.term();
        if Self::Type::IS_SET {
            term.into_list()
        } else {
            term
        }
    }
}

impl<T, V: Value<Type: Sequence<Item = T>, State: Complete>> ListOf<T> for V {}

/// A map of `T`, which is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait MapOf<T>: Value<Type: Mapping<Item = T>, State: Complete> {}

impl<T, V: Value<Type: Mapping<Item = T>, State: Complete>> MapOf<T> for V {}

/// A type that has a length.
#[diagnostic::on_unimplemented(message = "a `{Self}` has no length")]
pub trait Measurable {
    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl Measurable for String {
    fn __sealed(_: Seal) {}
}

impl Measurable for Any {
    fn __sealed(_: Seal) {}
}

impl Measurable for Untyped {
    fn __sealed(_: Seal) {}
}

impl<T> Measurable for Vec<T> {
    fn __sealed(_: Seal) {}
}

impl<T> Measurable for Set<T> {
    fn __sealed(_: Seal) {}
}

impl<T> Measurable for Map<T> {
    fn __sealed(_: Seal) {}
}

/// A type, and what is left of it when the lists and sets around it are taken away.
pub trait Nested {
    /// The innermost type.
    type Leaf: Type;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

macro_rules! leaves {
    ($([$($generics:tt)*] $ty:ty => $leaf:ty;)*) => {$(
        impl<$($generics)*> Nested for $ty {
            type Leaf = $leaf;

            fn __sealed(_: Seal) {}
        }
    )*};
}

leaves! {
    [] String => Self; [] Number => Self; [] bool => Self; [] Any => Self; [] Untyped => Self;
    [T: Block] T => T; [T: Type] Map<T> => Self;
    [T: Nested] Vec<T> => T::Leaf; [T: Nested] Set<T> => T::Leaf;
}

/// Several lists or sets.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, list or tuple of lists",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait Lists {
    /// The type of their items: [`Any`] if those differ.
    type Item: Type;
    /// A list of lists.
    #[doc(hidden)]
    fn lists(&self) -> Term;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<V: Value<Type: Sequence<Item: Sequence>, State: Complete>> Lists for V {
    type Item = <<V::Type as Sequence>::Item as Sequence>::Item;

    fn lists(&self) -> Term {
        if <V::Type as Sequence>::Item::IS_SET {
            convert_items(self.listed(), Term::into_list, false)
        } else {
            self.listed()
        }
    }

    fn __sealed(_: Seal) {}
}

/// Several maps.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, list or tuple of maps",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait Maps {
    /// The type of their values: [`Any`] if those differ.
    type Item: Type;
    /// A list of maps.
    #[doc(hidden)]
    fn maps(&self) -> Term;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<V: Value<Type: Sequence<Item: Mapping>, State: Complete>> Maps for V {
    type Item = <<V::Type as Sequence>::Item as Mapping>::Item;

    fn maps(&self) -> Term {
        self.listed()
    }

    fn __sealed(_: Seal) {}
}

/// Several values of one type, of which one will be chosen.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, list or tuple of values of one type",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait Candidates {
    /// Their type.
    type Item: Type;
    /// A list of them.
    #[doc(hidden)]
    fn candidates(&self) -> Term;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<V: Value<Type: Sequence, State: Complete>> Candidates for V {
    type Item = <V::Type as Sequence>::Item;

    fn candidates(&self) -> Term {
        self.listed()
    }

    fn __sealed(_: Seal) {}
}

/// The arguments of `formatlist`. A list of strings is not among them: it would be taken for many
/// arguments where one is meant.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple, or an array of lists",
    note = "one list is written `(list,)`"
)]
pub trait Columns {
    /// A list of them.
    #[doc(hidden)]
    fn columns(&self) -> Term;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<V: Value<Type: Sequence<Item: Sequence>, State: Complete>> Columns for V {
    fn columns(&self) -> Term {
        self.lists()
    }

    fn __sealed(_: Seal) {}
}

/// The type of an item of any of these collections: [`Any`] if theirs differ.
#[allow(unnameable_types, reason = "it only steers inference")]
pub trait Mixed {
    /// That type.
    type Item: Type;
}

impl Mixed for () {
    type Item = Untyped;
}

impl<First, Rest: Mixed<Item: Mix<First>>> Mixed for (First, Rest) {
    type Item = <Rest::Item as Mix<First>>::Item;
}

/// `(A::Item, (B::Item, ()))`
macro_rules! items {
    ($collection:ident;) => { () };
    ($collection:ident; $first:ident $($rest:ident)*) => {
        (<$first::Type as $collection>::Item, items!($collection; $($rest)*))
    };
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@collections $first $($rest)*);
        tuples!(@candidates $first $($rest)*);
        tuples!($($rest)*);
    };
    (@collections $($name:ident)+) => {
        #[allow(non_snake_case)]
        impl<$($name: Value<Type: Sequence, State: Complete>),+> Lists for ($($name,)+)
        where
            items!(Sequence; $($name)+): Mixed,
        {
            type Item = <items!(Sequence; $($name)+) as Mixed>::Item;

            fn lists(&self) -> Term {
                let ($($name,)+) = self;
                Term::list([$($name.listed()),+])
            }

            fn __sealed(_: Seal) {}
        }

        impl<$($name: Value<Type: Mapping, State: Complete>),+> Maps for ($($name,)+)
        where
            items!(Mapping; $($name)+): Mixed,
        {
            type Item = <items!(Mapping; $($name)+) as Mixed>::Item;

            fn maps(&self) -> Term {
                self.columns()
            }

            fn __sealed(_: Seal) {}
        }

        #[allow(non_snake_case)]
        impl<$($name: Value<State: Complete>),+> Columns for ($($name,)+) {
            fn columns(&self) -> Term {
                let ($($name,)+) = self;
                Term::list([$($name.term()),+])
            }

            fn __sealed(_: Seal) {}
        }
    };
    (@candidates $only:ident) => {};
    (@candidates $first:ident $second:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first, $second, $($rest),*> Candidates for ($first, $second, $($rest),*)
        where
            $first: Value<State: Complete>,
            $second: Value<Type: Alike<$first::Type>, State: Complete>,
            $($rest: IntoExpr<<$second::Type as Alike<$first::Type>>::Either>,)*
        {
            type Item = <$second::Type as Alike<$first::Type>>::Either;

            fn candidates(&self) -> Term {
                let ($first, $second, $($rest),*) = self;
                Term::list([
                    $first.term(),
                    <$second::Type as Fits<$first::Type>>::convert($second.term()),
                    $(converted::<Self::Item, $rest>($rest)),*
                ])
            }

            fn __sealed(_: Seal) {}
        }
    };
}

tuples!(A B C D E F G H I J K L);
