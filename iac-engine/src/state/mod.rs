//! A stack's state as `state pull` gives it, which is quick because it starts no provider.

pub(crate) mod leftovers;
pub(crate) mod snapshot;

use std::collections::BTreeMap;
use std::fmt;

use iac_core::manifest::{EXPORTS_OUTPUT, READS_KEY};
use serde::Deserialize;
use serde_json::Value;

use crate::error::locate::covers;
use crate::guard::exports::CDKTF_EXPORT_PREFIX;
use crate::secrets::Secrets;
use crate::{Result, Stack};

/// The value of an output. `Debug` hides a sensitive one.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OutputValue {
    /// The value, even if it is sensitive.
    pub value: Value,
    /// It must not be shown unless asked for.
    pub sensitive: bool,
}

impl fmt::Debug for OutputValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sensitive {
            true => f.write_str("(sensitive value)"),
            false => write!(f, "{}", self.value),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    /// Made when a state is first written, and kept by its copies.
    pub lineage: String,
    pub outputs: BTreeMap<String, OutputValue>,
    resources: Vec<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    instances: Vec<Instance>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instance {
    index_key: Option<Value>,
    attributes: Value,
    sensitive_attributes: Value,
}

impl Stack<'_> {
    /// The deployed outputs by name. The engine does not store one that is null.
    pub fn outputs(&self) -> Result<BTreeMap<String, OutputValue>> {
        let mut outputs = self.state()?.outputs;
        outputs.retain(|name, _| !is_plumbing(name));
        Ok(outputs)
    }

    /// The address of each deployed instance of a resource.
    pub fn resources(&self) -> Result<Vec<String>> {
        Ok(self.state()?.managed())
    }

    /// Whether an address names something in the stack's configuration or in its state.
    pub fn contains(&self, address: &str) -> Result<bool> {
        let deployed = |resource: &String| covers(address, resource);
        Ok(self.source_of(address).is_some() || self.resources()?.iter().any(deployed))
    }

    pub(crate) fn state(&self) -> Result<State> {
        let state: State = self.parse(&self.query(|| self.subcommand(&["state", "pull"]))?)?;
        state.teach(&self.project.secrets);
        Ok(state)
    }
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty() && self.instances().next().is_none()
    }

    pub fn managed(&self) -> Vec<String> {
        let managed = self.instances().filter(|(of, _)| of.mode == "managed");
        managed
            .map(|(resource, instance)| {
                let module = resource.module.as_ref().map(|path| format!("{path}."));
                let key = instance.index_key.as_ref().map(|key| format!("[{key}]"));
                let (module, key) = (module.unwrap_or_default(), key.unwrap_or_default());
                format!("{module}{}.{}{key}", resource.r#type, resource.name)
            })
            .collect()
    }

    /// The exports that share one output.
    pub fn packed_exports(&self) -> impl Iterator<Item = (&String, &Value)> {
        let output = self.outputs.get(EXPORTS_OUTPUT);
        let exports = output.and_then(|output| output.value.as_object());
        exports.into_iter().flatten()
    }

    pub fn export(&self, name: &str) -> Option<&Value> {
        let packed = self.outputs.get(EXPORTS_OUTPUT);
        let packed = packed.and_then(|output| output.value.get(name));
        packed.or_else(|| self.outputs.get(name).map(|output| &output.value))
    }

    /// The exports of `producer` that the deployed version of this stack reads.
    pub fn reads(&self, producer: &str) -> impl Iterator<Item = &str> {
        self.instances()
            .filter(|(resource, _)| resource.r#type == "terraform_remote_state")
            .map(|(_, instance)| &instance.attributes["defaults"]["value"][READS_KEY])
            .filter(move |reads| reads["stack"] == producer)
            .flat_map(|reads| reads["exports"].as_array().into_iter().flatten())
            .filter_map(Value::as_str)
    }

    fn instances(&self) -> impl Iterator<Item = (&Resource, &Instance)> {
        let resources = self.resources.iter();
        resources.flat_map(|resource| resource.instances.iter().map(move |one| (resource, one)))
    }

    fn teach(&self, secrets: &Secrets) {
        for (name, output) in &self.outputs {
            if output.sensitive && !is_plumbing(name) {
                secrets.learn(&output.value);
            }
        }
        for (_, export) in self.packed_exports() {
            if export["sensitive"] == true {
                secrets.learn(&export["value"]);
            }
        }
        for (_, instance) in self.instances().filter(|(of, _)| of.mode == "managed") {
            let paths = instance.sensitive_attributes.as_array().into_iter();
            for steps in paths.flatten().filter_map(Value::as_array) {
                secrets.learn(untyped(steps.iter().fold(&instance.attributes, follow)));
            }
        }
    }
}

/// Whether an output was added to carry values across stacks. It is sensitive whatever it holds.
fn is_plumbing(output: &str) -> bool {
    output == EXPORTS_OUTPUT || output.starts_with(CDKTF_EXPORT_PREFIX)
}

/// Takes one step of a path: an attribute's name, or a typed key or index.
fn follow<'a>(value: &'a Value, step: &Value) -> &'a Value {
    match untyped(&step["value"]) {
        Value::String(name) => &untyped(value)[name],
        index => &untyped(value)[index.as_u64().map_or(usize::MAX, |index| index as usize)],
    }
}

/// State wraps a value in `{ value, type }` where the schema allows any type.
fn untyped(value: &Value) -> &Value {
    let is_wrapped = value.as_object().is_some_and(|entries| {
        entries.len() == 2 && entries.contains_key("value") && entries.contains_key("type")
    });
    if is_wrapped { &value["value"] } else { value }
}
