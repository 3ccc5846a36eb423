//! What resolving collects for one stack.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::export::Export;
use super::since::Feature;
use crate::base::At;
use crate::base::manifest::StatePlace;
use crate::document::{Block, Item, Str};
use crate::model::asset::Snapshot;
use crate::schema::ProviderInfo;

/// What later stages need to know of a stack, beside its document.
#[derive(Default)]
pub(crate) struct StackFacts {
    /// The stacks to deploy first, and the first line that says so.
    pub depends_on: BTreeMap<usize, At>,
    pub exports: BTreeMap<String, Export>,
    /// By producer and export, the local that holds it.
    pub imports: BTreeMap<usize, BTreeMap<String, Str>>,
    /// The assets to copy, by their folder in the stack's.
    pub assets: BTreeMap<String, Rc<dyn Snapshot>>,
    /// Where its state is, without credentials.
    pub state_place: Option<StatePlace>,
    /// Its backend after the stack's overrides, if that has no mistake.
    pub backend: Option<Block>,
    /// What only some engines can run, each with the first line that uses it.
    pub features: Vec<(Feature, At)>,
}

/// A stack that is being resolved.
#[derive(Default)]
pub(super) struct StackParts {
    pub facts: StackFacts,
    /// Its top-level blocks, in any order, without the `terraform` block.
    pub blocks: Vec<Block>,
    /// The backend and the encryption, which go in the `terraform` block.
    pub settings: Vec<Item>,
    pub providers: BTreeMap<&'static str, Requirement>,
    /// The minor version of the oldest engine that has every feature in use; 0 for any.
    pub engine: u8,
    /// The addresses of the locals that hold imports.
    pub import_locals: HashSet<String>,
    /// The elements of the scopes that something depends on.
    pub scope_members: HashMap<usize, Arc<[usize]>>,
    /// The data sources of checks, until they are moved into them.
    pub checked_data: Vec<(usize, Block)>,
}

/// One entry of `required_providers`.
pub(super) struct Requirement {
    pub info: &'static ProviderInfo,
    /// With a host, if any type names one.
    pub source: &'static str,
    /// The first line that needs it.
    pub at: At,
    pub versions: BTreeSet<&'static str>,
    pub aliases: Vec<Str>,
    /// Something uses the configuration that has no alias.
    pub uses_default: bool,
}

impl StackParts {
    pub fn needs_engine(&mut self, minor: u8) {
        self.engine = self.engine.max(minor);
    }
}
