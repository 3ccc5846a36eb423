//! From the engine's JSON to the plan's changes.

use std::collections::{BTreeSet, HashMap};

use iac_core::manifest::{EXPORTS_OUTPUT, Source, without_keys};
use serde_json::Value;

use super::attributes::{Comparison, Side};
use super::document::{Difference, Document, ResourceChange};
use super::{foresight, kept, part, renames, reshape};
use crate::state::{CDKTF_EXPORT_PREFIX, copies::top_level};
use crate::{Action, Change, Error, ErrorKind, Plan, Result, Variables};

impl Plan<'_> {
    /// Reads the plan's file, which starts the providers again.
    pub(super) fn read(&mut self) -> Result<()> {
        let stack = self.stack;
        let mut document: Document = stack.parse(&self.show(&["show", "-json"])?)?;
        if !document.format_version.starts_with("1.") {
            let summary = format!(
                "the engine gives no plan of `{}` in a format that this iac reads",
                stack.id()
            );
            return Err(Error::new(ErrorKind::Engine, summary));
        }
        document.mark_echoes();
        document.teach(&stack.project.secrets, stack.entry);

        let expressions = document.expressions();
        let set_on = |resource: &ResourceChange| {
            expressions
                .get(&without_keys(&resource.address))
                .map_or(&Value::Null, |set| *set)
        };
        let mut changes = Vec::new();
        for resource in document
            .resource_changes
            .iter()
            .filter(|it| it.mode != "ephemeral")
        {
            let actions = actions(resource).into_iter();
            changes.extend(actions.map(|action| self.change(resource, action, set_on(resource))));
        }
        for drifted in document
            .resource_drift
            .iter()
            .filter(|_| self.options.refresh_only)
        {
            let change = self.change(drifted, Action::Refresh, set_on(drifted));
            changes.extend(Some(change).filter(|_| drifted.change.differs_in_substance()));
        }
        changes.extend(document.action_invocations.iter().map(|action| Change {
            attributes: self.comparison().between(Side::NONE, action.arguments()),
            ..Change::new(action.address.clone(), Action::Invoke)
        }));
        changes.sort_by(|a, b| a.address.cmp(&b.address));

        let mut outputs = Vec::new();
        for (name, difference) in &document.output_changes {
            let Some(action) = difference
                .actions
                .first()
                .and_then(|word| Action::parse(word))
            else {
                continue;
            };
            self.record.outputs.insert(name.clone(), action);
            outputs.extend(self.output_changes_of(name, action, difference));
        }
        let sources = stack.entry.sources.iter().filter(|_| !stack.entry.removed);
        let sources: HashMap<&str, &Source> = sources.map(|it| (&*it.address, it)).collect();
        for change in changes.iter_mut().chain(&mut outputs) {
            let address = without_keys(&change.address);
            let source = sources.get(&*address).or(sources.get(top_level(&address)));
            change.location = source.map(|source| stack.point_at(source));
        }
        self.renames = renames::recognize(stack, &document.resource_changes, &set_on);
        self.exports = foresight::changing_exports(&document, &stack.entry.exports);
        let mut values = document.variables.iter();
        self.variables = values.try_fold(Variables::new(), |all, (name, it)| {
            all.value(name, &it["value"])
        })?;
        self.doomed = document.doomed();
        self.survivors = part::survivors(&document);
        self.reshaping = reshape::overlay(&document);
        self.removals = kept::removals(&document);
        let only_tidies = changes.is_empty()
            && self.record.outputs.is_empty()
            && document.resource_changes.iter().any(reshape::is_tidying);
        self.record.has_changes = !only_tidies;
        (self.record.changes, self.outputs) = (changes, outputs);
        Ok(())
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison::new(&self.stack.project.secrets, self.options.all_attributes)
    }

    fn change(&self, resource: &ResourceChange, action: Action, expressions: &Value) -> Change {
        let (before, after) = resource.change.sides();
        let mut comparison = self
            .comparison()
            .of_resource(expressions, &resource.change.replace_paths);
        if resource.r#type == reshape::TYPE {
            comparison = comparison.of_manifest(before, after);
        }
        let mut change = Change {
            moved_from: resource.previous_address.clone(),
            reason: resource.action_reason.clone(),
            deposed: resource.deposed.clone(),
            attributes: match action {
                Action::Delete | Action::Forget | Action::Import => comparison.identify(before),
                Action::Create => comparison.between(Side::NONE, after),
                _ => comparison.between(before, after),
            },
            ..Change::new(resource.address.clone(), action)
        };
        reshape::hide_own_paths(resource, &mut change);
        change
    }

    fn output_changes_of(
        &self,
        name: &str,
        action: Action,
        difference: &Difference,
    ) -> Vec<Change> {
        let (before, after) = difference.sides();
        let export = |name: &str, action| Change::new(format!("export.{name}"), action);
        if let Some(name) = name.strip_prefix(CDKTF_EXPORT_PREFIX) {
            return vec![export(name, action)];
        } else if name != EXPORTS_OUTPUT {
            return vec![Change {
                attributes: self.comparison().between(before, after),
                ..Change::new(format!("output.{name}"), action)
            }];
        }
        let old = BTreeSet::from_iter(before.names());
        // The engine may call the whole output unknown.
        let new = match after.is_unknown() {
            true => BTreeSet::from_iter(self.stack.entry.exports.iter().map(String::as_str)),
            false => after.names().collect(),
        };
        let action_on = |name: &str| match (old.contains(name), new.contains(name)) {
            (false, _) => Some(Action::Create),
            (_, false) => Some(Action::Delete),
            _ => (after.at(name).has_unknown() || before.at(name).value != after.at(name).value)
                .then_some(Action::Update),
        };
        let names = old.union(&new);
        names
            .filter_map(|name| Some(export(name, action_on(name)?)))
            .collect()
    }
}

fn actions(resource: &ResourceChange) -> Vec<Action> {
    let words = resource.change.actions.iter();
    let mut actions: Vec<_> = words.filter_map(|word| Action::parse(word)).collect();
    if reshape::is_tidying(resource) {
        actions.clear();
    } else if actions.contains(&Action::Delete) && actions.contains(&Action::Create) {
        actions = vec![Action::Replace];
    }
    if resource.change.importing.is_some() {
        actions.insert(0, Action::Import);
    } else if actions.is_empty() && resource.previous_address.is_some() {
        actions.push(Action::Move);
    }
    actions
}
