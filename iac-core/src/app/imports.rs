//! Imports by identity, and into modules.

use std::panic::Location;

use super::edit::edit_instance;
use super::element::Element;
use crate::model::meta::{Import as Statement, OfInstance};
use crate::model::term::Term;
use crate::schema::{NodeKind, ResourceInfo};
use crate::typed::derived::{Block, HasIdentity, Resource};
use crate::typed::kind;
use crate::typed::value::{IntoExpr, converted};

/// The builder of `T`'s identity, with no field set.
type Builder<T> = <<T as HasIdentity>::Identity as Block>::Builder;

/// Further ways to adopt existing objects, beside [`Element::import_from`]. The prelude has it.
pub trait Import: Element {
    /// Adopts the object with this identity: `import_by(|it| it.bucket("logs"))`. On a loop it may
    /// use the key, and `condition.then(..)` imports only some instances.
    ///
    /// It needs Terraform 1.12 or OpenTofu 1.12.
    #[track_caller]
    fn import_by<V>(&self, identity: impl FnOnce(Builder<Self::Of>) -> V) -> &Self
    where
        Self::Of: HasIdentity,
        V: IntoExpr<<Self::Of as HasIdentity>::Identity>,
    {
        let identity = identity_of::<Self::Of, V>(identity);
        add(self, "import_by", NodeKind::Resource, None, identity)
    }

    /// Adopts the object `id` as the `T` that this module calls `name`, such as `this`, `this[0]`
    /// or `module.inner.this`.
    #[track_caller]
    fn import_into<T>(&self, name: &str, id: impl IntoExpr<String>) -> &Self
    where
        Self: Element<Kind = kind::Module>,
        T: Resource<Kind = kind::Managed>,
    {
        let inside = Some((T::INFO, name));
        add(
            self,
            "import_into",
            NodeKind::Module,
            inside,
            (id.term(), false),
        )
    }

    /// The same by identity, as in [`import_by`](Self::import_by).
    #[track_caller]
    fn import_into_by<T, V>(&self, name: &str, identity: impl FnOnce(Builder<T>) -> V) -> &Self
    where
        Self: Element<Kind = kind::Module>,
        T: HasIdentity,
        V: IntoExpr<T::Identity>,
    {
        let (inside, identity) = (Some((T::INFO, name)), identity_of::<T, V>(identity));
        add(self, "import_into_by", NodeKind::Module, inside, identity)
    }
}

impl<E: Element + ?Sized> Import for E {}

#[track_caller]
fn identity_of<T: HasIdentity, V: IntoExpr<T::Identity>>(
    build: impl FnOnce(Builder<T>) -> V,
) -> (Term, bool) {
    (converted(&build(T::Identity::NEW_BUILDER())), true)
}

#[track_caller]
pub(super) fn add<'a, E: Element + ?Sized>(
    element: &'a E,
    method: &str,
    kind: NodeKind,
    inside: Option<(&'static ResourceInfo, &str)>,
    (id, is_identity): (Term, bool),
) -> &'a E {
    let at = Location::caller();
    let value = Statement {
        id,
        is_identity,
        inside: inside.map(|(info, name)| (info, name.to_owned())),
    };
    edit_instance(
        element.__cursor(),
        method,
        Some(&[kind]),
        &mut |meta, instance| {
            let value = value.clone();
            meta.imports.push(OfInstance {
                instance,
                value,
                at,
            });
            true
        },
    );
    element
}
