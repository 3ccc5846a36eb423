//! Typed expressions, and the untyped insides of builders and handles.

pub(crate) mod blocks;
mod collections;
pub(crate) mod cursor;
pub(crate) mod draft;
pub(crate) mod entries;
pub(crate) mod handle;
pub(crate) mod macros;
mod operators;
pub(crate) mod provider_call;
pub(crate) mod values;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::derived::Block;
use super::field::{Field, Ref, Type};
use super::fits::{Alike, Fits};
use super::value::{Complete, IntoExpr, Value, converted};
use super::{Any, Untyped, read};
use crate::base::Number;
use crate::model::term;
use crate::model::term::token::Class;
use crate::model::term::{Form, Operator, Term, token};
use crate::schema::Shape;

/// A value of type `T` that may be known only at apply. Immutable, and cheap to clone.
///
/// It has no `Display`: build text with [`template!`](crate::template). Its `Debug` shows the type
/// alone, as a literal may be a secret.
#[must_use = "an expression does nothing until it is given to an element"]
pub struct Expr<T> {
    term: Term,
    ty: PhantomData<fn() -> T>,
}

impl<T> Expr<T> {
    pub(crate) fn from_term(term: Term) -> Self {
        Self {
            term,
            ty: PhantomData,
        }
    }

    pub(crate) fn as_term(&self) -> &Term {
        &self.term
    }

    /// Never callable. It hides `ToString`, so that the error says what to do instead.
    #[doc(hidden)]
    #[allow(clippy::inherent_to_string_shadow_display)]
    pub fn to_string(&self) -> String
    where
        T: HasNoText,
    {
        String::new()
    }
}

impl<T: Type> Expr<T> {
    /// Any value that fits `T`, as an expression.
    pub fn new(value: impl IntoExpr<T>) -> Self {
        value.into_expr()
    }

    /// The plain value, if this is a literal with no reference or function in it.
    pub fn literal(&self) -> Option<T> {
        read::read(&self.term).ok()
    }

    /// A string that stands for this expression, for code that only takes a `String`.
    ///
    /// Any string that iac is given is searched for tokens. One that was cut, edited or put inside
    /// JSON text is an error at synthesis.
    pub fn token(&self) -> String {
        let class = match T::shape() {
            Shape::String => Class::String,
            Shape::Bool | Shape::Number | Shape::Any => Class::Printable,
            _ => Class::Compound,
        };
        token::issue(&self.term, class)
    }

    /// The same value under another type. Nothing is converted or checked.
    pub fn cast<U: Field>(&self) -> Ref<U::Type> {
        U::Type::reference(self.term.clone())
    }

    /// Whether the value is null.
    pub fn is_null(&self) -> Expr<bool> {
        Expr::from_term(self.term.clone().binary(Operator::Equal, Term::null()))
    }

    /// Whether the value is not null.
    pub fn is_set(&self) -> Expr<bool> {
        Expr::from_term(self.term.clone().not_null())
    }

    /// This value, or `fallback` if working it out is an error, as a missing key or instance is.
    pub fn try_or<V>(&self, fallback: V) -> Ref<<V::Type as Alike<T>>::Either>
    where
        V: Value<Type: Alike<T>, State: Complete>,
    {
        let attempt = Term::call("try", [self.term.clone(), fallback.term()]);
        <V::Type as Alike<T>>::Either::reference(attempt)
    }

    /// This value, or null if working it out is an error.
    pub fn try_or_null(&self) -> Ref<T> {
        T::reference(Term::call("try", [self.term.clone(), Term::null()]))
    }

    /// The same value, accepted wherever one is wanted, such as for another struct of the same shape.
    /// The engine checks it.
    pub fn untyped(&self) -> Expr<Untyped> {
        Expr::from_term(self.term.clone())
    }

    /// Whether both have the same content. Unlike `==` in Terraform, a list equals a literal with
    /// the same items.
    pub fn equals(&self, other: impl IntoExpr<T>) -> Expr<bool> {
        self.compare(Operator::Equal, converted(&other))
    }

    /// The opposite of [`equals`](Self::equals).
    pub fn not_equals(&self, other: impl IntoExpr<T>) -> Expr<bool> {
        self.compare(Operator::NotEqual, converted(&other))
    }

    fn compare(&self, operator: Operator, other: Term) -> Expr<bool> {
        let is_scalar = |term: &Term| {
            matches!(
                term.form(),
                Form::Null | Form::Bool(_) | Form::Number(_) | Form::Text(_) | Form::Template(_)
            )
        };
        let own = self.term.clone();
        Expr::from_term(
            if T::shape().is_scalar() || is_scalar(&own) || is_scalar(&other) {
                own.binary(operator, other)
            } else {
                // `==` compares types too, and a list is no tuple.
                Term::call("jsonencode", [own]).binary(operator, Term::call("jsonencode", [other]))
            },
        )
    }

    /// This value, or `fallback` when it is null. Unlike `coalesce`, it keeps an empty string.
    pub fn or_else<V>(&self, fallback: V) -> Ref<<V::Type as Alike<T>>::Either>
    where
        V: Value<Type: Alike<T>, State: Complete>,
    {
        let mut candidates = match self.term.form() {
            Form::Fallback { candidates, .. } => candidates.to_vec(),
            _ => vec![self.term.clone()],
        };
        candidates.push(<V::Type as Fits<T>>::convert(fallback.term()));
        let exact = <V::Type as Alike<T>>::Either::shape().is_hard_to_unify();
        <V::Type as Alike<T>>::Either::reference(Term::new(Form::Fallback {
            candidates: candidates.into(),
            exact,
        }))
    }

    /// What `make` gives for this value, or null when it is null. In a block field, that is one
    /// block or none.
    pub fn if_set<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Ref<T>) -> V,
    ) -> Ref<V::Type> {
        let made = make(T::reference(self.term.clone())).term();
        V::Type::reference(self.term.clone().not_null().when(made))
    }
}

impl<T: Block> Expr<T> {
    /// The struct's handle, to read its fields.
    pub fn handle(&self) -> T::Handle {
        T::reference(self.term.clone())
    }
}

impl Expr<Any> {
    /// A document made from any serde value. An `Expr` or a token in it stays an expression.
    pub fn from_serialize(value: &(impl Serialize + ?Sized)) -> Self {
        Self::from_term(term::from_serialize(value))
    }
}

impl Expr<Untyped> {
    /// Null, which fits any type. With the prelude, `Expr::<T>::null()` is a null of type `T`.
    pub fn null() -> Self {
        Self::from_term(Term::null())
    }

    /// Terraform source that is only known at run time. Prefer [`raw!`](crate::raw), which takes
    /// references in its holes.
    pub fn from_source(source: &str) -> Self {
        let part = term::RawPart::Code(source.into());
        Self::from_term(if token::is_in(source) {
            Term::invalid(
                "a token is inside Terraform source",
                "use `raw!`, and pass the expression for a `{}`",
            )
        } else {
            Term::new(Form::Raw(Arc::new([part])))
        })
    }
}

/// Gives every `Expr<T>` a `null()` of its own type.
pub trait TypedNull {
    /// Null.
    fn null() -> Self;
}

impl<T: Type> TypedNull for Expr<T> {
    fn null() -> Self {
        Self::from_term(Term::null())
    }
}

impl<T> Clone for Expr<T> {
    fn clone(&self) -> Self {
        Self::from_term(self.term.clone())
    }
}

impl<T> fmt::Debug for Expr<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Expr<{}>", std::any::type_name::<T>())
    }
}

/// Writes the expression's [token](Expr::token), which [`Expr::from_serialize`] turns back.
impl<T: Type> Serialize for Expr<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.token())
    }
}

macro_rules! from_literals {
    ($($ty:ty => $expression:ty),*) => {$(
        impl From<$ty> for Expr<$expression> {
            fn from(value: $ty) -> Self {
                Self::new(value)
            }
        }
    )*};
}

from_literals!(&str => String, String => String, bool => bool, Number => Number, i32 => Number, i64 => Number, f64 => Number);

/// Nothing implements this. It carries the message for `format!` and `to_string`.
#[diagnostic::on_unimplemented(
    message = "an `Expr` has no text until apply, so it cannot be formatted",
    label = "use `template!(\"{{}}\", expr)` instead",
    note = "`expr.token()` passes an expression through code that only takes a `String`"
)]
#[allow(unnameable_types, reason = "it only carries a message")]
pub trait HasNoText {}

impl<T: HasNoText> fmt::Display for Expr<T> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Err(fmt::Error)
    }
}
