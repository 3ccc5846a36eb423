//! Reading and writing the state of a stack's folder, through the engine.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use iac_core::manifest::StatePlace;
use serde_json::Value;
use serde_json::value::RawValue;

use super::store::local_place;
use super::{State, untyped};
use crate::secrets::is_credential;
use crate::{Error, ErrorKind, Options, Result, Stack};

pub(crate) const DEFAULT_WORKSPACE: &str = "default";

impl Stack<'_> {
    pub(crate) fn state(&self) -> Result<State> {
        self.state_in(&self.workspace())
    }

    /// The state of a workspace. One that does not exist is empty, and is not created.
    pub(crate) fn state_in(&self, workspace: &str) -> Result<State> {
        let state: State = self.parse(self.pull(workspace)?.get())?;
        state.teach(&self.project.secrets);
        Ok(state)
    }

    pub(super) fn pull(&self, workspace: &str) -> Result<Box<RawValue>> {
        match self.has_workspace(workspace)? {
            true => self.parse(&self.query(|| self.within(workspace, &["state", "pull"]))?),
            false => self.parse(""),
        }
    }

    pub(crate) fn has_workspace(&self, workspace: &str) -> Result<bool> {
        Ok(workspace == DEFAULT_WORKSPACE
            || self.is_pinned()
            || self.workspaces()?.iter().any(|name| name == workspace))
    }

    pub(crate) fn workspaces(&self) -> Result<Vec<String>> {
        let listed = self.listed_workspaces()?;
        Ok(listed.unwrap_or_else(|| vec![DEFAULT_WORKSPACE.to_owned()]))
    }

    /// Nothing, if the backend holds only one state.
    pub(super) fn listed_workspaces(&self) -> Result<Option<Vec<String>>> {
        let list = || self.run(self.subcommand(&["workspace", "list"])?, &mut drop);
        let reply = self.initialized(list)?;
        if reply.has_no_workspaces() || self.is_pinned() {
            return Ok(None);
        }
        Ok(Some(self.check(reply)?.workspaces()))
    }

    /// The name that its workspace would have in any other backend.
    pub(crate) fn portable_workspace(&self) -> String {
        match self.is_pinned() {
            true => DEFAULT_WORKSPACE.to_owned(),
            false => self.workspace(),
        }
    }

    /// Stores a state, and reads it back. The engine refuses to overwrite another or a later one.
    pub(super) fn push(&self, workspace: &str, text: &RawValue, options: &Options) -> Result<()> {
        let state: State = self.parse(text.get())?;
        let push = |force: Option<&str>| {
            let mut command = self.within(workspace, &["state", "push"])?;
            command.arg(options.lock_flag()).args(force).arg("-");
            let input = nameless_file(text.get());
            command.stdin(input.map_err(|error| Error::io("write to", &env::temp_dir(), error))?);
            self.check(self.run(command, &mut drop)?)?;
            self.state_in(workspace)
        };
        let mut stored = push(None)?;
        // A remote backend gives its first state a new lineage, by which copies would be strangers.
        if stored.records_the_same_as(&state) && !stored.supersedes(&state) {
            stored = push(Some("-force"))?;
        }
        if stored.managed() != state.managed() {
            let id = self.id();
            let summary = format!("the backend of `{id}` took a state, and gives back another");
            return Err(Error::new(ErrorKind::UnstoredState, summary));
        }
        Ok(())
    }

    /// Takes the state's lock and lets go of it, through a command that changes nothing.
    pub(super) fn wait_for_lock(&self, workspace: &str, options: &Options) -> Result<()> {
        let mut command = self.within(workspace, &["untaint", "-allow-missing"])?;
        command.arg(options.lock_flag()).arg("iac_nothing.at_all");
        let reply = self.run(command, &mut drop)?;
        match reply.met_a_lock() {
            true => Err(self.failure(&reply)),
            false => Ok(()),
        }
    }

    /// The backend that `init` last connected the folder to, with its credentials.
    pub(super) fn recorded_place(&self) -> Option<StatePlace> {
        let record = fs::read(self.data_directory().join("terraform.tfstate")).ok()?;
        let record: Value = serde_json::from_slice(&record).ok()?;
        let mut place = StatePlace::default();
        place.backend = record["backend"]["type"].as_str()?.to_owned();
        place.settings = as_written(&record["backend"]["config"])
            .as_object()?
            .clone();
        for (name, value) in &mut place.settings {
            if is_credential(name) {
                self.project.secrets.learn(value);
            } else if let Some(path) = value.as_str().filter(|_| place.backend == "local") {
                *value = self.directory().join(path).to_string_lossy().into();
            }
        }
        Some(place)
    }

    /// Makes the folder forget the `cloud` block, or what came before it, for which the engine has
    /// no flag. Says whether there was one.
    pub(crate) fn disconnect_from_cloud(&self) -> Result<bool> {
        let places = [self.recorded_place(), self.place().cloned()];
        let is_meant = places.iter().flatten().any(|it| it.backend == "cloud");
        // A pinned workspace's name means nothing to another backend. One that the user selected stays.
        let selection = places
            .iter()
            .flatten()
            .any(pins_workspace)
            .then_some("environment");
        for name in selection
            .into_iter()
            .chain(is_meant.then_some("terraform.tfstate"))
        {
            self.forget(name)?;
        }
        Ok(is_meant)
    }

    /// Removes one of the records that `init` keeps, if it is there.
    pub(crate) fn forget(&self, record: &str) -> Result<()> {
        let path = self.data_directory().join(record);
        match path.exists() {
            true => fs::remove_file(&path).map_err(|error| Error::io("remove", &path, error)),
            false => Ok(()),
        }
    }

    /// The states that the engine kept in a folder of the user's before that had its backend. While
    /// one is there, `init` insists on asking whether to copy it.
    pub(crate) fn states_in_the_way(&self) -> Vec<PathBuf> {
        let Some(own) = self.place().filter(|_| self.entry.is_in_users_folder()) else {
            return Vec::new();
        };
        let defaults = [
            ("path", "terraform.tfstate"),
            ("workspace_dir", "terraform.tfstate.d"),
        ];
        let default = local_place(defaults.map(|(name, path)| (name, path.to_owned())));
        let own = own.local_files(self.project.root());
        let mut files = Vec::from_iter(default.local_files(&self.directory()).into_values());
        files.retain(|file| {
            own.values().all(|it| it != file)
                && State::in_file(file).is_none_or(|it| !it.is_empty())
        });
        files
    }

    /// Whether the program names the state that the folder is connected to, whatever else differs.
    pub(crate) fn is_connected_to_its_place(&self) -> bool {
        let own = self
            .place()
            .filter(|_| !self.project.configures_backends() && self.backend_flags().is_empty());
        let places = self.recorded_place().zip(own);
        places.is_some_and(|(recorded, own)| own.backend != "local" && own.is_same(&recorded))
    }

    /// Whether the backend has one workspace, which goes by a name of its own.
    pub(crate) fn is_pinned(&self) -> bool {
        let place = self.recorded_place().or_else(|| self.place().cloned());
        place.as_ref().is_some_and(pins_workspace)
    }

    fn within(&self, workspace: &str, words: &[&str]) -> Result<Command> {
        let mut command = self.subcommand(words)?;
        if !self.is_pinned() {
            command.env("TF_WORKSPACE", workspace);
        }
        Ok(command)
    }
}

fn pins_workspace(place: &StatePlace) -> bool {
    let workspaces = place.settings.get("workspaces");
    place.backend == "cloud" && workspaces.is_some_and(|it| it["name"].is_string())
}

/// A file that the system removes, however this process ends.
fn nameless_file(text: &str) -> io::Result<fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind().map(|()| file)
}

/// Recorded settings as a program would write them.
fn as_written(value: &Value) -> Value {
    match untyped(value) {
        Value::Array(items) => items.iter().map(as_written).collect(),
        Value::Object(entries) => {
            let set = entries.iter().filter(|(_, value)| !value.is_null());
            set.map(|(name, value)| (name.clone(), as_written(value)))
                .collect()
        }
        other => other.clone(),
    }
}
