//! What an apply set out to do, for the run after one that ended badly.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use iac_core::manifest::STATE_DIRECTORY;

use crate::Stack;

/// The first line. Each further one is an address.
const HEADING: &str = "format 1";

/// It is a help and no guard: where it cannot be written, the apply goes ahead.
pub(crate) struct Journal {
    path: PathBuf,
}

impl Journal {
    /// The objects that were being created. The engine stores its state only now and then, so a
    /// killed one forgets what it has just made.
    pub fn of_creations(stack: Stack<'_>) -> Self {
        Self::named(stack, "applying")
    }

    /// The objects that a state which could not be stored is meant to lack.
    pub fn of_removals(stack: Stack<'_>) -> Self {
        Self::named(stack, "removing")
    }

    fn named(stack: Stack<'_>, ending: &str) -> Self {
        let name = format!("{}.{}.{ending}", stack.id(), stack.workspace());
        let path = stack.project.root().join(STATE_DIRECTORY).join(name);
        Self { path }
    }

    pub fn note(&self, address: &str) {
        let append = || -> io::Result<()> {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::options().create(true).append(true).open(&self.path)?;
            let is_new = file.metadata()?.len() == 0;
            let heading = if is_new {
                format!("{HEADING}\n")
            } else {
                String::new()
            };
            file.write_all(format!("{heading}{address}\n").as_bytes())
        };
        let _ = append();
    }

    pub fn addresses(&self) -> BTreeSet<String> {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        text.lines().skip(1).map(str::to_owned).collect()
    }

    /// Forgets the addresses that are no longer in doubt.
    pub fn retain(&self, is_in_doubt: impl Fn(&str) -> bool) {
        let addresses = self.addresses();
        let _ = fs::remove_file(&self.path);
        let in_doubt = addresses.iter().filter(|address| is_in_doubt(address));
        in_doubt.for_each(|address| self.note(address));
    }
}
