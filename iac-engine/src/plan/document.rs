//! A plan as `show -json` gives it. Its values are in the clear.

use std::collections::{BTreeMap, HashMap, HashSet};

use iac_core::manifest::{EXPORTS_OUTPUT, StackEntry};
use serde::Deserialize;
use serde_json::Value;

use super::attributes::{Side, is_empty};
use crate::secrets::Secrets;
use crate::state::identity::{identities_of, strings_in};
use crate::state::is_plumbing;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Document {
    pub format_version: String,
    pub resource_changes: Vec<ResourceChange>,
    pub resource_drift: Vec<ResourceChange>,
    pub output_changes: BTreeMap<String, Difference>,
    pub action_invocations: Vec<Invocation>,
    pub variables: BTreeMap<String, Value>,
    prior_state: PriorState,
    configuration: Configuration,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ResourceChange {
    pub address: String,
    pub previous_address: Option<String>,
    pub mode: String,
    pub r#type: String,
    pub index: Value,
    pub deposed: Option<String>,
    pub action_reason: Option<String>,
    pub change: Difference,
}

/// The marks have the shape of the values, with `true` where they apply.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Difference {
    pub actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    after_unknown: Value,
    before_sensitive: Value,
    after_sensitive: Value,
    pub replace_paths: Vec<Vec<Value>>,
    pub importing: Option<Value>,
}

impl Difference {
    /// Providers read an empty value back where none was set, which is no change in the object.
    pub fn differs_in_substance(&self) -> bool {
        fn differ(old: &Value, new: &Value) -> bool {
            match (old, new) {
                (Value::Object(a), Value::Object(b)) => a
                    .keys()
                    .chain(b.keys())
                    .any(|it| differ(&old[it], &new[it])),
                (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                    a.iter().zip(b).any(|(a, b)| differ(a, b))
                }
                (Value::Null, set) | (set, Value::Null) => !is_empty(set),
                _ => old != new,
            }
        }
        self.actions != ["update"] || differ(&self.before, &self.after)
    }

    pub fn sides(&self) -> (Side<'_>, Side<'_>) {
        (
            Side::new(&self.before, &Value::Null, &self.before_sensitive),
            Side::new(&self.after, &self.after_unknown, &self.after_sensitive),
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Invocation {
    pub address: String,
    config_values: Value,
    config_unknown: Value,
    config_sensitive: Value,
}

impl Invocation {
    pub fn arguments(&self) -> Side<'_> {
        Side::new(
            &self.config_values,
            &self.config_unknown,
            &self.config_sensitive,
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PriorState {
    values: StateValues,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateValues {
    root_module: StateModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateModule {
    resources: Vec<StateInstance>,
    child_modules: Vec<StateModule>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateInstance {
    mode: String,
    r#type: String,
    values: Value,
    sensitive_values: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    root_module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Declaration>,
    module_calls: BTreeMap<String, ModuleCall>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModuleCall {
    module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declaration {
    address: String,
    expressions: Value,
}

impl Document {
    /// What the configuration sets on each resource, by its address without keys.
    pub fn expressions(&self) -> HashMap<String, &Value> {
        let mut found = HashMap::new();
        let mut pending = vec![(String::new(), &self.configuration.root_module)];
        while let Some((prefix, module)) = pending.pop() {
            let resources = module.resources.iter();
            found.extend(resources.map(|it| (format!("{prefix}{}", it.address), &it.expressions)));
            let calls = module.module_calls.iter();
            pending.extend(
                calls.map(|(name, call)| (format!("{prefix}module.{name}."), &call.module)),
            );
        }
        found
    }

    /// `terraform_data` repeats its input as its output, where the engines forget the marks.
    pub fn mark_echoes(&mut self) {
        let changes = self
            .resource_changes
            .iter_mut()
            .chain(&mut self.resource_drift);
        for ResourceChange { change, .. } in changes.filter(|it| it.r#type == "terraform_data") {
            for marks in [&mut change.before_sensitive, &mut change.after_sensitive] {
                if let Some(input) = marks
                    .get("input")
                    .filter(|_| marks["output"] != true)
                    .cloned()
                {
                    marks["output"] = input;
                }
            }
        }
    }

    /// The id of each object that goes and leaves nothing of that id, with its address.
    pub fn doomed(&self) -> Vec<(String, String)> {
        let changes = self.resource_changes.iter();
        let (doomed, others): (Vec<_>, Vec<_>) =
            changes.partition(|it| it.change.actions == ["delete"]);
        let sides = others
            .iter()
            .flat_map(|it| [&it.change.before, &it.change.after]);
        let mut lasting: HashSet<_> = sides.flat_map(identities_of).collect();
        // What the stack merely reads belongs to another.
        for read in self.prior_instances().filter(|it| it.mode == "data") {
            lasting.extend(identities_of(&read.values));
            lasting.extend(strings_in(&read.values["outputs"]));
        }
        let mut found = Vec::new();
        for object in doomed {
            let ids = identities_of(&object.change.before).filter(|id| !lasting.contains(id));
            found.extend(ids.map(|id| (id.to_owned(), object.address.clone())));
        }
        found
    }

    fn prior_instances(&self) -> impl Iterator<Item = &StateInstance> {
        let mut modules = vec![&self.prior_state.values.root_module];
        let next = move || {
            let module = modules.pop()?;
            modules.extend(&module.child_modules);
            Some(&module.resources)
        };
        std::iter::from_fn(next).flatten()
    }

    pub fn teach(&self, secrets: &Secrets, stack: &StackEntry) {
        for variable in stack.variables.iter().filter(|it| it.sensitive) {
            self.variables
                .get(&variable.name)
                .into_iter()
                .for_each(|it| secrets.learn(it));
        }
        let resources = self.resource_changes.iter().chain(&self.resource_drift);
        let outputs = self
            .output_changes
            .iter()
            .filter(|(name, _)| !is_plumbing(name));
        let resources = resources
            .filter(|it| it.r#type != REMOTE_STATE)
            .map(|it| &it.change);
        let changes: Vec<_> = resources.chain(outputs.map(|(_, it)| it)).collect();
        for change in &changes {
            secrets.learn_marked(&change.before, &change.before_sensitive);
            secrets.learn_marked(&change.after, &change.after_sensitive);
        }
        if let Some(exports) = self.output_changes.get(EXPORTS_OUTPUT) {
            secrets.learn_exports(&exports.before);
            secrets.learn_exports(&exports.after);
        }
        for action in &self.action_invocations {
            secrets.learn_marked(&action.config_values, &action.config_sensitive);
        }
        for instance in self.prior_instances() {
            match &*instance.r#type {
                REMOTE_STATE => secrets.learn_exports(&instance.values["outputs"][EXPORTS_OUTPUT]),
                _ => secrets.learn_marked(&instance.values, &instance.sensitive_values),
            }
        }
        for change in changes {
            secrets.learn_predecessors(&change.before, &change.after);
        }
    }
}

/// Its marks cover all of a producer's exports, secret or not.
const REMOTE_STATE: &str = "terraform_remote_state";
