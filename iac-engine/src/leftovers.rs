//! Stacks that left the program while they still had resources.

use std::fs;
use std::path::PathBuf;

use iac_core::manifest::STATE_DIRECTORY;
use serde::Serialize;

use crate::state::State;
use crate::{Project, Result, Stack};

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
        let mut leftovers = self.orphaned_states();
        for stack in self.all_stacks().iter().filter(|s| s.entry.removed) {
            leftovers.push(Leftover {
                stack: stack.id().to_owned(),
                resources: stack.resources()?,
                orphaned_state: None,
            });
        }
        leftovers.retain(|leftover| !leftover.resources.is_empty());
        leftovers.sort_by(|a, b| a.stack.cmp(&b.stack));
        Ok(leftovers)
    }

    /// Default state files whose stack is not in the manifest, as after deleting `iac.out`.
    fn orphaned_states(&self) -> Vec<Leftover> {
        let known: Vec<_> = self.all_stacks().iter().map(Stack::id).collect();
        let files = fs::read_dir(self.root().join(STATE_DIRECTORY));
        let files = files.into_iter().flatten().flatten();
        files
            .filter_map(|file| {
                let name = file.file_name();
                let id = name.to_str()?.strip_suffix(".tfstate")?;
                let bytes = (!known.contains(&id)).then(|| fs::read(file.path()).ok())??;
                Some(Leftover {
                    stack: id.to_owned(),
                    resources: serde_json::from_slice::<State>(&bytes).ok()?.managed(),
                    orphaned_state: Some(file.path()),
                })
            })
            .collect()
    }
}
