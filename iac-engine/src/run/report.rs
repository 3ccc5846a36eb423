//! What a run over several stacks did.

use serde::Serialize;

use crate::error::quoted;
use crate::{Change, Error, ErrorKind, Plan, Progress, Rename, Result};

/// How a stack's part in a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// Its configuration is valid.
    Valid,
    /// There was nothing to change.
    Unchanged,
    /// It has changes, which were not applied.
    Planned,
    /// Its changes were applied.
    Deployed,
    /// It was destroyed.
    Destroyed,
    /// It cannot be planned until another stack is deployed.
    Waiting,
    /// Its plan was not approved.
    Declined,
    /// It was not started, because of another stack or an interrupt.
    Skipped,
    /// It was stopped part of the way.
    Interrupted,
    /// It failed, perhaps part of the way.
    Failed,
}

impl Outcome {
    /// Whether the stack did all that was asked.
    pub fn is_success(self) -> bool {
        use Outcome::{Deployed, Destroyed, Planned, Unchanged, Valid};
        matches!(self, Valid | Unchanged | Planned | Deployed | Destroyed)
    }
}

/// One stack's part in a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StackReport {
    /// The stack's id.
    pub stack: String,
    /// How it ended.
    pub outcome: Outcome,
    /// The planned changes, and how far each got.
    pub changes: Vec<Change>,
    /// The planned changes to its outputs and exports.
    pub output_changes: Vec<Change>,
    /// The calls that would turn planned destroys into moves.
    pub renames: Vec<Rename>,
    /// The changes are those of a [preview](crate::Plan::is_preview).
    pub preview: bool,
    /// The stacks that it waited for or was skipped because of.
    pub blocked_by: Vec<String>,
    /// Why it did not succeed, unless it was skipped.
    pub error: Option<Error>,
    /// It has applied all but its deletions, so the stacks that depend on it can go on.
    #[serde(skip)]
    pub(crate) is_under_way: bool,
}

impl StackReport {
    pub(crate) fn new(stack: &str, result: Result<Outcome>) -> Self {
        let outcome = match result.as_ref().map_err(Error::kind) {
            Ok(&outcome) => outcome,
            Err(ErrorKind::Waiting) => Outcome::Waiting,
            Err(ErrorKind::Declined) => Outcome::Declined,
            Err(ErrorKind::Interrupted) => Outcome::Interrupted,
            Err(_) => Outcome::Failed,
        };
        let error = result.err();
        Self {
            stack: stack.to_owned(),
            outcome,
            changes: Vec::new(),
            output_changes: Vec::new(),
            renames: error.iter().flat_map(|it| it.renames.clone()).collect(),
            preview: false,
            is_under_way: false,
            blocked_by: error.iter().flat_map(Error::stacks).cloned().collect(),
            error,
        }
    }

    pub(crate) fn of(plan: &Plan, result: Result<Outcome>) -> Self {
        let result = result.map(|outcome| match plan.has_changes() {
            true => outcome,
            false => Outcome::Unchanged,
        });
        Self {
            changes: plan.changes().to_vec(),
            output_changes: plan.outputs().to_vec(),
            renames: plan.renames().to_vec(),
            preview: plan.is_preview(),
            ..Self::new(plan.stack().id(), result)
        }
    }

    /// Adds what the stack's first pass has applied.
    pub(crate) fn after(mut self, first: Self) -> Self {
        let applied = |all: Vec<Change>| {
            all.into_iter()
                .filter(|it| it.progress == Progress::Applied)
        };
        self.changes.splice(..0, applied(first.changes));
        self.output_changes
            .splice(..0, applied(first.output_changes));
        if first.is_under_way && self.outcome == Outcome::Unchanged {
            self.outcome = Outcome::Deployed;
        }
        self
    }
}

/// What a run did to each stack.
#[derive(Clone, Debug, Serialize)]
#[must_use = "a run reports its failures here"]
#[non_exhaustive]
pub struct Report {
    /// The stacks, in the order that the run follows.
    pub stacks: Vec<StackReport>,
}

impl Report {
    /// Whether every stack did all that was asked.
    pub fn is_success(&self) -> bool {
        self.stacks.iter().all(|stack| stack.outcome.is_success())
    }

    /// The stacks if all succeeded; else an error of the first failure's kind, with the diagnostics
    /// of all.
    pub fn into_result(self) -> Result<Vec<StackReport>> {
        if self.is_success() {
            return Ok(self.stacks);
        }
        let errors = || self.stacks.iter().filter_map(|stack| stack.error.as_ref());
        let Some(first) = errors().next() else {
            let skipped = self.stacks.iter().filter(|s| !s.outcome.is_success());
            let summary = format!("interrupted before {}", quoted(skipped.map(|s| &s.stack)));
            return Err(Error::new(ErrorKind::Interrupted, summary));
        };
        let diagnostics = errors().flat_map(Error::diagnostics).cloned().collect();
        Err(Error::from_diagnostics(first.kind(), diagnostics).about(first.stacks().to_vec()))
    }
}
