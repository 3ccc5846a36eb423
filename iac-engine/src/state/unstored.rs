//! State that the engine could not store: it is kept, and no plan is made without it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use iac_core::manifest::STATE_DIRECTORY;

use super::State;
use super::backend::DEFAULT_WORKSPACE;
use super::copies::names_in;
use super::journal::Journal;
use super::store::{Way, local_place};
use crate::error::locate::covers;
use crate::error::some_of;
use crate::plan::saved::digest;
use crate::{Error, ErrorKind, Options, Result, Stack};

/// Where the engine leaves it, for all to read and for the next failure to overwrite.
const ENGINE_FILE: &str = "errored.tfstate";
const SUFFIX: &str = ".json";

impl Stack<'_> {
    /// Stores the state that an apply could not, if there is one. It is an error if the backend has
    /// objects that this state lacks, unless that apply removed them or [`Options::allow_destroy`]
    /// names them. [`Options::lock_timeout`] applies too, and [`Options::fresh_state`] for a backend
    /// that has been replaced.
    pub fn recover_state(&self, options: &Options) -> Result<()> {
        for file in self.unstored_files() {
            if options.fresh_state {
                self.leave_former_backend()?;
            }
            let place = local_place([("path", file.to_string_lossy().into_owned())]);
            // The engine pushes only what is not encrypted.
            let store = self.store(Way::Recorded(place));
            let text = store.open(|kept| kept.pull(DEFAULT_WORKSPACE));
            let failed = |error: Error| error.overshadowed_by(self.unstored(&file));
            // `push` is not tried again after an `init`, as reading is.
            let (stored, text) = (self.state().map_err(failed)?, text.map_err(failed)?);
            self.refuse_if_overtaken(&stored, &self.parse(text.get())?, &file, options)?;
            (self.push(&self.workspace(), &text, options)).map_err(failed)?;
            Journal::of_removals(*self).retain(|_| false);
            remove(&file)?;
        }
        Ok(())
    }

    /// The engine compares only serials, and somebody else's later apply may have a lower one.
    fn refuse_if_overtaken(
        &self,
        stored: &State,
        kept: &State,
        file: &Path,
        options: &Options,
    ) -> Result<()> {
        let mut removed = Journal::of_removals(*self).addresses();
        removed.extend(options.allowed_destroys.iter().cloned());
        let mut lost = stored.objects_not_in(kept);
        lost.retain(|address| !removed.iter().any(|whole| covers(whole, address)));
        if lost.is_empty() {
            return Ok(());
        }
        let (id, file) = (self.id(), file.display());
        let mut refusal = self.error(format!(
            "the backend of `{id}` records {}, which the kept state lacks",
            some_of(&lost)
        ));
        let own = kept.objects_not_in(stored);
        refusal
            .notes
            .extend((!own.is_empty()).then(|| format!("only {file} records {}", some_of(&own))));
        Err(Error::from_diagnostics(ErrorKind::UnstoredState, vec![refusal]).help(format!(
            "if somebody has deployed since, move {file} to another folder,\n\
             and adopt what only that records with `import_from`.\n\
             If the failed apply destroyed them, name each with --allow-destroy beside --recover-state"
        )))
    }

    pub(crate) fn refuse_if_unstored(&self) -> Result<()> {
        for file in self.unstored_files() {
            let (kept, stored) = (State::in_file(&file), self.state().ok());
            match kept.zip(stored) {
                // Somebody has pushed it by hand.
                Some((kept, stored)) if stored.records_the_same_as(&kept) => remove(&file)?,
                _ => return Err(self.unstored(&file)),
            }
        }
        Ok(())
    }

    /// Notes whose state the engine's file will be, in case a later process finds it.
    pub(crate) fn expect_unstored(&self) {
        let _ = fs::write(self.last_applied(), self.workspace());
    }

    /// Keeps what an apply could not store: the engine's file, or else the `dump` that it printed.
    pub(crate) fn rescue(&self, dump: Option<&str>) -> Option<Error> {
        let Some(dump) = dump else {
            return self
                .unstored_files()
                .first()
                .map(|file| self.unstored(file));
        };
        Some(match self.keep(dump.as_bytes(), &self.workspace()) {
            Some(file) => {
                // It holds only as much as there was room for.
                let _ = fs::remove_file(self.directory().join(ENGINE_FILE));
                self.unstored(&file)
            }
            None => {
                let id = self.id();
                let mut all = self.error(format!("the state of `{id}` could be written nowhere"));
                all.detail = format!("this is the only copy, and it holds secrets:\n{dump}");
                Error::from_diagnostics(ErrorKind::UnstoredState, vec![all]).help(format!(
                    "save it as a file, then: cargo iac exec {id} -- state push ABSOLUTE_PATH"
                ))
            }
        })
    }

    /// The kept states of the stack's workspace, once the engine's own file is among them.
    fn unstored_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.take_engine_file());
        for (folder, prefix) in self.shelters(&self.workspace()) {
            let names = names_in(&folder).into_iter();
            let names = names.filter(|name| name.starts_with(&prefix) && name.ends_with(SUFFIX));
            let is_shared = folder == env::temp_dir();
            files.extend(
                names
                    .map(|name| folder.join(name))
                    .filter(|it| !is_shared || is_ours(it)),
            );
        }
        files
    }

    /// Returns the file if it had to stay.
    fn take_engine_file(&self) -> Option<PathBuf> {
        let file = self.directory().join(ENGINE_FILE);
        let length = file
            .symlink_metadata()
            .ok()
            .filter(|it| it.is_file())?
            .len();
        let workspace =
            fs::read_to_string(self.last_applied()).unwrap_or_else(|_| self.workspace());
        let keep = || self.keep(&fs::read(&file).ok()?, &workspace);
        if (length == 0 || keep().is_some()) && fs::remove_file(&file).is_ok() {
            return None;
        }
        #[cfg(unix)]
        let _ = fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o600));
        (length > 0).then_some(file)
    }

    /// Writes a new file that only its owner can read, in the first shelter that has room.
    fn keep(&self, state: &[u8], workspace: &str) -> Option<PathBuf> {
        let write = |(folder, prefix): (PathBuf, String)| -> io::Result<PathBuf> {
            fs::create_dir_all(&folder)?;
            let mut builder = tempfile::Builder::new();
            let mut file = builder.prefix(&prefix).suffix(SUFFIX).tempfile_in(folder)?;
            file.write_all(state)?;
            file.as_file().sync_all()?;
            Ok(file.keep()?.1)
        };
        let mut shelters = self.shelters(workspace).into_iter();
        shelters.find_map(|shelter| write(shelter).ok())
    }

    /// Folders, each with the way in which the names of a workspace's files start there.
    fn shelters(&self, workspace: &str) -> [(PathBuf, String); 2] {
        let name = format!("{}.{workspace}.unstored-", self.id());
        let root = self.project.root();
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let project = digest(real.as_os_str().as_encoded_bytes());
        let shared = format!("iac-{}-{name}", &project[..12]);
        [
            (root.join(STATE_DIRECTORY), name),
            (env::temp_dir(), shared),
        ]
    }

    fn last_applied(&self) -> PathBuf {
        self.data_directory().join("iac-applied")
    }

    fn unstored(&self, file: &Path) -> Error {
        let (id, file) = (self.id(), file.display());
        let summary =
            format!("the backend lacks the latest state of `{id}`, which is kept in {file}");
        Error::new(ErrorKind::UnstoredState, summary).help(format!(
            "once the backend works: cargo iac plan {id} --recover-state\n\
             To go on without it, and perhaps create things twice, move that file to another folder"
        ))
    }
}

fn remove(file: &Path) -> Result<()> {
    fs::remove_file(file).map_err(|error| Error::io("remove", file, error))
}

/// Anybody can put a file into the temporary folder.
#[cfg(unix)]
fn is_ours(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owner = file.symlink_metadata().map(|it| it.uid());
    owner.is_ok_and(|owner| owner == rustix::process::geteuid().as_raw())
}

#[cfg(not(unix))]
fn is_ours(_: &Path) -> bool {
    true
}
