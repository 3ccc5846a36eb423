//! The engine's built-in functions, under their own names. The engine runs them, not Rust.
//!
//! ```
//! # use iac_core::prelude::*;
//! # let stack = App::new().stack("example");
//! let tags = stack.variable::<Map<String>>("tags").value();
//! let all: Expr<Map<String>> = func::merge((&tags, [("Team", "core")]));
//! let names: Expr<String> = func::join(",", func::keys(&all));
//! let largest: Expr<Number> = func::max([1, 2, 3]);
//! ```
//!
//! - A function that takes any number of arguments takes them as one array, list expression or
//!   tuple. A tuple of one is written `(a,)`.
//! - A set can stand for a list.
//! - The functions on sets, and those that say so, convert [`Any`](crate::Any) values to one type:
//!   `1` beside `"a"` becomes `"1"`, and beside a list is an error.
//! - A literal relative path given to [`file()`] and its kin starts at the project's root. For any
//!   other path there, use [`project_path`](crate::project_path).
//! - [`base64gunzip`], [`cidrcontains`] and [`urldecode`] exist only in OpenTofu.

/// Declares functions whose parameters and result have fixed types.
macro_rules! functions {
    ($($(#[$docs:meta])+ fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        $(#[$docs])+
        pub fn $name($($parameter: impl IntoExpr<$ty>),*) -> Expr<$result> {
            $crate::typed::func::call(stringify!($name), [$($crate::typed::value::converted::<$ty, _>(&$parameter)),*])
        }
    )*};
}

pub(crate) mod arguments;
mod encoding;
pub mod exact;
mod files;
mod lists;
mod maps;
mod network;
mod numbers;
mod sets;
mod text;
mod time;
mod values;

use std::sync::Arc;

pub use self::encoding::*;
pub use self::files::*;
pub use self::lists::*;
pub use self::maps::*;
pub use self::network::*;
pub use self::numbers::*;
pub use self::sets::*;
pub use self::text::*;
pub use self::time::*;
pub use self::values::*;
use super::expr::Expr;
use crate::model::term::{Call, Form, Term};

fn call<T>(name: &'static str, arguments: impl Into<Vec<Term>>) -> Expr<T> {
    Expr::from_term(Term::call(name, arguments))
}

/// A call with the items of the list `rest` after `first`. The engine needs `least` of those.
fn variadic(name: &'static str, first: impl Into<Vec<Term>>, rest: Term, least: usize) -> Term {
    if matches!(rest.form(), Form::List(items) if items.len() < least) {
        return Term::invalid(
            format!("`func::{name}` is given too few values: it needs at least {least}"),
            "handle the short list in Rust, or add a value to it",
        );
    }
    let mut call = Call::built_in(name, first.into());
    call.push_variadic(rest);
    Term::new(Form::Call(Arc::new(call)))
}

/// Joins `lists` with the function `name`, which the engine refuses to call with none.
fn joined(name: &'static str, lists: Term) -> Term {
    let may_be_none = lists.as_items().is_none_or(<[_]>::is_empty);
    let empty: Vec<Term> = may_be_none.then(|| Term::list([])).into_iter().collect();
    variadic(name, empty, lists, 0)
}
