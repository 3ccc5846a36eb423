//! What generated structs offer, for iac-convert to write code against. It offers nothing to others.

use std::cell::OnceCell;
use std::rc::Rc;

pub use crate::module::folder::{configuration_files, is_override};
pub use crate::module::remote_name;
pub use crate::rust::names::{Namespace, fields, pascal, rename, snake, unraw};
pub use crate::text::decode;

/// The type of an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `String`.
    String,
    /// `Number`.
    Number,
    /// `bool`.
    Bool,
    /// `Any`.
    Any,
    /// `Untyped`.
    Untyped,
    /// `Vec<T>`.
    List(Rc<Type>),
    /// `Set<T>`.
    Set(Rc<Type>),
    /// `Map<T>`.
    Map(Rc<Type>),
    /// A derived struct.
    Struct(Rc<Struct>),
}

/// A derived struct. It equals only itself.
#[derive(Debug, Default)]
pub struct Struct {
    /// Its fields.
    pub fields: Vec<Field>,
    /// How code names it. A nested one has no name, and is reached through closures.
    pub path: Option<String>,
    /// What a `use` must name for that path.
    pub import: Option<String>,
    /// A module's outputs.
    pub outputs: OnceCell<Rc<Struct>>,
}

/// A field of a [`Struct`].
#[derive(Clone, Debug)]
pub struct Field {
    /// As Terraform spells it.
    pub name: String,
    /// As Rust spells it.
    pub ident: String,
    /// The type of its getter.
    pub ty: Type,
    /// A builder needs it.
    pub is_required: bool,
    /// It has no setter.
    pub is_computed: bool,
    /// It is written as blocks.
    pub is_block: bool,
    /// It has `block` or `object`, and so a `put_*`.
    pub is_nested: bool,
    /// `list` or `set`, if Terraform has such a collection where Rust has one struct.
    pub wrapper: Option<&'static str>,
    /// It has no getter.
    pub is_write_only: bool,
    /// Left out, it is an empty collection.
    pub is_empty_when_unset: bool,
    /// Its setters warn.
    pub is_deprecated: bool,
}

impl Type {
    /// A list of this.
    pub fn list(self) -> Self {
        Self::List(Rc::new(self))
    }

    /// A set of this.
    pub fn set(self) -> Self {
        Self::Set(Rc::new(self))
    }

    /// A map of this.
    pub fn map(self) -> Self {
        Self::Map(Rc::new(self))
    }

    /// What is in a collection.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => Some(item),
            _ => None,
        }
    }

    /// The struct inside all collections.
    pub fn structure(&self) -> Option<&Rc<Struct>> {
        match self {
            Self::Struct(inner) => Some(inner),
            other => other.item()?.structure(),
        }
    }
}

impl Struct {
    /// One without a name.
    pub fn of(fields: Vec<Field>) -> Self {
        Self {
            fields,
            ..Self::default()
        }
    }

    /// The field that Terraform calls `name`.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Field {
    /// An optional attribute.
    pub fn new(name: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            ident: Namespace::default().value(name),
            ty,
            is_required: false,
            is_computed: false,
            is_block: false,
            is_nested: false,
            wrapper: None,
            is_write_only: false,
            is_empty_when_unset: false,
            is_deprecated: false,
        }
    }
}
