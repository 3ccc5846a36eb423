//! What a derive says of a struct, a provider and a resource.

mod fields;
mod node_kind;
mod roles;
mod rules;
mod shape;

pub(crate) use self::fields::{FieldSchema, NO_FIELDS};
pub use self::fields::{Schema, Stated};
pub use self::node_kind::NodeKind;
pub use self::roles::{ProviderInfo, ResourceInfo};
pub(crate) use self::rules::{Rules, TextFormat};
pub use self::shape::{HasShape, Shape};
