//! The stages from the records to checked documents. Each runs once, in this order:
//! resolve, mark secrets, assemble, check. The lints need none of them.

use std::panic::{Location, resume_unwind};
use std::sync::Arc;
use std::thread;

use super::judge;
use crate::base::diagnostic::Result;
use crate::base::report::Report;
use crate::check::{self, Audience};
use crate::document::{Document, Origin};
use crate::model::settings;
use crate::model::store::{Records, Store};
use crate::resolve::{self, Resolved};
use crate::schema::NodeKind;
use crate::{lint, marks};

/// From so many elements on, the lints run beside the other stages. They read only the records.
const WORTH_A_THREAD: usize = 100;
/// As a main thread has, for terms at the limit of nesting.
const LINT_STACK_BYTES: usize = 8 << 20;

pub(crate) fn app<'a>(
    store: &'a Arc<Store>,
    records: &'a Records,
    audience: Audience,
) -> (Resolved<'a>, Report) {
    let root = settings::root(records, Location::caller()).ok();
    let lint = || lint::app(store, records, root.as_deref(), audience);
    let (resolved, report) = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(LINT_STACK_BYTES);
        let is_large = records.elements.len() >= WORTH_A_THREAD;
        let beside = is_large.then(|| builder.spawn_scoped(scope, lint));
        let (resolved, mut report) = checked(store, records, audience);
        report.merge(match beside {
            Some(Ok(thread)) => thread.join().unwrap_or_else(|it| resume_unwind(it)),
            _ => lint(),
        });
        (resolved, report)
    });
    (resolved, judge::report(records, report))
}

fn checked<'a>(
    store: &'a Arc<Store>,
    records: &'a Records,
    audience: Audience,
) -> (Resolved<'a>, Report) {
    let mut draft = resolve::app(store, records);
    let markings = marks::run(store, records, &mut draft);
    let (resolved, mut report) = draft.assemble();
    check::app(&resolved, &markings, audience, &mut report);
    (resolved, report)
}

/// The blocks of one element. An aspect may ask for every element's, so the rest of the app is
/// left alone where it can be.
pub(super) fn element(store: &Arc<Store>, records: &Records, index: usize) -> Result<Document> {
    let record = &records.elements[index];
    let needs_markings =
        record.kind() == NodeKind::Output || check::needs_markings(records, record);
    let (document, report) = match resolve::alone(store, records, index, needs_markings) {
        Some(mut draft) => {
            let markings = marks::run(store, records, &mut draft);
            let (document, mut report) = draft.into_element(index);
            check::elements(
                store,
                records,
                &markings,
                &[index],
                Audience::Engine,
                &mut report,
            );
            (document, report)
        }
        None => element_of_app(store, records, index),
    };
    report.finish_for(&records.path(index))?;
    Ok(document)
}

fn element_of_app(store: &Arc<Store>, records: &Records, index: usize) -> (Document, Report) {
    let (mut resolved, report) = checked(store, records, Audience::Engine);
    let mut document = resolved.documents.swap_remove(records.stack_of(index));
    let record = &records.elements[index];
    let is_own = |origin: &Origin| match record.kind() {
        NodeKind::Backend => origin.element.is_none() && &*origin.address == "terraform",
        _ => origin.element == record.meta().check.or(Some(index)),
    };
    document
        .blocks
        .retain(|block| block.origin.as_ref().is_some_and(is_own));
    (document, report)
}
