//! Terms as text, for comparing them in tests.

use std::sync::Arc;

use super::element;
use super::value::Resolver;
use crate::model::store::{Records, Store};
use crate::model::term::Term;
use crate::print::inline;

pub(crate) struct Quoter<'a>(Resolver<'a>);

impl<'a> Quoter<'a> {
    pub fn new(store: &'a Arc<Store>, records: &'a Records) -> Self {
        Self(Resolver::new(store, records))
    }

    /// `term` as it would be written in `element`, unless it has a mistake.
    pub fn written(&mut self, element: usize, term: &Term) -> Option<String> {
        let records = self.0.records;
        let record = &records.elements[element];
        self.0
            .enter(records.stack_of(element), Some(element), record.at);
        let (syntax, report) = self.0.apart(|resolver| {
            if let Some(repeat) = &record.repeat {
                element::loop_argument(resolver, repeat);
            }
            resolver.value(term)
        });
        (!report.has_errors()).then(|| inline(&syntax))
    }
}
