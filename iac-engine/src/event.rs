//! What a project tells its observer while it works.

use std::fmt;

use crate::{Action, Diagnostic, StackReport};

/// What the engine is doing with a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Installing providers and modules, and connecting to the backend.
    Initializing,
    /// Moving state to a new backend.
    Migrating,
    /// Checking the configuration.
    Validating,
    /// Comparing the configuration with what exists.
    Planning,
    /// Making the planned changes.
    Applying,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Initializing => "initializing",
            Self::Migrating => "migrating state",
            Self::Validating => "validating",
            Self::Planning => "planning",
            Self::Applying => "applying",
        })
    }
}

/// One step in the work on a stack. See [`Project::observe`](crate::Project::observe).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A phase began.
    Began(Phase),
    /// The phase that began last is over.
    Ended(Phase),
    /// The engine began to change the resource at this address.
    ResourceStarted(&'a str, Action),
    /// It is still doing so. This comes about every ten seconds.
    ResourcePending(&'a str, Action),
    /// It did so.
    ResourceDone(&'a str, Action),
    /// It failed to.
    ResourceFailed(&'a str, Action),
    /// A provisioner of the resource at this address wrote a line.
    Provisioner(&'a str, &'a str),
    /// The engine or a provider gave a warning.
    Warning(&'a Diagnostic),
    /// The stack's part in a run is over.
    Finished(&'a StackReport),
}
