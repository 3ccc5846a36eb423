//! Stacks that left the program while they still had resources.

use std::fs;
use std::path::PathBuf;

use iac_core::manifest::STATE_DIRECTORY;
use serde::Serialize;

use crate::state::State;
use crate::{Error, ErrorKind, Project, Result, Stack};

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
}

impl Project {
    /// The stacks that left the program and still have resources.
    pub fn leftovers(&self) -> Result<Vec<Leftover>> {
        let mut states = self.orphaned_states();
        for stack in self.all_stacks().iter().filter(|s| s.entry.removed) {
            states.push((stack.id().to_owned(), stack.state()?, None));
        }
        let mut leftovers = Vec::new();
        for (stack, state, orphaned_state) in states {
            let resources = state.managed();
            // Reading every stack's state would slow each command, so only likely heirs are asked.
            let mut likely = self.stacks();
            likely.retain(|live| resources.iter().any(|r| live.source_of(r).is_some()));
            if !resources.is_empty() && heir(&state, &likely)?.is_none() {
                leftovers.push(Leftover {
                    stack,
                    resources,
                    orphaned_state,
                });
            }
        }
        leftovers.sort_by(|a, b| a.stack.cmp(&b.stack));
        Ok(leftovers)
    }

    /// Default state files whose stack is not in the manifest, as after deleting `iac.out`.
    fn orphaned_states(&self) -> Vec<(String, State, Option<PathBuf>)> {
        let known: Vec<_> = self.all_stacks().iter().map(Stack::id).collect();
        let files = fs::read_dir(self.root().join(STATE_DIRECTORY));
        let files = files.into_iter().flatten().flatten();
        files
            .filter_map(|file| {
                let name = file.file_name();
                let id = name.to_str()?.strip_suffix(".tfstate")?;
                let bytes = (!known.contains(&id)).then(|| fs::read(file.path()).ok())??;
                let state = serde_json::from_slice(&bytes).ok()?;
                Some((id.to_owned(), state, Some(file.path())))
            })
            .collect()
    }
}

impl Stack<'_> {
    /// A renamed stack leaves its old folder behind. Destroying that would destroy the new stack.
    pub(crate) fn refuse_if_renamed(&self, state: &State) -> Result<()> {
        if self.entry.removed
            && let Some(heir) = heir(state, &self.project.stacks())?
        {
            let id = self.id();
            let summary = format!("refusing to destroy `{id}`: its state now belongs to `{heir}`");
            return Err(Error::new(ErrorKind::Input, summary)
                .help(format!("delete {}", self.directory().display())));
        }
        Ok(())
    }
}

/// The stack whose state is this one, or began as a copy of it.
fn heir<'a>(state: &State, candidates: &[Stack<'a>]) -> Result<Option<&'a str>> {
    for candidate in candidates {
        if candidate.state()?.lineage == state.lineage {
            return Ok(Some(candidate.id()));
        }
    }
    Ok(None)
}
