//! What is looked up in the records. It grows with them, so that writing one element does not cost
//! a pass over all the others.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::store::{Record, Records, What};
use crate::schema::NodeKind;

/// Covers the first elements of the records: all of them, after [`Store::indexed`].
///
/// [`Store::indexed`]: super::store::Store::indexed
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub addresses: Addresses,
    pub resource_types: HashSet<&'static str>,
    /// By stack, the elements that configure a provider without an alias.
    default_providers: HashMap<usize, Vec<usize>>,
    /// By stack, its first backend.
    backends: HashMap<usize, usize>,
    pub has_loops: bool,
    /// There is an ephemeral resource or variable.
    pub has_ephemerals: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Addresses {
    names: Vec<Arc<str>>,
    addresses: Vec<Arc<str>>,
    /// By stack and address, the first element that has it.
    owners: HashMap<(usize, Arc<str>), usize>,
    /// The elements whose address an earlier one has, each with that one.
    collisions: HashMap<usize, usize>,
}

impl Index {
    pub(super) fn catch_up(&mut self, records: &Records) {
        let known = self.addresses.names.len();
        self.addresses
            .owners
            .reserve(records.elements.len() - known);
        for (element, record) in (known..).zip(&records.elements[known..]) {
            self.addresses.add(records, element);
            self.resource_types
                .extend(record.resource().map(|info| info.name));
            if !record.retired {
                self.add(records.stack_of(element), element, record);
            }
        }
    }

    fn add(&mut self, stack: usize, element: usize, record: &Record) {
        self.has_loops |= record.repeat.is_some();
        match &record.what {
            What::Provider { aliased: false, .. } => self
                .default_providers
                .entry(stack)
                .or_default()
                .push(element),
            What::Backend(..) => drop(self.backends.entry(stack).or_insert(element)),
            What::Variable(declaration) => self.has_ephemerals |= declaration.ephemeral,
            What::Resource(info, _) => self.has_ephemerals |= info.kind == NodeKind::Ephemeral,
            _ => {}
        }
    }

    pub fn default_providers(&self, stack: usize) -> &[usize] {
        self.default_providers.get(&stack).map_or(&[], |all| all)
    }

    pub fn backend(&self, stack: usize) -> Option<usize> {
        self.backends.get(&stack).copied()
    }
}

impl Addresses {
    fn add(&mut self, records: &Records, element: usize) {
        let name = records.name(element);
        let address: Arc<str> = records.address(element, &name).into();
        if !records.elements[element].retired {
            let key = (records.stack_of(element), address.clone());
            let owner = *self.owners.entry(key).or_insert(element);
            if owner != element {
                self.collisions.insert(element, owner);
            }
        }
        self.names.push(name);
        self.addresses.push(address);
    }

    pub fn name(&self, element: usize) -> &Arc<str> {
        &self.names[element]
    }

    pub fn of(&self, element: usize) -> &Arc<str> {
        &self.addresses[element]
    }

    pub fn find(&self, stack: usize, address: &str) -> Option<usize> {
        self.owners.get(&(stack, address.into())).copied()
    }

    /// The earlier element that has the same address.
    pub fn collision(&self, element: usize) -> Option<usize> {
        self.collisions.get(&element).copied()
    }
}
