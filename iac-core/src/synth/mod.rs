//! Synthesis: resolution, checks, printing and writing, in that order.

mod abandoned;
mod assets;
mod describe;
mod files;
mod remember;
mod secrets;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::manifest::{Manifest, OUT_DIRECTORY, StackEntry};
use crate::base::{At, Format};
use crate::check;
use crate::document::Document;
use crate::ledger::Current;
use crate::model::asset::Snapshot;
use crate::model::settings;
use crate::model::store::{Records, Store};
use crate::print::print;
use crate::resolve::Resolver;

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
        Some(self.root.join(OUT_DIRECTORY).join(&stack.directory))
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

/// An app that is resolved and checked.
struct Compiled<'a> {
    resolver: Resolver<'a>,
    documents: Vec<Document>,
    /// The stacks, each after those that it depends on.
    order: Vec<usize>,
}

/// One stack, ready to be written.
struct Written {
    entry: StackEntry,
    text: String,
    is_module: bool,
    assets: BTreeMap<String, Rc<dyn Snapshot>>,
}

fn compile<'a>(store: &'a Arc<Store>, records: &'a Records) -> Compiled<'a> {
    let mut compiled = compile_for_any_output(store, records);
    check::for_engine(&mut compiled.resolver, store);
    compiled
}

fn compile_for_any_output<'a>(store: &'a Arc<Store>, records: &'a Records) -> Compiled<'a> {
    let mut resolver = Resolver::run(store, records);
    check::elements(&mut resolver, store);
    let documents = resolver.finish_stacks();
    let mut order = check::stack_order(&mut resolver);
    order.retain(|stack| !records.stack_scope(*stack).retired);
    Compiled {
        resolver,
        documents,
        order,
    }
}

/// The warnings, or else everything with the errors first. One mistake met twice is told once.
fn judge(mut diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
    if diagnostics.first().is_some_and(Diagnostic::is_error) {
        Err(Error::new(diagnostics))
    } else {
        Ok(diagnostics)
    }
}

/// An app without mistakes, as the files to write. It no longer needs the records.
pub(crate) struct Prepared {
    root: PathBuf,
    stacks: Vec<Written>,
    program: Vec<Current>,
    warnings: Vec<Diagnostic>,
}

/// Compiles and prints every stack. `at` is blamed for a mistake in the app's settings.
pub(crate) fn prepare(store: &Arc<Store>, records: &Records, at: At) -> Result<Prepared> {
    let mut diagnostics = Vec::new();
    let root = settings::root(records, at)
        .map_err(|problem| diagnostics.push(problem))
        .unwrap_or_default();
    let format = settings::format(records, at)
        .map_err(|problem| diagnostics.push(problem))
        .unwrap_or_default();
    let mut compiled = compile(store, records);
    diagnostics.append(&mut compiled.resolver.diagnostics);
    diagnostics.extend(abandoned::states(records, &root));
    let warnings = judge(diagnostics)?;
    let describe = |&stack: &usize| describe::stack(&compiled, stack, format, &root);
    Ok(Prepared {
        stacks: compiled.order.iter().map(describe).collect(),
        program: remember::program(&compiled),
        root,
        warnings,
    })
}

impl Prepared {
    /// Writes `iac.out` and the ledger, and sends the warnings to standard error.
    pub fn write(self, at: At) -> Result<Synthesis> {
        let Self {
            root,
            stacks,
            program,
            mut warnings,
        } = self;
        let manifest = write::all(&root, stacks, &program, &mut warnings, at)?;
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
    judge(compile(store, &store.lock()).resolver.diagnostics)
}

pub(crate) fn stack_text(
    store: &Arc<Store>,
    records: &Records,
    stack: usize,
    format: Format,
) -> Result<String> {
    let compiled = compile(store, records);
    judge(compiled.resolver.diagnostics)?;
    Ok(print(&compiled.documents[stack], format).text)
}

/// The resolved app, if it passes the checks that hold without an engine too.
pub(crate) fn checked<'a>(store: &'a Arc<Store>, records: &'a Records) -> Result<Resolver<'a>> {
    let mut resolver = compile_for_any_output(store, records).resolver;
    judge(std::mem::take(&mut resolver.diagnostics))?;
    Ok(resolver)
}

pub(crate) fn element_text(store: &Arc<Store>, element: usize, format: Format) -> Result<String> {
    let records = store.lock();
    let Compiled {
        mut resolver,
        mut documents,
        ..
    } = compile(store, &records);
    let path = records.path(element);
    resolver
        .diagnostics
        .retain(|diagnostic| diagnostic.path() == path);
    judge(resolver.diagnostics)?;
    let mut document = documents.swap_remove(records.stack_of(element));
    let holder = match records.elements[element].kind() {
        crate::schema::NodeKind::Backend => None,
        _ => records.elements[element].meta().check.or(Some(element)),
    };
    let is_own = |origin: &crate::document::Origin| {
        origin.element == holder && (holder.is_some() || &*origin.address == "terraform")
    };
    document
        .blocks
        .retain(|block| block.origin.as_ref().is_some_and(is_own));
    Ok(print(&document, format).text)
}
