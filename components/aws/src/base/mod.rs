//! What several components share.
//!
//! Whatever adds an element or reports a mistake has `#[track_caller]` and is not called from a
//! closure, so that diagnostics and plans show the user's line.

#[cfg(any(
    feature = "bucket",
    feature = "network",
    feature = "queue",
    feature = "secret"
))]
pub(crate) mod adoption;
pub(crate) mod environment;
#[cfg(any(feature = "function", feature = "service"))]
pub(crate) mod logs;
pub(crate) mod mistake;
pub(crate) mod naming;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The id of a component's main resource.
pub(crate) const MAIN: &str = "this";

/// The kind of processor that code runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Architecture {
    /// Intel and AMD.
    #[default]
    X86_64,
    /// Graviton.
    Arm64,
}

/// What the clones of a component add to.
#[derive(Debug, Default)]
pub(crate) struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Gives a component the methods of its `reference`, and lets others wait for all in its `scope`.
macro_rules! component {
    ($component:ty => $reference:ty) => {
        impl std::ops::Deref for $component {
            type Target = $reference;

            fn deref(&self) -> &$reference {
                &self.reference
            }
        }

        impl iac_core::Dependency for $component {
            fn dependency_targets(&self) -> Vec<iac_core::DependencyTarget> {
                self.scope.dependency_targets()
            }
        }
    };
}
