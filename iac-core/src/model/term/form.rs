//! The forms that a term can have, and their parts.

use std::sync::{Arc, OnceLock, Weak};

use super::{Body, Problem, Term};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::{At, Number};
use crate::model::functions::{self, Function};
use crate::model::store::Store;
use crate::schema::{FieldSchema, ProviderInfo, Schema};

#[derive(Clone)]
pub(crate) enum Form {
    Null,
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    /// Text and interpolations; no two neighbours are both text.
    Template(Arc<[Term]>),
    List(Arc<Vec<Term>>),
    Object(Arc<[(Term, Term)]>),
    Struct(Arc<Body>),
    Element(ElementId),
    /// An element as its own conditions and provisioners see it.
    This(ElementId),
    /// `path.module` and its kin.
    Global(&'static str),
    Binding(Arc<Loop>, Role),
    Attribute(Arc<(Term, Key)>),
    Index(Arc<[Term; 2]>),
    /// The item of a list or set that holds at most one.
    Single {
        of: Arc<Term>,
        in_set: bool,
    },
    /// The struct of a resource that holds it in one attribute. See [`super::payload`].
    Payload(Arc<Term>),
    Call(Arc<Call>),
    Unary(&'static str, Arc<Term>),
    Binary(Operator, Arc<[Term; 2]>),
    /// Condition and branches. `exact` keeps the engine from converting them to one type.
    Choice {
        parts: Arc<[Term; 3]>,
        exact: bool,
    },
    /// Condition and value: null, or no block, when the condition is false.
    When(Arc<[Term; 2]>),
    /// The first that is not null.
    Fallback {
        candidates: Arc<[Term]>,
        exact: bool,
    },
    For(Arc<For>),
    Raw(Arc<[RawPart]>),
    /// A path under the project's root.
    ProjectPath(Arc<str>),
    /// A mistake, reported if synthesis reaches it.
    Invalid(Arc<Problem>),
}

/// An element's place in its app. It does not keep the app alive.
#[derive(Clone)]
pub(crate) struct ElementId {
    pub store: Weak<Store>,
    pub index: usize,
}

#[derive(Clone)]
pub(crate) enum Key {
    Field(&'static Schema, u16),
    Name(Arc<str>),
}

pub(crate) struct Call {
    pub name: &'static str,
    pub provider: Option<&'static ProviderInfo>,
    pub function: &'static Function,
    pub arguments: Vec<Term>,
    /// The last argument is a collection of further arguments.
    pub spread: bool,
}

/// A binary operator; one with a higher precedence binds tighter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The identity of a loop, shared by its variables.
pub(crate) struct Loop {
    /// The app that the loop reads from, if any.
    pub origin: Option<Weak<Store>>,
    /// Where something was changed through a variable of a loop that has no app to tell.
    pub changed_at: OnceLock<At>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Key,
    Value,
}

pub(crate) struct For {
    pub variables: Arc<Loop>,
    pub collection: Term,
    /// With a key the result is a map, without one a list.
    pub key: Option<Term>,
    pub value: Term,
    pub condition: Option<Term>,
    /// Values with the same key are collected into a list.
    pub grouped: bool,
    /// It is written as `collection[*].part`, which keeps a list a list and wraps what is none.
    pub is_splat: bool,
}

pub(crate) enum RawPart {
    Code(Arc<str>),
    Hole(Term),
}

impl Form {
    /// Whether the engine works it out from its operands. Otherwise it is a literal, or it hands
    /// its parts on as they are, as a list or a conditional does.
    pub(crate) fn is_computed(&self) -> bool {
        match self {
            Self::Call(call) => !call.function.passes_items,
            Self::Template(_)
            | Self::Element(_)
            | Self::This(_)
            | Self::Binding(..)
            | Self::Attribute(_)
            | Self::Index(_)
            | Self::Single { .. }
            | Self::Payload(_)
            | Self::Unary(..)
            | Self::Binary(..)
            | Self::Raw(_) => true,
            _ => false,
        }
    }

    pub(crate) fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        match self {
            Self::Null
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Text(_)
            | Self::Element(_)
            | Self::This(_)
            | Self::Global(_)
            | Self::Binding(..)
            | Self::ProjectPath(_)
            | Self::Invalid(_) => {}
            Self::Template(parts)
            | Self::Fallback {
                candidates: parts, ..
            } => parts.iter().for_each(visit),
            Self::List(items) => items.iter().for_each(visit),
            Self::Object(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(visit),
            Self::Struct(body) => {
                body.entries.iter().for_each(|entry| visit(&entry.value));
                body.extras.iter().for_each(|extra| visit(&extra.value));
            }
            Self::Attribute(attribute) => visit(&attribute.0),
            Self::Index(parts) | Self::Binary(_, parts) | Self::When(parts) => {
                parts.iter().for_each(visit)
            }
            Self::Single { of: inner, .. } | Self::Payload(inner) | Self::Unary(_, inner) => {
                visit(inner)
            }
            Self::Call(call) => call.arguments.iter().for_each(visit),
            Self::Choice { parts, .. } => parts.iter().for_each(visit),
            Self::For(each) => {
                [&each.collection, &each.value]
                    .into_iter()
                    .chain(&each.key)
                    .chain(&each.condition)
                    .for_each(visit);
            }
            Self::Raw(parts) => parts.iter().for_each(|part| {
                if let RawPart::Hole(hole) = part {
                    visit(hole);
                }
            }),
        }
    }
}

impl Call {
    pub(crate) fn built_in(name: &'static str, arguments: Vec<Term>) -> Self {
        Self {
            name,
            provider: None,
            function: functions::named(name),
            arguments,
            spread: false,
        }
    }

    pub(crate) fn of_provider(provider: &'static ProviderInfo, name: &'static str) -> Self {
        Self {
            name,
            provider: Some(provider),
            function: &functions::UNKNOWN,
            arguments: Vec::new(),
            spread: false,
        }
    }

    /// The items of a literal list become arguments; any other list is spread by the engine.
    pub(crate) fn push_variadic(&mut self, list: Term) {
        match list.form() {
            Form::List(items) => self.arguments.extend_from_slice(items),
            _ => {
                self.arguments.push(list);
                self.spread = true;
            }
        }
    }
}

impl Operator {
    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder
        )
    }
}

impl Key {
    pub(crate) fn field(&self) -> Option<&'static FieldSchema> {
        match self {
            Self::Field(schema, index) => Some(schema.field(*index)),
            Self::Name(_) => None,
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Field(schema, index) => schema.field(*index).name,
            Self::Name(name) => name,
        }
    }
}

impl Loop {
    pub(crate) fn new(origin: Option<Weak<Store>>) -> Arc<Self> {
        Arc::new(Self {
            origin,
            changed_at: OnceLock::new(),
        })
    }

    pub(crate) fn key(self: &Arc<Self>) -> Term {
        Term::new(Form::Binding(self.clone(), Role::Key))
    }

    pub(crate) fn value(self: &Arc<Self>) -> Term {
        Term::new(Form::Binding(self.clone(), Role::Value))
    }
}

/// The mistake of changing something through a variable of a loop.
pub(crate) fn changed_through_loop(at: At) -> Diagnostic {
    Diagnostic::error(
        Code::InvalidChange,
        at,
        "a loop's variable cannot be changed",
        "build a new value from it in the loop's closure",
    )
}
