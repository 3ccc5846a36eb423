//! The Rust types that the source's values will have: from providers' schemas, modules' variables
//! and the language itself.

mod arguments;
pub(crate) mod builtin;
mod catalog;
pub(crate) mod constraint;
pub(crate) mod functions;
mod modules;
mod providers;
pub(crate) mod relations;
mod schemas;

pub(crate) use arguments::{arguments, is_meta};
pub use catalog::Catalog;
pub(crate) use iac_codegen::outline::{Field, Struct, Type};
pub(crate) use modules::Home;
pub use schemas::{Registry, Schemas};
