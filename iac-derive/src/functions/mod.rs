//! The function-like macros. iac-core passes its own path as their first token.

mod document;
mod format;

pub use document::Document;
pub use format::Format;
