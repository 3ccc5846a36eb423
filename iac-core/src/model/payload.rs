//! A payload is a derived struct that describes one argument of a resource, not the resource
//! itself. A Kubernetes kind is one: it is written as the `manifest` of a `kubernetes_manifest`, and
//! read through that resource's `object`.

use std::sync::Arc;

use super::term::{Form, Key, Term};
use crate::schema::ResourceInfo;

/// The argument that holds a payload.
pub(crate) const PAYLOAD_ARGUMENT: &str = "manifest";
/// The attribute that a payload is read from.
pub(crate) const PAYLOAD_ATTRIBUTE: &str = "object";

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
