//! Keeps a public trait from being implemented elsewhere, so that it can change.

/// No other crate can name this, and so none can write a method that takes it.
#[allow(unnameable_types, reason = "that is its purpose")]
pub enum Seal {}
