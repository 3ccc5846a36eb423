//! A synthesized app, and the settings that all of its stacks run with.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{env, fmt, io};

use iac_core::manifest::{FILE_NAME, FORMAT_VERSION, Manifest, OUT_DIRECTORY};
use wildmatch::WildMatch;

use crate::secrets::{Secrets, is_credential};
use crate::state::recent::Recent;
use crate::state::store::Visited;
use crate::{Engine, Error, ErrorKind, Event, Interrupt, Result, Stack, Variables};

type Observer = dyn Fn(&str, Event<'_>) + Send + Sync;

/// What `App::synth` wrote under one root.
pub struct Project {
    root: PathBuf,
    pub(crate) manifest: Manifest,
    /// Of each stack by id, as they were along with the manifest.
    pub(crate) revisions: BTreeMap<String, String>,
    engine: OnceLock<Result<Engine>>,
    pub(crate) version: OnceLock<Result<String>>,
    pub(crate) env: Vec<(OsString, OsString)>,
    pub(crate) variables: Variables,
    pub(crate) backend_settings: Vec<String>,
    pub(crate) keeps_lock_files: bool,
    pub(crate) secrets: Secrets,
    pub(crate) observer: Box<Observer>,
    pub(crate) interrupt: Option<Interrupt>,
    /// Held during `init`, which may ask for a password or set up a database that others share.
    pub(crate) initializing: Mutex<()>,
    pub(crate) visited: Visited,
    pub(crate) recent: Recent,
}

impl Project {
    /// Reads the manifest under `root`, the folder that holds `iac.out`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        let root = std::path::absolute(root).map_err(|error| Error::io("find", root, error))?;
        let out = root.join(OUT_DIRECTORY);
        // Waits for a synthesis that is under way. A copied folder may have no lock file.
        let _lock =
            File::open(out.join(".lock")).and_then(|file| file.lock_shared().map(|()| file));
        let manifest = read_manifest(&out)?;
        Ok(Self::of_manifest(root, manifest))
    }

    /// With a manifest that is not the one in `iac.out`, to list its stacks. `root` is absolute.
    #[doc(hidden)]
    pub fn of_manifest(root: PathBuf, manifest: Manifest) -> Self {
        let out = root.join(OUT_DIRECTORY);
        let stacks = manifest.stacks.iter();
        let revisions = stacks.map(|stack| (stack.id.clone(), manifest.revision(stack, &out)));
        let project = Self {
            revisions: revisions.collect(),
            manifest,
            root,
            engine: OnceLock::new(),
            version: OnceLock::new(),
            env: Vec::new(),
            variables: Variables::new(),
            backend_settings: Vec::new(),
            keeps_lock_files: false,
            secrets: Secrets::default(),
            observer: Box::new(|_, _| {}),
            interrupt: None,
            initializing: Mutex::new(()),
            visited: Visited::default(),
            recent: Recent::default(),
        };
        project.learn_literal_secrets();
        project.learn_given_secrets()
    }

    /// Uses this engine instead of the one that [`Engine::find`] gives.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        (self.engine, self.version) = (Ok(engine).into(), OnceLock::new());
        self
    }

    /// Adds variables to the engine's environment.
    #[must_use]
    pub fn envs(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        let variables = variables.into_iter();
        self.env
            .extend(variables.map(|(name, value)| (name.into(), value.into())));
        self.learn_given_secrets()
    }

    /// Works in this workspace of every stack. It is created on first use.
    pub fn workspace(self, name: &str) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if name.trim_matches('.').is_empty() || !name.chars().all(allowed) {
            let summary = format!("`{name}` cannot be the name of a workspace");
            return Err(
                Error::new(ErrorKind::Input, summary).help("use letters, digits, `-`, `_` and `.`")
            );
        }
        Ok(self.envs([("TF_WORKSPACE", name)]))
    }

    /// Sets the input variables. A name that no stack declares is an error.
    pub fn variables(mut self, variables: Variables) -> Result<Self> {
        let entries = self.manifest.stacks.iter();
        let declared = entries.flat_map(|stack| &stack.variables);
        let mut declared: Vec<_> = declared.map(|variable| variable.name.as_str()).collect();
        declared.sort_unstable();
        declared.dedup();
        if let Some(name) = variables.names().find(|name| !declared.contains(name)) {
            let summary = format!("no stack declares the variable `{name}`");
            return Err(Error::unknown_name(summary, name, &declared));
        }
        self.variables = variables;
        Ok(self.learn_given_secrets())
    }

    /// Completes the backend of each stack whose state is not local, with `NAME=VALUE` or the path of
    /// a file of such settings. Readers do not get them, and `iac.lock` does not record them.
    pub fn backend_config(mut self, setting: &str) -> Result<Self> {
        let setting = match setting.split_once('=') {
            Some((name, value)) => {
                if is_credential(name) {
                    self.secrets.learn_text(value);
                }
                setting.to_owned()
            }
            None => {
                let path = fs::canonicalize(setting);
                let path = path.map_err(|error| Error::io("read", Path::new(setting), error))?;
                path.to_string_lossy().into_owned()
            }
        };
        self.backend_settings.push(setting);
        Ok(self)
    }

    /// Makes it an error if a stack's `.terraform.lock.hcl` lacks a provider, instead of adding that.
    #[must_use]
    pub fn locked_providers(mut self, locked: bool) -> Self {
        self.keeps_lock_files = locked;
        self
    }

    /// Calls `observer` with a stack's id and each step of the work on it, from several threads.
    #[must_use]
    pub fn observe(mut self, observer: impl Fn(&str, Event<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Box::new(observer);
        self
    }

    /// Lets `interrupt`, and no longer the terminal, stop the engines.
    #[must_use]
    pub fn interrupt(mut self, interrupt: &Interrupt) -> Self {
        self.interrupt = Some(interrupt.clone());
        self
    }

    /// The folder that holds `iac.out`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The stacks of the program, each after those that it depends on.
    pub fn stacks(&self) -> Vec<Stack<'_>> {
        let mut stacks = self.all_stacks();
        stacks.retain(|stack| !stack.entry.removed);
        stacks
    }

    /// [`Project::stacks`], and then those that have left the program.
    pub fn all_stacks(&self) -> Vec<Stack<'_>> {
        let entries = self.manifest.stacks.iter();
        let project = self;
        entries.map(|entry| Stack { project, entry }).collect()
    }

    /// The stack with this id, even if it has left the program.
    pub fn stack(&self, id: &str) -> Result<Stack<'_>> {
        let stack = self.all_stacks().into_iter().find(|stack| stack.id() == id);
        stack.ok_or_else(|| self.unknown_stack(id))
    }

    /// Those of [`Project::all_stacks`] that match a name or a pattern with `*` and `?`.
    /// A pattern that matches none is an error.
    pub fn select(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<Stack<'_>>> {
        let matches = |pattern: &str, stack: &Stack| WildMatch::new(pattern).matches(stack.id());
        let patterns = || patterns.iter().map(AsRef::as_ref);
        let mut stacks = self.all_stacks();
        if let Some(unknown) = patterns().find(|p| !stacks.iter().any(|stack| matches(p, stack))) {
            return Err(self.unknown_stack(unknown));
        }
        stacks.retain(|stack| patterns().any(|pattern| matches(pattern, stack)));
        Ok(stacks)
    }

    /// Hides in `text` every secret that the project has met so far: in its variables, its
    /// environment, its configurations, and the plans and states that it has read.
    pub fn mask(&self, text: &str) -> String {
        self.secrets.mask(text)
    }

    pub(crate) fn chosen_engine(&self) -> Result<&Engine> {
        let engine = self.engine.get_or_init(Engine::find);
        engine.as_ref().map_err(Error::clone)
    }

    /// Whether `init` gets settings that the program does not know, so that state may be elsewhere.
    pub(crate) fn configures_backends(&self) -> bool {
        let inherited = self.env_var("TF_CLI_ARGS_init").unwrap_or_default();
        inherited.contains("backend-config")
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(Interrupt::is_triggered)
    }

    /// A variable of the engine's environment.
    pub(crate) fn env_var(&self, name: &str) -> Option<String> {
        let added = self.env.iter().rfind(|(key, _)| key == name);
        let value = added.map_or_else(|| env::var_os(name), |(_, value)| Some(value.clone()));
        value?.into_string().ok().filter(|value| !value.is_empty())
    }

    fn unknown_stack(&self, name: &str) -> Error {
        let known: Vec<_> = self.all_stacks().iter().map(Stack::id).collect();
        Error::unknown_name(format!("no stack matches `{name}`"), name, &known)
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut project = f.debug_struct("Project");
        project.field("root", &self.root).finish_non_exhaustive()
    }
}

fn read_manifest(out: &Path) -> Result<Manifest> {
    let path = out.join(FILE_NAME);
    let unusable = |problem: &str, help: &str| {
        Error::new(ErrorKind::Manifest, format!("{} {problem}", path.display())).help(help)
    };
    let synthesize = "run `cargo iac synth`, or call `app.synth()`";
    let bytes = fs::read(&path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => unusable("does not exist", synthesize),
        _ => Error::io("read", &path, error),
    })?;
    let manifest: Manifest = serde_json::from_slice(&bytes)
        .map_err(|error| unusable(&format!("is damaged: {error}"), synthesize))?;
    if manifest.format_version > FORMAT_VERSION {
        let help = "update cargo-iac or iac-engine to the program's version of iac-core";
        return Err(unusable("was written by a newer iac", help));
    }
    Ok(manifest)
}
