//! The last word on diagnostics: their levels, and which call of a helper they are about.

use crate::base::At;
use crate::base::code::{CODES, Code};
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::base::spelling::nearest;
use crate::model::levels::{Level, Levels};
use crate::model::store::Records;

/// Reading a stack trace is slow, and nobody reads more diagnostics than this at once.
const MAX_TRACED: usize = 50;

/// `report` without the warnings that are allowed, and with the denied ones as errors.
pub(super) fn report(records: &Records, mut report: Report) -> Report {
    let levels = Levels::of(records);
    let misspelt = misspelt_codes(&levels, &report);
    report.extend(misspelt);
    let kept: Vec<Diagnostic> = report
        .into_iter()
        .filter_map(|it| match levels.level(&it) {
            _ if it.is_error() => Some(it),
            Level::Allow => None,
            Level::Warn => Some(it),
            Level::Deny => Some(it.denied()),
        })
        .collect();
    let mut judged = Report::default();
    for (position, diagnostic) in kept.into_iter().enumerate() {
        let own = diagnostic.element().filter(|_| position < MAX_TRACED);
        let namesake = own.and_then(|it| records.index.addresses.collision(it));
        let meant = namesake.into_iter().chain(own);
        let at = diagnostic.location();
        let notes = meant.filter_map(|element| origin(records, element, at));
        judged.add(notes.fold(diagnostic, Diagnostic::with_note));
    }
    judged
}

/// Any code may be a program's own, so only one that nearly is iac's counts as a slip.
fn misspelt_codes(levels: &Levels, report: &Report) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (path, setting) in levels.settings() {
        let code = setting.value.0.as_str();
        let meant = nearest(&code.replace('_', "-"), CODES.iter().copied());
        if let Some(meant) = meant.filter(|it| *it != code)
            && report.iter().all(|it| it.code() != code)
        {
            let (message, remedy) = (
                format!("no diagnostic has the code `{code}`"),
                format!("did you mean `{meant}`?"),
            );
            let warning = Diagnostic::warning(Code::MisspeltLevel, setting.at, message, remedy);
            found.push(warning.in_path(path.clone()));
        }
    }
    found.sort_by_key(Diagnostic::location);
    found
}

/// How the program came to add an element, where the `blamed` line does not tell.
fn origin(records: &Records, element: usize, blamed: At) -> Option<String> {
    let record = &records.elements[element];
    let (at, scope) = (record.at, &records.scopes[record.scope]);
    if !records.callers.is_shared(at) {
        let is_elsewhere = at.file() != blamed.file() || blamed.line() < at.line();
        return is_elsewhere.then(|| format!("added at {at}"));
    }
    match records.callers.of(element, at).join(", from ") {
        calls if !calls.is_empty() => Some(format!("added through the call at {calls}")),
        _ => scope
            .parent
            .map(|_| format!("added to the scope that is made at {}", scope.at)),
    }
}
