//! `init`, run only when a folder needs it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::PoisonError;

use super::cache::Installation;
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
        if self.disconnect_from_cloud()? {
            return self.init();
        }
        // Such a stack may name no backend, and then `-reconfigure` leaves the last one on record.
        if self.entry.is_in_users_folder() {
            self.forget("terraform.tfstate")?;
        }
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
        if self.seems_initialized()? {
            let reply = command()?;
            if reply.status.success() || !reply.asks_for_init() {
                return Ok(reply);
            }
        }
        self.init()?;
        command()
    }

    pub(crate) fn seems_initialized(&self) -> Result<bool> {
        let expected = self.stamp_text()?;
        Ok(fs::read_to_string(self.stamp()).is_ok_and(|stamp| stamp == expected))
    }

    /// Names the engine that last initialized the folder, and so passed the check of its version.
    fn stamp(&self) -> PathBuf {
        self.data_directory().join("iac-engine")
    }

    /// It also changes along with the providers, so that they are installed before any stack runs.
    fn stamp_text(&self) -> Result<String> {
        let engine = self.project.chosen_engine()?.identity();
        let locks = fs::read(self.directory().join(".terraform.lock.hcl")).unwrap_or_default();
        let modules = self.project.manifest.modules_of(self.entry);
        let sources = modules
            .into_iter()
            .chain([self.entry])
            .flat_map(|it| &it.sources);
        let types = sources.filter_map(|it| it.address.trim_start_matches("data.").split_once('.'));
        let providers = types.filter_map(|(kind, _)| Some(kind.split_once('_')?.0));
        let providers: BTreeSet<_> = providers.filter(|name| *name != "terraform").collect();
        let needs = format!(
            "{:?} {providers:?} {}",
            self.backend_flags(),
            digest(&locks)
        );
        Ok(format!("{engine} {}", digest(needs.as_bytes())))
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
        let (first, mut flags) = (["init", "-input=false"], flags.to_vec());
        let _turn = (self.project.initializing.lock()).unwrap_or_else(PoisonError::into_inner);
        let reply = self.during(Phase::Initializing, || {
            // A missing configuration is a clearer cause than whatever the engine says without it.
            self.command()?;
            self.project.engine_version()?;
            let mut installation = self.begin_installation();
            let mut init = |flags: &[&str], workspace: Option<&str>| {
                let attempt = |installation: &Installation| {
                    let mut command = self.subcommand(&[&first, flags, &lock].concat())?;
                    command.envs(workspace.map(|name| ("TF_WORKSPACE", name)));
                    installation.direct(&mut command);
                    self.run_in_foreground(command)
                };
                let reply = attempt(&installation)?;
                // An engine that was started by hand holds no lock.
                if !reply.met_a_running_provider() {
                    return Ok(reply);
                }
                installation.keep_apart(*self);
                attempt(&installation)
            };
            let mut reply = init(&flags, None)?;
            // A new password or option leaves the state where it is.
            if reply.asks_for_migration() && self.is_connected_to_its_place() {
                flags.extend((!self.disconnect_from_cloud()?).then_some("-reconfigure"));
                reply = init(&flags, None)?;
            }
            if !reply.lacks_selected_workspace() {
                return Ok(reply);
            }
            // `init` refuses a workspace that does not exist yet; the first plan creates it.
            init(&flags, Some("default"))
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
            let leave = match self.states_in_the_way().first() {
                Some(file) => format!("move {} away", file.display()),
                None => "pass --fresh-state".to_owned(),
            };
            Error::new(ErrorKind::BackendChanged, summary).help(format!(
                "to copy the state there, unless it is there already: cargo iac plan {id} --migrate-state\n\
                 To leave it behind, {leave}"
            ))
        } else if reply.met_a_read_only_lock_file() {
            self.failure(reply).help(format!(
                "run `cargo iac validate {id}` without --locked-providers, and commit its .terraform.lock.hcl"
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
