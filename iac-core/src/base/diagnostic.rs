//! What synthesis reports.

use std::fmt;
use std::panic::Location;

use serde::Serialize;

use super::At;
use super::code::Code;

/// A result whose error is a list of [`Diagnostic`]s.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every mistake that was found. `Debug` prints the same as `Display`, so that returning it from
/// `main` reads well.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

/// One mistake or warning: what, where, and how to fix it. It never quotes a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    code: Box<str>,
    message: Box<str>,
    remedy: Box<str>,
    path: Box<str>,
    /// Elements of different types may have one path.
    element: Option<usize>,
    notes: Vec<String>,
    location: At,
}

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// It does. A synthesis then writes nothing.
    Error,
    /// The work goes on.
    Warning,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// The mistakes, then any warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .count();
        write!(
            formatter,
            "iac found {errors} {}",
            if errors == 1 { "mistake" } else { "mistakes" }
        )?;
        self.diagnostics
            .iter()
            .try_for_each(|diagnostic| write!(formatter, "\n\n{diagnostic}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

impl Diagnostic {
    pub(crate) fn new(
        severity: Severity,
        code: String,
        location: At,
        message: String,
        remedy: String,
    ) -> Self {
        Self {
            severity,
            code: code.into(),
            message: message.into(),
            remedy: remedy.into(),
            path: Box::default(),
            element: None,
            notes: Vec::new(),
            location,
        }
    }

    pub(crate) fn error(
        code: Code,
        location: At,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (code, message) = (code.name().to_owned(), message.into());
        Self::new(Severity::Error, code, location, message, remedy.into())
    }

    pub(crate) fn warning(
        code: Code,
        location: At,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, location, message, remedy)
        }
    }

    /// This warning as an error.
    pub(crate) fn denied(mut self) -> Self {
        self.severity = Severity::Error;
        let code = &self.code;
        let note = format!(
            "this warning is denied; if it is wrong, call `allow({code:?})` on the element or its scope"
        );
        self.with_note(note)
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn in_path(self, path: String) -> Self {
        let path = path.into();
        Self { path, ..self }
    }

    pub(crate) fn in_element(mut self, element: usize, path: String) -> Self {
        self.element = Some(element);
        self.in_path(path)
    }

    pub(crate) fn element(&self) -> Option<usize> {
        self.element
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it stops synthesis.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its kind, such as `duplicate-id`, which stays the same in every release.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Further facts, such as the call through which a helper added the element.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it. Empty when the message is your own.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }

    /// The ids from the stack down to the element, joined by `/`. Empty for the app itself.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The Rust file, line and column that caused it.
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(
            formatter,
            "{severity}: {}\n  --> {}",
            self.message, self.location
        )?;
        let lines = [("in", self.path()), ("help", self.remedy())].into_iter();
        let notes = self.notes.iter().map(|note| ("note", note.as_str()));
        for (label, text) in lines.chain(notes).chain([("code", self.code())]) {
            if !text.is_empty() {
                write!(formatter, "\n   = {label}: {text}")?;
            }
        }
        Ok(())
    }
}
