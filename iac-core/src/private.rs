//! What generated code calls. Nothing here is part of the API, and it changes without notice.

pub use std::clone::Clone;
pub use std::default::Default;
pub use std::fmt::{Debug, Formatter, Result as FmtResult};
pub use std::ops::FnOnce;
pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

pub use iac_derive::{__raw, __template, __value};

pub use crate::expr::cursor::Cursor;
pub use crate::expr::draft::{Bare, Draft, bare};
pub use crate::expr::macros::{
    AnyHole, Hole, Items, NumberHole, Piece, StringHole, document, item, key, list, null, object,
    raw, template, text,
};
pub use crate::kubernetes::{HasStatus, Kind as KubernetesKind};
pub use crate::term::Term;
pub use crate::types::derived::{Backend, Block, Parts, Provider, Resource};
pub use crate::types::field::struct_term;
pub use crate::types::fits::Many;
pub use crate::types::read::{Source, empty};
pub use crate::types::schema::{ProviderInfo, ResourceInfo, Shape};
pub use crate::types::value::{Built, Given, Missing};
pub use crate::{
    Any, Complete, Element, Expr, Field, IntoExpr, IntoOptional, Map, Number, Ref, Set, Value, kind,
};

/// `bool`, where a user's crate may have shadowed it.
pub type Bool = bool;
/// `str`, likewise.
pub type Str = str;
