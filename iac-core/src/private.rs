//! What generated code calls. Nothing here is part of the API, and it changes without notice.

pub use std::any::Any as Erased;
pub use std::boxed::Box;
pub use std::clone::Clone;
pub use std::default::Default;
pub use std::fmt::{Debug, Formatter, Result as FmtResult};
pub use std::ops::FnOnce;
pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

pub use iac_derive::{__raw, __template, __value};

pub use crate::app::definition::define;
pub use crate::app::element::Element;
pub use crate::base::Number;
pub use crate::base::code::CODES;
pub use crate::kubernetes::{HasStatus, Kind as KubernetesKind};
pub use crate::model::functions::{FUNCTIONS, Function};
pub use crate::model::term::Term;
pub use crate::schema::{ProviderInfo, ResourceInfo, Shape, Stated};
pub use crate::typed::derived::{Backend, Block, HasIdentity, Parts, Provider, Resource};
pub use crate::typed::expr::Expr;
pub use crate::typed::expr::cursor::Cursor;
pub use crate::typed::expr::draft::{Bare, Draft, bare};
pub use crate::typed::expr::macros::{
    AnyHole, Hole, Items, NumberHole, Piece, StringHole, document, item, key, list, null, object,
    raw, template, text,
};
pub use crate::typed::field::{Field, Ref, struct_term};
pub use crate::typed::fits::Many;
pub use crate::typed::read::{Reader, empty};
pub use crate::typed::value::{Built, Complete, Given, IntoExpr, IntoOptional, Missing, Value};
pub use crate::typed::{Any, Map, Set, kind};

/// `bool`, where a user's crate may have shadowed it.
pub type Bool = bool;
/// `str`, likewise.
pub type Str = str;
