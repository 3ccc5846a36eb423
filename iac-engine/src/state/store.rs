//! A place that may hold a state which no stack of the program names any more.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use iac_core::manifest::StatePlace;
use serde_json::Value;

use super::State;
use super::backend::DEFAULT_WORKSPACE;
use super::visit::Visit;
use crate::{ErrorKind, Project, Result, Stack};

/// The states of stacks that left the program, which every stack of a run asks for.
#[derive(Default)]
pub(crate) struct Visited(Mutex<BTreeMap<String, Result<Arc<State>>>>);

#[derive(Clone)]
pub(crate) struct Store<'a> {
    pub project: &'a Project,
    /// The id of the stack that kept its state here.
    pub owner: String,
    pub way: Way<'a>,
}

/// How a [`Store`] is known.
#[derive(Clone)]
pub(crate) enum Way<'a> {
    /// From the ledger or from its files, without credentials.
    Remembered(StatePlace),
    /// From the last `init`, with credentials.
    Recorded(StatePlace),
    /// From the folder of a stack that left the program.
    Folder(Stack<'a>),
}

impl Store<'_> {
    /// Its state files by workspace, if it is local.
    pub fn files(&self) -> Option<BTreeMap<String, PathBuf>> {
        let place = self.place().filter(|place| place.backend == "local")?;
        Some(place.local_files(self.project.root()))
    }

    /// Whether it is worth a look.
    pub fn may_hold_state(&self) -> bool {
        self.files().is_none_or(|files| !files.is_empty())
    }

    /// Words for where a workspace's state is.
    pub fn describe(&self, workspace: &str) -> String {
        if let Some(file) = self.files().and_then(|mut files| files.remove(workspace)) {
            let file = file.canonicalize().unwrap_or(file);
            let root = self.project.root().canonicalize().unwrap_or_default();
            return file
                .strip_prefix(root)
                .unwrap_or(&file)
                .display()
                .to_string();
        }
        match &self.way {
            Way::Remembered(StatePlace {
                backend, settings, ..
            }) => format!(
                "the backend `{backend}` with {}",
                Value::from(settings.clone())
            ),
            Way::Recorded(place) => format!("the former backend `{}`", place.backend),
            Way::Folder(_) => format!("the backend of `{}`", self.owner),
        }
    }

    pub fn workspaces(&self) -> Result<Vec<String>> {
        match self.files() {
            Some(files) => Ok(files.into_keys().collect()),
            None => self.open(|stack| stack.workspaces()),
        }
    }

    pub fn state(&self, workspace: &str) -> Result<Arc<State>> {
        if let Some(state) = self
            .place()
            .and_then(|it| plain_state(self.project, it, workspace))
        {
            return Ok(Arc::new(state));
        }
        let look = || self.open(|stack| stack.state_in(workspace)).map(Arc::new);
        let has_left = self
            .project
            .stack(&self.owner)
            .map_or(true, |it| it.entry.removed);
        if !(has_left && matches!(self.way, Way::Remembered(_))) {
            return look();
        }
        let mut visited = (self.project.visited.0.lock()).unwrap_or_else(PoisonError::into_inner);
        let key = format!("{workspace} {:?}", self.place());
        visited.entry(key).or_insert_with(look).clone()
    }

    /// Runs commands that change nothing here. If they fail, the program's stacks lend their
    /// credentials and keys.
    pub fn open<T>(&self, work: impl Fn(Stack<'_>) -> Result<T>) -> Result<T> {
        let place = match &self.way {
            Way::Folder(stack) => return work(*stack),
            Way::Remembered(place) | Way::Recorded(place) => place,
        };
        let attempt = |place: &StatePlace, keys| {
            work(Visit::to_place(self.project, &self.owner, place, keys)?.stack())
        };
        let is_settled = |result: &Result<T>| {
            let error = result.as_ref().err();
            error.is_none_or(|error| error.kind() != ErrorKind::Engine)
        };
        let mut result = attempt(place, None);
        if is_settled(&result) {
            return result;
        }
        let mut lenders = self.project.stacks();
        lenders.sort_by_key(|stack| stack.id() != self.owner);
        let lent = lenders.iter().find_map(|it| it.lend_credentials(place));
        let keys = lenders
            .iter()
            .copied()
            .filter(Stack::is_encrypted)
            .map(Some);
        for keys in lent.is_some().then_some(None).into_iter().chain(keys) {
            result = attempt(lent.as_ref().unwrap_or(place), keys);
            if is_settled(&result) {
                break;
            }
        }
        result
    }

    fn place(&self) -> Option<&StatePlace> {
        match &self.way {
            Way::Remembered(place) | Way::Recorded(place) => Some(place),
            Way::Folder(_) => None,
        }
    }
}

/// A local state that can be read without the engine.
pub(super) fn plain_state(project: &Project, place: &StatePlace, workspace: &str) -> Option<State> {
    let file = local_file(project, place, workspace)?;
    let state = match file.try_exists().ok()? {
        true => State::in_file(&file)?,
        false => State::default(),
    };
    state.teach(&project.secrets);
    Some(state)
}

/// Where the local backend keeps a workspace, whether or not the file exists.
pub(crate) fn local_file(
    project: &Project,
    place: &StatePlace,
    workspace: &str,
) -> Option<PathBuf> {
    let settings = Some(&place.settings).filter(|_| place.backend == "local")?;
    let path = |name: &str| Some(project.root().join(settings.get(name)?.as_str()?));
    match workspace {
        DEFAULT_WORKSPACE => path("path"),
        _ => Some(
            path("workspace_dir")?
                .join(workspace)
                .join("terraform.tfstate"),
        ),
    }
}

pub(super) fn local_place(
    settings: impl IntoIterator<Item = (&'static str, String)>,
) -> StatePlace {
    let mut place = StatePlace::default();
    place.backend = "local".to_owned();
    let settings = settings.into_iter();
    place.settings = settings
        .map(|(name, path)| (name.to_owned(), path.into()))
        .collect();
    place
}
