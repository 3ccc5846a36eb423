//! What someone should know of a conversion, though the proof has nothing against it.

use iac_codegen::outline::is_override;

use super::{ModuleSource, Project};

impl Project {
    /// Each is a summary and what to do about it.
    pub fn cautions(&self) -> Vec<(String, &'static str)> {
        let mut found = Vec::new();
        for configuration in self.configurations() {
            for file in &configuration.files {
                if configuration.unread.contains(file) {
                    found.push((
                        format!("{file} is not converted, since only the other engine reads it"),
                        "it moves with the originals; --engine chooses which files count",
                    ));
                } else if is_override(file.rsplit('/').next().unwrap_or(file)) {
                    found.push((
                        format!("{file} is merged into the program"),
                        "if it is a personal file, take its values out before you commit",
                    ));
                }
            }
        }
        found.extend(self.local_modules_left().into_iter().map(|folder| {
            (
                format!("the module in {folder} stays HCL"),
                "it gets bindings; a module becomes Rust if it is inside a converted folder, without --keep-modules",
            )
        }));
        if self.stacks.len() > 1 {
            let readers = self.configurations().flat_map(|it| it.all("data"));
            let readers = readers.filter(|it| it.label(0) == "terraform_remote_state");
            found.extend(readers.map(|it| {
                (
                    format!("{}: reading a state does not order the stacks", it.place),
                    "if it is the state of another stack of this program, call `depends_on` on the stack that reads it",
                )
            }));
        }
        found
    }

    fn local_modules_left(&self) -> Vec<String> {
        let sources = self.configurations().flat_map(|caller| {
            let calls = caller.all("module");
            calls.filter_map(|call| ModuleSource::of(call, &caller.folder).ok())
        });
        let mut folders = Vec::from_iter(sources.filter_map(|source| match source {
            ModuleSource::Local(folder) if self.module(&folder).is_none() => Some(folder),
            _ => None,
        }));
        folders.sort();
        folders.dedup();
        folders
    }
}
