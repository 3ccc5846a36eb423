//! One stack, and the commands that need no plan.

use std::path::PathBuf;
use std::process::Command;
use std::{fmt, fs};

use iac_core::manifest::{OUT_DIRECTORY, StackEntry};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::process::init::Needs;
use crate::process::protocol::RawDiagnostic;
use crate::{Error, ErrorKind, Event, Phase, Project, Result};

/// A stack of a [`Project`]. Each method runs `init` first if the engine needs it.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub(crate) project: &'a Project,
    pub(crate) entry: &'a StackEntry,
}

impl<'a> Stack<'a> {
    /// The stack's id.
    pub fn id(&self) -> &'a str {
        &self.entry.id
    }

    /// What the manifest says of it.
    pub fn entry(&self) -> &'a StackEntry {
        self.entry
    }

    /// The folder that the engine runs in.
    pub fn directory(&self) -> PathBuf {
        let out = self.project.root().join(OUT_DIRECTORY);
        out.join(&self.entry.directory)
    }

    /// The workspace that its commands work in.
    pub fn workspace(&self) -> String {
        let selected = || fs::read_to_string(self.data_directory().join("environment")).ok();
        let name = self.project.env_var("TF_WORKSPACE").or_else(selected);
        name.map_or_else(|| "default".to_owned(), |name| name.trim().to_owned())
    }

    /// The bare engine, in the stack's folder and the project's environment and workspace.
    /// Nothing is initialized, guarded or masked.
    pub fn command(&self) -> Result<Command> {
        let directory = self.directory();
        let configuration = directory.join(&self.entry.file);
        // In a folder with no configuration, the engine would find no backend and no state.
        if !configuration.is_file() {
            let summary = format!("{} is missing", configuration.display());
            return Err(Error::new(ErrorKind::Manifest, summary).help("run `cargo iac synth`"));
        }
        let mut command = Command::new(self.project.chosen_engine()?.path());
        command.current_dir(directory);
        command.envs(self.project.env.iter().map(|(name, value)| (name, value)));
        command.env("TF_DATA_DIR", ".terraform");
        // OpenTofu evaluates variables in backend and encryption settings, for every command.
        for variable in &self.entry.variables {
            let Some(given) = self.project.variables.get(&variable.name) else {
                continue;
            };
            let name = format!("TF_VAR_{}", variable.name);
            match given.as_string().filter(|_| variable.r#type == "string") {
                Some(text) if fits_in_environment(&text) => command.env(name, text),
                // An inherited value would contradict the plan when that is applied.
                _ => command.env_remove(name),
            };
        }
        Ok(command)
    }

    /// Checks the configuration against the providers' schemas, without credentials or state.
    pub fn validate(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Verdict {
            diagnostics: Vec<RawDiagnostic>,
        }
        let reply = self.initialized(Needs::Providers, || {
            let command = self.subcommand(&["validate", "-json"])?;
            let mut reply = self.during(Phase::Validating, || self.run(command, &mut drop))?;
            if let Ok(verdict) = serde_json::from_str::<Verdict>(&reply.stdout) {
                reply.diagnostics.extend(verdict.diagnostics);
            }
            Ok(reply)
        })?;
        self.check(reply).map(drop)
    }

    pub(crate) fn subcommand(&self, words: &[&str]) -> Result<Command> {
        let mut command = self.command()?;
        command.args(words).arg("-no-color");
        Ok(command)
    }

    /// The standard output of a command that changes nothing.
    pub(crate) fn query(&self, command: impl Fn() -> Result<Command>) -> Result<String> {
        let reply = self.initialized(Needs::Backend, || self.run(command()?, &mut drop))?;
        Ok(self.check(reply)?.stdout)
    }

    /// Parses what [`Stack::query`] gave. The parser's message is left out: it can quote a secret.
    pub(crate) fn parse<T: DeserializeOwned>(&self, stdout: &str) -> Result<T> {
        // Warnings can stand before and after the document.
        let start = stdout.find("\n{").filter(|_| !stdout.starts_with('{'));
        let text = Some(stdout[start.unwrap_or(0)..].trim()).filter(|text| !text.is_empty());
        let mut document = serde_json::Deserializer::from_str(text.unwrap_or("{}"));
        T::deserialize(&mut document).map_err(|error| {
            let (id, line) = (self.id(), error.line());
            let summary = format!("cannot understand line {line} of the state of `{id}`");
            Error::new(ErrorKind::Engine, summary)
        })
    }

    pub(crate) fn data_directory(&self) -> PathBuf {
        self.directory().join(".terraform")
    }

    pub(crate) fn emit(&self, event: Event<'_>) {
        (self.project.observer)(self.id(), event);
    }

    pub(crate) fn during<T>(&self, phase: Phase, work: impl FnOnce() -> T) -> T {
        self.emit(Event::Began(phase));
        let result = work();
        self.emit(Event::Ended(phase));
        result
    }
}

impl fmt::Debug for Stack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stack").field(&self.id()).finish()
    }
}

/// Systems limit an environment's size. Plans get every value through a file as well.
fn fits_in_environment(text: &str) -> bool {
    text.len() < 16 * 1024 && !text.contains('\0')
}
