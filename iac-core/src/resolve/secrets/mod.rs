//! What the configuration says of secrets: where it holds one as a literal.

mod credentials;
mod literals;

pub(crate) use credentials::credentials;
pub(super) use literals::Followed;
pub(crate) use literals::Literal;
