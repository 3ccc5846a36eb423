//! Has the engine download a provider or a module into a scratch folder.

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use iac_codegen::{ProviderGenerator, RuleCounts};
use iac_convert::Registry;
use iac_engine::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::failure::{Failure, Result};

/// A configuration that exists only to be initialized.
pub struct Scratch {
    engine: Engine,
    folder: TempDir,
}

impl Scratch {
    pub fn new(engine: Engine) -> Result<Self> {
        engine.version()?;
        let folder =
            tempfile::tempdir().map_err(|e| Failure::io("write to", &env::temp_dir(), e))?;
        Ok(Self { engine, folder })
    }

    /// The provider's schema, and the version that the engine chose.
    pub fn provider(&self, source: &str, version: Option<&str>) -> Result<(Vec<u8>, String)> {
        let requirement = json!({ "wanted": with_version(source, version) });
        self.configure(&json!({ "terraform": { "required_providers": requirement } }))?;
        self.run(&["init", "-input=false"], source)?;
        let versions: Value =
            serde_json::from_slice(&self.run(&["version", "-json"], source)?).unwrap_or_default();
        let mut chosen = versions["provider_selections"]
            .as_object()
            .into_iter()
            .flatten();
        let chosen = chosen.find_map(|(_, version)| version.as_str());
        let chosen =
            chosen.ok_or_else(|| Failure::new(format!("the engine installed no {source}")))?;
        Ok((
            self.run(&["providers", "schema", "-json"], source)?,
            chosen.to_owned(),
        ))
    }

    /// Learns the rules of the provider that was fetched from `source`.
    pub fn probe(
        &self,
        generator: &ProviderGenerator,
        source: &str,
        name: &str,
    ) -> Result<(String, RuleCounts)> {
        // The probes call it by its name. The lock file still holds the version.
        let requirement = json!({ name: { "source": source } });
        self.configure(&json!({ "terraform": { "required_providers": requirement } }))?;
        let validate = || {
            let output = self.command(&["validate", "-json"]).output()?;
            match output.stdout.is_empty() {
                true => Err(io::Error::other(
                    String::from_utf8_lossy(&output.stderr).trim(),
                )),
                false => Ok(output.stdout),
            }
        };
        Ok(generator.learn_rules(self.folder.path(), validate)?)
    }

    /// The module's folder, which lasts as long as `self`, and the version that the engine chose.
    pub fn module(&self, source: &str, version: Option<&str>) -> Result<(PathBuf, Option<String>)> {
        self.configure(&json!({ "module": { "wanted": with_version(source, version) } }))?;
        // Newer Terraform downloads the module, and then fails for each input that it is not given,
        // without recording the download. Both engines say where they put it.
        let output = self.output(&["get"], source)?;
        let said = String::from_utf8_lossy(&output.stdout);
        let Some(folder) = said.lines().find_map(|it| it.strip_prefix("- wanted in ")) else {
            return Err(failed(source, &String::from_utf8_lossy(&output.stderr)));
        };
        let download = said
            .lines()
            .find_map(|it| it.strip_suffix(" for wanted..."));
        let version = download.and_then(|it| it.rsplit(' ').next());
        let is_version =
            |it: &&str| it.starts_with(|it: char| it.is_ascii_digit()) && !it.contains('/');
        Ok((
            self.folder.path().join(folder),
            version.filter(is_version).map(str::to_owned),
        ))
    }

    fn configure(&self, document: &Value) -> Result<()> {
        let path = self.folder.path().join("main.tf.json");
        fs::write(&path, document.to_string()).map_err(|error| Failure::io("write", &path, error))
    }

    fn run(&self, words: &[&str], source: &str) -> Result<Vec<u8>> {
        let output = self.output(words, source)?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(failed(source, &String::from_utf8_lossy(&output.stderr))),
        }
    }

    fn output(&self, words: &[&str], source: &str) -> Result<Output> {
        let output = self.command(words).output();
        output.map_err(|error| failed(source, &error.to_string()))
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(self.engine.path());
        command
            .args(words)
            .arg("-no-color")
            .current_dir(self.folder.path())
            .env("CHECKPOINT_DISABLE", "1")
            .env_remove("TF_DATA_DIR")
            .env_remove("TF_WORKSPACE")
            // These may name the project's backend or its files.
            .env_remove("TF_CLI_ARGS")
            .env_remove("TF_CLI_ARGS_init")
            .env_remove("TF_CLI_ARGS_validate")
            .stdin(Stdio::null());
        command
    }
}

fn failed(source: &str, cause: &str) -> Failure {
    Failure::new(format!("cannot fetch {source}\n{}", cause.trim()))
}

/// Fetches for a conversion, and keeps the modules until that ends.
pub struct Fetcher {
    engine: Engine,
    kept: RefCell<Vec<Scratch>>,
}

impl Fetcher {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            kept: RefCell::default(),
        }
    }
}

impl Registry for Fetcher {
    fn provider(
        &self,
        source: &str,
        constraint: Option<&str>,
    ) -> std::result::Result<(Vec<u8>, String), String> {
        let fetched =
            Scratch::new(self.engine.clone()).and_then(|it| it.provider(source, constraint));
        fetched.map_err(|it| it.summary())
    }

    fn module(&self, source: &str, version: Option<&str>) -> std::result::Result<PathBuf, String> {
        let scratch = Scratch::new(self.engine.clone()).map_err(|it| it.summary())?;
        let (folder, _) = scratch.module(source, version).map_err(|it| it.summary())?;
        self.kept.borrow_mut().push(scratch);
        Ok(folder)
    }
}

fn with_version(source: &str, version: Option<&str>) -> Value {
    match version {
        Some(version) => json!({ "source": source, "version": version }),
        None => json!({ "source": source }),
    }
}
