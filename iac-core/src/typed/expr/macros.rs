//! `template!`, `raw!`, `value!`, `list!` and `map!`, and the functions that they expand to.

use std::marker::PhantomData;

use super::Expr;
use crate::base::Number;
use crate::model::term::{Form, RawPart, Term};
use crate::typed::field::Type;
use crate::typed::fits::{Mix, Printable};
use crate::typed::value::{IntoExpr, Nullable, Value};
use crate::typed::{Any, Map, Untyped};

/// Builds text from literals and expressions, with `format!`'s positional and named arguments.
///
/// The arguments are borrowed. Everything but an expression stays literal text, `${` included.
///
/// ```
/// # use iac_core::prelude::*;
/// # let stack = App::new().stack("example");
/// let host = stack.variable::<String>("host").value();
/// let url: Expr<String> = template!("https://{host}:{}/{{id}}", 8443);
/// ```
#[macro_export]
macro_rules! template {
    ($($input:tt)+) => { $crate::__private::__template!($crate $($input)+) };
}

/// Terraform source with holes for values, as an expression that fits any type.
///
/// Each hole is filled with one whole expression, so it cannot be inside a quoted string. Write
/// `{{` and `}}` for braces.
///
/// ```
/// # use iac_core::prelude::*;
/// # let stack = App::new().stack("example");
/// let ids = stack.variable::<Vec<String>>("ids").value();
/// stack.output("few", raw!("length({}) < 9", ids));
/// ```
#[macro_export]
macro_rules! raw {
    ($($input:tt)+) => { $crate::__private::__raw!($crate $($input)+) };
}

/// Builds a document of any shape, as `serde_json::json!` does. Values are borrowed and keep
/// their types; `None` is null.
///
/// ```
/// # use iac_core::prelude::*;
/// # let stack = App::new().stack("example");
/// let arn = stack.variable::<String>("arn").value();
/// let policy: Expr<Any> = value!({ "Effect": "Allow", "Resource": [arn], "Condition": null });
/// ```
#[macro_export]
macro_rules! value {
    ($($input:tt)+) => { $crate::__private::__value!($crate $($input)+) };
}

/// A list whose items are of several Rust types, or that is empty. Items are borrowed.
///
/// ```
/// # use iac_core::prelude::*;
/// # let stack = App::new().stack("example");
/// let name = stack.variable::<String>("name").value();
/// let names: Expr<Vec<String>> = list!["admin", name];
/// ```
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::__private::Items::new() $(.item(&$item))* .list() };
}

/// A map whose values are of several Rust types, or that is empty. Keys and values are borrowed.
///
/// ```
/// # use iac_core::prelude::*;
/// # let stack = App::new().stack("example");
/// let name = stack.variable::<String>("name").value();
/// let tags: Expr<Map<String>> = map! { "Team" => "core", "Name" => name };
/// ```
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => { $crate::__private::Items::new() $(.entry(&$key, &$value))* .map() };
}

/// A part of a format string.
pub enum Piece {
    /// Text between the holes.
    Text(&'static str),
    /// A hole, by the position of its argument.
    Argument(usize),
}

/// An argument of `template!`.
///
/// Method lookup tries the three traits below in turn. The first two let a generic
/// `impl IntoExpr<String>` or `impl IntoExpr<Number>` in, of which no more is known; the last takes
/// everything else, and gives the error.
pub struct Hole<'a, V: ?Sized>(pub &'a V);

/// See [`Hole`].
pub trait StringHole {
    /// The argument.
    fn iac_text(&self) -> Term;
}

/// See [`Hole`].
pub trait NumberHole {
    /// The argument.
    fn iac_text(&self) -> Term;
}

/// See [`Hole`].
pub trait AnyHole<V: ?Sized> {
    /// The argument.
    fn iac_text(&self) -> Term
    where
        V: Value<Type: Printable>;
}

impl<V: IntoExpr<String> + ?Sized> StringHole for &&Hole<'_, V> {
    fn iac_text(&self) -> Term {
        self.0.term()
    }
}

impl<V: IntoExpr<Number> + ?Sized> NumberHole for &Hole<'_, V> {
    fn iac_text(&self) -> Term {
        self.0.term()
    }
}

impl<V: ?Sized> AnyHole<V> for Hole<'_, V> {
    fn iac_text(&self) -> Term
    where
        V: Value<Type: Printable>,
    {
        self.0.term()
    }
}

/// The result of `template!`.
pub fn template(pieces: &[Piece], arguments: &[Term]) -> Expr<String> {
    Expr::from_term(Term::template(pieces.iter().map(|piece| match piece {
        Piece::Text(text) => Term::text(text),
        Piece::Argument(position) => arguments[*position].clone(),
    })))
}

/// The result of `raw!`.
pub fn raw(pieces: &[Piece], arguments: &[Term]) -> Expr<Untyped> {
    let parts = pieces.iter().map(|piece| match piece {
        Piece::Text(source) => RawPart::Code((*source).into()),
        Piece::Argument(position) => RawPart::Hole(arguments[*position].clone()),
    });
    Expr::from_term(Term::new(Form::Raw(parts.collect())))
}

/// The result of `value!`.
pub fn document(term: Term) -> Expr<Any> {
    Expr::from_term(term)
}

/// A Rust value in `value!` or `raw!`.
pub fn item(value: &impl Nullable) -> Term {
    value.nullable_term()
}

/// A key in `value!`.
pub fn key(key: &(impl IntoExpr<String> + ?Sized)) -> Term {
    key.term()
}

/// `null` in `value!`.
pub fn null() -> Term {
    Term::null()
}

/// An enum's variant.
pub fn text(text: &'static str) -> Term {
    Term::text(text)
}

/// A list in `value!`.
pub fn list<const N: usize>(items: [Term; N]) -> Term {
    Term::list(items)
}

/// An object in `value!`.
pub fn object<const N: usize>(entries: [(Term, Term); N]) -> Term {
    Term::object(entries)
}

/// A `list!` or `map!` that is being filled. `T` is the type of its items so far.
#[derive(Default)]
pub struct Items<T> {
    keys: Vec<Term>,
    values: Vec<Term>,
    ty: PhantomData<T>,
}

impl Items<Untyped> {
    /// No items.
    pub fn new() -> Self {
        Self {
            keys: Vec::new(),
            values: Vec::new(),
            ty: PhantomData,
        }
    }
}

impl<T: Type> Items<T> {
    /// Adds an item.
    pub fn item<V: Nullable>(mut self, value: &V) -> Items<T::Item>
    where
        T: Mix<V::Type>,
    {
        self.values.push(value.nullable_term());
        Items {
            keys: self.keys,
            values: self.values,
            ty: PhantomData,
        }
    }

    /// Adds an entry.
    pub fn entry<V: Nullable>(
        mut self,
        key: &(impl IntoExpr<String> + ?Sized),
        value: &V,
    ) -> Items<T::Item>
    where
        T: Mix<V::Type>,
    {
        self.keys.push(key.term());
        self.item(value)
    }

    /// The items.
    pub fn list(self) -> Expr<Vec<T>> {
        Expr::from_term(Term::list(self.values))
    }

    /// The entries.
    pub fn map(self) -> Expr<Map<T>> {
        Expr::from_term(Term::object(self.keys.into_iter().zip(self.values)))
    }
}
