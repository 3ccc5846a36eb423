//! Keeps a stack from taking away what the deployed version of another still uses.

use std::sync::Arc;

use iac_core::manifest::EXPORTS_OUTPUT;

use crate::error::quoted;
use crate::state::copies::Search;
use crate::state::{CDKTF_EXPORT_PREFIX, State};
use crate::{Action, Error, ErrorKind, Plan, Project, Result, Stack};

impl Plan<'_> {
    /// Refuses a plan that takes away an export that a deployed stack reads, or that deletes objects
    /// while such a stack uses them or reads an export which is gone already.
    pub(crate) fn refuse_if_still_read(&self) -> Result<()> {
        if self.options.ignore_readers {
            return Ok(());
        }
        let (stack, dropped) = (self.stack, self.dropped_exports()?);
        let (id, followers) = (stack.id(), stack.project.followers_of(stack.id()));
        if dropped.is_empty() && (followers.is_empty() || !self.deletes()) {
            return Ok(());
        }
        let is_lost = |name: &&str| {
            let is_gone = !stack.entry.exports.iter().any(|it| it == name);
            dropped.iter().any(|it| it == name) || (is_gone && self.deletes())
        };
        let (mut readers, mut reasons) = (Vec::new(), Vec::new());
        for (reader, state) in stack.possible_readers(&followers) {
            let state = match state {
                Err(_) if dropped.is_empty() => continue,
                other => other.map_err(|error| {
                    error
                        .then(format!("cannot tell whether `{reader}` reads from `{id}`"))
                        .help("if it does not, pass --ignore-readers")
                })?,
            };
            let read: Vec<_> = state.reads(id).filter(is_lost).collect();
            if !read.is_empty() {
                reasons.push(format!("`{reader}` still reads {}", quoted(read)));
                readers.push(reader);
            }
        }
        for (reader, reason) in self.holders() {
            if !readers.contains(&reader) {
                readers.push(reader);
                reasons.push(reason);
            }
        }
        if readers.is_empty() {
            return Ok(());
        }
        let (change, remedy) = match (self.destroys_stack(), dropped.is_empty()) {
            (true, _) => ("destroy", "destroy"),
            (false, false) => ("drop exports of", "deploy or destroy"),
            (false, true) => ("destroy objects of", "deploy or destroy"),
        };
        let reasons = reasons.join("; ");
        let summary = format!("refusing to {change} `{id}`: the deployed stack {reasons}");
        Err(Error::new(ErrorKind::StillRead, summary)
            .help(format!(
                "{remedy} {} first, or in the same run. If nothing there needs this any more, pass --ignore-readers",
                quoted(&readers)
            ))
            .about(readers))
    }

    /// The stacks of the run that may use what this plan deletes until they are deployed: they read
    /// an export that changes, or are about to lose objects themselves.
    pub(crate) fn possible_users(&self, run: &[Stack<'_>]) -> Vec<String> {
        let followers = self.stack.project.followers_of(self.stack.id());
        let may_use = |other: &&Stack| {
            let state = other.recent_state().unwrap_or_default();
            let mut read = state.reads(self.stack.id());
            read.any(|name| self.exports.contains_key(name))
                || state
                    .elements()
                    .iter()
                    .any(|it| other.source_of(it).is_none())
        };
        let others = run
            .iter()
            .filter(|_| self.deletes() && !self.options.ignore_readers);
        let others = others.filter(|it| !it.entry.removed && followers.contains(&it.id()));
        others
            .filter(may_use)
            .map(|it| it.id().to_owned())
            .collect()
    }

    fn dropped_exports(&self) -> Result<Vec<String>> {
        let stack = self.stack;
        let exported = |name: &String| stack.entry.exports.contains(name);
        let is_export = |name: &String| exported(name) || name.starts_with(CDKTF_EXPORT_PREFIX);
        // Under `Naming::Cdktf` any output can be read, and the program forgets one that it drops.
        let may_have_been_export = |name: &String| {
            name != EXPORTS_OUTPUT && stack.source_of(&format!("output.{name}")).is_none()
        };
        let outputs = self.record.outputs.iter();
        let deleted = outputs.filter(|(_, action)| **action == Action::Delete);
        let mut dropped: Vec<_> = deleted
            .map(|(name, _)| name.clone())
            .filter(|name| is_export(name) || may_have_been_export(name))
            .collect();
        if let Some(&action) = self.record.outputs.get(EXPORTS_OUTPUT)
            && action != Action::Create
        {
            let state = match &self.doomed_state {
                Some(state) => state,
                None => &stack.current_state()?,
            };
            let deployed = state.packed_exports().map(|(name, _)| name.clone());
            dropped.extend(deployed.filter(|name| action == Action::Delete || !exported(name)));
        }
        Ok(dropped)
    }
}

impl Project {
    /// The stacks that the ledger knows to come, or to have come, directly after this one.
    pub(super) fn followers_of(&self, id: &str) -> Vec<&str> {
        let histories = self.manifest.histories.iter();
        let following = histories.filter(|(_, it)| it.follows.iter().any(|it| it == id));
        following.map(|(id, _)| id.as_str()).collect()
    }
}

impl Stack<'_> {
    /// The state of each follower, also of one that has no folder any more. Where the ledger knows
    /// of none, the readers are older than it, and may be any stack.
    pub(super) fn possible_readers(&self, followers: &[&str]) -> Vec<(String, Result<Arc<State>>)> {
        let project = self.project;
        let may_read = |other: &Stack| {
            followers.is_empty()
                || followers.contains(&other.id())
                || other.entry.imports.contains_key(self.id())
        };
        let others = project.all_stacks().into_iter();
        let others = others.filter(|other| other.id() != self.id() && may_read(other));
        let read = |other: Stack| (other.id().to_owned(), other.recent_state());
        let mut readers: Vec<_> = others.map(read).collect();
        let mut stores = project.left_stores();
        stores.retain(|it| followers.contains(&&*it.owner) && project.stack(&it.owner).is_err());
        let left = Search::of(&stores, &self.portable_workspace());
        for found in left.latest() {
            let mut live = readers.iter().flat_map(|(_, state)| state);
            if !live.any(|state| state.supersedes(&found.state)) {
                readers.push((found.store.owner.clone(), Ok(found.state.clone())));
            }
        }
        let unreadable = left.unreadable.into_iter();
        readers.extend(unreadable.map(|(store, error)| (store.owner, Err(error))));
        readers
    }
}
