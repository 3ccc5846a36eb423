//! What to plan, and how to run it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::Variables;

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
    pub(crate) allowed_destroys: Vec<String>,
    pub(crate) no_destroy: bool,
    pub(crate) fresh_state: bool,
    pub(crate) all_attributes: bool,
    pub(crate) preview: bool,
    /// They override all others.
    pub(crate) variables: Variables,
    pub(crate) exclusions: Vec<String>,
    pub(crate) no_refresh: bool,
    pub(crate) parallelism: Option<NonZeroUsize>,
    /// The targets are iac's own, and a later pass makes the other changes.
    pub(crate) is_part: bool,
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

    /// Leaves out the addresses given this way, and what depends on them. It needs OpenTofu 1.9.
    pub fn exclude(mut self, address: impl Into<String>) -> Self {
        self.exclusions.push(address.into());
        self
    }

    /// Plans from the state alone, without asking the providers what has changed outside.
    pub fn no_refresh(mut self, no_refresh: bool) -> Self {
        self.no_refresh = no_refresh;
        self
    }

    /// Has the engine work on at most this many resources of a stack at once. Its default is 10.
    pub fn parallelism(mut self, resources: NonZeroUsize) -> Self {
        self.parallelism = Some(resources);
        self
    }

    /// Has [`Project::plan`](crate::Project::plan) plan each reader against what its producers are
    /// going to export. See [`Plan::is_preview`](crate::Plan::is_preview).
    pub fn preview(mut self, preview: bool) -> Self {
        self.preview = preview;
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

    /// Goes ahead even if a deployed stack uses an export or an object that would be gone.
    pub fn ignore_readers(mut self, ignore: bool) -> Self {
        self.ignore_readers = ignore;
        self
    }

    /// Lets the plan destroy what had `prevent_destroy` and has left the program. The address is
    /// that of an instance, a resource or a module.
    pub fn allow_destroy(mut self, address: impl Into<String>) -> Self {
        self.allowed_destroys.push(address.into());
        self
    }

    /// Refuses any plan that destroys or replaces something.
    pub fn no_destroy(mut self, refuse: bool) -> Self {
        self.no_destroy = refuse;
        self
    }

    /// Plans from the state that the program names, though resources are recorded where the stack's
    /// state used to be. They are left as they are.
    pub fn fresh_state(mut self, fresh: bool) -> Self {
        self.fresh_state = fresh;
        self
    }

    /// Adds to [`Change::attributes`](crate::Change::attributes) those that stay the same or are
    /// merely computed.
    pub fn all_attributes(mut self, all: bool) -> Self {
        self.all_attributes = all;
        self
    }

    /// Has no effect.
    #[deprecated = "every plan has its attributes, in `Change::attributes`"]
    pub fn detailed(self, _detailed: bool) -> Self {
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

    pub(crate) fn parallelism_flag(&self) -> Option<String> {
        self.parallelism
            .map(|count| format!("-parallelism={count}"))
    }

    pub(crate) fn lock_flag(&self) -> String {
        format!("-lock-timeout={}ms", self.lock_timeout.as_millis())
    }
}
