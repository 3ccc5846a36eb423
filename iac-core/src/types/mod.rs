//! The types of fields and expressions, and the traits that relate Rust values to them.

mod any;
pub(crate) mod derived;
pub(crate) mod field;
pub(crate) mod fits;
pub mod kind;
mod number;
pub(crate) mod read;
mod registry;
pub(crate) mod schema;
mod set;
pub(crate) mod value;

pub use any::{Any, Untyped};
pub use number::{Number, ParseNumberError};
pub use set::Set;

/// A map with string keys, the only kind that Terraform has.
pub type Map<T> = std::collections::BTreeMap<String, T>;
