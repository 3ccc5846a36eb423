//! An element's arguments as validations read them.

use std::fmt;
use std::sync::Arc;

use super::node::Node;
use crate::base::Number;
use crate::evaluate::{Data, Evaluator, HOLE, json};
use crate::model::settings;
use crate::model::store::Store;

const MAX_INSTANCES: usize = 1_000;

/// A value as far as the program alone decides it, from [`Node::known`]. Any part may be unknown:
/// a variable, a computed attribute, or an argument that an override changes.
///
/// No step fails. A part of an unknown value is unknown, and any other missing part is unset.
///
/// ```
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("main");
/// let first = stack.local("first", 8000);
/// let servers = stack.add_count("server", 2, |index| {
///     TerraformData::builder().input(value!({ "ports": [first + index] }))
/// });
///
/// let second = &servers.node().known()[1];
/// assert_eq!(second.get("input").get("ports").items()[0].number(), Some(8001.into()));
/// assert!(second.get("triggers_replace").is_unset());
/// ```
#[derive(Clone)]
pub struct Known {
    data: Data,
    store: Arc<Store>,
}

impl Known {
    pub(super) fn of(store: &Arc<Store>, element: usize) -> Vec<Self> {
        let instances = Evaluator::new(store, &store.indexed()).arguments(element, MAX_INSTANCES);
        let known = |data| Self {
            data,
            store: store.clone(),
        };
        instances.into_iter().map(known).collect()
    }

    fn part(&self, data: Data) -> Self {
        Self {
            data,
            store: self.store.clone(),
        }
    }

    /// The argument, the attribute or the key `name`. A single block is read as an object.
    pub fn get(&self, name: &str) -> Self {
        self.part(match &self.data {
            Data::Unknown(cause) => Data::Unknown(cause.clone().of_a_part()),
            data => (data.entries().and_then(|it| it.get(name)).cloned()).unwrap_or(Data::Null),
        })
    }

    /// The items of a list or a set, or its blocks. An unset value has none, and any other is its
    /// own only item.
    pub fn items(&self) -> Vec<Self> {
        let items = self
            .data
            .items()
            .unwrap_or(std::slice::from_ref(&self.data));
        let present = items.iter().filter(|it| !it.is_null());
        present.map(|it| self.part(it.clone())).collect()
    }

    /// The keys and values of a map or an object, sorted. Any other value has none.
    pub fn entries(&self) -> Vec<(String, Self)> {
        let entries = self.data.entries().into_iter().flatten();
        let entry = |(key, it): (&String, &Data)| (key.clone(), self.part(it.clone()));
        entries.map(entry).collect()
    }

    /// The text, also that of a number or a boolean.
    pub fn text(&self) -> Option<String> {
        self.data.text().filter(|_| !self.is_unknown())
    }

    /// The number, also from text.
    pub fn number(&self) -> Option<Number> {
        self.data.number()
    }

    /// The boolean, also from text.
    pub fn bool(&self) -> Option<bool> {
        self.data.text()?.parse().ok()
    }

    /// Whether it is null or was not set. The provider may then use a default.
    pub fn is_unset(&self) -> bool {
        self.data.is_null()
    }

    /// Whether only the engine can tell. A collection with unknown items is itself known.
    pub fn is_unknown(&self) -> bool {
        match &self.data {
            Data::Text(text) => text.contains(HOLE),
            data => matches!(data, Data::Unknown(_)),
        }
    }

    /// The document in this JSON text: from `jsonencode`, a literal, a template, or a file of the
    /// project. It is `None` if the text is unknown or not JSON.
    pub fn document(&self) -> Option<Self> {
        let root = settings::root(&self.store.lock(), std::panic::Location::caller()).ok();
        Some(self.part(json::document_in(&self.data, root.as_deref())?))
    }

    /// The resource whose `id` or `arn` this is, or is made from, unless that one is imported.
    pub fn resource(&self) -> Option<Node> {
        match &self.data {
            Data::Unknown(cause) => Some(Node::new(&self.store, cause.awaits?)),
            _ => None,
        }
    }
}

/// It shows no value, which may be a secret.
impl fmt::Debug for Known {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Known")
    }
}
