//! What an aspect can do with an object of any kind.

use super::ObjectMeta;
use super::metadata::ObjectMetaHandle;
use crate::app::element::Element;
use crate::app::node::Node;
use crate::typed::registry::schema_of;

/// The `apiVersion` and the `kind` of a node that is a Kubernetes object.
pub fn kind_of(node: &Node) -> Option<(&'static str, &'static str)> {
    node.read(|_, record| record.kubernetes_kind())
}

/// The `metadata` of a node that is a Kubernetes object, to read or to change.
///
/// ```
/// use iac_core::kubernetes;
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("cluster");
/// stack.add_aspect(|node| {
///     if let Some(metadata) = kubernetes::metadata(node) {
///         metadata.set_annotations([("owner", "platform")]);
///     }
/// });
/// ```
pub fn metadata(node: &Node) -> Option<ObjectMetaHandle> {
    kind_of(node)?;
    let cursor = node.__cursor();
    let index = cursor.schema().index_of("metadata")?;
    let schema = cursor.schema().field(index).shape().schema()?;
    schema
        .is(schema_of::<ObjectMeta>())
        .then(|| cursor.reference::<ObjectMeta>(index))
}
