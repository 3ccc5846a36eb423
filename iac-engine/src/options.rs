//! What to plan, and how to run it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// Settings for a plan, a deployment or a destruction.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) destroy: bool,
    pub(crate) refresh_only: bool,
    pub(crate) targets: Vec<String>,
    pub(crate) replacements: Vec<String>,
    pub(crate) lock_timeout: Duration,
    pub(crate) ignore_readers: bool,
    pub(crate) detailed: bool,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) saved_plans: Option<PathBuf>,
}

impl Options {
    /// Makes whole stacks match the program.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plans to destroy everything.
    pub fn destroy(mut self, destroy: bool) -> Self {
        self.destroy = destroy;
        self
    }

    /// Only records in the state what was changed outside.
    pub fn refresh_only(mut self, refresh_only: bool) -> Self {
        self.refresh_only = refresh_only;
        self
    }

    /// Limits the plan to the addresses given this way, and what they depend on.
    pub fn target(mut self, address: impl Into<String>) -> Self {
        self.targets.push(address.into());
        self
    }

    /// Replaces a resource even if it has not changed.
    pub fn replace(mut self, address: impl Into<String>) -> Self {
        self.replacements.push(address.into());
        self
    }

    /// Waits this long for the state's lock. By default a held lock is an error at once.
    pub fn lock_timeout(mut self, timeout: Duration) -> Self {
        self.lock_timeout = timeout;
        self
    }

    /// Goes ahead even if a deployed stack reads an export that would be gone.
    pub fn ignore_readers(mut self, ignore: bool) -> Self {
        self.ignore_readers = ignore;
        self
    }

    /// Says that [`Project::plan`](crate::Project::plan)'s reviewer will ask for
    /// [`Plan::details`](crate::Plan::details), which then takes no second run of the engine.
    pub fn detailed(mut self, detailed: bool) -> Self {
        self.detailed = detailed;
        self
    }

    /// Works on at most this many stacks at once. The default is 4.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// The folder that [`Project::plan`](crate::Project::plan) saves its plans in, and that
    /// `deploy` and `destroy` take theirs from instead of planning.
    pub fn saved_plans(mut self, folder: impl Into<PathBuf>) -> Self {
        self.saved_plans = Some(folder.into());
        self
    }

    pub(crate) fn lock_flag(&self) -> String {
        format!("-lock-timeout={}ms", self.lock_timeout.as_millis())
    }
}
