//! A value that crosses stacks, and the name under which it does.

use crate::base::At;
use crate::base::naming::Naming;
use crate::model::path::Step;
use crate::model::store::{Records, What};
use crate::model::term::Key;

/// The part of an element that is exported. For a loop, it is taken of every instance.
#[derive(Clone)]
pub(crate) enum Projection {
    Whole,
    /// Only a top-level attribute, which cannot fail to evaluate in the producer.
    Attribute(Key),
    /// The keys or indices of a loop's instances.
    Keys,
}

#[derive(Clone)]
pub(crate) struct Export {
    pub element: usize,
    pub projection: Projection,
    /// The first line that needs it.
    pub at: At,
    /// The way into the projection, where a part of it crosses by itself.
    pub(super) steps: Vec<Step>,
    pub(super) naming: Naming,
}

impl Export {
    /// What is exported, if the element is at `address`.
    pub(super) fn reference(&self, records: &Records, address: &str) -> String {
        let is_loop = records.elements[self.element].repeat.is_some();
        let mut reference = match &self.projection {
            Projection::Whole => address.to_owned(),
            Projection::Keys => format!("keys({address})"),
            Projection::Attribute(key) if is_loop => format!("{address}[*].{}", key.name()),
            Projection::Attribute(key) => format!("{address}.{}", key.name()),
        };
        reference.extend(self.steps.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Name(name) | Step::Key(name) => format!(".{name}"),
        }));
        reference
    }

    /// Its name, if the element is at `address`.
    pub(super) fn name(&self, records: &Records, address: &str) -> String {
        match records.elements[self.element].what {
            What::Output(_) => records.index.addresses.name(self.element).to_string(),
            _ => self.naming.export_name(&self.reference(records, address)),
        }
    }
}
