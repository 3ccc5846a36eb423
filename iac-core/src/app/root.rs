//! The root of the tree.

use std::fmt;
use std::panic::Location;
use std::path::PathBuf;
use std::sync::Arc;

use super::aspects::Aspects;
use super::builds;
use super::scope::Scope;
use super::stack::Stack;
use crate::base::diagnostic::Result;
use crate::base::naming::Naming;
use crate::base::{At, Format};
use crate::model::store::{Records, StackRecord, Store};
use crate::synth;
use crate::synth::Synthesis;
use crate::yaml;

/// All the stacks of a program. Clones share them.
///
/// ```no_run
/// use iac_core::prelude::*;
///
/// let app = App::new();
/// app.stack("hello").output("greeting", "Hello");
/// app.synth()?;
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct App {
    pub(crate) store: Arc<Store>,
    /// Apart from the store, which handles keep alive, as an aspect may hold a handle.
    pub(crate) aspects: Arc<Aspects>,
}

impl App {
    /// An app with no stacks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the folder that `iac.out` and `iac.state` are in, and that project paths start from.
    ///
    /// Without it the root is `IAC_ROOT`, else `CARGO_MANIFEST_DIR`, else the nearest folder upward
    /// with a `Cargo.toml`. A relative path starts from that default.
    pub fn root(self, root: impl Into<PathBuf>) -> Self {
        self.store.lock().root = Some(root.into());
        self
    }

    /// Sets the format. Without it the format is `IAC_FORMAT` (`json` or `hcl`), else JSON.
    pub fn format(self, format: Format) -> Self {
        self.store.lock().format = Some(format);
        self
    }

    /// Sets how elements are named, where a scope does not say otherwise.
    pub fn naming(self, naming: Naming) -> Self {
        let mut records = self.store.lock();
        records.naming = naming;
        records.drop_index();
        drop(records);
        self
    }

    /// Makes every warning an error, unless its code is allowed. `IAC_DENY_WARNINGS=1` does the same.
    ///
    /// The notices about `iac.lock` and left-over files stay warnings: they are about the past,
    /// which no change to the program mends.
    pub fn deny_warnings(&self) -> Self {
        self.store.lock().denies_warnings = true;
        self.clone()
    }

    /// Adds a stack: one configuration with one state. Its id names its folder and its state file.
    #[track_caller]
    pub fn stack(&self, id: impl AsRef<str>) -> Stack {
        self.add_stack(&mut self.store.lock(), id.as_ref(), StackRecord::default())
    }

    #[track_caller]
    pub(super) fn add_stack(&self, records: &mut Records, id: &str, record: StackRecord) -> Stack {
        let (stack, scope) = (records.stacks.len(), records.scopes.len());
        records.stacks.push(StackRecord { scope, ..record });
        Stack::new(Scope::create(
            self,
            records,
            id,
            None,
            stack,
            Location::caller(),
        ))
    }

    /// The stacks, in the order in which they were added.
    pub fn stacks(&self) -> Vec<Stack> {
        let records = self.store.lock();
        let scopes = records
            .stacks
            .iter()
            .map(|stack| stack.scope)
            .filter(|scope| !records.scopes[*scope].retired);
        scopes
            .map(|index| {
                Stack::new(Scope {
                    app: self.clone(),
                    index,
                })
            })
            .collect()
    }

    /// Runs the aspects, checks everything, builds the assets that need it and writes `iac.out`.
    /// Warnings go to standard error.
    ///
    /// # Errors
    ///
    /// Every mistake in the program at once, or a failure to write. Earlier output and state are
    /// then left as they were.
    #[track_caller]
    pub fn synth(&self) -> Result<Synthesis> {
        let at = Location::caller();
        let store = &self.store;
        let prepare = || {
            let records = store.indexed();
            let prepared = synth::prepare(store, &records, at)?;
            yaml::write_if_asked(store, &records, at)?;
            Ok(prepared)
        };
        self.aspects
            .while_applied(store, at, || builds::prepare(store, at, prepare))
            .and_then(|prepared| prepared.write(at))
            .inspect_err(|error| synth::write_diagnostics(error.diagnostics()))
    }

    /// Gives `read` the records as the aspects and validations leave them.
    pub(crate) fn after_aspects<R>(
        &self,
        at: At,
        read: impl FnOnce(&Arc<Store>, &Records) -> Result<R>,
    ) -> Result<R> {
        let store = &self.store;
        self.aspects
            .while_applied(store, at, || read(store, &store.indexed()))
    }
}

impl fmt::Debug for App {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("App").field(&self.stacks()).finish()
    }
}
