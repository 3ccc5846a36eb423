//! Reading what is deployed back into the program's own types.

use std::any::TypeId;
use std::fmt;

use iac_core::{Element, Field, Node, Output, from_json};
use serde_json::{Value, json};

use crate::error::quoted;
use crate::{Error, ErrorKind, Result, Stack};

/// A stack's outputs and resources at one moment, secrets included. `Debug` shows none of them.
pub struct Snapshot {
    stack: String,
    outputs: Value,
    /// Each instance of a resource or data source, in all modules.
    instances: Vec<Value>,
}

impl Stack<'_> {
    /// Reads the state. It is an error if the stack was never deployed, or has been destroyed.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut state = Value::Null;
        if self.has_workspace(&self.workspace())? {
            state = self.parse(&self.query(|| self.subcommand(&["show", "-json"]))?)?;
        }
        let Some(values) = state.get_mut("values") else {
            let summary = format!("stack `{}` is not deployed", self.id());
            return Err(Error::new(ErrorKind::Read, summary));
        };
        let mut instances = Vec::new();
        let mut modules = vec![take(values, "root_module")];
        while let Some(mut module) = modules.pop() {
            for (key, found) in [
                ("resources", &mut instances),
                ("child_modules", &mut modules),
            ] {
                if let Value::Array(items) = take(&mut module, key) {
                    found.extend(items);
                }
            }
        }
        // An object that waits to be destroyed shares its address with its replacement.
        instances.retain(|instance| instance["deposed_key"].is_null());
        Ok(Snapshot {
            stack: self.id().to_owned(),
            outputs: take(values, "outputs"),
            instances,
        })
    }
}

impl Snapshot {
    /// The value of an output.
    pub fn output<T: Field>(&self, output: &Output<T>) -> Result<T> {
        self.output_named(&self.own(output.node())?.logical_id())
    }

    /// The value of an output, as any type that fits it. The engine does not store a null output,
    /// so an `Option` is `None` for any name that is absent.
    pub fn output_named<T: Field>(&self, name: &str) -> Result<T> {
        match self.outputs.get(name) {
            Some(output) => self.convert(&output["value"], &format!("output.{name}")),
            None => from_json(&Value::Null).map_err(|_| {
                let known = self.outputs.as_object().into_iter().flatten();
                self.absent(&format!("output.{name}")).help(format!(
                    "it has [{}]; read one that can be null as an `Option`",
                    quoted(known.map(|(name, _)| name))
                ))
            }),
        }
    }

    /// A resource or data source as its plain struct, with the computed fields filled in.
    /// `add_each` gives a map of them, and `add_count` and `add_if` a `Vec`.
    pub fn read<E: Element + iac_core::Value>(&self, element: &E) -> Result<E::Type> {
        let node = self.own(element.node())?;
        let address = node.address();
        // The struct of a Kubernetes kind is the whole object, not the resource that carries it.
        let is_kind =
            node.resource_type() == Some("kubernetes_manifest") && !node.accepts("manifest");
        let values = |instance: &Value| match is_kind {
            true => as_stored(
                &instance["values"]["object"],
                &instance["values"]["manifest"],
            ),
            false => instance["values"].clone(),
        };
        if TypeId::of::<E::Type>() == TypeId::of::<E::Of>() {
            return self.convert(&values(self.instance(&address)?), &address);
        }
        let mut instances: Vec<_> = self.instances_of(&address).collect();
        instances.sort_by_key(|instance| instance["index"].as_u64());
        let all = match from_json::<E::Type>(&json!([])) {
            Ok(_) => instances.into_iter().map(values).collect(),
            Err(_) => {
                let key = |instance: &Value| instance["index"].as_str().map(str::to_owned);
                let entry = |instance| Some((key(instance)?, values(instance)));
                let entries: Option<Value> = instances.into_iter().map(entry).collect();
                entries.unwrap_or_default()
            }
        };
        self.convert(&all, &address)
    }

    /// The instance at an address such as `module.db.aws_db_instance.main[0]`, as any type that
    /// fits it.
    pub fn read_at<T: Field>(&self, address: &str) -> Result<T> {
        self.convert(&self.instance(address)?["values"], address)
    }

    fn instance(&self, address: &str) -> Result<&Value> {
        let found = self.instances.iter().find(|one| one["address"] == address);
        found.ok_or_else(|| match self.instances_of(address).next() {
            Some(_) => self
                .absent(address)
                .help("it has instances; read them all, then choose one"),
            None => self.absent(address),
        })
    }

    fn instances_of(&self, address: &str) -> impl Iterator<Item = &Value> {
        let start = format!("{address}[");
        let is_instance = move |one: &&Value| {
            one["address"]
                .as_str()
                .is_some_and(|a| a.starts_with(&start))
        };
        self.instances.iter().filter(is_instance)
    }

    fn own(&self, node: Node) -> Result<Node> {
        if node.stack_id() == self.stack {
            return Ok(node);
        }
        let (address, other) = (node.address(), node.stack_id());
        let summary = format!("{address} belongs to stack `{other}`, not `{}`", self.stack);
        Err(Error::new(ErrorKind::Read, summary))
    }

    fn convert<T: Field>(&self, json: &Value, address: &str) -> Result<T> {
        from_json(json).map_err(|error| {
            let causes: Vec<_> = error.diagnostics().iter().map(|d| d.message()).collect();
            let (stack, cause) = (&self.stack, causes.join("; "));
            let summary = format!("cannot read {address} of stack `{stack}`: {cause}");
            Error::new(ErrorKind::Read, summary)
        })
    }

    fn absent(&self, address: &str) -> Error {
        let summary = format!("{address} is not in the state of stack `{}`", self.stack);
        Error::new(ErrorKind::Read, summary)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.stack).finish()
    }
}

/// The Kubernetes provider gives an absent object as one whose fields are all null, and an empty one
/// just the same. Only the manifest tells them apart.
fn as_stored(given: &Value, manifest: &Value) -> Value {
    match given {
        Value::Array(items) => {
            let item = |(at, item)| as_stored(item, &manifest[at]);
            items.iter().enumerate().map(item).collect()
        }
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| {
                let value = as_stored(value, &manifest[name]);
                let is_hollow = value.as_object().is_some_and(|fields| {
                    !fields.is_empty() && fields.values().all(Value::is_null)
                });
                match is_hollow && !manifest[name].is_object() {
                    true => (name.clone(), Value::Null),
                    false => (name.clone(), value),
                }
            };
            fields.iter().map(field).collect()
        }
        other => other.clone(),
    }
}

fn take(object: &mut Value, key: &str) -> Value {
    object.get_mut(key).map(Value::take).unwrap_or_default()
}
