//! The traits that the derives implement. Do not implement them by hand: their hidden items change.

use super::expr::cursor::Cursor;
use super::expr::draft::Draft;
use super::field::Field;
use super::read::Reader;
use super::value::{Built, Given, Value};
use crate::model::term::Term;
use crate::schema::{ProviderInfo, ResourceInfo};

/// A derived struct. Every derive but `Enum` implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a derived struct",
    note = "add `#[derive(Block)]` to it, or remove `block` or `object` from the field"
)]
pub trait Block: Field<Type = Self> {
    /// Refers to such a struct in a stack.
    type Handle: Value<Type = Self, State = Given> + Clone + 'static;
    /// The builder with no field set.
    type Builder;
    /// One of the types in [`kind`](crate::kind).
    type Kind;
    #[doc(hidden)]
    const PARTS: Parts<Self, Self::Builder, Self::Handle>;
    #[doc(hidden)]
    const NEW_BUILDER: fn() -> Self::Builder = Self::PARTS.0;
    #[doc(hidden)]
    const NEW_HANDLE: fn(Cursor) -> Self::Handle = Self::PARTS.1;
    /// Asks the reader for each field, in order.
    #[doc(hidden)]
    const DESCRIBE: fn(Reader<'_>) = |reader| drop(Self::read(reader));

    /// That of a Kubernetes kind.
    #[doc(hidden)]
    const KUBERNETES: Option<&'static ResourceInfo> = None;

    // Generated code calls these, so that it needs no bound but this trait.
    #[doc(hidden)]
    #[inline]
    fn __nested(parent: &Cursor, index: u16) -> Self::Handle {
        parent.reference::<Self>(index)
    }
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    fn __build<State, Next, V: Built<Self>>(
        parent: Draft<State>,
        index: u16,
        build: impl FnOnce(Self::Builder) -> V,
    ) -> Draft<Next> {
        let built = build(Self::NEW_BUILDER());
        parent.build(index, built.built_term(), built.is_many())
    }
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    fn __append<State, Next, V: Built<Self>>(
        parent: Draft<State>,
        index: u16,
        build: impl FnOnce(Self::Builder) -> V,
    ) -> Draft<Next> {
        let built = build(Self::NEW_BUILDER());
        parent.append(index, built.built_term(), built.is_many())
    }
}

/// How to make a struct's builder, its handle and its term. They are one constant, because each item of an
/// impl costs compile time for every struct.
pub struct Parts<T, B, H>(pub fn() -> B, pub fn(Cursor) -> H, pub fn(&T) -> Term);

/// What [`Scope::add`](crate::Scope::add) takes: a resource, data reader, ephemeral resource,
/// Kubernetes kind or module.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be added to a scope",
    note = "`add` takes a type that derives `Resource` or `Module`; a provider goes to `stack.provider(..)`"
)]
pub trait Resource: Block {
    #[doc(hidden)]
    const INFO: &'static ResourceInfo;
    /// Fills a module that is written in Rust. It gets a `Stack`, which belongs to a later layer.
    #[doc(hidden)]
    const DEFINE: Option<fn(&dyn std::any::Any)> = None;
}

/// A resource whose objects can be [imported by identity](crate::Import::import_by). The derive
/// implements this for `#[tf(identity = ...)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no identity",
    note = "its provider offers none, so import it by its id, with `import_from`"
)]
pub trait HasIdentity: Resource {
    /// What tells one object from all others.
    type Identity: Block;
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
