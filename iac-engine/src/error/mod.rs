//! What can go wrong.

mod argument;
pub(crate) mod diagnostic;
pub(crate) mod locate;

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::{Diagnostic, Rename};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The engine is missing, too old, or not an engine.
    UnusableEngine,
    /// Nothing was synthesized, or the manifest cannot be understood.
    Manifest,
    /// A stack's name, a variable or another argument is wrong.
    Input,
    /// A file could not be read or written.
    Io,
    /// The engine or a provider reported errors.
    Engine,
    /// Another operation holds the state's lock.
    Locked,
    /// The stack's backend or id changed, and the state has not been moved.
    BackendChanged,
    /// A saved plan is missing, or no longer fits the state or the program.
    StalePlan,
    /// The stack reads an export that its producer has not applied yet.
    Waiting,
    /// The change would take away an export that a deployed stack reads.
    StillRead,
    /// The plan was not approved.
    Declined,
    /// An [`Interrupt`](crate::Interrupt) stopped the work.
    Interrupted,
    /// A result is not in the state, or does not fit its Rust type.
    Read,
    /// The plan destroys something that had `prevent_destroy`.
    Protected,
    /// The plan destroys or replaces something, against [`Options::no_destroy`](crate::Options::no_destroy).
    Destructive,
    /// The backend lacks the outcome of an apply.
    UnstoredState,
    /// The state's file is empty, and its backup is not.
    DamagedState,
    /// Another synthesis has rewritten the stack since the project was opened.
    ProgramChanged,
}

/// A failure, with its diagnostics. `Debug` shows the same text as `Display`, for `main` and tests.
#[derive(Clone, Serialize)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    stacks: Vec<String>,
    /// What a plan that the engine refused has shown, for the report.
    #[serde(skip)]
    pub(crate) renames: Vec<Rename>,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// One entry for each problem; never empty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The producers for [`ErrorKind::Waiting`], and the readers for [`ErrorKind::StillRead`].
    pub fn stacks(&self) -> &[String] {
        &self.stacks
    }

    pub(crate) fn new(kind: ErrorKind, summary: impl Into<String>) -> Self {
        Self::from_diagnostics(kind, vec![Diagnostic::error(summary)])
    }

    pub(crate) fn from_diagnostics(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            kind,
            diagnostics,
            stacks: Vec::new(),
            renames: Vec::new(),
        }
    }

    pub(crate) fn io(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        let summary = format!("cannot {verb} {}: {cause}", path.display());
        Self::new(ErrorKind::Io, summary)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// An error for a name that is not among `known`, with the nearest one as a hint.
    pub(crate) fn unknown_name(summary: String, name: &str, known: &[&str]) -> Self {
        let likeness = |other: &str| strsim::jaro(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Self::new(ErrorKind::Input, summary).help(match nearest {
            Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
            Some(_) => format!("choose from {}", quoted(known)),
            None => "there is none to choose from".to_owned(),
        })
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        if let Some(last) = self.diagnostics.last_mut() {
            last.help = Some(help.into());
        }
        self
    }

    /// Adds what followed from this error.
    pub(crate) fn then(mut self, summary: String) -> Self {
        self.diagnostics.push(Diagnostic::error(summary));
        self
    }

    /// Makes `cause` the kind of this error, and the first thing that it says.
    pub(crate) fn overshadowed_by(self, mut cause: Self) -> Self {
        cause.diagnostics.extend(self.diagnostics);
        cause
    }

    pub(crate) fn map_diagnostics(mut self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        self.diagnostics = self.diagnostics.into_iter().map(change).collect();
        self
    }

    pub(crate) fn about(mut self, stacks: Vec<String>) -> Self {
        self.stacks = stacks;
        self
    }
}

/// Names in backticks, joined by commas.
pub(crate) fn quoted(names: impl IntoIterator<Item: fmt::Display>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.join(", ")
}

/// As [`quoted`], with only the first few of many.
pub(crate) fn some_of(names: &[impl fmt::Display]) -> String {
    const SHOWN: usize = 5;
    match names.len().saturating_sub(SHOWN) {
        0 => quoted(names),
        rest => format!("{} and {rest} more", quoted(&names[..SHOWN])),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.diagnostics.iter().map(|d| d.render(false)).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
