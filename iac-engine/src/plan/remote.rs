//! Plans that a service makes and keeps. Their file only names the run.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::overlay::Overlay;
use crate::error::quoted;
use crate::outline::files;
use crate::process::Reply;
use crate::{Error, ErrorKind, Plan, Progress, Result, Stack};

const FORMAT_KEY: &str = "remote_plan_format";

impl Plan<'_> {
    /// Has the engine plan, in a way that a service allows and that can be read afterwards.
    pub(super) fn make_anywhere(&mut self, overlay: &Overlay) -> Result<Reply> {
        // A run that is saved can be applied in the service's own pages, and a preview must not be.
        if self.stack.is_in_cloud() && !overlay.is_empty() && !self.options.destroy {
            let reply = self.speculate(overlay)?;
            if reply.remote_run().is_some() {
                return Ok(reply);
            }
        }
        let reply = self.make(overlay, true)?;
        self.saved_run = reply.remote_run().map(|run| run.url.to_owned());
        self.follows_repository = reply.met_a_connected_repository();
        match self.follows_repository {
            true => self.speculate(overlay),
            false => Ok(reply),
        }
    }

    fn speculate(&self, overlay: &Overlay) -> Result<Reply> {
        let reply = self.make(overlay, false)?;
        if let Some(run) = reply.remote_run() {
            let bookmark = json!({ FORMAT_KEY: 1, "run_id": run.id, "hostname": run.host });
            let written = fs::write(self.file(), bookmark.to_string());
            written.map_err(|error| Error::io("write", &self.file(), error))?;
        }
        Ok(reply)
    }

    /// Whether a service made it, and would apply it.
    pub(super) fn is_remote(&self) -> bool {
        let read = || serde_json::from_slice::<Value>(&fs::read(self.file()).ok()?).ok();
        self.stack.is_in_cloud() && read().is_some_and(|it| it.get(FORMAT_KEY).is_some())
    }

    /// The engine has no command that discards a run.
    pub(crate) fn warn_if_left_in_service(&self) {
        if let Some(url) = &self.saved_run {
            self.stack.warn_that(
                "the service keeps the plan that is refused here, and would apply it".to_owned(),
                format!("discard it at {url}"),
            );
        }
    }

    /// Stopping the engine only ends the relay.
    pub(super) fn note_that_run_goes_on(&mut self, apply: &Reply) {
        let Some(run) = apply.remote_run() else {
            return;
        };
        let open = self.record.changes.iter_mut();
        for change in open.filter(|it| it.progress == Progress::Planned) {
            change.progress = Progress::Incomplete;
        }
        self.stack.warn_that(
            format!("the apply of `{}` goes on in the service", self.stack.id()),
            format!("follow or cancel it at {}", run.url),
        );
    }

    pub(crate) fn refuse_if_speculative(&self) -> Result<()> {
        if !(self.follows_repository && self.has_changes()) {
            return Ok(());
        }
        let id = self.stack.id();
        let summary = format!(
            "the workspace of `{id}` is connected to a repository, so its plan can only be shown"
        );
        Err(Error::new(ErrorKind::Engine, summary).help(
            "nothing was applied. Disconnect the workspace from version control to deploy it with iac",
        ))
    }
}

impl Stack<'_> {
    pub(crate) fn is_in_cloud(&self) -> bool {
        self.place().is_some_and(|it| it.backend == "cloud")
    }

    /// A run that lacks a file need not fail: an empty `fileset` plans to destroy what it stood for.
    pub(super) fn refuse_if_not_uploaded(&self, plan: &Reply) -> Result<()> {
        if plan.remote_run().is_none() {
            return Ok(());
        }
        let real = |path: &Path| path.canonicalize().ok();
        let folder = self.directory();
        let uploaded = real(plan.uploaded_folder().map_or(&folder, Path::new));
        let named = files::named_in(&self.configuration()?, &folder);
        let mut missing: Vec<_> = named
            .iter()
            .filter_map(|it| real(Path::new(it.trim_end_matches('/'))))
            .collect();
        missing.retain(|path| !uploaded.as_ref().is_some_and(|it| path.starts_with(it)));
        if missing.is_empty() {
            return Ok(());
        }
        let root = real(self.project.root()).unwrap_or_default();
        let short = |path: &Path| {
            path.strip_prefix(&root)
                .unwrap_or(path)
                .display()
                .to_string()
        };
        let summary = format!(
            "`{}` runs in a service, which is not sent {}",
            self.id(),
            quoted(missing.iter().map(|path| short(path)))
        );
        Err(Error::new(ErrorKind::Input, summary).help(format!(
            "set the workspace's working directory to `{}`, and list `target/` in a `.terraformignore`\n\
             at the project's root. Or set its execution mode to local",
            short(&real(&folder).unwrap_or_default())
        )))
    }
}
