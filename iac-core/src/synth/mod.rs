//! Synthesis: compiling, printing and writing, in that order.

mod abandoned;
mod assets;
pub(crate) mod compile;
mod departed;
mod describe;
mod files;
mod judge;
mod pins;
mod remember;
mod secrets;
mod setters;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use self::write::write_diagnostics;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::manifest::{Manifest, StackEntry};
use crate::base::report::Report;
use crate::base::setter::Setter;
use crate::base::{At, Format};
use crate::check::Audience;
use crate::ledger::Current;
use crate::model::asset::Snapshot;
use crate::model::levels::{Level, Levels};
use crate::model::settings;
use crate::model::store::{Records, Store};
use crate::print::print;

/// What [`App::synth`](crate::App::synth) wrote.
#[derive(Clone, Debug)]
pub struct Synthesis {
    root: PathBuf,
    manifest: Manifest,
    warnings: Vec<Diagnostic>,
}

impl Synthesis {
    /// The project's root, which holds `iac.out` and `iac.state`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder to run the engine in for the stack `id`.
    pub fn stack_directory(&self, id: &str) -> Option<PathBuf> {
        let stack = self
            .manifest
            .stacks
            .iter()
            .chain(&self.manifest.modules)
            .find(|stack| stack.id == id)?;
        Some(stack.folder(&self.root))
    }

    /// The content of `manifest.json`: the stacks, in the order to deploy them.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The warnings, which also went to standard error.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// One stack, ready to be written.
struct Written {
    entry: StackEntry,
    text: String,
    pins: pins::Pins,
    is_module: bool,
    assets: BTreeMap<String, Rc<dyn Snapshot>>,
}

/// An app without mistakes, as the files to write. It no longer needs the records.
pub(crate) struct Prepared {
    root: PathBuf,
    stacks: Vec<Written>,
    setters: Vec<Vec<Setter>>,
    program: Vec<Current>,
    levels: Levels,
    warnings: Vec<Diagnostic>,
    /// The file that gets the manifest, if that is all to be written.
    pub listing: Option<PathBuf>,
}

/// Compiles and prints every stack. `at` is blamed for a mistake in the app's settings.
pub(crate) fn prepare(store: &Arc<Store>, records: &Records, at: At) -> Result<Prepared> {
    let mut report = Report::default();
    let root = settings::root(records, at)
        .map_err(|problem| report.add(problem))
        .unwrap_or_default();
    let format = settings::format(records, at)
        .map_err(|problem| report.add(problem))
        .unwrap_or_default();
    let (resolved, found) = compile::app(store, records, Audience::Engine);
    report.merge(found);
    report.extend(abandoned::states(records, &root));
    let warnings = report.finish()?;
    let (mut order, _) = resolved.sort_stacks();
    order.retain(|stack| !records.stack_scope(*stack).retired);
    let mut tables = setters::Tables::default();
    let describe = |&stack: &usize| describe::stack(&resolved, stack, format, &root, &mut tables);
    Ok(Prepared {
        stacks: order.iter().map(describe).collect(),
        setters: tables.tables,
        program: remember::program(&resolved, &order),
        levels: Levels::of(records),
        root,
        warnings,
        listing: None,
    })
}

impl Prepared {
    /// Writes `iac.out` and the ledger, and sends the warnings to standard error.
    pub fn write(mut self, at: At) -> Result<Synthesis> {
        let manifest = write::all(&mut self, at)?;
        let Self {
            root,
            levels,
            mut warnings,
            ..
        } = self;
        // What writing finds cannot be denied, since it comes too late to stop anything.
        warnings.retain(|warning| levels.level(warning) != Level::Allow);
        for warning in &warnings {
            use std::io::Write;
            // A closed standard error is no reason to fail.
            let _ = writeln!(std::io::stderr(), "{warning}\n");
        }
        Ok(Synthesis {
            root,
            manifest,
            warnings,
        })
    }
}

/// Checks the app as it stands.
pub(crate) fn warnings(store: &Arc<Store>) -> Result<Vec<Diagnostic>> {
    compile::app(store, &store.indexed(), Audience::Engine)
        .1
        .finish()
}

pub(crate) fn stack_text(
    store: &Arc<Store>,
    records: &Records,
    stack: usize,
    format: Format,
) -> Result<String> {
    let (resolved, report) = compile::app(store, records, Audience::Engine);
    report.finish()?;
    Ok(print(&resolved.documents[stack], format).text)
}

pub(crate) fn element_text(store: &Arc<Store>, element: usize, format: Format) -> Result<String> {
    let document = compile::element(store, &store.indexed(), element)?;
    Ok(print(&document, format).text)
}
