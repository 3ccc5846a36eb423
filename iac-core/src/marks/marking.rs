//! Which parts of a value are secret or ephemeral.
//!
//! The answers err in a known direction. [`Marking::any`] may say too much, which only hides an
//! output. [`Marking::whole`] may say too little, which only leaves an error to the engine.

use std::ops::BitOr;
use std::rc::Rc;

/// Past this many nodes a marking forgets which field is which, so long chains stay cheap.
const MAX_WEIGHT: usize = 128;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks {
    pub secret: bool,
    pub ephemeral: bool,
}

/// A collection has the marking of its items' fields.
#[derive(Clone, Default)]
pub struct Marking {
    /// On the value itself.
    pub whole: Marks,
    /// On one of its items, for certain.
    pub items: Marks,
    /// Perhaps on any part of it.
    pub anywhere: Marks,
    /// Its type has sensitive fields, which the provider marks.
    pub has_secret_fields: bool,
    /// It is in another stack, where each attribute crosses as one value with one mark.
    pub is_foreign: bool,
    pub fields: Option<Rc<Fields>>,
}

pub struct Fields {
    entries: Vec<(&'static str, Marking)>,
    any: Marks,
    weight: usize,
}

impl Marks {
    pub const SECRET: Self = Self {
        secret: true,
        ephemeral: false,
    };

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            secret: self.secret || other.secret,
            ephemeral: self.ephemeral || other.ephemeral,
        }
    }
}

impl Marking {
    pub fn of(whole: Marks) -> Self {
        Self {
            whole,
            ..Self::default()
        }
    }

    pub fn with_fields(mut entries: Vec<(&'static str, Self)>) -> Self {
        entries.retain(|(_, field)| !field.any().is_empty());
        let any = entries
            .iter()
            .fold(Marks::default(), |any, (_, field)| any | field.any());
        let weight = entries
            .iter()
            .map(|(_, field)| 1 + field.fields.as_ref().map_or(0, |fields| fields.weight))
            .sum();
        match weight {
            0 => Self::default(),
            1..=MAX_WEIGHT => Self {
                fields: Some(Rc::new(Fields {
                    entries,
                    any,
                    weight,
                })),
                ..Self::default()
            },
            _ => Self {
                anywhere: any,
                ..Self::default()
            },
        }
    }

    /// Every mark that may be in the value.
    pub fn any(&self) -> Marks {
        let typed = Marks {
            secret: self.has_secret_fields,
            ephemeral: false,
        };
        self.whole
            | self.items
            | self.anywhere
            | typed
            | self
                .fields
                .as_ref()
                .map_or_else(Marks::default, |fields| fields.any)
    }

    fn entries(&self) -> &[(&'static str, Self)] {
        self.fields.as_ref().map_or(&[], |fields| &fields.entries)
    }

    /// The marking of a value that is this one or `other`.
    pub fn or(self, other: Self) -> Self {
        let fields = if self.fields.is_some() && other.fields.is_some() {
            let mut entries = self.entries().to_vec();
            for (name, field) in other.entries() {
                match entries.iter_mut().find(|(own, _)| own == name) {
                    Some((_, own)) => *own = own.clone().or(field.clone()),
                    None => entries.push((name, field.clone())),
                }
            }
            Self::with_fields(entries)
        } else {
            Self {
                fields: self.fields.or(other.fields),
                ..Self::default()
            }
        };
        Self {
            whole: self.whole | other.whole,
            items: self.items | other.items,
            anywhere: self.anywhere | other.anywhere | fields.anywhere,
            has_secret_fields: self.has_secret_fields || other.has_secret_fields,
            is_foreign: self.is_foreign || other.is_foreign,
            fields: fields.fields,
        }
    }

    /// A collection that holds this value.
    pub fn collected(self) -> Self {
        Self {
            whole: Marks::default(),
            items: self.items | self.whole,
            ..self
        }
    }

    /// An item of this collection.
    pub fn item(self) -> Self {
        Self {
            items: Marks::default(),
            anywhere: self.anywhere | self.items,
            ..self
        }
    }

    /// The field `name` of this struct, apart from what its schema says of it.
    pub fn field(&self, name: &str) -> Self {
        let own = self
            .entries()
            .iter()
            .find(|(other, _)| *other == name)
            .map(|(_, field)| field.clone());
        own.unwrap_or_default().or(Self {
            whole: self.whole,
            anywhere: self.anywhere | self.items,
            ..Self::default()
        })
    }

    /// A value that is worked out from this one in some unknown way.
    pub fn blurred(&self) -> Self {
        Self {
            whole: self.whole,
            anywhere: self.any(),
            ..Self::default()
        }
    }

    /// A value that may hold this one somewhere.
    pub fn inside(&self) -> Self {
        Self {
            anywhere: self.any(),
            ..Self::default()
        }
    }

    /// This value with only the marks in `kept`.
    pub fn keeping(&self, kept: Marks) -> Self {
        let keep = |marks: Marks| Marks {
            secret: marks.secret && kept.secret,
            ephemeral: marks.ephemeral && kept.ephemeral,
        };
        Self {
            whole: keep(self.whole),
            anywhere: keep(self.any()),
            ..Self::default()
        }
    }
}
