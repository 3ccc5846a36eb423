//! `iac.lock`: what a fresh clone cannot otherwise know of the stacks' past.
//!
//! The ledger says where to look, and the state says whether anything would be lost. So a fact
//! outlives the code that made it, and a stale one does no harm.

mod text;
mod update;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use text::Unreadable;
pub(crate) use update::{Current, Notice};

use crate::base::manifest::StatePlace;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ledger {
    stacks: BTreeMap<String, Facts>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Facts {
    /// Numbered in the order in which they were first used. Default state is never listed.
    places: Vec<(u32, StatePlace)>,
    /// Addresses without keys.
    protected: BTreeMap<String, Protection>,
    follows: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Protection {
    /// A move or `removed` took care of it. It is still guarded, for states that lag behind.
    Former,
    /// It has `prevent_destroy`, or had when it vanished from the program.
    Standing,
}
