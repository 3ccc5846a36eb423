//! Refuses state that two stacks would share, or that would go when `iac.out` does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{Resolver, TO_ROOT, name_of, setting};
use crate::base::manifest::{OUT_DIRECTORY, StatePlace};
use crate::base::state_place::{LOCAL_PATHS, normalized};
use crate::document::{Block, Syntax};
use crate::print::inline;

impl Resolver<'_> {
    pub(in crate::resolve) fn check_state_locations(&mut self) {
        let records = self.records;
        let mut owners: HashMap<String, usize> = HashMap::new();
        for (stack, record) in records.stacks.iter().enumerate() {
            let scope = records.stack_scope(stack);
            if record.is_module || scope.retired {
                continue;
            }
            let element = self.stacks[stack].backend;
            self.enter(stack, element, self.backend_line(stack));
            let mut backends = self.written_backends(stack);
            if backends.len() > 1 {
                self.error(
                    "an override gives the stack a second backend",
                    "set it with `backend`, which replaces the default one",
                );
            }
            let Some(mut backend) = backends.pop() else {
                continue;
            };
            if record
                .overrides
                .iter()
                .any(|change| change.first_name() == Some("terraform"))
            {
                let reported = self.diagnostics.len();
                self.make_literal(&mut backend.body);
                if self.diagnostics.len() > reported {
                    continue;
                }
            }
            self.refuse_stranded_workspaces(stack, &backend);
            for place in self.places(stack, &backend) {
                let first = *owners.entry(place).or_insert(stack);
                let other = &records.stack_scope(first).id;
                // Two stacks with one id are reported as that.
                if !other.eq_ignore_ascii_case(&scope.id) {
                    let message = format!(
                        "`{}` would keep its state where `{other}` does, set at {}, and each would destroy the other's resources",
                        scope.id,
                        self.backend_line(first)
                    );
                    self.error(
                        message,
                        "give each stack a key, path, prefix or schema of its own",
                    );
                    break;
                }
            }
        }
    }

    /// CDKTF keeps the workspaces of local state in its output folder, where a port would miss them.
    fn refuse_stranded_workspaces(&mut self, stack: usize, backend: &Block) {
        let own = setting(&backend.body, &["workspace_dir"]).and_then(Syntax::as_text);
        let (Ok(root), Some(own)) = (&self.root, own) else {
            return;
        };
        let theirs = format!(
            "cdktf.out/stacks/{}/terraform.tfstate.d",
            self.records.stack_scope(stack).id
        );
        let has_any = |folder: PathBuf| {
            folder
                .read_dir()
                .is_ok_and(|mut children| children.next().is_some())
        };
        let own = own
            .strip_prefix(TO_ROOT)
            .map_or(own, |own| own.trim_start_matches('/'));
        if has_any(root.join(&theirs)) && !has_any(root.join(own)) {
            self.error(
                "the state of this stack's other workspaces is still in cdktf.out",
                format!("move {theirs} to {own}"),
            );
        }
    }

    fn backend_line(&self, stack: usize) -> crate::base::At {
        let element = self.stacks[stack].backend;
        element.map_or(self.records.stack_scope(stack).at, |element| {
            self.records.elements[element].at
        })
    }

    /// Texts that are equal for two backends if their state is in one place.
    fn places(&mut self, stack: usize, backend: &Block) -> Vec<String> {
        let name = name_of(backend);
        let settings = self.public_settings(stack, backend);
        let mut place = StatePlace {
            backend: name.to_owned(),
            settings: json_entries(&settings),
        };
        let root = self.root.clone();
        let root = root.unwrap_or_else(|_| PathBuf::from("/root/of/the/project"));
        let texts = match name {
            "local" => {
                place.rebase(&root.join(OUT_DIRECTORY).join("stacks/id"), &root);
                let paths = LOCAL_PATHS.iter();
                paths
                    .filter_map(|name| self.local_place(name, backend, &root))
                    .collect()
            }
            _ => Vec::from_iter((!place.is_open()).then(|| place.default_workspace())),
        };
        self.stacks[stack].state_place = Some(place);
        texts
    }

    fn local_place(&mut self, name: &str, backend: &Block, root: &Path) -> Option<String> {
        let out = normalized(&root.join(OUT_DIRECTORY));
        let path = setting(&backend.body, &[name])
            .and_then(Syntax::as_text)
            .unwrap_or_default();
        let path = normalized(&out.join("stacks/id").join(path));
        if path.starts_with(&out) {
            self.error(
                format!("the backend's `{name}` is inside {OUT_DIRECTORY}, so deleting that folder would lose state"),
                "set it on `backend::Local`, to a path outside that folder",
            );
            return None;
        }
        if path == normalized(root) && name == "path" {
            self.error("the backend's `path` is the project's root", "name a file");
        }
        // Some file systems ignore case.
        Some(format!("local {}", path.display()).to_lowercase())
    }
}

fn json_entries(entries: &[(Syntax, Syntax)]) -> Map<String, Value> {
    let entry = |(key, value): &(Syntax, Syntax)| Some((key.as_text()?.to_owned(), json(value)));
    entries.iter().filter_map(entry).collect()
}

/// A backend's settings are constants.
fn json(value: &Syntax) -> Value {
    match value {
        Syntax::Text(text) => Value::from(&**text),
        Syntax::List(items) => items.iter().map(json).collect(),
        Syntax::Object(entries) => Value::Object(json_entries(entries)),
        other => serde_json::from_str(&inline(other)).unwrap_or_default(),
    }
}
