//! The type of a field.

use super::{FieldSchema, Schema};

/// A field's Rust type, as far as Terraform can check it. Functions stand for nested types so
/// that a struct can hold itself.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Text.
    String,
    /// A boolean.
    Bool,
    /// Any number.
    Number,
    /// A whole number between these bounds.
    Integer(i128, u128),
    /// One of these strings.
    Enum(&'static [&'static str]),
    /// Anything.
    Any,
    /// That, or null.
    Optional(fn() -> Shape),
    /// A list of that.
    List(fn() -> Shape),
    /// A set of that.
    Set(fn() -> Shape),
    /// A map of that.
    Map(fn() -> Shape),
    /// A derived struct.
    Struct(&'static Schema),
}

impl Shape {
    /// Without `Option`.
    pub(crate) fn present(self) -> Self {
        match self {
            Self::Optional(inner) => inner().present(),
            shape => shape,
        }
    }

    /// Without `Option` and collections.
    pub(crate) fn innermost(self) -> Self {
        match self {
            Self::Optional(inner) | Self::List(inner) | Self::Set(inner) | Self::Map(inner) => {
                inner().innermost()
            }
            shape => shape,
        }
    }

    pub(crate) fn schema(self) -> Option<&'static Schema> {
        match self.innermost() {
            Self::Struct(schema) => Some(schema),
            _ => None,
        }
    }

    pub(crate) fn is_collection(self) -> bool {
        matches!(self.present(), Self::List(_) | Self::Set(_) | Self::Map(_))
    }

    pub(crate) fn is_scalar(self) -> bool {
        matches!(
            self.present(),
            Self::String | Self::Bool | Self::Number | Self::Integer(..) | Self::Enum(_)
        )
    }

    /// Whether a field at any depth passes `test`.
    pub(crate) fn has_field(self, test: impl Fn(&FieldSchema) -> bool) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending: Vec<_> = self.schema().into_iter().collect();
        while let Some(schema) = pending.pop() {
            if seen.insert(schema.id()) {
                if schema.fields.iter().any(&test) {
                    return true;
                }
                pending.extend(
                    schema
                        .fields
                        .iter()
                        .filter_map(|field| field.shape().schema()),
                );
            }
        }
        false
    }

    /// Whether the engine may change two values of this shape, or fail, as it gives them one type.
    pub(crate) fn is_hard_to_unify(self) -> bool {
        let has_compound_items = |shape: Self| match shape.present() {
            Self::List(item) | Self::Set(item) | Self::Map(item) => !item().is_scalar(),
            _ => false,
        };
        self.is_dynamic()
            || has_compound_items(self)
            || self.has_field(|field| field.is_wrapped() || has_compound_items(field.shape()))
    }

    /// Whether two values of this shape can have different types.
    pub(crate) fn is_dynamic(self) -> bool {
        let is_any = |shape: Self| matches!(shape.innermost(), Self::Any);
        is_any(self) || self.has_field(|field| is_any(field.shape()))
    }
}

/// A type that has a [`Shape`]. It stands for the trait `Block` here, which belongs to a later layer.
#[allow(unnameable_types, reason = "only generated code uses it")]
pub trait HasShape {
    /// Gives the shape.
    const SHAPE: fn() -> Shape;
}
