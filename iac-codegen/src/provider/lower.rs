//! From a provider's schema to shapes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::schema::{Attribute, Block, NestedBlock, NestingMode};
use crate::shape::{Member, Nesting, Presence, Shapes, ValueType};
use crate::{Error, Result};

pub(super) struct Lowering {
    pub shapes: Shapes,
    descriptions: bool,
}

impl Lowering {
    pub fn new(descriptions: bool) -> Self {
        Self {
            shapes: Shapes::default(),
            descriptions,
        }
    }

    /// The provider's own text, where it is wanted.
    pub fn description<'a>(&self, text: &'a str) -> &'a str {
        if self.descriptions { text } else { "" }
    }

    pub fn members(&mut self, block: &Block) -> Result<Vec<Member>> {
        let mut members = self.attributes(&block.attributes, false)?;
        for (name, nested) in &block.block_types {
            members.push(self.block(name, nested).map_err(|error| error.at(name))?);
        }
        Ok(members)
    }

    fn attributes(
        &mut self,
        attributes: &BTreeMap<String, Attribute>,
        read_only: bool,
    ) -> Result<Vec<Member>> {
        let lower = |(name, attribute): (&String, _)| {
            self.attribute(name, attribute, read_only)
                .map_err(|error| error.at(name))
        };
        attributes.iter().map(lower).collect()
    }

    fn attribute(&mut self, name: &str, attribute: &Attribute, read_only: bool) -> Result<Member> {
        let presence = match (attribute.required, attribute.optional, attribute.computed) {
            _ if read_only => Presence::Computed,
            (true, _, _) => Presence::Required,
            (_, true, true) => Presence::Defaulted,
            (_, false, true) => Presence::Computed,
            (_, _, false) => Presence::Optional,
        };
        let read_only = presence == Presence::Computed;
        let ty = match (&attribute.nested_type, &attribute.r#type) {
            (Some(nested), _) => {
                let members = self.attributes(&nested.attributes, read_only)?;
                let object = ValueType::Named(self.shapes.intern(members));
                match nested.nesting_mode {
                    NestingMode::Single | NestingMode::Group => object,
                    NestingMode::List => object.list(),
                    NestingMode::Set => object.set(),
                    NestingMode::Map => object.map(),
                }
            }
            (None, Some(ty)) => self.value_type(ty, read_only)?,
            (None, None) => return Err(Error::new("it has neither `type` nor `nested_type`")),
        };
        Ok(Member {
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
            deprecated: attribute.deprecated,
            description: self.description(&attribute.description).to_owned(),
            ..Member::new(name, ty, presence)
        })
    }

    pub fn block(&mut self, name: &str, nested: &NestedBlock) -> Result<Member> {
        let members = self.members(&nested.block)?;
        let one = ValueType::Named(self.shapes.intern(members));
        let (ty, collection) = match (nested.nesting_mode, nested.max_items) {
            (NestingMode::Single | NestingMode::Group, _) => (one, None),
            (NestingMode::List, 1) => (one, Some("list")),
            (NestingMode::Set, 1) => (one, Some("set")),
            (NestingMode::List, _) => (one.list(), None),
            (NestingMode::Set, _) => (one.list(), Some("set")),
            (NestingMode::Map, _) => (one.map(), None),
        };
        let presence = match nested.min_items {
            0 => Presence::Optional,
            _ => Presence::Required,
        };
        Ok(Member {
            nesting: Some(Nesting {
                collection,
                min_items: Some(nested.min_items).filter(|&n| n > 1),
                max_items: Some(nested.max_items).filter(|&n| n > 1),
            }),
            deprecated: nested.block.deprecated,
            description: self.description(&nested.block.description).to_owned(),
            ..Member::new(name, ty, presence)
        })
    }

    /// A type in the engine's JSON notation, such as `["list", "string"]`.
    pub fn value_type(&mut self, ty: &Value, read_only: bool) -> Result<ValueType> {
        let (kind, argument) = match ty.as_array().map(Vec::as_slice) {
            Some([kind, argument, ..]) => (kind.as_str(), Some(argument)),
            _ => (ty.as_str(), None),
        };
        Ok(match (kind.unwrap_or_default(), argument) {
            ("string", None) => ValueType::String,
            ("number", None) => ValueType::Number,
            ("bool", None) => ValueType::Bool,
            ("dynamic", None) | ("tuple", Some(_)) => ValueType::Any,
            ("list", Some(item)) => self.value_type(item, read_only)?.list(),
            ("set", Some(item)) => self.value_type(item, read_only)?.set(),
            ("map", Some(item)) => self.value_type(item, read_only)?.map(),
            ("object", Some(Value::Object(keys))) => {
                // An object's type does not say which of its keys may be null.
                let presence = match read_only {
                    true => Presence::Computed,
                    false => Presence::Optional,
                };
                let mut members = Vec::new();
                for (name, ty) in keys {
                    members.push(Member::new(name, self.value_type(ty, read_only)?, presence));
                }
                ValueType::Named(self.shapes.intern(members))
            }
            _ => return Err(Error::new(format!("{ty} is not a known type"))),
        })
    }
}
