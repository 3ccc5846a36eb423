//! Files beside a stack's configuration that change it for one plan.
//!
//! They declare a variable that only that plan gets. So another run that meets them fails, and
//! never plans from what was merely assumed.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::attributes::Side;
use super::foresight::Foreseen;
use crate::process::scratch::Scratch;
use crate::{Error, Result, Stack};

const DECLARATION: &str = "iac_assumed.tf";
const OVERRIDES: &str = "iac_assumed_override.tf";
const VARIABLE: &str = "iac_assumed";
/// Of any type, unknown in a plan, and harmless in an apply.
const UNKNOWN: &str = r#"jsondecode(timestamp() == "" ? "0" : "null")"#;

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    text: String,
    /// They may be secrets, so they reach the engine as variables do.
    values: Vec<Value>,
}

/// Dropping it removes the files.
pub(super) struct Laid {
    folder: PathBuf,
    _values: Scratch,
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Gives a local another value, which is unknown if none is foreseen.
    pub fn assume(&mut self, local: &str, export: Option<&Foreseen>) {
        let value = match export {
            Some(it) if it.is_secret => format!("sensitive({})", self.expression(it.side())),
            Some(it) => self.expression(it.side()),
            None => UNKNOWN.to_owned(),
        };
        let _ = writeln!(self.text, "locals {{\n  {local} = {value}\n}}");
    }

    /// Keeps the engine from looking for a state that may not exist yet.
    pub fn skip_remote_state(&mut self, name: &str) {
        let block = format!("data \"terraform_remote_state\" {name:?}");
        let _ = writeln!(self.text, "{block} {{\n  count = 0\n}}");
    }

    pub fn lift_protection(&mut self, kind: &str, name: &str) {
        let lifecycle = "lifecycle {\n    prevent_destroy = false\n  }";
        let _ = writeln!(
            self.text,
            "resource {kind:?} {name:?} {{\n  {lifecycle}\n}}"
        );
    }

    /// Gives an argument a value for each instance of a resource, by its key. That of the only one is null.
    pub fn set_for_each_instance<'k>(
        &mut self,
        kind: &str,
        name: &str,
        argument: &str,
        values: impl Iterator<Item = (&'k Value, Value)>,
    ) {
        let (mut by_key, mut lookup) = (serde_json::Map::new(), "\"\"");
        for (key, value) in values {
            let text;
            (text, lookup) = match key {
                Value::String(key) => (key.clone(), "each.key"),
                Value::Number(index) => (index.to_string(), "count.index"),
                _ => (String::new(), lookup),
            };
            by_key.insert(text, value);
        }
        let value = format!("{}[{lookup}]", self.given(by_key.into()));
        let _ = writeln!(
            self.text,
            "resource {kind:?} {name:?} {{\n  {argument} = {value}\n}}"
        );
    }

    pub(super) fn lay(&self, stack: Stack<'_>, plan: &mut Command) -> Result<Option<Laid>> {
        if self.is_empty() {
            return Ok(None);
        }
        let values = Scratch::new("iac-assumed-")?;
        let name = "values.tfvars.json";
        values.write(name, json!({ VARIABLE: self.values }).to_string())?;
        plan.arg("-var-file").arg(values.path().join(name));
        let laid = Laid {
            folder: stack.directory(),
            _values: values,
        };
        let declaration = format!("variable {VARIABLE:?} {{\n  type = any\n}}\n");
        for (name, text) in [(DECLARATION, &declaration), (OVERRIDES, &self.text)] {
            let path = laid.folder.join(name);
            fs::write(&path, text).map_err(|error| Error::io("write", &path, error))?;
        }
        Ok(Some(laid))
    }

    /// Removes the files, which a killed run leaves behind.
    pub fn remove_from(folder: &std::path::Path) {
        for name in [OVERRIDES, DECLARATION] {
            let _ = fs::remove_file(folder.join(name));
        }
    }

    fn expression(&mut self, side: Side) -> String {
        if side.is_unknown() {
            UNKNOWN.to_owned()
        } else if !side.has_unknown() {
            self.given(side.value.clone())
        } else if side.value.is_array() {
            let items: Vec<_> = side.items().map(|item| self.expression(item)).collect();
            format!("[{}]", items.join(", "))
        } else {
            let names = std::collections::BTreeSet::from_iter(side.names()).into_iter();
            let mut entry = |name: &str| {
                let key = self.given(name.into());
                format!("({key}) = {}", self.expression(side.at(name)))
            };
            format!("{{ {} }}", Vec::from_iter(names.map(&mut entry)).join(", "))
        }
    }

    fn given(&mut self, value: Value) -> String {
        self.values.push(value);
        format!("var.{VARIABLE}[{}]", self.values.len() - 1)
    }
}

impl Drop for Laid {
    fn drop(&mut self) {
        Overlay::remove_from(&self.folder);
    }
}
