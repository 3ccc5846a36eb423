//! A project in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use iac_core::Diagnostic;
use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};
use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    pub engine: Engine,
    pub format: Format,
    providers: &'static [&'static str],
}

impl Project {
    pub fn new(engine: Engine, format: Format) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            engine,
            format,
            providers: &[],
        }
    }

    /// For what no engine's or format's choice can change.
    pub fn any() -> Self {
        Self::new(Engine::Tofu, Format::Json)
    }

    /// One for each engine with each format.
    pub fn all() -> impl Iterator<Item = Self> {
        Engine::ALL
            .into_iter()
            .flat_map(|engine| [Format::Json, Format::Hcl].map(|format| Self::new(engine, format)))
    }

    /// Each engine and each format once.
    pub fn pair() -> [Self; 2] {
        [
            Self::new(Engine::Tofu, Format::Hcl),
            Self::new(Engine::Terraform, Format::Json),
        ]
    }

    pub fn using(self, providers: &'static [&'static str]) -> Self {
        Self { providers, ..self }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn app(&self) -> App {
        App::new().root(self.root()).format(self.format)
    }

    /// A program that synthesizes here, as under `cargo run`.
    pub fn program(&self, binary: &str) -> Command {
        let mut command = Command::new(binary);
        let format = format!("{:?}", self.format);
        command
            .env("CARGO_MANIFEST_DIR", self.root())
            .env("IAC_FORMAT", format)
            .env_remove("IAC_ROOT");
        command
    }

    pub fn runner(&self, stack: &str) -> Runner {
        Runner::new(
            self.engine,
            self.path("iac.out/stacks").join(stack),
            self.providers,
        )
    }

    /// Applies a stack, and returns its outputs.
    #[track_caller]
    pub fn deploy(&self, stack: &str) -> Value {
        self.runner(stack).init().apply().outputs()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_dir_all(self.path(path)).unwrap();
    }

    /// Every file under `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let (top, mut files) = (self.path(folder), BTreeMap::new());
        let mut pending = vec![top.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(
                    fs::read_dir(path)
                        .unwrap()
                        .map(|child| child.unwrap().path()),
                );
            } else {
                files.insert(
                    path.strip_prefix(&top).unwrap().display().to_string(),
                    fs::read(path).unwrap(),
                );
            }
        }
        files
    }
}

#[track_caller]
pub fn json_of(stack: &Stack) -> Value {
    serde_json::from_str(&stack.to_json().unwrap()).unwrap()
}

/// Asserts that the app has one mistake, which says `text` and points into these tests.
#[track_caller]
pub fn refused(stack: &Stack, text: &str) -> Diagnostic {
    let error = stack.to_json().expect_err(text);
    let [mistake] = error.diagnostics() else {
        panic!("expected only `{text}`: {error}")
    };
    assert!(
        mistake.message().contains(text),
        "expected `{text}`: {error}"
    );
    assert!(
        mistake.location().file().starts_with("tests/deployments"),
        "{error}"
    );
    mistake.clone()
}

/// What a plan does to each resource that it does not leave alone, as sorted lines.
pub fn changes(plan: &Value) -> Vec<String> {
    let describe = |resource: &Value| {
        let (address, change) = (resource["address"].as_str().unwrap(), &resource["change"]);
        let actions: Vec<_> = change["actions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|action| action.as_str().unwrap())
            .collect();
        match (
            actions.join("+").as_str(),
            resource["previous_address"].as_str(),
        ) {
            ("no-op", Some(old)) => Some(format!("move {old} {address}")),
            ("no-op", None) => change.get("importing").map(|_| format!("import {address}")),
            (action, _) => Some(format!("{action} {address}")),
        }
    };
    let mut lines: Vec<_> = plan["resource_changes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(describe)
        .collect();
    lines.sort();
    lines
}

/// A resource that needs no provider.
#[track_caller]
pub fn datum(value: impl IntoExpr<Any>) -> iac_core::TerraformDataBuilder {
    TerraformData::builder().input(Expr::<Any>::new(value))
}
