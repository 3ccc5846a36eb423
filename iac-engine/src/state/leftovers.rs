//! Stacks that left the program while they still had resources.

use std::path::PathBuf;

use serde::Serialize;

use super::State;
use super::backend::DEFAULT_WORKSPACE;
use super::copies::{Found, Search};
use super::store::Way;
use crate::{Diagnostic, Error, ErrorKind, Event, Project, Result, Severity, Stack};

/// Resources that the program no longer manages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Leftover {
    /// The id that their stack had.
    pub stack: String,
    /// Their addresses.
    pub resources: Vec<String>,
    /// The file that records them, if the stack's folder is gone too. The stack must then be put
    /// back, with its providers, before it can be destroyed.
    pub orphaned_state: Option<PathBuf>,
    /// Words for the file or backend that records them, if the stack's folder is gone too.
    pub recorded_in: Option<String>,
    /// A stack of the program that may be this one under a new id, and lacks this state.
    pub successor: Option<String>,
}

impl Project {
    /// The stacks that left the program and still have resources in this workspace. One that only
    /// the ledger remembers, and whose state cannot be read, gives a warning instead.
    pub fn leftovers(&self) -> Result<Vec<Leftover>> {
        let workspace = self.env_var("TF_WORKSPACE");
        let workspace = workspace.as_deref().unwrap_or(DEFAULT_WORKSPACE);
        let search = Search::of(&self.left_stores(), workspace);
        for (store, error) in &search.unreadable {
            if let Way::Folder(_) = store.way {
                return Err(error.clone());
            } else if self.stack(&store.owner).is_err() && !self.is_interrupted() {
                let (id, place) = (&store.owner, store.describe(workspace));
                let warning = Diagnostic {
                    severity: Severity::Warning,
                    detail: error.to_string(),
                    help: Some(format!(
                        "if it has none, delete the lines of `{id}` from iac.lock"
                    )),
                    ..Diagnostic::error(format!(
                        "stack `{id}` has left the program, and may still have resources in {place}"
                    ))
                };
                (self.observer)(id, Event::Warning(&warning));
            }
        }
        let mut leftovers = Vec::new();
        for found in search.latest() {
            if self.heir(&found.state, workspace)?.is_none() {
                leftovers.push(self.leftover(found, &search, workspace)?);
            }
        }
        leftovers.sort_by(|a, b| a.stack.cmp(&b.stack));
        Ok(leftovers)
    }

    fn leftover(&self, found: &Found, search: &Search, workspace: &str) -> Result<Leftover> {
        let Found { store, state } = found;
        let has_folder = search.found.iter().any(|other| {
            let is_folder = matches!(other.store.way, Way::Folder(_));
            is_folder && other.store.owner == store.owner && other.state.supersedes(state)
        });
        let mut successor = None;
        for stack in self.stacks().iter().filter(|it| it.resembles(state)) {
            if successor.is_none() && stack.quick_state(workspace)?.lags_behind(state) {
                successor = Some(stack.id().to_owned());
            }
        }
        let file = store.files().and_then(|mut files| files.remove(workspace));
        Ok(Leftover {
            stack: store.owner.clone(),
            resources: state.managed(),
            orphaned_state: file.filter(|_| !has_folder),
            recorded_in: (!has_folder).then(|| store.describe(workspace)),
            successor,
        })
    }
}

impl Stack<'_> {
    /// A renamed stack leaves its old folder behind. Destroying that would destroy the new stack.
    pub(crate) fn refuse_if_renamed(&self, state: &State) -> Result<()> {
        for heir in self.project.stacks().iter().filter(|_| self.entry.removed) {
            if heir
                .quick_state(&self.portable_workspace())?
                .is_kin_of(state)
            {
                let (id, heir) = (self.id(), heir.id());
                let summary =
                    format!("refusing to destroy `{id}`: its state now belongs to `{heir}`");
                let left = match self.entry.is_in_users_folder() {
                    true => self.configuration_file(),
                    false => self.directory(),
                };
                return Err(Error::new(ErrorKind::Input, summary)
                    .help(format!("delete {}", left.display())));
            }
        }
        Ok(())
    }
}
