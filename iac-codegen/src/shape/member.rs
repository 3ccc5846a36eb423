//! One attribute or nested block, and the field that stands for it.

use super::ValueType;
use crate::rust::model::{Field, Type};
use crate::rust::{doc, names};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    /// As Terraform spells it.
    pub name: String,
    /// Without the `Option` that `presence` may add.
    pub ty: ValueType,
    pub presence: Presence,
    /// `None` for an attribute.
    pub nesting: Option<Nesting>,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
    pub description: String,
}

/// Who gives a member its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Presence {
    Required,
    Optional,
    /// Optional, and chosen by the provider when unset.
    Defaulted,
    /// A block that is written even when unset.
    Always,
    Computed,
}

/// How a nested block is collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Nesting {
    /// `list` or `set`, where the field's type does not tell.
    pub collection: Option<&'static str>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
}

impl Member {
    /// An attribute with no flags.
    pub fn new(name: &str, ty: ValueType, presence: Presence) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            presence,
            nesting: None,
            sensitive: false,
            write_only: false,
            deprecated: false,
            description: String::new(),
        }
    }

    pub(super) fn rank(&self) -> u8 {
        match self.presence {
            Presence::Required => 0,
            Presence::Computed => 3,
            _ if self.nesting.is_some() => 2,
            _ => 1,
        }
    }

    /// The field called `name`, where `ty` is this member's type with its struct named.
    pub(super) fn field(&self, name: String, ty: Type) -> Field {
        let many_blocks = self.nesting.is_some() && ty.inner().is_some();
        let optional = !matches!(self.presence, Presence::Required | Presence::Computed);
        let mut attributes = self.attributes();
        attributes.extend(names::rename(&name, &self.name));
        Field {
            name,
            doc: doc::paragraphs(&[&doc::escape(&self.description), &self.facts()]),
            attributes,
            ty: if optional && !many_blocks {
                ty.optional()
            } else {
                ty
            },
        }
    }

    fn attributes(&self) -> Vec<String> {
        let collection = self.nesting.and_then(|nesting| nesting.collection);
        let flags = [
            ("required", self.presence == Presence::Required),
            ("computed", self.presence == Presence::Computed),
            ("block", self.nesting.is_some()),
            (
                "object",
                self.nesting.is_none() && self.ty.named().is_some(),
            ),
            (collection.unwrap_or_default(), collection.is_some()),
            ("always", self.presence == Presence::Always),
            ("sensitive", self.sensitive),
            ("write_only", self.write_only),
            ("deprecated", self.deprecated),
        ];
        let mut attributes: Vec<_> = chosen(&flags).map(str::to_owned).collect();
        if let Some(nesting) = self.nesting {
            attributes.extend(nesting.min_items.map(|n| format!("min_items = {n}")));
            attributes.extend(nesting.max_items.map(|n| format!("max_items = {n}")));
        }
        attributes
    }

    fn facts(&self) -> String {
        let presence = match (self.presence, self.nesting) {
            (Presence::Computed, _) => "Read-only.".to_owned(),
            (Presence::Always, _) => "A block that is written empty when unset.".to_owned(),
            (_, Some(nesting)) if self.ty.inner().is_some() => self.block_count(nesting),
            (Presence::Required, Some(_)) => "A required block.".to_owned(),
            (_, Some(_)) => "An optional block.".to_owned(),
            (Presence::Required, None) => "Required.".to_owned(),
            (Presence::Optional, None) => "Optional.".to_owned(),
            (Presence::Defaulted, None) => "Optional; computed when unset.".to_owned(),
        };
        let facts = [
            (presence.as_str(), true),
            ("Sensitive.", self.sensitive),
            ("Write-only: never stored in state.", self.write_only),
            ("Deprecated.", self.deprecated),
        ];
        chosen(&facts).collect::<Vec<_>>().join(" ")
    }

    fn block_count(&self, nesting: Nesting) -> String {
        let required = (self.presence == Presence::Required).then_some(1);
        match (nesting.min_items.or(required), nesting.max_items) {
            (None, None) => "Any number of blocks.".to_owned(),
            (None, Some(max)) => format!("Up to {max} blocks."),
            (Some(min), None) => format!("{min} or more blocks."),
            (Some(min), Some(max)) if min == max => format!("Exactly {min} blocks."),
            (Some(min), Some(max)) => format!("{min} to {max} blocks."),
        }
    }
}

fn chosen<'a>(options: &'a [(&'a str, bool)]) -> impl Iterator<Item = &'a str> {
    options.iter().filter(|(_, on)| *on).map(|(text, _)| *text)
}
