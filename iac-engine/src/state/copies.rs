//! Finding the states that the program has left behind, and telling the latest copy of each.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use iac_core::manifest::{STATE_DIRECTORY, StatePlace, without_keys};

use super::State;
use super::store::{Store, Way, local_place, plain_state};
use super::visit::Visit;
use crate::{Error, Project, Result, Stack};

/// A state, and where it was found.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    pub store: Store<'a>,
    pub state: Arc<State>,
}

/// What some stores hold for one workspace.
#[derive(Default)]
pub(crate) struct Search<'a> {
    pub found: Vec<Found<'a>>,
    pub unreadable: Vec<(Store<'a>, Error)>,
}

impl<'a> Search<'a> {
    pub fn of(stores: &[Store<'a>], workspace: &str) -> Self {
        let mut search = Self::default();
        for store in stores.iter().cloned() {
            match store.state(workspace) {
                Ok(state) => search.found.push(Found { store, state }),
                Err(error) => search.unreadable.push((store, error)),
            }
        }
        search
    }

    /// The states that have resources, without their outdated copies.
    pub fn latest(&self) -> impl Iterator<Item = &Found<'a>> {
        let is_outdated = |at: usize, state: &State| {
            let mut others = self.found.iter().map(|other| &other.state).enumerate();
            others.any(|(other_at, other)| {
                other.supersedes(state) && (other.serial > state.serial || other_at < at)
            })
        };
        let found = self.found.iter().enumerate();
        found
            .filter(move |(at, it)| it.state.has_resources() && !is_outdated(*at, &it.state))
            .map(|(_, found)| found)
    }
}

impl Project {
    /// Where the stacks that left the program may have state.
    pub(crate) fn left_stores(&self) -> Vec<Store<'_>> {
        let histories = self.manifest.histories.iter();
        let remembered = histories.filter(|(_, history)| history.place.is_none());
        let mut places: Vec<_> = remembered
            .flat_map(|(id, history)| {
                history
                    .former_places
                    .iter()
                    .map(|it| (id.clone(), it.clone()))
            })
            .collect();
        for unclaimed in self.unclaimed_default_places() {
            if !places.contains(&unclaimed) {
                places.push(unclaimed);
            }
        }
        let places = places.into_iter();
        let folders = self.all_stacks().into_iter().filter(|it| it.entry.removed);
        places
            .map(|(id, place)| (id, Way::Remembered(place)))
            .chain(folders.map(|stack| (stack.id().to_owned(), Way::Folder(stack))))
            .map(|(owner, way)| Store {
                project: self,
                owner,
                way,
            })
            .filter(Store::may_hold_state)
            .collect()
    }

    /// The stack of the program whose state is this one, or what became of it.
    pub(crate) fn heir(&self, state: &State, workspace: &str) -> Result<Option<Stack<'_>>> {
        let stacks = self.stacks().into_iter();
        let (likely, others): (Vec<_>, Vec<_>) = stacks.partition(|it| it.resembles(state));
        for stack in likely {
            if stack.quick_state(workspace)?.supersedes(state) {
                return Ok(Some(stack));
            }
        }
        // These may be out of this run's reach, and their folders may lack large providers.
        Ok(others.into_iter().find(|&stack| {
            let visit = || {
                Visit::to_backend_of(stack)
                    .ok()?
                    .stack()
                    .state_in(workspace)
                    .ok()
            };
            let own = stack.plain_state(workspace).or_else(visit);
            own.is_some_and(|own| own.is_kin_of(state))
        }))
    }

    /// The ledger need not remember default state, since its files are there to be seen.
    fn unclaimed_default_places(&self) -> Vec<(String, StatePlace)> {
        let in_states = names_in(&self.root().join(STATE_DIRECTORY));
        let joined = in_states.iter().filter_map(|name| {
            let id = name
                .strip_suffix(".tfstate")
                .or(name.strip_suffix(".workspaces"))?;
            Some((id, format!("{STATE_DIRECTORY}/{id}.tfstate")))
        });
        let in_root = names_in(self.root());
        let cdktf = in_root.iter().filter_map(|name| {
            let id = name.strip_prefix("terraform.")?.strip_suffix(".tfstate")?;
            Some((id, name.clone()))
        });
        let live: Vec<_> = self.stacks().iter().map(Stack::id).collect();
        let unclaimed = joined.chain(cdktf).filter(|(id, _)| !live.contains(id));
        let place = |(id, file): (&str, String)| {
            let workspaces = format!("{STATE_DIRECTORY}/{id}.workspaces");
            let place = local_place([("path", file), ("workspace_dir", workspaces)]);
            (id.to_owned(), place)
        };
        unclaimed.map(place).collect()
    }
}

impl<'a> Stack<'a> {
    /// Where its state may have been before, the latest first.
    pub(crate) fn former_stores(&self) -> Vec<Store<'a>> {
        let places = self.history().into_iter().flat_map(|it| &it.former_places);
        let stores = places.map(|place| self.store(Way::Remembered(place.clone())));
        stores.filter(Store::may_hold_state).collect()
    }

    pub(super) fn store(&self, way: Way<'a>) -> Store<'a> {
        Store {
            project: self.project,
            owner: self.id().to_owned(),
            way,
        }
    }

    /// Of the states of stacks that left the program, those that may be this stack's under a former
    /// id, and that `own` does not hold yet.
    pub(crate) fn forerunners(
        &self,
        own: &State,
        left: &Search<'a>,
        workspace: &str,
    ) -> Result<Vec<Found<'a>>> {
        let mut forerunners = Vec::new();
        for found in left.latest().filter(|it| own.lags_behind(&it.state)) {
            let state = &found.state;
            if self.resembles(state)
                && (own.is_kin_of(state) || self.project.heir(state, workspace)?.is_none())
            {
                forerunners.push(found.clone());
            }
        }
        if forerunners.iter().any(|it| self.names_part_of(&it.state)) {
            forerunners.retain(|it| self.names_part_of(&it.state));
        }
        Ok(forerunners)
    }

    /// Whether it declares one of the state's addresses, or just the same types of resources.
    pub(crate) fn resembles(&self, state: &State) -> bool {
        fn types<'t>(addresses: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
            let addresses = BTreeSet::from_iter(addresses).into_iter();
            let types = addresses.filter_map(|address| Some(address.split_once('.')?.0));
            // Only the type of a resource has an underscore.
            (types.filter(|first| first.contains('_') || *first == "module")).collect()
        }
        let held = state.elements();
        let declared = self.entry.sources.iter().map(|source| &*source.address);
        self.names_part_of(state)
            || (held.len() > 1 && types(held.iter().map(|it| &**it)) == types(declared))
    }

    /// Whether it declares one of the state's addresses, or a move from one.
    pub(super) fn names_part_of(&self, state: &State) -> bool {
        let held = state.elements();
        self.entry.sources.iter().any(|source| {
            let address = &source.address;
            held.contains(&without_keys(
                address.strip_prefix("moved.").unwrap_or(address),
            ))
        })
    }

    pub(crate) fn current_state(&self) -> Result<State> {
        self.quick_state(&self.workspace())
    }

    /// The state, without the engine where a file tells.
    pub(crate) fn quick_state(&self, workspace: &str) -> Result<State> {
        let plain = self.plain_state(workspace);
        plain.map_or_else(|| self.state_in(workspace), Ok)
    }

    fn plain_state(&self, workspace: &str) -> Option<State> {
        let place = self
            .place()
            .filter(|_| !self.project.configures_backends())?;
        plain_state(self.project, place, workspace)
    }
}

impl State {
    /// The resources and modules of the stack itself that it has objects of.
    pub fn elements(&self) -> BTreeSet<String> {
        let element = |address: &String| top_level(&without_keys(address)).to_owned();
        self.managed().iter().map(element).collect()
    }

    /// Whether this is empty or an earlier copy, so that `other` could take its place.
    pub fn lags_behind(&self, other: &Self) -> bool {
        !self.supersedes(other) && (self.is_empty() || self.is_kin_of(other))
    }
}

/// The resource or module of the stack itself that an address without keys is in.
pub(crate) fn top_level(address: &str) -> &str {
    let end = address.match_indices('.').nth(1);
    &address[..end.map_or(address.len(), |(at, _)| at)]
}

pub(crate) fn names_in(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.collect()
}
