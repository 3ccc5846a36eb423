//! Guards for values that cross stacks.

use std::collections::BTreeMap;
use std::sync::Arc;

use iac_core::manifest::EXPORTS_OUTPUT;
use serde_json::Value;

use crate::error::quoted;
use crate::state::copies::Search;
use crate::state::{CDKTF_EXPORT_PREFIX, State};
use crate::{Action, Error, ErrorKind, Plan, Result, Stack};

impl Stack<'_> {
    /// The deployed value of each export that the stack reads, by producer and name.
    pub(crate) fn imported(&self) -> Result<BTreeMap<&str, BTreeMap<&str, Option<Value>>>> {
        let mut imported = BTreeMap::new();
        for (producer, names) in &self.entry.imports {
            let state = self.project.stack(producer)?.state()?;
            let values = names.iter().map(|n| (n.as_str(), state.export(n).cloned()));
            imported.insert(producer.as_str(), values.collect());
        }
        Ok(imported)
    }

    /// The error that explains a failed plan, if a producer has yet to apply an export.
    pub(crate) fn waiting(&self) -> Option<Error> {
        let (mut producers, mut missing) = (Vec::new(), Vec::new());
        for (producer, values) in self.imported().ok()? {
            let absent: Vec<_> = values.iter().filter(|(_, v)| v.is_none()).collect();
            if !absent.is_empty() {
                let names = quoted(absent.iter().map(|(name, _)| name));
                missing.push(format!("`{producer}` to export {names}"));
                producers.push(producer.to_owned());
            }
        }
        (!producers.is_empty()).then(|| {
            let (id, missing) = (self.id(), missing.join(" and "));
            let summary = format!("stack `{id}` is waiting for {missing}");
            Error::new(ErrorKind::Waiting, summary)
                .help(format!("deploy {} first", quoted(&producers)))
                .about(producers)
        })
    }

    /// Refuses a plan that takes away an export that the deployed version of another stack reads.
    pub(crate) fn refuse_if_still_read(&self, plan: &Plan) -> Result<()> {
        let dropped = self.dropped_exports(plan)?;
        if dropped.is_empty() {
            return Ok(());
        }
        let id = self.id();
        let (mut readers, mut reasons) = (Vec::new(), Vec::new());
        for (reader, state) in self.possible_readers() {
            let state = state.map_err(|error| {
                error
                    .then(format!("cannot tell whether `{reader}` reads from `{id}`"))
                    .help("if it does not, pass --ignore-readers")
            })?;
            let is_dropped = |name: &&str| dropped.iter().any(|dropped| dropped == name);
            let read: Vec<_> = state.reads(id).filter(is_dropped).collect();
            if !read.is_empty() {
                reasons.push(format!("`{reader}` still reads {}", quoted(read)));
                readers.push(reader);
            }
        }
        if readers.is_empty() {
            return Ok(());
        }
        let (change, remedy) = match plan.destroys_stack() {
            true => ("destroy", "destroy"),
            false => ("drop exports of", "deploy or destroy"),
        };
        let reasons = reasons.join("; ");
        let summary = format!("refusing to {change} `{id}`: the deployed stack {reasons}");
        Err(Error::new(ErrorKind::StillRead, summary)
            .help(format!("{remedy} {} first", quoted(&readers)))
            .about(readers))
    }

    /// The state of each other stack, and of each that followed this one and has no folder any more.
    fn possible_readers(&self) -> Vec<(String, Result<Arc<State>>)> {
        let project = self.project;
        let others = project
            .all_stacks()
            .into_iter()
            .filter(|s| s.id() != self.id());
        let read = |other: Stack| (other.id().to_owned(), other.state().map(Arc::new));
        let mut readers: Vec<_> = others.map(read).collect();
        let mut stores = project.left_stores();
        stores.retain(|store| {
            let history = project.manifest.histories.get(&store.owner);
            let followed = history.is_some_and(|it| it.follows.iter().any(|id| id == self.id()));
            followed && project.stack(&store.owner).is_err()
        });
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

    fn dropped_exports(&self, plan: &Plan) -> Result<Vec<String>> {
        let exported = |name: &String| self.entry.exports.contains(name);
        let is_export = |name: &String| exported(name) || name.starts_with(CDKTF_EXPORT_PREFIX);
        // Under `Naming::Cdktf` any output can be read, and the program forgets one that it drops.
        let may_have_been_export = |name: &String| {
            name != EXPORTS_OUTPUT && self.source_of(&format!("output.{name}")).is_none()
        };
        let outputs = plan.record.outputs.iter();
        let deleted = outputs.filter(|(_, action)| **action == Action::Delete);
        let mut dropped: Vec<_> = deleted
            .map(|(name, _)| name.clone())
            .filter(|name| is_export(name) || may_have_been_export(name))
            .collect();
        if let Some(&action) = plan.record.outputs.get(EXPORTS_OUTPUT)
            && action != Action::Create
        {
            let state = self.state()?;
            let deployed = state.packed_exports().map(|(name, _)| name.clone());
            dropped.extend(deployed.filter(|name| action == Action::Delete || !exported(name)));
        }
        Ok(dropped)
    }
}
