//! The root of the tree.

use std::fmt;
use std::panic::Location;
use std::path::PathBuf;
use std::sync::Arc;

use super::naming::Naming;
use super::scope::Scope;
use super::stack::Stack;
use super::store::{StackRecord, Store};
use crate::error::Result;
use crate::synth::aspects::Aspects;
use crate::synth::{self, Synthesis};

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

/// The syntax of the written configuration. Both mean the same to the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `main.tf.json`.
    #[default]
    Json,
    /// `main.tf`.
    Hcl,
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
        self.store.lock().naming = naming;
        self
    }

    /// Adds a stack: one configuration with one state. Its id names its folder and its state file.
    #[track_caller]
    pub fn stack(&self, id: impl AsRef<str>) -> Stack {
        let id = id.as_ref();
        let mut state = self.store.lock();
        let (stack, scope) = (state.stacks.len(), state.scopes.len());
        state.stacks.push(StackRecord {
            scope,
            ..StackRecord::default()
        });
        Stack::new(Scope::create(
            self,
            &mut state,
            id,
            None,
            stack,
            Location::caller(),
        ))
    }

    /// The stacks, in the order in which they were added.
    pub fn stacks(&self) -> Vec<Stack> {
        let state = self.store.lock();
        let scopes = state
            .stacks
            .iter()
            .map(|stack| stack.scope)
            .filter(|scope| !state.scopes[*scope].retired);
        scopes
            .map(|index| {
                Stack::new(Scope {
                    app: self.clone(),
                    index,
                })
            })
            .collect()
    }

    /// Runs the aspects, checks everything and writes `iac.out`. Warnings go to standard error.
    ///
    /// # Errors
    ///
    /// Every mistake in the program at once, or a failure to write. Earlier output and state are
    /// then left as they were.
    #[track_caller]
    pub fn synth(&self) -> Result<Synthesis> {
        synth::synth(self, Location::caller())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("App").field(&self.stacks()).finish()
    }
}
