//! Works out values from what the program configured, as the engine would. Whatever it cannot be
//! sure of is unknown. The lints, the YAML printer and the test helpers all read it.

mod calls;
mod data;
mod elements;
mod functions;
pub(crate) mod json;
pub(crate) mod network;
mod operators;
mod terms;
mod unknown;

use std::collections::HashMap;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use self::data::Data;
pub(crate) use self::unknown::{Failure, HOLE, Outline, Unknown};
use crate::base::At;
use crate::model::store::{Records, Store};
use crate::model::term::{Loop, Term};

/// How many terms one question may take, and how many values an element may stand for.
const MAX_STEPS: usize = 100_000;
/// The most bytes in a text, or items in a list.
const MAX_LENGTH: usize = 4 << 20;

pub(crate) struct Evaluator<'a> {
    store: &'a Store,
    records: &'a Records,
    /// What reading an element gives, and whether a secret went into that.
    elements: HashMap<usize, (Data, bool)>,
    /// The loops in scope, with their keys and values.
    bound: Vec<(Arc<Loop>, Data, Data)>,
    /// The resource that is being worked out.
    resource: Option<usize>,
    at: At,
    depth: usize,
    /// None without a limit.
    steps_left: Option<usize>,
    saw_secret: bool,
    /// A part of the current value fails, and with it the whole.
    has_failed: bool,
}

/// A value, and whether it may be shown.
#[derive(Clone)]
pub(crate) struct Answer {
    pub data: Data,
    pub is_secret: bool,
}

/// An unknown operand makes the whole unknown, which `?` says in short.
type Outcome = Result<Data, Unknown>;

impl<'a> Evaluator<'a> {
    /// One that reads elements as it meets them, and gives up on what takes long.
    pub fn new(store: &'a Store, records: &'a Records) -> Self {
        Self {
            store,
            records,
            elements: HashMap::new(),
            bound: Vec::new(),
            resource: None,
            at: Location::caller(),
            depth: 0,
            steps_left: Some(MAX_STEPS),
            saw_secret: false,
            has_failed: false,
        }
    }

    /// One that has worked out every element, in an `order` that has each after those it reads.
    pub fn exhaustive(store: &'a Store, records: &'a Records, order: &[usize]) -> Self {
        let mut evaluator = Self::new(store, records);
        evaluator.steps_left = None;
        order.iter().for_each(|it| drop(evaluator.element(*it)));
        evaluator
    }

    /// The value of `term`, with the loops that are [entered](Self::enter).
    pub fn ask(&mut self, term: &Term) -> Answer {
        self.steps_left = self.steps_left.map(|_| MAX_STEPS);
        self.saw_secret = false;
        Answer {
            data: self.value(term),
            is_secret: self.saw_secret,
        }
    }

    /// The same for one who recurses into the value, which is unknown if it is too large for that.
    pub fn ask_in_full(&mut self, term: &Term) -> Answer {
        let mut answer = self.ask(term);
        if !answer.data.has_at_most(MAX_STEPS) {
            answer.data = Data::Unknown(self.too_long());
        }
        answer
    }

    /// The boolean that `term` is known to be.
    pub fn holds(&mut self, term: &Term) -> Option<bool> {
        self.ask(term).data.as_bool()
    }

    /// Gives a loop's variables these values until [`leave`](Self::leave).
    pub fn enter(&mut self, variables: &Arc<Loop>, (key, value): (Data, Data)) {
        self.bound.push((variables.clone(), key, value));
    }

    pub fn leave(&mut self) {
        self.bound.pop();
    }

    fn unknown(&self, what: impl Into<Rc<str>>) -> Unknown {
        Unknown::new(what.into(), self.at)
    }

    fn engine_only(&self) -> Unknown {
        self.unknown("this expression, which only the engine can evaluate")
    }

    fn failure(&self, what: impl Into<Rc<str>>) -> Unknown {
        self.unknown(what).failing(Failure::Lookup)
    }

    /// A value that another is worked out from, which is then unknown on its own line.
    fn known(&self, value: Data) -> Outcome {
        match value {
            Data::Unknown(cause) => Err(cause.blaming(self.at)),
            value => Ok(value),
        }
    }
}
