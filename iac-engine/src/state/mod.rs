//! What a state holds, where it is, and how it gets to another place.

mod backend;
pub(crate) mod copies;
pub(crate) mod identity;
pub(crate) mod journal;
pub(crate) mod leftovers;
mod migrate;
pub(crate) mod recent;
pub(crate) mod snapshot;
pub(crate) mod store;
mod unstored;
pub(crate) mod visit;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{fmt, fs};

use iac_core::manifest::{EXPORTS_OUTPUT, READS_KEY, without_keys};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::locate::covers;
use crate::secrets::Secrets;
use crate::{Result, Stack};

/// How `Naming::Cdktf` names the outputs that it adds.
pub(crate) const CDKTF_EXPORT_PREFIX: &str = "cross-stack-output-";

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

/// A state as `state pull` gives it, which is quick because it starts no provider.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    /// Made when a state is first written, and kept by its copies.
    pub lineage: String,
    /// Grows with each change within a lineage.
    pub serial: u64,
    pub outputs: BTreeMap<String, OutputValue>,
    resources: Vec<Resource>,
    /// A file that has this must be read by the engine.
    encrypted_data: Option<IgnoredAny>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Resource {
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    instances: Vec<Instance>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Instance {
    index_key: Option<Value>,
    attributes: Value,
    sensitive_attributes: Value,
    dependencies: Vec<String>,
}

impl Stack<'_> {
    /// The deployed outputs by name. The engine does not store one that is null.
    pub fn outputs(&self) -> Result<BTreeMap<String, OutputValue>> {
        let mut outputs = self.current_state()?.outputs;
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
}

impl Resource {
    fn address(&self, instance: &Instance) -> String {
        let module = self.module.as_ref().map(|path| format!("{path}."));
        let key = instance.index_key.as_ref().map(|key| format!("[{key}]"));
        let (module, key) = (module.unwrap_or_default(), key.unwrap_or_default());
        format!("{module}{}.{}{key}", self.r#type, self.name)
    }
}

impl State {
    /// The state in a file, unless only the engine can tell what that holds.
    pub fn in_file(path: &Path) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let state: Self = match bytes.is_empty() {
            true => Self::default(),
            false => serde_json::from_slice(&bytes).ok()?,
        };
        state.encrypted_data.is_none().then_some(state)
    }

    /// Whether one began as a copy of the other.
    pub fn is_kin_of(&self, other: &Self) -> bool {
        !self.lineage.is_empty() && self.lineage == other.lineage
    }

    /// Whether this is `other`, or what became of it.
    pub fn supersedes(&self, other: &Self) -> bool {
        self.is_kin_of(other) && self.serial >= other.serial
    }

    pub fn records_the_same_as(&self, other: &Self) -> bool {
        self.resources == other.resources && self.outputs == other.outputs
    }

    pub fn has_resources(&self) -> bool {
        self.instances().any(|(of, _)| of.mode == "managed")
    }

    /// Tells of an address, as the engine writes it, whether it is in this state.
    pub fn holder(&self) -> impl Fn(&str) -> bool + use<> {
        let exact: HashSet<String> = self.managed().into_iter().collect();
        let keyless: HashSet<String> = exact.iter().map(|it| without_keys(it)).collect();
        // The engine has escapes of its own for such keys.
        move |address| match address.contains(['\\', '$', '%']) {
            true => keyless.contains(&without_keys(address)),
            false => exact.contains(address),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty() && self.instances().next().is_none()
    }

    pub fn managed(&self) -> Vec<String> {
        let managed = self.instances().filter(|(of, _)| of.mode == "managed");
        managed.map(|(of, instance)| of.address(instance)).collect()
    }

    /// The address and the attributes of each object of a type.
    pub fn attributes_of(&self, kind: &str) -> impl Iterator<Item = (String, &Value)> {
        let own = self.instances().filter(move |(of, _)| of.r#type == kind);
        own.map(|(of, instance)| (of.address(instance), &instance.attributes))
    }

    /// The addresses of the objects that `other` has no record of, under any address.
    pub fn objects_not_in(&self, other: &Self) -> Vec<String> {
        let identity = |(of, instance): (&Resource, &Instance)| match &instance.attributes["id"] {
            Value::Null => of.address(instance),
            id => format!("{} {id}", of.r#type),
        };
        let known: HashSet<_> = other.instances().map(identity).collect();
        let managed = self.instances().filter(|(of, _)| of.mode == "managed");
        let unknown = managed.filter(|object| !known.contains(&identity(*object)));
        unknown.map(|(of, instance)| of.address(instance)).collect()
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
        if let Some(exports) = self.outputs.get(EXPORTS_OUTPUT) {
            secrets.learn_exports(&exports.value);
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
pub(crate) fn is_plumbing(output: &str) -> bool {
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
