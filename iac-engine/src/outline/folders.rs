//! Which files in the user's folders are no input of the stacks there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use iac_core::manifest::{LEDGER_FILE, OUT_DIRECTORY, STATE_DIRECTORY, is_output_in_folder};

use crate::Project;

/// At the root, beside a stack that is written there.
const PROGRAM_FILES: [&str; 5] = [
    OUT_DIRECTORY,
    STATE_DIRECTORY,
    LEDGER_FILE,
    "Cargo.toml",
    "Cargo.lock",
];

#[derive(Clone, Default)]
pub(super) struct Folders {
    root: PathBuf,
    /// The folders of the user's that stacks and modules are written to.
    written: Vec<PathBuf>,
    /// How the paths end of the Rust files that made a block.
    sources: BTreeSet<String>,
}

impl Folders {
    pub fn of(project: &Project) -> Self {
        let entries = || {
            project
                .manifest
                .stacks
                .iter()
                .chain(&project.manifest.modules)
        };
        let written = entries().filter(|it| it.is_in_users_folder());
        let sources = BTreeSet::from_iter(entries().flat_map(|it| &it.sources).map(|it| &it.file));
        Self {
            root: project.root().to_owned(),
            written: written.map(|it| it.folder(project.root())).collect(),
            sources: sources.into_iter().cloned().collect(),
        }
    }

    pub fn is_output(&self, file: &Path) -> bool {
        let mut names = self
            .written
            .iter()
            .filter_map(|folder| first_name(file, folder));
        names.any(is_output_in_folder)
    }

    /// What a change to such a file means shows in the blocks.
    pub fn is_program(&self, file: &Path) -> bool {
        first_name(file, &self.root).is_some_and(|name| PROGRAM_FILES.contains(&name))
            || self.sources.iter().any(|source| file.ends_with(source))
    }
}

/// The first step from `folder` to `file`.
fn first_name<'f>(file: &'f Path, folder: &Path) -> Option<&'f str> {
    file.strip_prefix(folder).ok()?.iter().next()?.to_str()
}
