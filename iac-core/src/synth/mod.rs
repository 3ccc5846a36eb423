//! Synthesis: aspects, resolution, checks, printing and writing, in that order.

mod abandoned;
pub(crate) mod aspects;
mod assets;
mod describe;
mod files;
mod remember;
mod secrets;
pub(crate) mod settings;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::asset::Snapshot;
use crate::check;
use crate::document::Document;
use crate::error::{Diagnostic, Error, Result};
use crate::manifest::{Manifest, OUT_DIRECTORY, StackEntry};
use crate::print::print;
use crate::resolve::Resolver;
use crate::term::At;
use crate::tree::app::{App, Format};
use crate::tree::stack::Stack;
use crate::tree::store::{State, Store};

/// What [`App::synth`] wrote.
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

fn compile<'a>(store: &'a Arc<Store>, state: &'a State) -> Compiled<'a> {
    let mut compiled = compile_for_any_output(store, state);
    check::for_engine(&mut compiled.resolver, store);
    compiled
}

fn compile_for_any_output<'a>(store: &'a Arc<Store>, state: &'a State) -> Compiled<'a> {
    let mut resolver = Resolver::run(store, state);
    check::elements(&mut resolver, store);
    let documents = resolver.finish_stacks();
    let mut order = check::stack_order(&mut resolver);
    order.retain(|stack| !state.stack_scope(*stack).retired);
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

pub(crate) fn synth(app: &App, at: At) -> Result<Synthesis> {
    let (root, stacks, program, mut warnings) =
        app.aspects.with_applied(&app.store, at, |state| {
            let mut diagnostics = Vec::new();
            let root = settings::root(state, at)
                .map_err(|problem| diagnostics.push(problem))
                .unwrap_or_default();
            let format = settings::format(state, at)
                .map_err(|problem| diagnostics.push(problem))
                .unwrap_or_default();
            let mut compiled = compile(&app.store, state);
            diagnostics.append(&mut compiled.resolver.diagnostics);
            diagnostics.extend(abandoned::states(state, &root));
            let warnings = judge(diagnostics)?;
            let stacks = compiled
                .order
                .iter()
                .map(|&stack| describe::stack(&compiled, stack, format, &root))
                .collect();
            Ok((root, stacks, remember::program(&compiled), warnings))
        })?;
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

/// Checks the app as it stands.
pub(crate) fn warnings(store: &Arc<Store>) -> Result<Vec<Diagnostic>> {
    judge(compile(store, &store.lock()).resolver.diagnostics)
}

pub(crate) fn stack_text(stack: &Stack, format: Format, at: At) -> Result<String> {
    let (app, index) = (&stack.app, stack.stack_index());
    app.aspects.with_applied(&app.store, at, |state| {
        let compiled = compile(&app.store, state);
        judge(compiled.resolver.diagnostics)?;
        Ok(print(&compiled.documents[index], format).text)
    })
}

/// Runs `read` on the app once it has passed the checks that hold without an engine too.
pub(crate) fn with_checked<R>(
    app: &App,
    at: At,
    read: impl FnOnce(&Resolver<'_>) -> Result<R>,
) -> Result<R> {
    app.aspects.with_applied(&app.store, at, |state| {
        let mut resolver = compile_for_any_output(&app.store, state).resolver;
        judge(std::mem::take(&mut resolver.diagnostics))?;
        read(&resolver)
    })
}

pub(crate) fn element_text(store: &Arc<Store>, element: usize, format: Format) -> Result<String> {
    let state = store.lock();
    let Compiled {
        mut resolver,
        mut documents,
        ..
    } = compile(store, &state);
    let path = state.path(element);
    resolver
        .diagnostics
        .retain(|diagnostic| diagnostic.path() == path);
    judge(resolver.diagnostics)?;
    let mut document = documents.swap_remove(state.stack_of(element));
    let holder = match state.elements[element].kind() {
        crate::NodeKind::Backend => None,
        _ => state.elements[element].meta().check.or(Some(element)),
    };
    let is_own = |origin: &crate::document::Origin| {
        origin.element == holder && (holder.is_some() || &*origin.address == "terraform")
    };
    document
        .blocks
        .retain(|block| block.origin.as_ref().is_some_and(is_own));
    Ok(print(&document, format).text)
}
