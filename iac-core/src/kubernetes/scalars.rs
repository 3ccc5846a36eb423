//! The two types of the API that take a string or a number.

use std::fmt;
use std::sync::Arc;

use crate::base::Number;
use crate::model::kubernetes::quantity;
use crate::model::term::{Form, Term};
use crate::schema::Shape;
use crate::typed::derived::Block;
use crate::typed::expr::Expr;
use crate::typed::field::{Field, Type};
use crate::typed::fits::{Fits, Mix, Printable, mix_with_basic_types, mix_with_others};
use crate::typed::read::Reader;
use crate::typed::seal::Seal;
use crate::typed::value::{Given, Value};
use crate::typed::{Any, Map, Set, Untyped};

/// A whole number or a string, such as a port by number or by name.
///
/// A setter takes either as it is: `target_port(8080)`, `target_port("http")`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IntOrString {
    /// A number. The provider gives it back as digits, and those are read as a number again.
    Int(i64),
    /// A name, or a share such as `25%`.
    Text(String),
}

/// An amount such as `500m`, `2` or `1.5Gi`.
///
/// A setter takes a string or a number. A literal is checked at synthesis, and written as the API
/// server stores it (`0.5` as `500m`), since the provider fails on any other spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantity(String);

impl Default for IntOrString {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl Default for Quantity {
    fn default() -> Self {
        Self::from(0)
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

macro_rules! from_literals {
    ($($target:ty: $($reader:ty),* = $make:expr;)*) => {$($(
        impl From<$reader> for $target {
            fn from(value: $reader) -> Self {
                let make: fn($reader) -> Self = $make;
                make(value)
            }
        }
    )*)*};
}

from_literals! {
    IntOrString: u16, i32, u32 = |number| Self::Int(number.into());
    IntOrString: i64 = Self::Int;
    IntOrString: &str = |text| Self::Text(text.to_owned());
    IntOrString: String = Self::Text;
    Quantity: &str, i32, i64, u32, u64, f64 = |amount| Self(amount.to_string());
    Quantity: String = Self;
}

impl Field for IntOrString {
    type Type = Self;

    fn shape() -> Shape {
        Shape::Any
    }

    fn stored(&self) -> Term {
        match self {
            Self::Int(number) => Term::number(*number),
            Self::Text(text) => Term::untyped_string(text),
        }
    }

    fn read(reader: Reader<'_>) -> Self {
        let text = text(reader);
        let number = text.parse().ok().filter(|it: &i64| it.to_string() == text);
        number.map_or(Self::Text(text), Self::Int)
    }
}

impl Field for Quantity {
    type Type = Self;

    fn shape() -> Shape {
        Shape::String
    }

    fn stored(&self) -> Term {
        as_quantity(Term::string(&self.0))
    }

    fn read(reader: Reader<'_>) -> Self {
        Self(text(reader))
    }
}

/// A string, or a number as one.
fn text(reader: Reader<'_>) -> String {
    match Any::read(reader).as_json() {
        serde_json::Value::Number(number) => number.to_string(),
        _ => String::read(reader),
    }
}

macro_rules! expression_types {
    ($($ty:ty = $convert:ident;)*) => {$(
        impl Type for $ty {
            type Ref = Expr<Self>;

            fn reference(term: Term) -> Expr<Self> {
                Expr::from_term(term)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Value for $ty {
            type Type = Self;
            type State = Given;

            fn term(&self) -> Term {
                self.stored()
            }
        }

        #[diagnostic::do_not_recommend]
        impl Printable for $ty {
            fn __sealed(_: Seal) {}
        }

        expression_types!(@unchanged $ty: $ty => $ty, Any => Any, Untyped => $ty);
        // `Any` is what a `map!` of both strings and numbers holds.
        expression_types!(@converted String, Number, Any => $ty = $convert);
    )*};
    (@unchanged $ty:ty: $($wanted:ty => $common:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Fits<$wanted> for $ty {
            type Common = $common;
        }
    )*};
    (@converted $($from:ty),* => $ty:ty = $convert:ident) => {$(
        #[diagnostic::do_not_recommend]
        impl Fits<$ty> for $from {
            type Common = $ty;
            const NEEDS_CONVERSION: bool = true;

            fn convert(term: Term) -> Term {
                $convert(term)
            }
        }
    )*};
}

expression_types! {
    IntOrString = as_int_or_string;
    Quantity = as_quantity;
}

fn as_int_or_string(term: Term) -> Term {
    each_literal(&term, &|literal| match literal.form() {
        Form::Text(_) => literal.clone(),
        Form::Number(number) if number.as_i64().is_some() => literal.clone(),
        _ => Term::invalid(
            "the value must be a whole number or a string",
            "pass a number such as 8080, or a string such as \"http\" or \"25%\"",
        ),
    })
}

fn as_quantity(term: Term) -> Term {
    each_literal(&term, &|literal| {
        let canonical = match literal.form() {
            Form::Text(text) => quantity::canonical(text),
            Form::Number(number) => quantity::canonical(&number.to_string()),
            _ => None,
        };
        canonical.as_deref().map_or_else(
            || {
                Term::invalid(
                    "the value is not a quantity between 1n and 8Ei",
                    "write a number and perhaps a unit: n, u, m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi or Ei",
                )
            },
            Term::text,
        )
    })
}

/// `term` with `convert` applied to each literal that it may turn out to be.
fn each_literal(term: &Term, convert: &dyn Fn(&Term) -> Term) -> Term {
    let branch = |branch| each_literal(branch, convert);
    match term.form() {
        Form::Bool(_)
        | Form::Number(_)
        | Form::Text(_)
        | Form::List(_)
        | Form::Object(_)
        | Form::Struct(_) => convert(term),
        Form::Choice { parts, exact } => Term::new(Form::Choice {
            parts: Arc::new([parts[0].clone(), branch(&parts[1]), branch(&parts[2])]),
            exact: *exact,
        }),
        Form::When(parts) => parts[0].clone().when(branch(&parts[1])),
        Form::Fallback { candidates, exact } => Term::new(Form::Fallback {
            candidates: candidates.iter().map(branch).collect(),
            exact: *exact,
        }),
        _ => term.clone(),
    }
}

mix_with_others!([] IntOrString; [] Quantity;);
mix_with_basic_types!(@pairs [] IntOrString;);
mix_with_basic_types!(@pairs [] Quantity;);

impl Mix<Self> for IntOrString {
    type Item = Self;
}

impl Mix<Self> for Quantity {
    type Item = Self;
}
