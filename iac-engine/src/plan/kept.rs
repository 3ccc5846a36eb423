//! Fields that an update takes out of a Kubernetes object, and that the cluster keeps all the same.
//!
//! The server keeps a field while any other tool owns it too, as one does after an adoption.

use std::collections::BTreeMap;

use serde_json::Value;

use super::attributes::Side;
use super::document::Document;
use super::reshape::TYPE;
use crate::Plan;
use crate::error::quoted;

/// The server fills it in from its deprecated twin, whoever owns it.
const ACCOUNT: &str = "/serviceAccountName";

/// By address, the values that go, by their JSON pointers.
pub(super) type Removals = BTreeMap<String, Vec<(String, Value)>>;

/// Of an object that iac alone has written, a value that stays is merely the default.
pub(super) fn removals(document: &Document) -> Removals {
    let changes = document.resource_changes.iter();
    let updates = changes.filter(|it| it.r#type == TYPE && it.change.actions == ["update"]);
    let mut all = Removals::new();
    for update in updates {
        let (before, after) = update.change.sides();
        let is_shared = after.value["field_manager"][0]["force_conflicts"] == true;
        let mut gone = Vec::new();
        collect(
            "",
            &before.value["manifest"],
            after.at("manifest"),
            &mut gone,
        );
        gone.retain(|(path, value)| match path.ends_with(ACCOUNT) {
            true => value != "default",
            false => is_shared,
        });
        if !gone.is_empty() {
            all.insert(update.address.clone(), gone);
        }
    }
    all
}

fn collect(path: &str, old: &Value, new: Side, gone: &mut Vec<(String, Value)>) {
    match old {
        _ if old.is_null() || new.is_unknown() => {}
        Value::Object(entries) => {
            for (key, old) in entries {
                let step = key.replace('~', "~0").replace('/', "~1");
                collect(&format!("{path}/{step}"), old, new.at(key), gone);
            }
        }
        Value::Array(items) => {
            for (index, old) in items.iter().enumerate() {
                collect(&format!("{path}/{index}"), old, new.at(index), gone);
            }
        }
        _ if new.value.is_null() => gone.push((path.to_owned(), old.clone())),
        _ => {}
    }
}

impl Plan<'_> {
    /// For after the apply.
    pub(super) fn warn_of_kept_fields(&self) {
        let state = (!self.removals.is_empty()).then(|| self.stack.current_state());
        let Some(Ok(state)) = state else {
            return;
        };
        for (address, attributes) in state.attributes_of(TYPE) {
            let object = &attributes["object"]["value"];
            let gone = self.removals.get(&address).into_iter().flatten();
            let kept = gone.filter(|(path, value)| object.pointer(path) == Some(value));
            let kept = Vec::from_iter(kept.map(|(path, _)| path[1..].replace('/', ".")));
            if !kept.is_empty() {
                let summary = format!(
                    "the cluster still has the old {} of `{address}`",
                    quoted(&kept)
                );
                self.stack.warn_that(
                    self.stack.project.mask(&summary),
                    "unless that is the default, set the value that you want, or remove it with `kubectl edit`".to_owned(),
                );
            }
        }
    }
}
