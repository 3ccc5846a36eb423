//! Warns of what a provider or a cloud would refuse, or would take to mean something else.
//!
//! A false alarm costs more trust than a miss, so each lint judges only what is known now.

mod aws;
mod loops;
mod names;
mod networks;
mod references;
mod relations;
mod text;
mod values;
mod walk;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::check::Audience;
use crate::evaluate::{Answer, Evaluator};
use crate::model::store::{Record, Records, Store};
use crate::model::term::Term;

struct Linter<'a> {
    store: &'a Store,
    records: &'a Records,
    root: Option<&'a Path>,
    evaluator: Evaluator<'a>,
    /// Several lints ask for the value of one argument.
    last_answer: Option<(&'a Term, Answer)>,
    element: usize,
    /// The key of the current instance, unless it is secret.
    instance: Option<String>,
    /// The fields from the element down to the current value.
    trail: Vec<&'static str>,
    /// The engine is sure to evaluate the current value.
    is_sure: bool,
    /// The current value is part of a secret, or a secret decides the loops around it.
    is_in_secret: bool,
    /// How many more rounds of loops the current element gets.
    rounds_left: usize,
    /// What was said of the current element, so that a loop says it once.
    said: HashSet<(At, String)>,
    /// By a struct's schema, the type of resource that it is.
    types: HashMap<usize, &'static str>,
    names: names::Names,
    networks: networks::Networks,
    actions: aws::Actions,
    report: Report,
}

pub(crate) fn app(
    store: &Store,
    records: &Records,
    root: Option<&Path>,
    audience: Audience,
) -> Report {
    let mut linter = Linter {
        store,
        records,
        root,
        evaluator: Evaluator::new(store, records),
        last_answer: None,
        element: 0,
        instance: None,
        trail: Vec::new(),
        is_sure: true,
        is_in_secret: false,
        rounds_left: 0,
        said: HashSet::new(),
        types: references::types(records),
        names: names::Names::default(),
        networks: networks::Networks::default(),
        actions: aws::Actions::default(),
        report: Report::default(),
    };
    for (index, _) in records.live_elements() {
        linter.element(index);
    }
    if audience == Audience::Engine {
        linter.custom_kinds();
    }
    linter.networks.check(records, &mut linter.report);
    linter.report
}

impl<'a> Linter<'a> {
    fn record(&self) -> &'a Record {
        &self.records.elements[self.element]
    }

    /// The type of the current element, such as `aws_vpc`, if a provider has it.
    fn type_name(&self) -> &'static str {
        let resource = self.record().resource();
        resource
            .filter(|it| it.provider.is_some())
            .map_or("", |it| it.name)
    }

    fn ask(&mut self, term: &'a Term) -> Answer {
        let earlier = self
            .last_answer
            .take()
            .filter(|it| std::ptr::eq(it.0, term));
        let mut answer = earlier.map_or_else(|| self.evaluator.ask(term), |it| it.1);
        answer.is_secret |= self.is_in_secret;
        self.last_answer = Some((term, answer.clone()));
        answer
    }

    fn warn(&mut self, code: Code, at: At, message: impl Into<String>, remedy: impl Into<String>) {
        let mut message = message.into();
        if !self.trail.is_empty() {
            message = format!("in `{}`: {message}", self.trail.join("."));
        }
        if self.said.insert((at, message.clone())) {
            let warning = Diagnostic::warning(code, at, message, remedy);
            let notes = self
                .instance
                .iter()
                .map(|key| format!("first seen in the instance {key}"));
            let warning = notes.fold(warning, Diagnostic::with_note);
            self.report
                .add(warning.in_element(self.element, self.records.path(self.element)));
        }
    }
}
