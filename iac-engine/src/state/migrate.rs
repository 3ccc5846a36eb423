//! Copying a stack's state from where it was to where the program names now.

use std::collections::BTreeSet;
use std::fs;

use super::State;
use super::backend::DEFAULT_WORKSPACE;
use super::copies::{Found, Search};
use super::store::{Store, Way};
use super::visit::Visit;
use crate::error::quoted;
use crate::{Error, ErrorKind, Options, Phase, Result, Stack};

/// Where a stack's state may come from.
struct Sources<'a> {
    former: Vec<Store<'a>>,
    left: Vec<Store<'a>>,
    /// The user has said which stack that left it is.
    is_named: bool,
    /// The folder is still connected to the former backend.
    is_disconnected: bool,
}

impl Stack<'_> {
    /// Copies the state of every workspace to the backend that the program now names: from a former
    /// backend, or from the one stack that left the program and resembles this one. It does nothing
    /// where the copy is made already, and refuses to overwrite any other state. Of the options,
    /// only [`Options::lock_timeout`] applies.
    pub fn migrate_state(&self, options: &Options) -> Result<()> {
        self.migrate(self.project.left_stores(), false, options)
    }

    /// Like [`Stack::migrate_state`], for a stack whose id was `former_id`.
    pub fn migrate_state_from(&self, former_id: &str, options: &Options) -> Result<()> {
        let mut left = self.project.left_stores();
        let known = BTreeSet::from_iter(left.iter().map(|store| store.owner.clone()));
        left.retain(|store| store.owner == former_id);
        if left.is_empty() && self.state()?.is_empty() {
            let summary = format!("no stack `{former_id}` has left the program with a state");
            let known = Vec::from_iter(known.iter().map(String::as_str));
            return Err(Error::unknown_name(summary, former_id, &known));
        }
        self.migrate(left, true, options)
    }

    /// Connects the folder to the backend that the program names, if it is not, and copies nothing.
    pub(crate) fn leave_former_backend(&self) -> Result<()> {
        match self.state() {
            Err(error) if error.kind() == ErrorKind::BackendChanged => self.reconfigure(),
            other => other.map(drop),
        }
    }
}

impl<'a> Stack<'a> {
    fn migrate(&self, mut left: Vec<Store<'a>>, is_named: bool, options: &Options) -> Result<()> {
        self.refuse_if_unstored()?;
        let is_disconnected = match self.init() {
            Err(error) if error.kind() == ErrorKind::BackendChanged => true,
            other => other.map(|()| false)?,
        };
        let recorded = self.recorded_place().filter(|_| is_disconnected);
        let mut former = Vec::from_iter(recorded.map(|place| self.store(Way::Recorded(place))));
        former.extend(self.former_stores());
        left.retain(|store| store.owner != self.id());
        if former.is_empty() && left.is_empty() && !is_disconnected {
            return Ok(());
        }
        let sources = Sources {
            former,
            left,
            is_named,
            is_disconnected,
        };
        self.during(Phase::Migrating, || {
            // The folder stays connected to the old backend, and so remembers it, until all is copied.
            let visit = Visit::to_backend_of(*self)?;
            let target = visit.stack();
            let copies = self.choose_copies(&sources, target)?;
            target.refuse_if_workspaces_do_not_fit(&copies)?;
            for (workspace, found) in copies {
                let text = found.store.open(|source| {
                    source.wait_for_lock(&workspace, options)?;
                    source.pull(&workspace)
                })?;
                target.push(&workspace, &text, options).map_err(|error| {
                    error.then(format!("the workspace `{workspace}` was not copied"))
                })?;
                self.retire(&found.store, &workspace)?;
            }
            Ok(())
        })?;
        match is_disconnected {
            true => self.reconfigure(),
            false => Ok(()),
        }
    }

    /// The state to copy for each workspace. Every refusal comes from here, before any is copied.
    fn choose_copies(
        &self,
        sources: &Sources<'a>,
        target: Stack,
    ) -> Result<Vec<(String, Found<'a>)>> {
        let (mut workspaces, mut doubt) = (BTreeSet::new(), None);
        for store in sources.former.iter().chain(&sources.left) {
            match store.workspaces() {
                Ok(names) => workspaces.extend(names),
                Err(error) if store.owner == self.id() || sources.is_named => {
                    doubt = Some(self.cannot_read(store, &self.workspace(), error));
                }
                Err(_) => {}
            }
        }
        let (mut copies, mut occupied) = (Vec::new(), None);
        for workspace in workspaces {
            let own = target.state_in(&workspace)?;
            let former = Search::of(&sources.former, &workspace);
            let left = Search::of(&sources.left, &workspace);
            let named = Some(&left).filter(|_| sources.is_named);
            for search in [&former].into_iter().chain(named) {
                if let Some((store, error)) = search.unreadable.first() {
                    doubt = Some(self.cannot_read(store, &workspace, error.clone()));
                }
            }
            let certain: Vec<_> = named.unwrap_or(&former).latest().collect();
            let source = match certain
                .iter()
                .find(|it| own.is_kin_of(&it.state))
                .or(certain.first())
            {
                Some(found) if own.lags_behind(&found.state) => Some((*found).clone()),
                Some(found) if !own.is_kin_of(&found.state) => {
                    occupied = Some(workspace.clone());
                    None
                }
                _ if sources.is_named => None,
                _ => self.only_forerunner(&own, &left, &workspace)?,
            };
            copies.extend(source.map(|found| (workspace, found)));
        }
        // A script may always ask for a migration, long after the last one.
        let is_due = sources.is_disconnected || sources.is_named || !copies.is_empty();
        match (doubt, occupied) {
            (Some(doubt), _) if is_due => Err(doubt),
            (_, Some(workspace)) if is_due => Err(self.occupied(&workspace)),
            _ => Ok(copies),
        }
    }

    fn refuse_if_workspaces_do_not_fit(&self, copies: &[(String, Found)]) -> Result<()> {
        let names = copies.iter().map(|(workspace, _)| workspace);
        let others: Vec<_> = names.filter(|it| *it != DEFAULT_WORKSPACE).collect();
        if others.is_empty() || self.listed_workspaces()?.is_some() {
            return Ok(());
        }
        let summary = format!(
            "the new backend of stack `{}` has no workspaces, and there are resources in {}",
            self.id(),
            quoted(others)
        );
        Err(Error::new(ErrorKind::BackendChanged, summary).help(
            "nothing was copied. Choose another backend, or go back to the old one and destroy those first",
        ))
    }

    /// Stacks that differ only in their environment look alike, so nothing is guessed.
    fn only_forerunner(
        &self,
        own: &State,
        left: &Search<'a>,
        workspace: &str,
    ) -> Result<Option<Found<'a>>> {
        let mut forerunners = self.forerunners(own, left, workspace)?;
        // Equal types are reason to refuse a plan, but not to take a state unasked.
        forerunners.retain(|it| self.names_part_of(&it.state));
        let mut claimants = vec![self.id()];
        for other in self
            .project
            .stacks()
            .iter()
            .filter(|it| it.id() != self.id())
        {
            let mut strangers = forerunners.iter().filter(|it| !own.is_kin_of(&it.state));
            if strangers.any(|it| other.resembles(&it.state))
                && other.quick_state(workspace)?.is_empty()
            {
                claimants.push(other.id());
            }
        }
        if forerunners.len() < 2 && claimants.len() < 2 {
            return Ok(forerunners.into_iter().next());
        }
        let old = quoted(forerunners.iter().map(|found| &found.store.owner));
        let summary = format!(
            "cannot tell whose state is whose: {old} left the program, and {} came",
            quoted(claimants)
        );
        Err(Error::new(ErrorKind::BackendChanged, summary).help(
            "nothing was copied. For each renamed stack: cargo iac plan NEW --renamed-from OLD",
        ))
    }

    /// A stack that got the old id would take the old copy for its own, and destroy what is in it.
    /// A copy that is [in the way](Self::states_in_the_way) goes aside too.
    fn retire(&self, store: &Store, workspace: &str) -> Result<()> {
        let file = store.files().and_then(|mut files| files.remove(workspace));
        let is_own = store.owner == self.id();
        if let Some(file) = file.filter(|it| !is_own || self.states_in_the_way().contains(it)) {
            let heir = self
                .place()
                .filter(|_| is_own)
                .map_or(self.id(), |it| &it.backend);
            let aside = format!("{}.moved-to-{heir}", file.display());
            return fs::rename(&file, aside).map_err(|error| Error::io("rename", &file, error));
        }
        self.warn_that(
            format!(
                "the state was copied, and the old one stays in {}",
                store.describe(workspace)
            ),
            "commit iac.lock, and keep its lines if you revert. Delete the old state once nobody deploys from an older commit"
                .to_owned(),
        );
        Ok(())
    }

    pub(crate) fn cannot_read(&self, store: &Store, workspace: &str, cause: Error) -> Error {
        if cause.kind() == ErrorKind::Interrupted {
            return cause;
        }
        let (id, place) = (&store.owner, store.describe(workspace));
        let summary = format!("cannot tell whether `{id}` still has resources in {place}");
        cause.overshadowed_by(Error::new(ErrorKind::BackendChanged, summary).help(
            "give the engine access to it. If it is gone, delete its line from iac.lock, or pass --fresh-state",
        ))
    }

    fn occupied(&self, workspace: &str) -> Error {
        let id = self.id();
        let summary = format!(
            "the new backend of stack `{id}` already holds state in workspace `{workspace}`"
        );
        Error::new(ErrorKind::BackendChanged, summary).help(
            "it is not a copy of the old one, so nothing was copied.\n\
             If it is another stack's, name another place. If it is the right one, pass --fresh-state",
        )
    }
}
