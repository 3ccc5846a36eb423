//! One stack, and the commands that need no plan.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fmt, fs};

use iac_core::manifest::{History, StackEntry, StatePlace};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::process::protocol::RawDiagnostic;
use crate::{Diagnostic, Error, ErrorKind, Event, Phase, Project, Result, Severity};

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

    /// The [`Manifest::revision`](iac_core::manifest::Manifest::revision) that it had when the
    /// project was opened. No other is planned.
    pub fn revision(&self) -> &'a str {
        self.project.revisions.get(self.id()).map_or("", |it| it)
    }

    /// The folder that the engine runs in.
    pub fn directory(&self) -> PathBuf {
        self.entry.folder(self.project.root())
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
        let configuration = self.configuration_file();
        // In a folder with no configuration, the engine would find no backend and no state.
        if !configuration.is_file() {
            let summary = format!("{} is missing", configuration.display());
            return Err(Error::new(ErrorKind::Manifest, summary).help("run `cargo iac synth`"));
        }
        let mut command = Command::new(self.project.chosen_engine()?.path());
        command.current_dir(self.directory());
        command.envs(self.project.env.iter().map(|(name, value)| (name, value)));
        command.env("TF_DATA_DIR", ".terraform");
        // The engine would start these from the stack's folder.
        for name in ["TF_CLI_CONFIG_FILE", "TF_LOG_PATH", "TF_PLUGIN_CACHE_DIR"] {
            let path = self.project.env_var(name).map(std::path::absolute);
            command.envs(path.and_then(|path| Some((name, path.ok()?))));
        }
        // OpenTofu evaluates variables in backend and encryption settings, for every command.
        let values = self.variables_at_hand();
        for variable in &self.entry.variables {
            let Some(given) = values.get(&variable.name) else {
                continue;
            };
            let name = format!("TF_VAR_{}", variable.name);
            let is_needed = variable.r#type == "string" || self.is_static_scalar(variable);
            match given.as_string().filter(|_| is_needed) {
                Some(text) if fits_in_environment(&text) => command.env(name, text),
                // An inherited value would contradict the plan when that is applied.
                _ => command.env_remove(name),
            };
        }
        Ok(command)
    }

    /// Checks the configuration against the providers' schemas, without credentials or state.
    pub fn validate(&self) -> Result<()> {
        // Only `init` notices that the lock file no longer fits the program.
        self.install_providers()?;
        self.validate_as_installed()
    }

    pub(crate) fn validate_as_installed(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Verdict {
            diagnostics: Vec<RawDiagnostic>,
        }
        let command = self.subcommand(&["validate", "-json"])?;
        let mut reply = self.during(Phase::Validating, || self.run(command, &mut drop))?;
        if let Ok(verdict) = serde_json::from_str::<Verdict>(&reply.stdout) {
            reply.diagnostics.extend(verdict.diagnostics);
        }
        self.check(reply).map(drop)
    }

    pub(crate) fn subcommand(&self, words: &[&str]) -> Result<Command> {
        let mut command = self.command()?;
        self.require_features()?;
        command.args(words).arg("-no-color").stdin(Stdio::null());
        Ok(command)
    }

    /// The standard output of a command that changes nothing.
    pub(crate) fn query(&self, command: impl Fn() -> Result<Command>) -> Result<String> {
        let reply = self.initialized(|| self.run(command()?, &mut drop))?;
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
            let summary =
                format!("cannot understand line {line} of what the engine says of `{id}`");
            Error::new(ErrorKind::Engine, summary)
        })
    }

    pub(crate) fn configuration_file(&self) -> PathBuf {
        self.directory().join(&self.entry.file)
    }

    pub(crate) fn configuration(&self) -> Result<String> {
        let path = self.configuration_file();
        fs::read_to_string(&path).map_err(|error| Error::io("read", &path, error))
    }

    /// A manifest from before the ledger has none.
    pub(crate) fn history(&self) -> Option<&'a History> {
        self.project.manifest.histories.get(self.id())
    }

    /// Where the program keeps its state.
    pub(crate) fn place(&self) -> Option<&'a StatePlace> {
        self.history()?.place.as_ref()
    }

    /// An error about this stack.
    pub(crate) fn error(&self, summary: String) -> Diagnostic {
        Diagnostic {
            stack: Some(self.id().to_owned()),
            ..Diagnostic::error(summary)
        }
    }

    pub(crate) fn warn_that(&self, summary: String, help: String) {
        self.emit(Event::Warning(&Diagnostic {
            severity: Severity::Warning,
            help: Some(help),
            ..self.error(summary)
        }));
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
