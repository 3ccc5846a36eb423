//! Kubernetes kinds: structs that derive `Resource` with `api_version` and `kind`.
//!
//! Adding one to a stack makes a `kubernetes_manifest`, and [`Scope::to_yaml`](crate::Scope::to_yaml)
//! writes it for kubectl. iac-kubernetes has the built-in kinds, and iac-codegen makes others from
//! their CRDs.
//!
//! ```
//! use iac_core::kubernetes::ObjectMeta;
//! use iac_core::prelude::*;
//!
//! #[derive(Resource)]
//! #[tf(api_version = "v1", kind = "ConfigMap")]
//! struct ConfigMap {
//!     #[tf(object)]
//!     metadata: ObjectMeta,
//!     data: Option<Map<String>>,
//! }
//!
//! let app = App::new();
//! let stack = app.stack("cluster");
//! let settings = ConfigMap::builder()
//!     .metadata(|m| m.name("settings").namespace("default"))
//!     .data([("debug", "no")]);
//! stack.add("settings", settings);
//! assert!(stack.to_yaml()?.contains("debug: \"no\""));
//! # Ok::<(), iac_core::Error>(())
//! ```

#[cfg(feature = "yaml")]
mod include;
mod lookup;
mod manifest;
mod metadata;
mod nodes;
mod scalars;

#[cfg(feature = "yaml")]
pub use include::{Include, Included, Yaml};
pub use lookup::{List, ListHandle, Lookup, LookupHandle};
pub use manifest::{
    FieldManager, FieldManagerBuilder, Manifest, Timeouts, TimeoutsBuilder, Wait, WaitBuilder,
    WaitCondition, WaitConditionBuilder,
};
pub use metadata::{
    ObjectMeta, ObjectMetaBuilder, ObjectMetaHandle, OwnerReference, OwnerReferenceBuilder,
    OwnerReferenceHandle,
};
pub use nodes::{kind_of, metadata};
pub use scalars::{IntOrString, Quantity};

use crate::typed::derived::Resource;
use crate::typed::field::Type;
use crate::typed::value::{IntoExpr, converted};

/// A Kubernetes kind. The derive implements this, and the prelude has it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Kubernetes kind",
    note = "a kind derives `Resource` with `#[tf(api_version = \"...\", kind = \"...\")]`"
)]
pub trait Kind: Resource {
    /// Reads the existing object with this name, once it is added to a scope. For a kind that has
    /// namespaces, it is the one in `default`. The plan fails if there is none.
    #[track_caller]
    fn lookup(name: impl IntoExpr<String>) -> Lookup<Self> {
        Lookup::new(None, converted(&name))
    }

    /// Like [`lookup`](Self::lookup), in a namespace.
    #[track_caller]
    fn lookup_in(namespace: impl IntoExpr<String>, name: impl IntoExpr<String>) -> Lookup<Self> {
        Lookup::new(Some(converted(&namespace)), converted(&name))
    }
}

/// A kind with a `status` field. Only a lookup can read it: the provider strips it from an object
/// that it manages.
#[diagnostic::on_unimplemented(message = "the kind `{Self}` has no `status`")]
pub trait HasStatus: Kind {
    /// The type of the field.
    type Status: Type;
}
