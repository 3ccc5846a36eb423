//! `init`, run only when the engine asks for it, and moving state between backends.

use std::fs;
use std::path::PathBuf;
use std::sync::PoisonError;

use crate::process::Reply;
use crate::state::State;
use crate::{Error, ErrorKind, Options, Phase, Result, Stack};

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

    /// Copies the state of every workspace to the backend that the program now names, if that has
    /// changed. It refuses if the new backend already holds resources. Of the options, only
    /// [`Options::lock_timeout`] applies.
    pub fn migrate_state(&self, options: &Options) -> Result<()> {
        match self.init() {
            Err(error) if error.kind() == ErrorKind::BackendChanged => {}
            unchanged => return unchanged,
        }
        self.during(Phase::Migrating, || {
            self.refuse_occupied_backend()?;
            let words = ["init", "-input=false", "-migrate-state", "-force-copy"];
            let mut command = self.subcommand(&words)?;
            command.arg(options.lock_flag()).env_remove("TF_WORKSPACE");
            self.check(self.run(command, &mut drop)?).map(drop)
        })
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
            if reply.status.success() || !asks_for_init(&reply) {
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
        let init = || self.subcommand(&[&["init", "-input=false"], flags].concat());
        let command = init()?;
        let engine = self.project.chosen_engine()?;
        let _turn = (self.project.initializing.lock()).unwrap_or_else(PoisonError::into_inner);
        let reply = self.during(Phase::Initializing, || {
            engine.version_in(&self.directory())?;
            let reply = self.run_in_foreground(command, &mut drop)?;
            if !reply.stderr.contains("selected workspace") {
                return Ok(reply);
            }
            // `init` refuses a workspace that does not exist yet; the first plan creates it.
            let mut command = init()?;
            command.env("TF_WORKSPACE", "default");
            self.run_in_foreground(command, &mut drop)
        })?;
        if !reply.status.success() {
            return Err(self.init_failure(&reply));
        }
        fs::create_dir_all(self.data_directory())
            .and_then(|()| fs::write(self.stamp(), engine.identity()))
            .map_err(|error| Error::io("write", &self.stamp(), error))
    }

    fn init_failure(&self, reply: &Reply) -> Error {
        let id = self.id();
        if reply.has_error("-migrate-state") || reply.has_error("state migration") {
            let summary = format!("the backend of stack `{id}` has changed");
            Error::new(ErrorKind::BackendChanged, summary).help(format!(
                "to copy the state there: cargo iac plan {id} --migrate-state\n\
                 If the state is already there: cargo iac exec {id} -- init -reconfigure"
            ))
        } else if reply.has_error("init -upgrade") {
            let help =
                format!("to choose the providers' versions again: cargo iac plan {id} --upgrade");
            self.failure(reply).help(help)
        } else {
            self.failure(reply)
        }
    }

    /// `-force-copy` overwrites without asking, so this looks first, through a scratch data folder.
    fn refuse_occupied_backend(&self) -> Result<()> {
        let scratch = tempfile::tempdir_in(self.data_directory())
            .map_err(|error| Error::io("write to", &self.data_directory(), error))?;
        let ask = |words: &[&str], workspace: &str| -> Result<String> {
            let mut command = self.subcommand(words)?;
            command.env("TF_DATA_DIR", scratch.path());
            command.env("TF_WORKSPACE", workspace);
            Ok(self.check(self.run(command, &mut drop)?)?.stdout)
        };
        ask(&["init", "-input=false"], "default")?;
        let listing = ask(&["workspace", "list"], "default")?;
        let rows = listing.lines().take_while(|row| !row.is_empty());
        for workspace in rows.map(|row| row.trim_start_matches(['*', ' '])) {
            let state: State = self.parse(&ask(&["state", "pull"], workspace)?)?;
            if !state.is_empty() {
                let id = self.id();
                let summary = format!(
                    "the new backend of stack `{id}` already holds state in workspace `{workspace}`"
                );
                return Err(Error::new(ErrorKind::BackendChanged, summary).help(format!(
                    "nothing was copied. To keep that state: cargo iac exec {id} -- init -reconfigure\n\
                     To overwrite it: cargo iac exec {id} -- init -migrate-state"
                )));
            }
        }
        Ok(())
    }
}

fn asks_for_init(reply: &Reply) -> bool {
    const SIGNS: [&str; 6] = [
        "tofu init",
        "terraform init",
        "Backend initialization required",
        "Inconsistent dependency lock file",
        "Missing required provider",
        "there is no package for",
    ];
    let said = |sign: &&str| reply.has_error(sign) || reply.stderr.contains(sign);
    SIGNS.iter().any(said)
}
