//! Updates of Kubernetes objects after which the server has other defaults than before.
//!
//! The provider expects whatever a manifest leaves out to stay as it is, and sends it back. So adding
//! a probe fails once, and removing one fails for ever. Such a stack is planned again with the changed
//! parts in `computed_fields`, where the provider sends just what is written. They are not left there,
//! since that would hide drift: the next apply takes them out of the state, and is not shown as a change.

use std::collections::{BTreeMap, BTreeSet};

use iac_core::manifest::without_keys;
use serde_json::{Value, json};

use super::attributes::Side;
use super::document::{Document, ResourceChange};
use super::overlay::Overlay;
use crate::{Change, Plan};

pub(super) const TYPE: &str = "kubernetes_manifest";
const ARGUMENT: &str = "computed_fields";
const COMPUTED_BY_DEFAULT: [&str; 2] = ["metadata.annotations", "metadata.labels"];
/// The path of no field, by which a later plan knows the list. It is in users' state.
const MARK: &str = "iac_reshaped";
/// The fields whose values decide the defaults of those beside them.
const DECISIVE: [&str; 2] = ["serviceAccountName", "type"];

/// Empty if no update needs it. An override cannot reach into a module.
pub(super) fn overlay(document: &Document) -> Overlay {
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for instance in &document.resource_changes {
        let address = without_keys(&instance.address);
        let name = address
            .strip_prefix(TYPE)
            .and_then(|it| it.strip_prefix('.'));
        if let Some(name) = name.filter(|_| !instance.change.after.is_null()) {
            resources.entry(name.to_owned()).or_default().push(instance);
        }
    }
    let mut overlay = Overlay::default();
    for (name, instances) in resources {
        let lists = instances.iter().map(|it| computed_fields(it));
        let Some(lists) = lists.collect::<Option<Vec<_>>>() else {
            continue;
        };
        if lists.iter().any(is_marked) {
            let keys = instances.iter().map(|it| &it.index);
            overlay.set_for_each_instance(TYPE, &name, ARGUMENT, keys.zip(lists));
        }
    }
    overlay
}

/// Whether all that changes is that the paths of an earlier update leave the state.
pub(super) fn is_tidying(resource: &ResourceChange) -> bool {
    let (before, after) = resource.change.sides();
    let stays = |name| before.at(name).value == after.at(name).value;
    resource.r#type == TYPE
        && resource.change.actions == ["update"]
        && is_marked(before.at(ARGUMENT).value)
        && !after.has_unknown()
        && after.names().all(|name| name == ARGUMENT || stays(name))
}

/// The paths that are there for one update are nothing that the program changed.
pub(super) fn hide_own_paths(resource: &ResourceChange, change: &mut Change) {
    let sides = [&resource.change.before, &resource.change.after];
    if sides.iter().any(|it| is_marked(&it[ARGUMENT])) {
        change
            .attributes
            .retain(|it| !it.path.starts_with(ARGUMENT));
    }
}

fn is_marked(paths: &Value) -> bool {
    paths.as_array().is_some_and(|it| it.contains(&json!(MARK)))
}

/// What the instance is to have. An override replaces the expression, so its value must be known.
fn computed_fields(instance: &ResourceChange) -> Option<Value> {
    let (before, after) = instance.change.sides();
    let own = Some(after.at(ARGUMENT))
        .filter(|it| !it.has_unknown())?
        .value;
    let mut paths = match instance.change.actions == ["update"] {
        true => reshaped(&before.value["manifest"], after.at("manifest")),
        false => Vec::new(),
    };
    if paths.is_empty() {
        return Some(own.clone());
    }
    paths.push(MARK.into());
    paths.extend(match own.as_array() {
        Some(own) => own.clone(),
        None => COMPUTED_BY_DEFAULT.map(Value::from).into(),
    });
    Some(paths.into())
}

fn reshaped(old: &Value, new: Side) -> Vec<Value> {
    let mut found = Vec::new();
    match old["kind"].as_str() {
        // The first is being imported, and the second has no defaults in its schemas.
        None | Some("CustomResourceDefinition") => {}
        // Its ports and policies all depend on each other.
        Some("Service") if old["apiVersion"] == "v1" => {
            found.extend((old["spec"] != new.value["spec"]).then(|| "spec".into()));
        }
        Some(_) => {
            for name in new.names().filter(|it| *it != "metadata" && is_plain(it)) {
                search(name, &old[name], new.at(name), &mut found);
            }
        }
    }
    found
}

/// The parts are as small as can be: the server may refuse to lose a value that it once filled in.
fn search(path: &str, old: &Value, new: Side, found: &mut Vec<Value>) {
    if let Some(items) = old.as_array() {
        for (index, (old, new)) in items.iter().zip(new.items()).enumerate() {
            search(&format!("{path}[{index}]"), old, new, found);
        }
    }
    let (Some(entries), true) = (old.as_object(), new.value.is_object()) else {
        return;
    };
    let names = BTreeSet::from_iter(entries.keys().map(String::as_str).chain(new.names()));
    let changes_defaults = |name: &&str| match (&old[name], new.at(*name)) {
        (_, new) if new.is_unknown() => false,
        (Value::Null, new) if new.value.is_object() => true,
        (Value::Object(_), new) => new.value.is_null(),
        // Another item has taken this one's place in its list.
        (old, new) if *name == "name" && path.ends_with(']') => old != new.value,
        (old, new) => DECISIVE.contains(name) && old != new.value,
    };
    if names.iter().any(changes_defaults) {
        return found.push(path.into());
    }
    for name in names.into_iter().filter(|it| is_plain(it)) {
        let inner = format!("{path}.{name}");
        search(&inner, &old[name], new.at(name), found);
    }
}

/// Any other is the key of a map, which a path would have to spell in another way.
fn is_plain(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
}

impl<'a> Plan<'a> {
    /// The same plan with those parts computed, if it has any. What reads one is unknown in that plan,
    /// so it is not used if it would destroy more.
    pub(super) fn reshaped(&self) -> Option<Plan<'a>> {
        if self.reshaping.is_empty() || self.is_remote() {
            return None;
        }
        let mut plan = Plan::empty(self.stack, &self.options).ok()?;
        let reply = plan.make(&self.reshaping, true).ok()?;
        if reply.status.code() != Some(2) || reply.errors().next().is_some() {
            return None;
        }
        plan.read().ok()?;
        plan.variables = self.variables.clone();
        let is_seen = |change: &Change| {
            let mut seen = self.changes().iter();
            seen.any(|it| it.address == change.address && it.action == change.action)
        };
        let mut destructive = plan
            .changes()
            .iter()
            .filter(|it| it.action.is_destructive());
        destructive.all(is_seen).then_some(plan)
    }
}
