//! Which expression types can stand for which.

use std::marker::PhantomData;

use super::derived::Block;
use super::field::Type;
use super::seal::Seal;
use super::{Any, Map, Set, Untyped};
use crate::base::Number;
use crate::model::term::{Form, Term};

/// An expression of this type can be used where a `T` is wanted.
///
/// Every type fits itself and [`Any`]; lists and sets fit each other; [`Untyped`] fits all.
#[diagnostic::on_unimplemented(
    message = "expected a value of type `{T}`, found `{Self}`",
    label = "wrong type",
    note = "to make text, use `func::jsonencode` on a document such as `value!({{..}})`, and `template!` on a number or boolean",
    note = "`cast::<T>()` converts nothing: it is for an `Any` that already is a `T`"
)]
pub trait Fits<T> {
    /// `T`, with what this type knows wherever `T` is [`Untyped`].
    #[doc(hidden)]
    type Common;
    #[doc(hidden)]
    const NEEDS_CONVERSION: bool = false;
    #[doc(hidden)]
    fn convert(term: Term) -> Term {
        term
    }
}

/// What a field that holds many of the struct `T` takes: a list, set or map of them, or one.
pub struct Many<T>(PhantomData<T>);

impl<T> Fits<T> for Untyped {
    type Common = T;
}

macro_rules! fit_unchanged {
    ($(impl[$($generics:tt)*] $ty:ty $(=> $itself:ty)?;)*) => {$(
        $(impl Fits<$itself> for $ty {
            type Common = $ty;
        })?

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Fits<Any> for $ty {
            type Common = Any;
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Fits<Untyped> for $ty {
            type Common = $ty;
        }
    )*};
}

fit_unchanged! {
    impl[] String => String;
    impl[] Number => Number;
    impl[] bool => bool;
    impl[] Any;
    impl[T] Vec<T>;
    impl[T] Set<T>;
    impl[T] Map<T>;
    impl[T: Block] T;
}

#[diagnostic::do_not_recommend]
impl<T: Block> Fits<T> for T {
    type Common = T;
}

macro_rules! fit_collections {
    ($($from:ident => $to:ident, $differs:literal, $outer:expr;)*) => {$(
        impl<A: Fits<B>, B> Fits<$to<B>> for $from<A> {
            type Common = $to<A::Common>;
            const NEEDS_CONVERSION: bool = $differs || A::NEEDS_CONVERSION;

            fn convert(term: Term) -> Term {
                let outer: fn(Term, bool) -> Term = $outer;
                let keyed = stringify!($from) == "Map";
                outer(if A::NEEDS_CONVERSION { convert_items(term, A::convert, keyed) } else { term }, A::NEEDS_CONVERSION)
            }
        }
    )*};
}

// Converting the items of a set yields a list.
fit_collections! {
    Vec => Vec, false, |list, _| list;
    Vec => Set, true, |list, _| list.into_set();
    Set => Vec, true, |set, _| set.into_list();
    Set => Set, false, |set, is_list| if is_list { set.into_set() } else { set };
    Map => Map, false, |map, _| map;
}

pub(crate) fn convert_items(term: Term, convert: fn(Term) -> Term, keyed: bool) -> Term {
    match term.unconverted().form() {
        Form::Null => term,
        Form::List(items) => Term::list(items.iter().cloned().map(convert)),
        Form::Object(entries) => Term::object(
            entries
                .iter()
                .map(|(key, value)| (key.clone(), convert(value.clone()))),
        ),
        _ => term.clone().not_null().when(term.comprehension(|each| {
            each.key = keyed.then(|| each.variables.key());
            each.value = convert(each.value.clone());
        })),
    }
}

macro_rules! fit_many {
    ($(impl[$($generics:tt)*] $ty:ty = $convert:expr;)*) => {$(
        impl<T: Block, $($generics)*> Fits<Many<T>> for $ty {
            type Common = Vec<T>;

            fn convert(term: Term) -> Term {
                $convert(term)
            }
        }
    )*};
}

fit_many! {
    impl[] T = Term::zero_or_one;
    impl[A: Fits<T>] Vec<A> = without_absent;
    impl[A: Fits<T>] Set<A> = Term::into_list;
    impl[A: Fits<T>] Map<A> = |map| Term::call("values", [map]);
}

/// `[a, condition.then(b)]` has one item, not a null, when the condition is false.
fn without_absent(list: Term) -> Term {
    let may_be_absent = |item: &Term| matches!(item.form(), Form::When(_) | Form::Null);
    match list.form() {
        Form::List(items) if items.iter().any(may_be_absent) => items
            .iter()
            .cloned()
            .map(Term::zero_or_one)
            .reduce(Term::concat)
            .unwrap_or(list),
        _ => list,
    }
}

/// A type that can be the other branch of a `T`, and the type of the choice between them.
pub trait Alike<T>: Fits<T> {
    /// The type of the choice.
    type Either: Type;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<T, A: Fits<T, Common: Type>> Alike<T> for A {
    type Either = A::Common;

    fn __sealed(_: Seal) {}
}

/// A type that can be part of text.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be part of text",
    label = "not a string, number or boolean",
    note = "make text of it with `func::join` or `func::jsonencode`"
)]
pub trait Printable {
    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl Printable for String {
    fn __sealed(_: Seal) {}
}

impl Printable for Number {
    fn __sealed(_: Seal) {}
}

impl Printable for bool {
    fn __sealed(_: Seal) {}
}

impl Printable for Any {
    fn __sealed(_: Seal) {}
}

impl Printable for Untyped {
    fn __sealed(_: Seal) {}
}

/// The item type of a `list!` or `map!` that holds this type and `B`: [`Any`] if they differ.
#[diagnostic::on_unimplemented(
    message = "`{Self}` and `{B}` cannot be in one list or map",
    note = "use `value!` for a document of several structs"
)]
#[allow(unnameable_types, reason = "it only steers inference")]
pub trait Mix<B> {
    /// The item type.
    type Item: Type;
}

impl<B: Type> Mix<B> for Untyped {
    type Item = B;
}

/// Each type mixes with `Untyped` as itself, and with each of the other types as `Any`.
macro_rules! mix_with_others {
    () => {};
    (@pairs [$($own:tt)*] $ty:ty;) => {};
    (@pairs [$($own:tt)*] $ty:ty; [$($generics:tt)*] $other:ty; $($rest:tt)*) => {
        impl<$($own)* $($generics)*> Mix<$other> for $ty {
            type Item = Any;
        }

        impl<$($own)* $($generics)*> Mix<$ty> for $other {
            type Item = Any;
        }

        mix_with_others!(@pairs [$($own)*] $ty; $($rest)*);
    };
    ([$($own:tt)*] $ty:ty; $($rest:tt)*) => {
        impl<$($own)*> Mix<Untyped> for $ty {
            type Item = $ty;
        }

        mix_with_others!(@pairs [$($own)*] $ty; $($rest)*);
        mix_with_others!($($rest)*);
    };
}

/// Gives the types of this layer to `mix_with_others`, after `$start`.
macro_rules! mix_with_basic_types {
    ($($start:tt)*) => {
        mix_with_others! {
            $($start)*
            [] String; [] Number; [] bool; [] Any;
            [L: Type,] Vec<L>; [S: Type,] Set<S>; [M: Type,] Map<M>; [T: Block,] T;
        }
    };
}

pub(crate) use mix_with_basic_types;
pub(crate) use mix_with_others;

mix_with_basic_types!();

macro_rules! mix_with_own_kind {
    ($([$($generics:tt)*] $ty:ty, $other:ty => $item:ty;)*) => {$(
        impl<$($generics)*> Mix<$other> for $ty {
            type Item = $item;
        }
    )*};
}

mix_with_own_kind! {
    [] String, String => String;
    [] Number, Number => Number;
    [] bool, bool => bool;
    [] Any, Any => Any;
    [A: Mix<B>, B] Vec<A>, Vec<B> => Vec<A::Item>;
    [A: Mix<B>, B] Set<A>, Set<B> => Set<A::Item>;
    [A: Mix<B>, B] Map<A>, Map<B> => Map<A::Item>;
    [T: Block] T, T => T;
}
