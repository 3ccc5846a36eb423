//! What a program's own checks report.

use super::At;
use super::diagnostic::{Diagnostic, Severity};

/// A diagnostic of your own, for [`Node::report`](crate::Node::report) and
/// [`Scope::report`](crate::Scope::report). Its code works with `allow` and `deny` as iac's do.
///
/// ```
/// use iac_core::{Finding, prelude::*};
///
/// let stack = App::new().stack("main");
/// stack.add_validation(|node| {
///     if node.accepts("tags") && node.input("tags").is_none() {
///         node.report(Finding::warning("untagged", "it has no tags").remedy("set `tags`"));
///     }
/// });
/// stack.scope("sandbox").allow("untagged");
/// ```
#[derive(Clone, Debug)]
#[must_use = "a finding does nothing until it is reported"]
pub struct Finding {
    severity: Severity,
    code: String,
    message: String,
    remedy: String,
    pub(crate) argument: Option<String>,
}

impl Finding {
    /// One that can be allowed or denied by its `code`, which should be in kebab case.
    pub fn warning(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            code: code.into(),
            message: message.into(),
            remedy: String::new(),
            argument: None,
        }
    }

    /// One that always stops synthesis.
    pub fn error(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            ..Self::warning(code, message)
        }
    }

    /// Says how to fix it.
    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = remedy.into();
        self
    }

    /// Blames the line that set the node's argument `name`, if one did, and not the line that added it.
    pub fn argument(mut self, name: impl Into<String>) -> Self {
        self.argument = Some(name.into());
        self
    }

    pub(crate) fn into_error(self) -> Self {
        Self {
            severity: Severity::Error,
            ..self
        }
    }

    pub(crate) fn at(self, at: At) -> Diagnostic {
        Diagnostic::new(self.severity, self.code, at, self.message, self.remedy)
    }
}
