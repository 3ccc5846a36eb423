//! What can be said of a value that is not known.

use std::ops::Deref;
use std::rc::Rc;

use super::Data;
use crate::base::At;
use crate::model::term::Term;

/// Stands for an unknown part of an [`Outline::Text`].
pub(crate) const HOLE: char = '\u{fffc}';

#[derive(Clone)]
pub(crate) struct Unknown(Rc<Facts>);

#[derive(Clone)]
pub(crate) struct Facts {
    /// Completes "YAML cannot hold ...".
    pub what: Rc<str>,
    pub at: At,
    /// The engine does not know it either until this resource is created.
    pub awaits: Option<usize>,
    pub failure: Option<Failure>,
    pub outline: Option<Outline>,
    /// The expression that has this value.
    pub term: Option<Term>,
}

/// The engine is sure to fail if it evaluates the expression.
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    /// For want of an item or an attribute.
    Lookup,
    /// In this function, with this remedy.
    Call(&'static str, &'static str),
}

/// The known parts of an unknown text.
#[derive(Clone)]
pub(crate) enum Outline {
    /// It is this as JSON.
    Json(Data),
    /// It is this, with something else in each [`HOLE`].
    Text(Rc<str>),
    /// It is in this file of the project, which is a template or not.
    File(Rc<str>, bool),
}

impl Unknown {
    pub(super) fn new(what: Rc<str>, at: At) -> Self {
        Self(Rc::new(Facts {
            what,
            at,
            awaits: None,
            failure: None,
            outline: None,
            term: None,
        }))
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut Facts)) -> Self {
        change(Rc::make_mut(&mut self.0));
        self
    }

    pub(super) fn blaming(self, at: At) -> Self {
        self.with(|it| it.at = at)
    }

    pub(super) fn failing(self, failure: Failure) -> Self {
        self.with(|it| it.failure = Some(failure))
    }

    /// For what is worked out from this, and so has another outline.
    pub(super) fn derived(self, outline: Option<Outline>) -> Self {
        self.with(|it| it.outline = outline)
    }

    /// For an attribute or an item of this.
    pub fn of_a_part(self) -> Self {
        self.derived(None).perhaps_known_at_plan()
    }

    /// For a result that the engine may know although it does not know this.
    pub(super) fn perhaps_known_at_plan(self) -> Self {
        self.with(|it| it.awaits = None)
    }
}

impl Deref for Unknown {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}
