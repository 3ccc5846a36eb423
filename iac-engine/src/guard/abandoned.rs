//! Refuses to plan as new what is recorded in a state that the stack has lost sight of.

use std::path::PathBuf;

use crate::error::{quoted, some_of};
use crate::state::State;
use crate::state::copies::{Found, Search};
use crate::state::store::{Store, Way, local_file};
use crate::{Error, ErrorKind, Result, Stack};

impl Stack<'_> {
    pub(super) fn refuse_if_abandoned(&self) -> Result<()> {
        let (former, mut left) = (self.former_stores(), self.project.left_stores());
        if self.entry.removed || (former.is_empty() && left.is_empty()) {
            return Ok(());
        }
        let own = self.quick_state(&self.workspace())?;
        let workspace = &self.portable_workspace();
        if own.is_empty() || self.history().is_some_and(|it| it.has_returned) {
            self.refuse_if_relocated(&own, &Search::of(&former, workspace), workspace)?;
        }
        // A folder adds only what is older than the ledger, and so than a state at a new place.
        left.retain(|store| own.is_empty() || !matches!(store.way, Way::Folder(_)));
        self.refuse_if_succeeding(&own, &Search::of(&left, workspace), workspace)
    }

    fn refuse_if_relocated(&self, own: &State, former: &Search, workspace: &str) -> Result<()> {
        let id = self.id();
        if let Some(found) = former.latest().find(|it| own.lags_behind(&it.state)) {
            let summary =
                format!("the backend of stack `{id}` has changed, and its state has not followed");
            return Err(self.abandons(summary, [found], workspace).help(format!(
                "to copy the state: cargo iac plan {id} --migrate-state\n\
                 To leave those as they are and create everything anew, pass --fresh-state"
            )));
        }
        match former.unreadable.first() {
            Some((store, error)) if own.is_empty() && !self.has_resources_anywhere()? => {
                Err(self.cannot_read(store, workspace, error.clone()))
            }
            Some((store, _)) if own.is_empty() => {
                self.warn_that(
                    format!(
                        "cannot tell whether this workspace has resources in {}",
                        store.describe(workspace)
                    ),
                    "if that is gone, delete its line from iac.lock".to_owned(),
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn refuse_if_succeeding(&self, own: &State, left: &Search, workspace: &str) -> Result<()> {
        let id = self.id();
        let forerunners = self.forerunners(own, left, workspace)?;
        if let [first, ..] = &forerunners[..] {
            let old = quoted(forerunners.iter().map(|found| &found.store.owner));
            let summary = format!(
                "stack `{id}` looks like {old}, which left the program, and lacks its state"
            );
            let flag = match forerunners.len() {
                1 => format!("--renamed-from {}", first.store.owner),
                _ => "--renamed-from OLD".to_owned(),
            };
            return Err(self
                .abandons(summary, &forerunners, workspace)
                .help(format!(
                    "if it was renamed, copy the state: cargo iac plan {id} {flag}\n\
                 If it is a new stack, pass --fresh-state"
                )));
        }
        let protects_the_same = |store: &Store| {
            let history = self.project.manifest.histories.get(&store.owner);
            history.is_some_and(|it| it.protected.iter().any(|it| self.source_of(it).is_some()))
        };
        let mut doubts = left.unreadable.iter();
        match doubts.find(|(store, _)| own.is_empty() && protects_the_same(store)) {
            Some((store, error)) => Err(self.cannot_read(store, workspace, error.clone())),
            None => Ok(()),
        }
    }

    /// The local backend empties its file before it writes it, so a crash or a full disk leaves it so.
    pub(super) fn refuse_if_emptied(&self) -> Result<()> {
        let place = self.place();
        let Some(file) = place.and_then(|it| local_file(self.project, it, &self.workspace()))
        else {
            return Ok(());
        };
        let length = file.metadata().ok().map(|it| it.len());
        let backup = PathBuf::from(format!("{}.backup", file.display()));
        let is_good =
            || backup.is_file() && State::in_file(&backup).is_none_or(|it| it.has_resources());
        if length.is_some_and(|length| length > 0) || !is_good() {
            return Ok(());
        }
        let (file, backup) = (file.display(), backup.display());
        let restore = format!("the state before the last change is in {backup}. Copy it back");
        if length.is_none() {
            self.warn_that(
                format!("{file} is missing, so everything is planned as new"),
                restore,
            );
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::DamagedState,
            format!("the state of `{}` in {file} is empty", self.id()),
        )
        .help(format!(
            "{restore},\nor pass --fresh-state to create everything anew"
        )))
    }

    fn has_resources_anywhere(&self) -> Result<bool> {
        for workspace in self.workspaces()? {
            if self.state_in(&workspace)?.has_resources() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn abandons<'f>(
        &self,
        summary: String,
        states: impl IntoIterator<Item = &'f Found<'f>>,
        workspace: &str,
    ) -> Error {
        let mut diagnostic = self.error(summary);
        diagnostic
            .notes
            .extend(states.into_iter().map(|Found { store, state }| {
                format!(
                    "{} records {}",
                    store.describe(workspace),
                    some_of(&state.managed())
                )
            }));
        Error::from_diagnostics(ErrorKind::BackendChanged, vec![diagnostic])
    }
}
