//! Takes the lints to every value of an element, once for each instance that is known.

use std::mem::replace;
use std::sync::Arc;

use super::Linter;
use crate::base::At;
use crate::base::code::Code;
use crate::evaluate::{Data, Failure};
use crate::model::store::What;
use crate::model::term::{Body, Entry, For, Form, Loop, Operator, Term};
use crate::schema::FieldSchema;

/// For one element, with the loops inside it.
const MAX_ROUNDS: usize = 1_000;

impl<'a> Linter<'a> {
    pub(super) fn element(&mut self, index: usize) {
        (self.element, self.is_sure, self.rounds_left) = (index, true, MAX_ROUNDS);
        self.said.clear();
        let record = self.record();
        self.is_in_secret =
            matches!(&record.what, What::Variable(it) | What::Output(it) if it.sensitive);
        if let What::Variable(declaration) = &record.what
            && let Some(default) = &declaration.default
        {
            self.visit(&default.value, default.at);
        }
        let Some(repeat) = &record.repeat else {
            let enabled = record.meta().enabled.as_ref();
            return match enabled.map_or(Some(true), |it| self.evaluator.holds(&it.value)) {
                Some(true) => self.whole(),
                _ => self.perhaps(Self::whole),
            };
        };
        self.visit(&repeat.over, record.at);
        match self.evaluator.rounds(repeat) {
            (Ok(rounds), is_secret) if !rounds.is_empty() => {
                self.each_round(&repeat.variables, rounds, is_secret, |linter, key| {
                    linter.instance = shown_key(key).filter(|_| !is_secret);
                    linter.whole();
                });
                self.instance = None;
            }
            (rounds, _) => {
                rounds
                    .err()
                    .inspect(|cause| self.unknown_loop(repeat, cause));
                self.perhaps(Self::whole);
            }
        }
    }

    fn whole(&mut self) {
        let record = self.record();
        self.visit(&record.value, record.at);
        for change in &record.meta().overrides {
            self.visit(&change.value, change.at);
        }
        self.physical_name();
    }

    fn each_round(
        &mut self,
        variables: &Arc<Loop>,
        rounds: Vec<(Data, Data)>,
        is_secret: bool,
        mut work: impl FnMut(&mut Self, &Data),
    ) {
        for round in rounds {
            self.rounds_left = self.rounds_left.saturating_sub(1);
            let key = round.0.clone();
            self.last_answer = None;
            self.evaluator.enter(variables, round);
            self.secretly(is_secret, |linter| work(linter, &key));
            self.evaluator.leave();
            if self.rounds_left == 0 {
                break;
            }
        }
        self.last_answer = None;
    }

    /// Runs `work` on what the engine may never evaluate.
    fn perhaps(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.is_sure, false);
        work(self);
        self.is_sure = outer;
    }

    fn secretly(&mut self, is_secret: bool, work: impl FnOnce(&mut Self)) {
        let outer = self.is_in_secret;
        self.is_in_secret |= is_secret;
        work(self);
        self.is_in_secret = outer;
    }

    fn visit(&mut self, term: &'a Term, at: At) {
        match term.form() {
            Form::Text(text) => self.text(text, at),
            Form::Struct(body) => self.body(body, at),
            Form::Choice { parts, .. } => self.branches(&parts[..], at),
            Form::When(parts) => self.branches(&parts[..], at),
            Form::For(each) => self.comprehension(each, at),
            Form::Call(call) if call.function.catches_errors => {
                self.perhaps(|it| it.children(term, at))
            }
            Form::Call(call) => {
                if call.name.starts_with("cidr") || call.name == "jsondecode" {
                    self.failing_call(term, call.name, at);
                }
                self.secretly(call.name == "sensitive", |it| it.children(term, at));
            }
            Form::Binary(Operator::And | Operator::Or, _)
            | Form::Fallback { .. }
            | Form::Raw(_) => {
                self.perhaps(|it| it.children(term, at));
            }
            _ => self.children(term, at),
        }
    }

    fn children(&mut self, term: &'a Term, at: At) {
        term.form()
            .for_each_child(&mut |child| self.visit(child, at));
    }

    /// A condition, the value for true, and perhaps the one for false.
    fn branches(&mut self, parts: &'a [Term], at: At) {
        self.visit(&parts[0], at);
        match self.evaluator.holds(&parts[0]) {
            Some(holds) => parts
                .get(2 - usize::from(holds))
                .into_iter()
                .for_each(|it| self.visit(it, at)),
            None => self.perhaps(|linter| parts[1..].iter().for_each(|it| linter.visit(it, at))),
        }
    }

    fn comprehension(&mut self, each: &'a For, at: At) {
        self.visit(&each.collection, at);
        let yielded = |linter: &mut Self| {
            each.key
                .iter()
                .chain([&each.value])
                .for_each(|it| linter.visit(it, at))
        };
        let collection = self.evaluator.ask(&each.collection);
        let Some(rounds) = collection.data.pairs() else {
            return self.perhaps(yielded);
        };
        self.each_round(
            &each.variables,
            rounds,
            collection.is_secret,
            |linter, _| match each
                .condition
                .as_ref()
                .map_or(Some(true), |it| linter.evaluator.holds(it))
            {
                Some(true) => yielded(linter),
                Some(false) => {}
                None => linter.perhaps(yielded),
            },
        );
    }

    fn failing_call(&mut self, term: &'a Term, name: &str, at: At) {
        let answer = self.is_sure.then(|| self.ask(term));
        if let Some((Data::Unknown(unknown), is_secret)) = answer.map(|it| (it.data, it.is_secret))
            && let Some(Failure::Call(failing, remedy)) = unknown.failure
            && failing == name
        {
            let message = match is_secret {
                true => format!("a call of `{name}` that fails"),
                false => unknown.what.to_string(),
            };
            self.warn(Code::FailingCall, at, format!("this is {message}"), remedy);
        }
    }

    fn body(&mut self, body: &'a Body, at: At) {
        self.relations(body, at);
        for (field, entry) in body.fields().filter(|(field, _)| !field.computed) {
            if self.trail.is_empty() && self.is_overridden(field.name) {
                continue;
            }
            let at = entry.at.unwrap_or(at);
            self.trail.push(field.name);
            self.secretly(field.sensitive || field.write_only, |linter| {
                linter.argument(field, entry, at);
                linter.visit(&entry.value, at);
            });
            self.trail.pop();
        }
    }

    fn argument(&mut self, field: &'static FieldSchema, entry: &'a Entry, at: At) {
        if let Some(earlier) = entry.replaces {
            let remedy = match field.shape().present().is_scalar() {
                true => "keep one of the two calls",
                false => "give everything in one call; `func::merge` joins maps",
            };
            self.warn(
                Code::ReplacedValue,
                at,
                format!("this drops what was set at {earlier}"),
                remedy,
            );
        }
        let is_wrong = entry.value.has_reference() && self.reference(field, &entry.value, at);
        if let Some(rules) = field.rules().filter(|_| !is_wrong) {
            self.value(rules, &entry.value, at);
        }
        if self.type_name().starts_with("aws_") {
            self.aws_document(field, &entry.value, at);
        }
        if self.trail.len() == 1 {
            self.address_range(field.name, &entry.value, at);
        }
    }

    /// Whether an override of the element changes its argument `name`, or a part of that.
    pub(super) fn is_overridden(&self, name: &str) -> bool {
        let mut overrides = self.record().meta().overrides.iter();
        overrides.any(|change| change.first_name() == Some(name))
    }
}

/// An instance's key as its address has it.
pub(super) fn shown_key(key: &Data) -> Option<String> {
    key.as_str()
        .map_or(key.text(), |it| Some(format!("{it:?}")))
}
