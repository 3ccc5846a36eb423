//! What can be told of an expression's value before the engine has it.

use std::collections::HashMap;

use crate::document::Syntax;
use crate::model::store::{Records, Repeat, What};
use crate::model::term::{Form, Term};
use crate::resolve::value::Resolver;
use crate::schema::Shape;

/// A chain of locals has no limit.
const MAX_LOCALS_IN_A_ROW: usize = 16;
const KNOWN_AT_APPLY: [&str; 3] = ["bcrypt", "timestamp", "uuid"];
const MAY_GIVE_NULL: [&str; 3] = ["jsondecode", "one", "yamldecode"];

#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// A plan may not know it.
    pub is_late: bool,
    pub may_hold_null: bool,
    pub has_variable: bool,
}

impl Facts {
    const UNKNOWN: Self = Self {
        is_late: true,
        may_hold_null: true,
        has_variable: false,
    };

    fn of_call(name: &str) -> Self {
        Self {
            is_late: KNOWN_AT_APPLY.contains(&name),
            may_hold_null: MAY_GIVE_NULL.contains(&name),
            has_variable: false,
        }
    }

    fn add(&mut self, other: Self) {
        self.is_late |= other.is_late;
        self.may_hold_null |= other.may_hold_null;
        self.has_variable |= other.has_variable;
    }
}

/// Judges the expressions of one element, which may have a loop.
pub(super) struct Timing<'a> {
    records: &'a Records,
    repeat: Option<&'a Repeat>,
    stack: usize,
    /// The engine itself refuses a caller that passes a value which it does not know yet.
    knows_module_inputs: bool,
    known: HashMap<usize, Facts>,
}

impl<'a> Timing<'a> {
    pub fn new(resolver: &Resolver<'a>, repeat: Option<&'a Repeat>) -> Self {
        Self {
            records: resolver.records,
            repeat,
            stack: resolver.place.stack,
            knows_module_inputs: false,
            known: HashMap::new(),
        }
    }

    pub fn of(&mut self, syntax: &Syntax) -> Facts {
        let mut facts = match syntax {
            Syntax::Null => Facts {
                may_hold_null: true,
                ..Facts::default()
            },
            Syntax::Raw(_) => Facts::UNKNOWN,
            Syntax::Call(call) => Facts::of_call(&call.name),
            Syntax::Name(name) => self.of_name(name),
            _ => Facts::default(),
        };
        syntax.for_each_child(&mut |child| facts.add(self.of(child)));
        facts.may_hold_null &= !matches!(syntax, Syntax::Template(_) | Syntax::Binary(..));
        facts
    }

    fn of_name(&mut self, name: &str) -> Facts {
        match (name.split_once('.'), self.repeat) {
            (Some(("each" | "count", _)), None) => Facts::UNKNOWN,
            (Some(("each", "value")), Some(repeat)) => self.of_term(&repeat.over, 0),
            // A loop's variable is judged with its collection.
            (None | Some(("each" | "count" | "path" | "terraform", _)), _) => Facts::default(),
            _ => match self.records.index.addresses.find(self.stack, name) {
                Some(element) => self.of_element(element, 0),
                None => Facts::UNKNOWN,
            },
        }
    }

    fn of_element(&mut self, element: usize, depth: usize) -> Facts {
        if let Some(facts) = self.known.get(&element) {
            return *facts;
        }
        let records = self.records;
        let own = records.elements.get(element);
        let facts = match own.filter(|_| records.stack_of(element) == self.stack) {
            Some(record) => match &record.what {
                What::Variable(declaration) => Facts {
                    is_late: records.stacks[self.stack].is_module && !self.knows_module_inputs,
                    // A choice by a secret would spread its mark, which is a change.
                    may_hold_null: has_optional_part(declaration.shape)
                        && !declaration.is_secret_variable(),
                    has_variable: true,
                },
                What::Local if depth < MAX_LOCALS_IN_A_ROW => {
                    self.of_term(&record.value, depth + 1)
                }
                What::Asset(_) => Facts::default(),
                _ => Facts::UNKNOWN,
            },
            None => Facts::UNKNOWN,
        };
        self.known.insert(element, facts);
        facts
    }

    pub fn of_term(&mut self, term: &Term, depth: usize) -> Facts {
        let mut facts = match term.form() {
            Form::Element(element) => self.of_element(element.index, depth),
            Form::Raw(_) | Form::This(_) => Facts::UNKNOWN,
            Form::Call(call) => Facts::of_call(call.name),
            // Outside a manifest, a struct has a null for each field that is not set.
            Form::Null | Form::When(_) | Form::Struct(_) => Facts {
                may_hold_null: true,
                ..Facts::default()
            },
            _ => Facts::default(),
        };
        term.form()
            .for_each_child(&mut |child| facts.add(self.of_term(child, depth)));
        facts
    }
}

impl Resolver<'_> {
    /// Whether `value` can be read before the providers start. OpenTofu then knows variables too.
    pub fn is_known_early(&self, value: &Syntax) -> bool {
        let mut timing = Timing::new(self, None);
        timing.knows_module_inputs = true;
        !timing.of(value).is_late
    }
}

fn has_optional_part(shape: Shape) -> bool {
    fn is_optional(shape: Shape) -> bool {
        match shape {
            Shape::Optional(_) | Shape::Any => true,
            Shape::List(item) | Shape::Set(item) | Shape::Map(item) => is_optional(item()),
            _ => false,
        }
    }
    is_optional(shape) || shape.has_field(|field| is_optional(field.shape()))
}
