//! Refuses state that two stacks would share, or that would go when `iac.out` does.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::OUT_DIRECTORY;
use crate::base::report::Report;
use crate::base::state_place::{LOCAL_PATHS, normalized};
use crate::document::{Block, Syntax, setting};
use crate::model::settings::root_or_stand_in;
use crate::resolve::Resolved;

pub(super) fn check(app: &Resolved<'_>, report: &mut Report) {
    let records = app.records;
    let mut owners: HashMap<String, usize> = HashMap::new();
    for (stack, facts) in app.stacks.iter().enumerate() {
        let (Some(backend), Some(place)) = (&facts.backend, &facts.state_place) else {
            continue;
        };
        let mut check = BackendCheck {
            app,
            stack,
            backend,
            report,
        };
        check.refuse_stranded_workspaces();
        // Texts that are equal for two backends if their state is in one place.
        let places: Vec<String> = match backend.backend_name() {
            "local" => LOCAL_PATHS
                .iter()
                .filter_map(|name| check.local_place(name))
                .collect(),
            _ => Vec::from_iter((!place.is_open()).then(|| place.default_workspace())),
        };
        let id = &records.stack_scope(stack).id;
        for place in places {
            let first = *owners.entry(place).or_insert(stack);
            let other = &records.stack_scope(first).id;
            // Two stacks with one id are reported as that.
            if !other.eq_ignore_ascii_case(id) {
                let message = format!(
                    "`{id}` would keep its state where `{other}` does, set at {}, and each would destroy the other's resources",
                    records.backend_line(first)
                );
                check.error(
                    message,
                    "give each stack a key, path, prefix or schema of its own",
                );
                break;
            }
        }
    }
}

struct BackendCheck<'a> {
    app: &'a Resolved<'a>,
    stack: usize,
    backend: &'a Block,
    report: &'a mut Report,
}

impl BackendCheck<'_> {
    fn error(&mut self, message: impl Into<String>, remedy: impl Into<String>) {
        let records = self.app.records;
        let path = match records.index.backend(self.stack) {
            Some(element) => records.path(element),
            None => records.stack_scope(self.stack).id.clone(),
        };
        let error = Diagnostic::error(
            Code::UnsafeState,
            records.backend_line(self.stack),
            message,
            remedy,
        );
        self.report.add(error.in_path(path));
    }

    /// CDKTF keeps the workspaces of local state in its output folder, where a port would miss them.
    fn refuse_stranded_workspaces(&mut self) {
        let own = setting(&self.backend.body, &["workspace_dir"]).and_then(Syntax::as_text);
        let (Ok(root), Some(own)) = (&self.app.root, own) else {
            return;
        };
        let theirs = format!(
            "cdktf.out/stacks/{}/terraform.tfstate.d",
            self.app.records.stack_scope(self.stack).id
        );
        let has_any = |folder: PathBuf| {
            folder
                .read_dir()
                .is_ok_and(|mut children| children.next().is_some())
        };
        let own = match own.starts_with('/') {
            true => own.to_owned(),
            false => self.app.records.path_from_root(self.stack, own),
        };
        if has_any(root.join(&theirs)) && !has_any(root.join(&own)) && own != theirs {
            self.error(
                "the state of this stack's other workspaces is still in cdktf.out",
                format!("move {theirs} to {own}"),
            );
        }
    }

    fn local_place(&mut self, name: &str) -> Option<String> {
        let root = root_or_stand_in(&self.app.root);
        let out = normalized(&root.join(OUT_DIRECTORY));
        let path = setting(&self.backend.body, &[name])
            .and_then(Syntax::as_text)
            .unwrap_or_default();
        let path = normalized(&root.join(self.app.records.folder(self.stack)).join(path));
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
