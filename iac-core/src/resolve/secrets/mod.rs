//! What the configuration says of secrets: the marks that the engine would lack, and where it holds
//! one as a literal.

mod credentials;
mod functions;
mod hiding;
mod keys;
mod literals;
mod secrecy;
mod trace;

pub(crate) use credentials::credentials;
pub(super) use hiding::Sink;
pub(super) use literals::Followed;
pub(crate) use literals::Literal;
pub(super) use trace::Traces;
