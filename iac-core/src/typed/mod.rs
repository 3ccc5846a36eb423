//! Typed expressions, the traits that relate Rust types to them, and the engine's functions.

mod any;
pub(crate) mod derived;
pub(crate) mod expr;
pub(crate) mod field;
pub(crate) mod fits;
pub mod func;
pub mod kind;
pub(crate) mod read;
pub(crate) mod registry;
pub(crate) mod seal;
mod set;
pub(crate) mod value;

pub use any::{Any, Untyped};
pub use set::Set;

/// A map with string keys, the only kind that Terraform has.
pub type Map<T> = std::collections::BTreeMap<String, T>;
