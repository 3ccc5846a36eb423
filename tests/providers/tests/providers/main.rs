//! The bundled providers and generated code, judged by the real engines.
//!
//! The ignored tests take minutes; `.ci/checks/providers` runs them.

mod cdktf;
mod examples;
mod generated;
mod moto;
mod shape;
mod small;
mod sweep;

use std::path::{Path, PathBuf};
use std::process::Command;

use iac_core::Stack;
use iac_test_support::run;
use serde_json::Value;
use tempfile::TempDir;

const FORMATS: [&str; 2] = ["json", "hcl"];

/// A stack's folder in a temporary project.
struct Synthesized {
    _root: TempDir,
    folder: PathBuf,
}

impl Synthesized {
    fn new(program: &str, stack: &str, format: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut command = Command::new(program);
        command.env("IAC_ROOT", root.path());
        run(command.env("IAC_FORMAT", format)).success();
        let folder = root.path().join("iac.out/stacks").join(stack);
        Self {
            _root: root,
            folder,
        }
    }

    fn path(&self) -> &Path {
        &self.folder
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.folder.join("main.tf.json")).unwrap()).unwrap()
    }
}

/// A folder with the stack's configuration.
fn written(stack: &Stack, format: &str) -> Synthesized {
    let root = tempfile::tempdir().unwrap();
    // The state's path climbs out of it.
    let folder = root.path().join("iac.out/stacks/main");
    std::fs::create_dir_all(&folder).unwrap();
    let (name, text) = match format {
        "json" => ("main.tf.json", stack.to_json()),
        _ => ("main.tf", stack.to_hcl()),
    };
    std::fs::write(folder.join(name), text.unwrap()).unwrap();
    Synthesized {
        _root: root,
        folder,
    }
}

/// Removes what JSON syntax leaves open: comments, null keys, the array around one block, and
/// `toset` around a literal.
fn normalized(value: &Value) -> Value {
    match value {
        Value::Array(items) => match &items[..] {
            [only @ Value::Object(_)] => normalized(only),
            _ => items.iter().map(normalized).collect(),
        },
        Value::Object(entries) => entries
            .iter()
            .filter(|(key, value)| *key != "//" && !value.is_null())
            .map(|(key, value)| (key.clone(), normalized(value)))
            .collect(),
        Value::String(text) => {
            let call = text.strip_prefix("${toset(");
            let items = call.and_then(|call| serde_json::from_str(call.strip_suffix(")}")?).ok());
            items.unwrap_or_else(|| value.clone())
        }
        other => other.clone(),
    }
}
