//! The traits that the derives implement. Do not implement them by hand: their hidden items change.

use super::field::Field;
use super::schema::{ProviderInfo, ResourceInfo, Schema};
use super::value::{Given, Value};
use crate::expr::cursor::Cursor;

/// A derived struct. Every derive but `Enum` implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a derived struct",
    note = "add `#[derive(Block)]` to it, or remove `block` or `object` from the field"
)]
pub trait Block: Field<Type = Self> {
    /// Refers to such a struct in a stack.
    type Handle: Value<Type = Self, State = Given> + Clone + Send + Sync + 'static;
    /// The builder with no field set.
    type Builder;
    /// One of the types in [`kind`](crate::kind).
    type Kind;
    #[doc(hidden)]
    const PARTS: Parts<Self::Builder, Self::Handle>;
    #[doc(hidden)]
    const SCHEMA: &'static Schema = Self::PARTS.0;
    #[doc(hidden)]
    const NEW_BUILDER: fn() -> Self::Builder = Self::PARTS.1;
    #[doc(hidden)]
    const NEW_HANDLE: fn(Cursor) -> Self::Handle = Self::PARTS.2;
}

/// A struct's schema, and how to make its builder and its handle. They are one constant, because
/// each item of an impl costs compile time for every struct.
pub struct Parts<B, H>(pub &'static Schema, pub fn() -> B, pub fn(Cursor) -> H);

/// What [`Scope::add`](crate::Scope::add) takes: a resource, data source, ephemeral resource,
/// Kubernetes kind or module.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be added to a scope",
    note = "`add` takes a type that derives `Resource` or `Module`; a provider goes to `stack.provider(..)`"
)]
pub trait Resource: Block {
    #[doc(hidden)]
    const INFO: &'static ResourceInfo;
}

/// A provider's configuration.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider",
    note = "add `#[derive(Provider)]` to it"
)]
pub trait Provider: Block {
    #[doc(hidden)]
    const INFO: &'static ProviderInfo;
}

/// A state backend's configuration.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a backend",
    note = "add `#[derive(Backend)]` to it"
)]
pub trait Backend: Block {
    #[doc(hidden)]
    const NAME: &'static str;
}
