//! The Rust values that can stand where an expression is wanted.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::expr::Expr;
use super::field::{Field, Type};
use super::fits::Fits;
use super::seal::Seal;
use super::{Any, Map, Set};
use crate::base::Number;
use crate::model::term;
use crate::model::term::Term;

/// A Rust value with one natural expression type: a literal, an [`Expr`], a collection of values, a
/// builder, a handle or a plain struct.
///
/// Functions that accept a value of one type take [`IntoExpr`]; those that infer it take this.
///
/// Implement it to pass a type of your own to setters and functions. It stands for another value:
///
/// ```
/// use iac_core::prelude::*;
/// use iac_core::{Given, Term, Value};
///
/// struct Cidr(std::net::Ipv4Addr, u8);
///
/// impl Value for Cidr {
///     type Type = String;
///     type State = Given;
///
///     fn term(&self) -> Term {
///         format!("{}/{}", self.0, self.1).term()
///     }
/// }
///
/// let stack = App::new().stack("example");
/// let network = Cidr([10, 0, 0, 0].into(), 16);
/// stack.add("gateway", TerraformData::builder().input(func::cidrhost(&network, 1)));
/// stack.add("networks", TerraformData::builder().input([network]));
/// let text = stack.to_hcl()?;
/// assert!(text.contains(r#"input = cidrhost("10.0.0.0/16", 1)"#));
/// assert!(text.contains(r#"input = ["10.0.0.0/16"]"#));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as a value",
    note = "pass a string, number, boolean, `Expr`, builder or derived struct, or an array, `Vec` or map of those; `Expr::from_serialize` takes any serde value",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`",
    note = "a closure returns `()` if a `;` follows its last call"
)]
pub trait Value {
    /// Its expression type.
    type Type: Type;
    /// [`Complete`], unless it is or holds a builder that lacks a required field.
    type State;
    /// The value without its type. Return the term of a value whose type is `Self::Type`: as with
    /// [`Expr::cast`], nothing checks that.
    fn term(&self) -> Term;
}

/// The state of a value that lacks no required field.
pub trait Complete {}

/// The state of a required field that is set, and of every value that is not a builder.
pub enum Given {}

/// The state of a required field that is not set yet.
pub enum Missing {}

impl Complete for Given {}

/// A complete [`Value`] whose type fits `T`. Take `impl IntoExpr<T>` in your own components to
/// accept literals and references alike.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as a `{T}`",
    note = "pass a literal, an `Expr` or a builder; only an optional field takes an `Option`",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait IntoExpr<T>: Value<Type: Fits<T>, State: Complete> {
    /// The value as an expression of type `T`.
    fn into_expr(self) -> Expr<T>
    where
        Self: Sized,
        T: Type,
    {
        Expr::from_term(converted(&self))
    }
}

impl<T, V: Value<Type: Fits<T>, State: Complete> + ?Sized> IntoExpr<T> for V {}

/// The term of `value` as a `T`.
pub(crate) fn converted<T, V: IntoExpr<T> + ?Sized>(value: &V) -> Term {
    <V::Type as Fits<T>>::convert(value.term())
}

/// What the closure of a nested struct returns: an [`IntoExpr<T>`], or `Blocks`. It has no
/// supertraits, which the compiler would work through again for each nested type.
#[diagnostic::on_unimplemented(
    message = "this closure must return its builder, not `{Self}`",
    note = "a closure returns `()` if a `;` follows its last call"
)]
pub trait Built<T> {
    /// Its term.
    fn built_term(&self) -> Term;
    /// It is a list of them.
    fn is_many(&self) -> bool {
        false
    }
}

impl<T, V: Value<Type: Fits<T>, State: Complete>> Built<T> for V {
    fn built_term(&self) -> Term {
        self.term()
    }
}

/// What an optional field takes: an [`IntoExpr<T>`], or an `Option` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as a `{T}`",
    note = "pass a literal, an `Expr` or a builder, or an `Option` of one",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait IntoOptional<T> {
    #[doc(hidden)]
    fn optional_term(&self) -> Option<Term>;
}

impl<T, V: Value<Type: Fits<T>, State: Complete>> IntoOptional<T> for V {
    fn optional_term(&self) -> Option<Term> {
        Some(converted(self))
    }
}

impl<T, V: Value<Type: Fits<T>, State: Complete>> IntoOptional<T> for Option<V> {
    fn optional_term(&self) -> Option<Term> {
        self.as_ref().map(converted)
    }
}

impl<T, V: Value<Type: Fits<T>, State: Complete>> IntoOptional<T> for &Option<V> {
    fn optional_term(&self) -> Option<Term> {
        self.as_ref().map(converted)
    }
}

/// Rust's numbers. One blanket impl serves them all, so that the type of `1` is known to be
/// [`Number`] before the compiler has settled on `i32`.
#[allow(unnameable_types, reason = "it only steers inference")]
pub trait Primitive {
    fn number(&self) -> Number;
}

/// Holds for `[N; 0]` where `N` is [`Primitive`]. Another crate could make a reference `Primitive`
/// but cannot touch this, which lets the blanket impl stand beside the one for `&V`.
#[allow(unnameable_types, reason = "it only steers inference")]
pub trait NotAReference {}

macro_rules! primitives {
    ($($ty:ty)*) => {$(
        impl Primitive for $ty {
            fn number(&self) -> Number {
                Number::from(self.to_owned())
            }
        }

        impl NotAReference for [$ty; 0] {}
    )*};
}

primitives!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Number);

#[diagnostic::do_not_recommend]
impl<N: Primitive> Value for N
where
    [N; 0]: NotAReference,
{
    type Type = Number;
    type State = Given;

    fn term(&self) -> Term {
        Term::number(self.number())
    }
}

/// Holds for no type.
#[allow(unnameable_types, reason = "it only steers inference")]
pub trait Never {}

// Where only one impl could apply, the compiler takes its `Type` without checking its bounds, and so
// calls whatever is no value a `Number`, in a second error. Between two it has to check.
#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<N: Primitive> Value for N
where
    [N; 0]: Never,
{
    type Type = Any;
    type State = Given;

    fn term(&self) -> Term {
        Term::null()
    }
}

macro_rules! values {
    ($(impl$([$($generics:tt)*])? for $ty:ty as $expression:ty, $state:ty = |$this:ident| $term:expr;)*) => {$(
        impl$(<$($generics)*>)? Value for $ty {
            type Type = $expression;
            type State = $state;

            fn term(&self) -> Term {
                let $this = self;
                $term
            }
        }
    )*};
}

values! {
    impl for str as String, Given = |text| Term::string(text);
    impl for String as String, Given = |text| Term::string(text);
    impl for Cow<'_, str> as String, Given = |text| Term::string(text);
    impl for Box<str> as String, Given = |text| Term::string(text);
    impl for Rc<str> as String, Given = |text| Term::string(text);
    impl for Arc<str> as String, Given = |text| Term::string(text);
    impl for char as String, Given = |letter| Term::text(&letter.to_string());
    impl for bool as bool, Given = |value| Term::bool(*value);
    impl for Any as Any, Given = |any| any.stored();
    impl for serde_json::Value as Any, Given = |json| term::from_serialize(json);
    impl[T: Type] for Expr<T> as T, Given = |expr| expr.as_term().clone();
    impl[V: Value + ?Sized] for &V as V::Type, V::State = |value| V::term(value);

    impl[V: Value] for [V] as Vec<V::Type>, V::State = |items| Term::list(items.iter().map(V::term));
    impl[V: Value, const N: usize] for [V; N] as Vec<V::Type>, V::State = |items| items[..].term();
    impl[V: Value] for Vec<V> as Vec<V::Type>, V::State = |items| items[..].term();
    impl[V: Value] for Set<V> as Set<V::Type>, V::State = |items| items[..].term().into_set();
    impl[V: Value] for BTreeSet<V> as Set<V::Type>, V::State = |items| Term::list(items.iter().map(V::term)).into_set();
    impl[V: Value, S] for HashSet<V, S> as Set<V::Type>, V::State = |items| Term::sorted_set(items.iter().map(V::term));

    impl[K: IntoExpr<String>, V: Value] for [(K, V)] as Map<V::Type>, V::State =
        |pairs| Term::object(pairs.iter().map(|(key, value)| entry((key, value))));
    impl[K: IntoExpr<String>, V: Value, const N: usize] for [(K, V); N] as Map<V::Type>, V::State = |pairs| pairs[..].term();
    impl[K: IntoExpr<String>, V: Value] for Vec<(K, V)> as Map<V::Type>, V::State = |pairs| pairs[..].term();
    impl[K: IntoExpr<String>, V: Value] for BTreeMap<K, V> as Map<V::Type>, V::State = |map| Term::object(map.iter().map(entry));
    impl[K: IntoExpr<String>, V: Value, S] for HashMap<K, V, S> as Map<V::Type>, V::State =
        |map| Term::sorted_object(map.iter().map(entry));
}

fn entry<K: Value, V: Value>((key, value): (&K, &V)) -> (Term, Term) {
    (key.term(), value.term())
}

/// A complete value, or an `Option` of one that is null for `None`: an item of
/// [`value!`](crate::value), [`list!`](crate::list) or [`map!`](crate::map).
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be used as a value")]
#[allow(unnameable_types, reason = "only generated code uses it")]
pub trait Nullable {
    /// Its expression type.
    type Type: Type;
    /// Its term.
    fn nullable_term(&self) -> Term;
}

impl<V: Value<State: Complete>> Nullable for V {
    type Type = V::Type;

    fn nullable_term(&self) -> Term {
        self.term()
    }
}

impl<V: Value<State: Complete>> Nullable for Option<V> {
    type Type = V::Type;

    fn nullable_term(&self) -> Term {
        self.as_ref().map_or_else(Term::null, V::term)
    }
}

/// The arguments of a variadic function, each of type `T`: an array, `Vec` or list expression, or
/// a tuple when they are of several Rust types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, list or tuple of `{T}`",
    note = "an iterator is no value: end it with `.collect::<Vec<_>>()`"
)]
pub trait Variadic<T> {
    /// The arguments as one list.
    #[doc(hidden)]
    fn list_term(&self) -> Term;
}

impl<T, V: Value<Type: Fits<Vec<T>>, State: Complete>> Variadic<T> for V {
    fn list_term(&self) -> Term {
        converted::<Vec<T>, V>(self)
    }
}

/// One value of any type, or a tuple of them.
pub trait OneOrMore {
    /// Their terms.
    #[doc(hidden)]
    fn terms(&self) -> Vec<Term>;

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<V: Value> OneOrMore for V {
    fn terms(&self) -> Vec<Term> {
        let term = self.term();
        term.as_items()
            .map_or_else(|| vec![term.clone()], <[_]>::to_vec)
    }

    fn __sealed(_: Seal) {}
}

macro_rules! tuples {
    () => {};
    ($($name:ident)+) => {
        #[allow(non_snake_case)]
        impl<T, $($name: IntoExpr<T>),+> Variadic<T> for ($($name,)+) {
            fn list_term(&self) -> Term {
                let ($($name,)+) = self;
                Term::list([$(converted::<T, $name>($name)),+])
            }
        }

        #[allow(non_snake_case)]
        impl<$($name: Value),+> OneOrMore for ($($name,)+) {
            fn terms(&self) -> Vec<Term> {
                let ($($name,)+) = self;
                vec![$($name.term()),+]
            }

            fn __sealed(_: Seal) {}
        }

        tuples!(@shorter $($name)+);
    };
    (@shorter $first:ident $($rest:ident)*) => {
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
