//! The bare engine in one folder.

use std::ffi::OsString;
use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::{Engine, Finished, run};

const PLAIN: [&str; 2] = ["-input=false", "-no-color"];

/// Runs an engine in a folder. All but [`Runner::raw`] panic with its output if it fails.
#[derive(Clone, Debug)]
pub struct Runner {
    binary: PathBuf,
    directory: PathBuf,
    env: Vec<(String, OsString)>,
}

impl Runner {
    /// A runner for a configuration that uses `providers`, such as `["local", "random"]`.
    pub fn new(engine: Engine, directory: impl Into<PathBuf>, providers: &[&str]) -> Self {
        Self {
            binary: engine.binary(),
            directory: directory.into(),
            env: engine.env(providers),
        }
    }

    /// Sets an environment variable, such as `TF_VAR_name`, for every command.
    #[must_use]
    pub fn env(mut self, name: impl Into<String>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Runs any command, which may fail.
    #[track_caller]
    pub fn raw(&self, arguments: &[&str]) -> Finished {
        run(std::process::Command::new(&self.binary)
            .current_dir(&self.directory)
            .envs(self.env.iter().map(|(name, value)| (name, value)))
            .args(arguments))
    }

    /// Runs `init`.
    #[track_caller]
    pub fn init(&self) -> &Self {
        self.plain(&["init"])
    }

    /// Runs `validate`.
    #[track_caller]
    pub fn validate(&self) -> &Self {
        self.raw(&["validate", "-no-color"]).success();
        self
    }

    /// Runs `apply`.
    #[track_caller]
    pub fn apply(&self) -> &Self {
        self.plain(&["apply", "-auto-approve"])
    }

    /// Runs `destroy`.
    #[track_caller]
    pub fn destroy(&self) -> &Self {
        self.plain(&["destroy", "-auto-approve"])
    }

    /// Asserts that a plan would change nothing.
    #[track_caller]
    pub fn assert_empty_plan(&self) -> &Self {
        self.plain(&["plan", "-detailed-exitcode"])
    }

    /// Plans, and returns the plan as `show -json` gives it.
    #[track_caller]
    pub fn plan(&self) -> Value {
        let folder = tempfile::tempdir().expect("create a folder for the plan");
        let file = folder.path().join("plan").display().to_string();
        self.plain(&["plan", "-out", &file]);
        self.raw(&["show", "-json", &file]).success().json()
    }

    /// The state, as `show -json` gives it.
    #[track_caller]
    pub fn state(&self) -> Value {
        self.raw(&["show", "-json"]).success().json()
    }

    /// An object with each output's value, sensitive or not, under its name.
    #[track_caller]
    pub fn outputs(&self) -> Value {
        let outputs = self.raw(&["output", "-json"]).success().json();
        let outputs = outputs.as_object().into_iter().flatten();
        let values = outputs.map(|(name, output)| (name.clone(), output["value"].clone()));
        values.collect::<Map<_, _>>().into()
    }

    #[track_caller]
    fn plain(&self, arguments: &[&str]) -> &Self {
        self.raw(&[arguments, &PLAIN].concat()).success();
        self
    }
}
