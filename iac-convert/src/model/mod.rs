//! The Rust that is written: expressions, statements and items. Nothing here knows a source format.

mod code;
mod items;
mod program;

pub(crate) use code::{Bracket, Code, Comment, Link};
pub(crate) use items::{Definition, FieldDefinition, File, Function, Item, Statement};
pub use program::{Fallback, FallbackKind, Program, Tally};
