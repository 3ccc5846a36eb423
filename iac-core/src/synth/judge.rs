//! The last word on diagnostics: their levels, and which call of a helper they are about.

use std::collections::{HashMap, HashSet};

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
    let notes = callers(records, &kept);
    let mut judged = Report::default();
    judged.extend(kept.into_iter().map(|it| {
        let notes = notes.get(it.path()).into_iter().flatten();
        notes.fold(it, |it, note| it.with_note(note))
    }));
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

/// By path, how the program came to add the elements whose own line does not tell them apart.
fn callers(records: &Records, diagnostics: &[Diagnostic]) -> HashMap<String, Vec<String>> {
    let paths = diagnostics.iter().take(MAX_TRACED).map(Diagnostic::path);
    let paths: HashSet<&str> = paths.collect();
    let mut notes: HashMap<String, Vec<String>> = HashMap::new();
    let elements = records.live_elements().take_while(|_| !paths.is_empty());
    for (index, record) in elements.filter(|(_, it)| records.callers.is_shared(it.at)) {
        let path = records.path(index);
        if !paths.contains(path.as_str()) {
            continue;
        }
        let (calls, scope) = (
            records.callers.of(index, record.at),
            &records.scopes[record.scope],
        );
        let note = match scope.parent {
            _ if !calls.is_empty() => {
                format!("added through the call at {}", calls.join(", from "))
            }
            Some(_) => format!("added to the scope that is made at {}", scope.at),
            None => continue,
        };
        notes.entry(path).or_default().push(note);
    }
    notes
}
