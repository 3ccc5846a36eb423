//! What resolving needs to know of secrets: which parts of a value hold one, which literals are one,
//! and which settings are credentials.

mod credentials;
mod functions;
mod literals;
pub(super) mod secrecy;
pub(super) mod settings;
pub(super) mod trace;

pub(crate) use credentials::credentials;
pub(crate) use literals::{Literal, LiteralSecrets};
