//! Guards for a stack's folder, which other programs can write to.

use iac_core::manifest::OUT_DIRECTORY;

use crate::state::copies::names_in;
use crate::{Error, ErrorKind, Result, Stack};

const CONFIGURATIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

impl Stack<'_> {
    pub(crate) fn refuse_if_resynthesized(&self) -> Result<()> {
        let out = self.project.root().join(OUT_DIRECTORY);
        if self.project.manifest.revision(self.entry, &out) == self.revision() {
            return Ok(());
        }
        let summary = format!(
            "another synthesis has rewritten `{}` since this run began",
            self.id()
        );
        Err(Error::new(ErrorKind::ProgramChanged, summary)
            .help("nothing of it was applied; run again"))
    }

    pub(super) fn warn_of_foreign_files(&self) {
        let in_a_clone = match self.entry.is_in_users_folder() {
            true => "Synthesis refuses such a folder until it has iac's own file",
            false => "A fresh clone would plan without it",
        };
        for name in names_in(&self.directory()) {
            let is_read =
                CONFIGURATIONS.iter().any(|end| name.ends_with(end)) && !name.starts_with('.');
            if is_read && name != self.entry.file {
                self.warn_that(
                    format!(
                        "the program did not write {}, and the engine reads it too",
                        self.directory().join(name).display()
                    ),
                    format!("declare what it holds in the program, then delete it. {in_a_clone}"),
                );
            }
        }
    }
}
