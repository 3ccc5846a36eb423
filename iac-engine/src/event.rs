//! What a project tells its observer while it works.

use std::fmt;

use crate::{Action, Diagnostic, StackReport};

/// What the engine is doing with a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// The engine began to change a resource.
    #[non_exhaustive]
    ResourceStarted {
        /// The instance's address.
        address: &'a str,
        /// What is done to it. A replacement is a `Delete` and a `Create`.
        action: Action,
    },
    /// It is still doing so. This comes about every ten seconds.
    #[non_exhaustive]
    ResourcePending {
        /// The instance's address.
        address: &'a str,
        /// What is done to it. A replacement is a `Delete` and a `Create`.
        action: Action,
    },
    /// It did so.
    #[non_exhaustive]
    ResourceDone {
        /// The instance's address.
        address: &'a str,
        /// What is done to it. A replacement is a `Delete` and a `Create`.
        action: Action,
    },
    /// It failed to.
    #[non_exhaustive]
    ResourceFailed {
        /// The instance's address.
        address: &'a str,
        /// What is done to it. A replacement is a `Delete` and a `Create`.
        action: Action,
    },
    /// A provisioner wrote a line.
    #[non_exhaustive]
    Provisioner {
        /// The address of its resource.
        address: &'a str,
        /// The line, with known secrets masked.
        line: &'a str,
    },
    /// The engine or a provider gave a warning.
    Warning(&'a Diagnostic),
    /// The stack's part in a run is over.
    Finished(&'a StackReport),
    /// What a run of the engine logged under `TF_LOG`, with the secrets masked that are known by then.
    Log(&'a str),
}
