//! The part of a plan that deletes nothing, for a stack whose readers must change in between.

use std::collections::{BTreeSet, HashSet};

use iac_core::manifest::without_keys;

use super::document::{Document, ResourceChange};
use crate::state::copies::top_level;
use crate::{Action, Change, Plan, Progress, Result};

/// The key of no instance. A target with it has the engine work out the resource and change none.
const NO_INSTANCE: &str = r#"["iac-none"]"#;

/// Terraform cannot exclude an address, so everything else is named.
pub(super) fn survivors(document: &Document) -> Vec<String> {
    let element = |address: &str| match address.starts_with("module.") {
        true => top_level(&without_keys(address)).to_owned(),
        false => without_keys(address),
    };
    let goes = |it: &&ResourceChange| it.change.actions == ["delete"] && it.deposed.is_none();
    let (doomed, others): (Vec<_>, Vec<_>) = document.resource_changes.iter().partition(goes);
    if doomed.is_empty() {
        return Vec::new();
    }
    let shrinking: HashSet<_> = doomed.iter().map(|it| element(&it.address)).collect();
    // With no target at all, the engine would take everything.
    let mut targets = BTreeSet::from(["terraform_data.iac_none".to_owned()]);
    for declared in document.expressions().into_keys() {
        match element(&declared) {
            _ if declared.starts_with("ephemeral.") => {}
            whole if !shrinking.contains(&whole) => drop(targets.insert(whole)),
            _ => drop(targets.insert(declared + NO_INSTANCE)),
        }
    }
    for other in others.iter().filter(|it| it.mode != "ephemeral") {
        let is_beside_doomed = shrinking.contains(&element(&other.address));
        targets.extend(is_beside_doomed.then(|| other.address.clone()));
        targets.extend(other.previous_address.clone());
    }
    targets.into_iter().collect()
}

impl<'a> Plan<'a> {
    /// Whether an object goes that no other replaces.
    pub(crate) fn deletes(&self) -> bool {
        !self.survivors.is_empty()
    }

    /// A plan of as many of its changes as can be made without deleting, and of no others.
    pub(crate) fn without_deletions(&self) -> Option<Plan<'a>> {
        let mut options = self.options.clone();
        (options.targets, options.is_part) = (self.survivors.clone(), true);
        let part = self.stack.plan_unguarded(&options).ok()?;
        let seen: HashSet<_> = self.changes().iter().map(identity).collect();
        let is_seen = |change| seen.contains(&identity(change));
        part.changes().iter().all(is_seen).then_some(part)
    }

    /// Applies such a part, and notes how far that took this plan's changes.
    pub(crate) fn apply_part(&mut self, mut part: Plan) -> Result<()> {
        let result = part.apply();
        for change in self.record.changes.iter_mut().chain(&mut self.outputs) {
            let mut done = part.changes().iter().chain(part.outputs());
            let done = done.find(|it| identity(it) == identity(change));
            change.progress = done.map_or(Progress::Planned, |it| it.progress);
        }
        result
    }
}

fn identity(change: &Change) -> (&str, Action, &Option<String>) {
    (&change.address, change.action, &change.deposed)
}
