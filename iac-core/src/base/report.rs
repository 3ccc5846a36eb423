//! The diagnostics of one run, until they are judged.

use std::collections::HashSet;

use super::diagnostic::{Diagnostic, Error, Result};

/// Only ever grows. To learn whether a piece of work failed, give it a report of its own.
#[derive(Default)]
#[must_use = "a report may hold errors; call `finish`"]
pub(crate) struct Report {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        match diagnostic.is_error() {
            true => self.errors.push(diagnostic),
            false => self.warnings.push(diagnostic),
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.errors.append(&mut other.errors);
        self.warnings.append(&mut other.warnings);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.errors.iter().chain(&self.warnings)
    }

    pub fn into_iter(self) -> impl Iterator<Item = Diagnostic> {
        self.errors.into_iter().chain(self.warnings)
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The warnings, or else the errors and then the warnings. A mistake met twice is told once.
    pub fn finish(self) -> Result<Vec<Diagnostic>> {
        let failed = self.has_errors();
        let mut seen = HashSet::new();
        let all = self
            .into_iter()
            .filter(|it| seen.insert(it.to_string()))
            .collect();
        if failed {
            Err(Error::new(all))
        } else {
            Ok(all)
        }
    }

    /// Like [`finish`](Self::finish), for what was said of the element at `path` alone.
    pub fn finish_for(mut self, path: &str) -> Result<Vec<Diagnostic>> {
        self.errors.retain(|it| it.path() == path);
        self.warnings.retain(|it| it.path() == path);
        self.finish()
    }
}

impl Extend<Diagnostic> for Report {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|it| self.add(it));
    }
}
