//! `watch`: a synthesis after each save.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use iac_core::manifest::{LEDGER_FILE, OUT_DIRECTORY, STATE_DIRECTORY};
use iac_engine::Outline;
use notify::{Event, RecursiveMode, Watcher};

use crate::args::Build;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use crate::{cargo, synthesis};

/// An editor saves in several steps.
const SETTLING: Duration = Duration::from_millis(100);
/// What a synthesis writes, which must not start the next.
const WRITTEN: [&str; 4] = [OUT_DIRECTORY, STATE_DIRECTORY, LEDGER_FILE, "Cargo.lock"];

pub fn watch(build: &Build, screen: &Screen) -> Result<u8> {
    let workspace = cargo::workspace(build)?;
    let (top, target) = (
        workspace.workspace_root.as_std_path(),
        &workspace.target_directory,
    );
    let is_source = |path: &Path| {
        let mut names = path
            .strip_prefix(top)
            .unwrap_or(path)
            .iter()
            .map(|it| it.to_string_lossy());
        !path.starts_with(target)
            && !names.any(|name| name.starts_with('.') || WRITTEN.contains(&&*name))
    };
    let cannot_watch = |error: notify::Error| Failure::io("watch", top, error);
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
    watcher
        .watch(top, RecursiveMode::NonRecursive)
        .map_err(cannot_watch)?;
    let (mut last, mut saved) = (None::<Outline>, Vec::<PathBuf>::new());
    loop {
        // One by one, which leaves out the many folders of the build.
        let entries = top
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        for folder in entries.filter(|path| path.is_dir() && is_source(path)) {
            watcher
                .watch(&folder, RecursiveMode::Recursive)
                .map_err(cannot_watch)?;
        }
        match synthesis::synthesize(build, screen).and_then(|project| Ok(project.outline()?)) {
            Ok(outline) => {
                if let Some(last) = &last {
                    screen.result(&ui::diff::render(
                        &outline.diff(last, &saved),
                        "the last synthesis",
                    ));
                }
                (last, saved) = (Some(outline), Vec::new());
            }
            Err(failure) => screen.status(&failure.render()),
        }
        screen.status("Waiting for a change. Ctrl-C ends this.");
        let mut is_due = false;
        while let Some(event) = if is_due {
            events.recv_timeout(SETTLING).ok()
        } else {
            events.recv().ok()
        } {
            let event = event.map_err(cannot_watch)?;
            for path in event
                .paths
                .iter()
                .filter(|it| !event.kind.is_access() && is_source(it))
                .filter(|it| last.as_ref().is_none_or(|last| !last.is_output(it)))
            {
                is_due = true;
                saved.extend((!saved.contains(path)).then(|| path.clone()));
            }
        }
    }
}
