//! What the program said: terms, and the records of an app's stacks, scopes and elements.

mod addresses;
pub(crate) mod asset;
mod callers;
pub(crate) mod encryption;
mod folders;
pub(crate) mod functions;
pub(crate) mod index;
pub(crate) mod kubernetes;
pub(crate) mod levels;
pub(crate) mod meta;
pub(crate) mod path;
pub(crate) mod payload;
pub(crate) mod settings;
pub(crate) mod store;
pub(crate) mod term;
