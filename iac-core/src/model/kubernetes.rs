//! What the records know of Kubernetes kinds. A kind is written as the `manifest` of a
//! `kubernetes_manifest`, and read through that resource's `object`.

use std::sync::Arc;

use super::term::{Body, Form, Key, Term};
use crate::schema::ResourceInfo;

/// The argument that holds a kind's struct.
pub(crate) const PAYLOAD_ARGUMENT: &str = "manifest";
/// The attribute that a kind's struct is read from.
pub(crate) const PAYLOAD_ATTRIBUTE: &str = "object";

/// What the methods of [`Manifest`](crate::kubernetes::Manifest) were given.
#[derive(Clone)]
pub(crate) struct ManifestOptions {
    pub arguments: Option<Body>,
    pub allows_secrets: bool,
}

impl ManifestOptions {
    pub const NONE: Self = Self {
        arguments: None,
        allows_secrets: false,
    };

    /// The arguments as a struct, if any is set.
    pub fn arguments(&self) -> Option<Term> {
        self.arguments.clone().map(Term::structure)
    }
}

impl Term {
    /// Where the attributes of this instance of `resource` are read.
    pub(crate) fn readable(self, resource: Option<&ResourceInfo>) -> Self {
        match resource.is_some_and(ResourceInfo::has_payload) {
            true => Self::new(Form::Payload(Arc::new(self))),
            false => self,
        }
    }
}

impl Key {
    pub(crate) fn payload() -> Self {
        Self::Name(PAYLOAD_ATTRIBUTE.into())
    }
}
