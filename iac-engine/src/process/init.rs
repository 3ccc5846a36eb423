//! `init`, run only when the engine asks for it.

use std::fs;
use std::path::PathBuf;
use std::sync::PoisonError;

use crate::plan::saved::digest;
use crate::process::{Reply, wording};
use crate::state::visit;
use crate::{Error, ErrorKind, Event, Phase, Result, Stack};

impl Stack<'_> {
    /// Installs providers and modules and connects to the backend, whether needed or not.
    pub fn init(&self) -> Result<()> {
        self.init_with(&[])
    }

    /// Moves to the newest providers and modules that the program allows. It leaves the backend
    /// alone, so that it can come before [`Stack::migrate_state`] when both have changed.
    pub fn upgrade(&self) -> Result<()> {
        self.init_alone(&["-upgrade", "-backend=false"])
    }

    /// Installs providers and modules, and needs no credentials.
    pub(crate) fn install_providers(&self) -> Result<()> {
        self.init_alone(&["-backend=false"])
    }

    /// Connects to the backend that the program names, and forgets the one before. Nothing is copied.
    pub(crate) fn reconfigure(&self) -> Result<()> {
        self.init_with(&["-reconfigure"])
    }

    /// Spares the folder a further `init`, until the engine asks for one.
    pub(crate) fn mark_initialized(&self) -> Result<()> {
        let text = self.stamp_text()?;
        fs::create_dir_all(self.data_directory())
            .and_then(|()| fs::write(self.stamp(), text))
            .map_err(|error| Error::io("write", &self.stamp(), error))
    }

    /// Runs a command that changes nothing, and again after `init` if it asks for that. Only the
    /// engine knows all that makes `init` necessary, such as an edit inside a local module.
    pub(crate) fn initialized(&self, mut command: impl FnMut() -> Result<Reply>) -> Result<Reply> {
        let expected = self.stamp_text()?;
        if fs::read_to_string(self.stamp()).is_ok_and(|stamp| stamp == expected) {
            let reply = command()?;
            if reply.status.success() || !reply.asks_for_init() {
                return Ok(reply);
            }
        }
        self.init()?;
        command()
    }

    /// Names the engine that last initialized the folder, and so passed the check of its version.
    fn stamp(&self) -> PathBuf {
        self.data_directory().join("iac-engine")
    }

    fn stamp_text(&self) -> Result<String> {
        let engine = self.project.chosen_engine()?.identity();
        Ok(match &self.backend_flags()[..] {
            [] => engine,
            flags => format!("{engine} {}", digest(format!("{flags:?}").as_bytes())),
        })
    }

    /// Local state is where the program says, so that iac can read it without the engine.
    pub(crate) fn backend_flags(&self) -> Vec<String> {
        let is_visit = self.entry.directory.starts_with(visit::FOLDER);
        let is_remote = !is_visit && self.place().is_some_and(|it| it.backend != "local");
        let settings = self.project.backend_settings.iter().filter(|_| is_remote);
        settings.map(|it| format!("-backend-config={it}")).collect()
    }

    fn init_with(&self, flags: &[&str]) -> Result<()> {
        let backend = self.backend_flags();
        let flags = flags.iter().copied().chain(backend.iter().map(|it| &**it));
        self.init_alone(&Vec::from_iter(flags))?;
        self.mark_initialized()
    }

    /// Leaves the folder due for a full `init` if it was.
    fn init_alone(&self, flags: &[&str]) -> Result<()> {
        let lock = Vec::from_iter(
            self.project
                .keeps_lock_files
                .then_some("-lockfile=readonly"),
        );
        let init =
            |flags: &[&str]| self.subcommand(&[&["init", "-input=false"], flags, &lock].concat());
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
        for warning in wording::init_warnings(&reply.stdout) {
            self.emit(Event::Warning(&self.explain(&warning)));
        }
        Ok(())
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
