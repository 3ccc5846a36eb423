//! Where the resolver is: in which element, field and loops, and what the value there is for.

use std::sync::Arc;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::document::{Str, Syntax};
use crate::model::store::Records;
use crate::model::term::{Loop, Term};
use crate::schema::{FieldSchema, Schema};

/// Where the resolver is.
pub struct Place {
    pub stack: usize,
    pub element: Option<usize>,
    pub at: At,
    /// The fields from the element down to the current value.
    pub trail: Vec<&'static str>,
    pub mode: Mode,
    pub sink: Sink,
    /// The loops around the current value, outermost first.
    pub bound: Vec<Bound>,
    /// `self` is the element here.
    pub has_self: bool,
    /// A path starts from `path.module` here, so that the condition refers to something.
    pub in_condition: bool,
    /// The schemas of the blocks that are being copied from a reference.
    pub copying: Vec<&'static Schema>,
}

/// What a literal struct or set is written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// An expression: every field is there.
    Value,
    /// A provider's argument: computed fields are null.
    Argument,
    /// A resource's payload: unset fields are absent.
    Payload,
    /// A place that takes no functions, where the engine makes the sets.
    Constant,
}

/// A loop's variables, as they are written.
pub struct Bound {
    pub variables: Arc<Loop>,
    pub collection: Term,
    pub key: Syntax,
    pub value: Syntax,
    /// The value is this instance of another stack's element, whose attributes cross one by one.
    pub foreign: Option<Term>,
    /// The collection is part of an object that the provider read from a cluster.
    pub is_from_cluster: bool,
    /// The names that it declares.
    pub names: Vec<Str>,
    pub uses_key: bool,
}

/// Where the current value goes.
#[derive(Clone, Copy)]
pub enum Sink {
    /// Nowhere that the engine prints, or into an expression that is judged as a whole.
    Unseen,
    /// To a place for this struct or for a collection of them, which has its own sensitive fields.
    Typed(&'static Schema),
    /// To any other place that the engine prints.
    Open,
}

impl Sink {
    /// Where a `field` of the struct `owner` goes, if that goes here.
    pub fn of_field(self, owner: &Schema, field: &FieldSchema) -> Self {
        match self {
            Self::Typed(_) if field.write_only || (field.sensitive && owner.is_bundled) => {
                Self::Unseen
            }
            Self::Typed(_) => field.shape().schema().map_or(Self::Open, Self::Typed),
            other => other,
        }
    }

    /// Whether `term` is judged as a whole. Otherwise its parts go on to this place, or it is plain.
    pub fn ends_at(self, term: &Term) -> bool {
        !matches!(self, Self::Unseen) && term.form().is_computed()
    }
}

impl Place {
    pub fn new(stack: usize, element: Option<usize>, at: At) -> Self {
        Self {
            stack,
            element,
            at,
            trail: Vec::new(),
            mode: Mode::Value,
            sink: Sink::Unseen,
            bound: Vec::new(),
            has_self: false,
            in_condition: false,
            copying: Vec::new(),
        }
    }

    /// A diagnostic at this place, made by `level`.
    pub fn diagnostic(
        &self,
        records: &Records,
        level: fn(Code, At, String, String) -> Diagnostic,
        code: Code,
        mut message: String,
        remedy: String,
    ) -> Diagnostic {
        if !self.trail.is_empty() {
            message = format!("in `{}`: {message}", self.trail.join("."));
        }
        let diagnostic = level(code, self.at, message, remedy);
        match self.element {
            Some(element) => diagnostic.in_element(element, records.path(element)),
            None => diagnostic.in_path(records.stack_scope(self.stack).id.clone()),
        }
    }
}
