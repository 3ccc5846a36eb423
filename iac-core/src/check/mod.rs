//! The checks on a resolved app. They read it and report, and change nothing.

mod cycles;
mod instances;
mod kubernetes;
mod secrets;
mod state;

use crate::base::report::Report;
use crate::marks::Markings;
use crate::model::store::{Record, Records, Store};
use crate::resolve::Resolved;

/// What will read the output.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    Engine,
    Yaml,
}

pub(crate) fn app(
    app: &Resolved<'_>,
    markings: &Markings,
    audience: Audience,
    report: &mut Report,
) {
    let all: Vec<usize> = app
        .records
        .live_elements()
        .map(|(index, _)| index)
        .collect();
    cycles::of_elements(app, report);
    elements(app.store, app.records, markings, &all, audience, report);
    secrets::exports(app, markings, report);
    kubernetes::providers(app, report);
    state::check(app, report);
    cycles::of_stacks(app, report);
}

/// The checks that judge each element by itself.
pub(crate) fn elements(
    store: &Store,
    records: &Records,
    markings: &Markings,
    elements: &[usize],
    audience: Audience,
    report: &mut Report,
) {
    secrets::elements(store, records, markings, elements, report);
    instances::check(store, records, elements, report);
    kubernetes::manifests(store, records, elements, audience, report);
}

/// Whether [`elements`] needs the markings of the elements that `record` reads.
pub(crate) fn needs_markings(records: &Records, record: &Record) -> bool {
    secrets::concerns(records, record)
}
