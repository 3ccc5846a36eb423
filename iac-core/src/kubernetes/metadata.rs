//! The `metadata` that every kind has.

use iac_derive::Block;

use crate::typed::Map;

/// An object's `metadata`.
///
/// It lacks what the provider strips: `uid`, `creationTimestamp`, `resourceVersion`, `generation`,
/// `selfLink` and `managedFields`. A lookup has those: see [`uid`](super::LookupHandle::uid) and
/// [`get_attribute`](crate::NestedHandle::get_attribute).
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[tf(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectMeta {
    /// Needed on an object, and not on a template inside one.
    pub name: Option<String>,
    /// The provider needs it on every kind that has namespaces, even for `default`.
    pub namespace: Option<String>,
    /// What selectors match.
    pub labels: Option<Map<String>>,
    /// Notes for tools and people.
    pub annotations: Option<Map<String>>,
    /// What must finish before the object is deleted.
    pub finalizers: Option<Vec<String>>,
    /// The start of a name that the server completes. Only `kubectl create` can use it.
    pub generate_name: Option<String>,
    /// The objects that this one is deleted with.
    #[tf(object)]
    pub owner_references: Option<Vec<OwnerReference>>,
    /// How long the object has to end, once it is being deleted.
    #[tf(computed)]
    pub deletion_grace_period_seconds: Option<i64>,
    /// When the object will be gone, once it is being deleted.
    #[tf(computed)]
    pub deletion_timestamp: Option<String>,
}

/// An object that another one belongs to.
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[tf(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OwnerReference {
    /// The owner's group and version.
    pub api_version: String,
    /// The owner's kind.
    pub kind: String,
    /// The owner's name.
    pub name: String,
    /// The owner's unique id.
    pub uid: String,
    /// Whether the owner's deletion waits for this object's.
    pub block_owner_deletion: Option<bool>,
    /// Whether the owner is the one that manages this object.
    pub controller: Option<bool>,
}
