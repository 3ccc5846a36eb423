//! `init`, run only when the engine asks for it.

use std::fs;
use std::path::PathBuf;
use std::sync::PoisonError;

use crate::process::Reply;
use crate::{Error, ErrorKind, Phase, Result, Stack};

/// What a command needs `init` to have prepared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Providers,
    Backend,
}

impl Stack<'_> {
    /// Installs providers and modules and connects to the backend, whether needed or not.
    pub fn init(&self) -> Result<()> {
        self.init_with(&[])
    }

    /// Moves to the newest providers and modules that the program allows. It leaves the backend
    /// alone, so that it can come before [`Stack::migrate_state`] when both have changed.
    pub fn upgrade(&self) -> Result<()> {
        self.init_with(&["-upgrade", "-backend=false"])
    }

    /// Connects to the backend that the program names, and forgets the one before. Nothing is copied.
    pub(crate) fn reconfigure(&self) -> Result<()> {
        self.init_with(&["-reconfigure"])
    }

    /// Spares the folder a further `init`, until the engine asks for one.
    pub(crate) fn mark_initialized(&self) -> Result<()> {
        let engine = self.project.chosen_engine()?;
        fs::create_dir_all(self.data_directory())
            .and_then(|()| fs::write(self.stamp(), engine.identity()))
            .map_err(|error| Error::io("write", &self.stamp(), error))
    }

    /// Runs a command that changes nothing, and again after `init` if it asks for that. Only the
    /// engine knows all that makes `init` necessary, such as an edit inside a local module.
    pub(crate) fn initialized(
        &self,
        needs: Needs,
        mut command: impl FnMut() -> Result<Reply>,
    ) -> Result<Reply> {
        let engine = self.project.chosen_engine()?.identity();
        if fs::read_to_string(self.stamp()).is_ok_and(|stamp| stamp == engine) {
            let reply = command()?;
            if reply.status.success() || !reply.asks_for_init() {
                return Ok(reply);
            }
        }
        self.init_with(match needs {
            Needs::Providers => &["-backend=false"],
            Needs::Backend => &[],
        })?;
        command()
    }

    /// Names the engine that last initialized the folder, and so passed the check of its version.
    fn stamp(&self) -> PathBuf {
        self.data_directory().join("iac-engine")
    }

    fn init_with(&self, flags: &[&str]) -> Result<()> {
        let init = |flags: &[&str]| self.subcommand(&[&["init", "-input=false"], flags].concat());
        let (command, mut flags) = (init(flags)?, flags.to_vec());
        let _turn = (self.project.initializing.lock()).unwrap_or_else(PoisonError::into_inner);
        let reply = self.during(Phase::Initializing, || {
            self.project.engine_version()?;
            let mut reply = self.run_in_foreground(command)?;
            // A new password or option leaves the state where it is.
            if reply.asks_for_migration() && self.is_connected_to_its_place() {
                flags.push("-reconfigure");
                reply = self.run_in_foreground(init(&flags)?)?;
            }
            if !reply.lacks_selected_workspace() {
                return Ok(reply);
            }
            // `init` refuses a workspace that does not exist yet; the first plan creates it.
            let mut command = init(&flags)?;
            command.env("TF_WORKSPACE", "default");
            self.run_in_foreground(command)
        })?;
        if !reply.status.success() {
            return Err(self.init_failure(&reply));
        }
        self.mark_initialized()
    }

    fn init_failure(&self, reply: &Reply) -> Error {
        let id = self.id();
        if reply.asks_for_migration() {
            let summary = format!("the backend of stack `{id}` has changed");
            Error::new(ErrorKind::BackendChanged, summary).help(format!(
                "to copy the state there, unless it is there already: cargo iac plan {id} --migrate-state\n\
                 To leave it behind, pass --fresh-state"
            ))
        } else if reply.asks_for_upgrade() {
            let help =
                format!("to choose the providers' versions again: cargo iac plan {id} --upgrade");
            self.failure(reply).help(help)
        } else {
            self.failure(reply)
        }
    }
}
