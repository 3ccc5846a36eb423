//! The untyped tree inside every [`Expr`](crate::Expr), builder and handle.
//!
//! A term is immutable and shares its children. It knows its depth and size, and one past the
//! limits collapses into an error as it is built, so no later stage can overflow the stack.

mod body;
mod build;
mod reference;
mod serialize;
pub(crate) mod token;

use std::fmt;
use std::sync::{Arc, OnceLock, Weak};

pub(crate) use body::{Body, Entry, Extra};
pub(crate) use reference::{Access, locate};
pub(crate) use serialize::from_serialize;

use super::functions::{self, Function};
use super::store::Store;
use crate::base::diagnostic::Diagnostic;
use crate::base::{At, Number};
use crate::schema::{FieldSchema, ProviderInfo, Schema};

/// How deeply an expression, with the blocks around it, may nest.
pub(crate) const MAX_DEPTH: u16 = 256;
/// How large one expression or element may be: its text, plus [`NODE_SIZE`] for each node.
const MAX_SIZE: u32 = 64 << 20;
const NODE_SIZE: u32 = 32;

/// An expression without its type, as [`Value::term`](crate::Value::term) gives it.
#[derive(Clone)]
pub struct Term {
    form: Form,
    size: u32,
    depth: u16,
    /// It holds Terraform source, whose own variable names a loop must not capture.
    has_raw: bool,
    /// It holds an element or a loop's variable, so it may have an [origin](Self::origin).
    has_reference: bool,
}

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
}

pub(crate) enum RawPart {
    Code(Arc<str>),
    Hole(Term),
}

pub(crate) struct Problem {
    pub message: String,
    pub remedy: &'static str,
    /// Whatever holds this term is past the limits too.
    past_limit: bool,
}

pub(crate) static NULL: Term = Term::leaf(Form::Null);

impl Term {
    const fn leaf(form: Form) -> Self {
        Self {
            form,
            size: NODE_SIZE,
            depth: 1,
            has_raw: false,
            has_reference: false,
        }
    }

    pub(crate) fn new(form: Form) -> Self {
        let mut term = Self::leaf(Form::Null);
        term.has_raw = matches!(form, Form::Raw(_));
        term.has_reference = matches!(form, Form::Element(_) | Form::This(_) | Form::Binding(..));
        if let Form::Text(text) = &form {
            term.size = NODE_SIZE.saturating_add(u32::try_from(text.len()).unwrap_or(u32::MAX));
        }
        let mut past_limit = None;
        form.for_each_child(&mut |child| {
            term.count(child);
            if child.is_past_limit() {
                past_limit = Some(child.clone());
            }
        });
        term.size = term.size.saturating_add(form.repeated_size());
        term.form = form;
        past_limit.unwrap_or_else(|| term.within_limits())
    }

    pub(crate) fn form(&self) -> &Form {
        &self.form
    }

    pub(crate) fn has_raw(&self) -> bool {
        self.has_raw
    }

    pub(crate) fn invalid(message: impl Into<String>, remedy: &'static str) -> Self {
        Self::leaf(Form::Invalid(Arc::new(Problem {
            message: message.into(),
            remedy,
            past_limit: false,
        })))
    }

    pub(crate) fn too_deep() -> Self {
        Self::past_limit(
            format!("a value is nested more than {MAX_DEPTH} levels deep"),
            "keep parts of it in locals, or use a function that takes a list, such as `func::sum`",
        )
    }

    fn past_limit(message: String, remedy: &'static str) -> Self {
        Self::leaf(Form::Invalid(Arc::new(Problem {
            message,
            remedy,
            past_limit: true,
        })))
    }

    fn is_past_limit(&self) -> bool {
        matches!(&self.form, Form::Invalid(problem) if problem.past_limit)
    }

    fn count(&mut self, child: &Self) {
        self.size = self.size.saturating_add(child.size);
        self.depth = self.depth.max(child.depth + 1);
        self.has_raw |= child.has_raw;
        self.has_reference |= child.has_reference;
    }

    fn within_limits(self) -> Self {
        if self.depth > MAX_DEPTH {
            Self::too_deep()
        } else if self.size > MAX_SIZE {
            Self::past_limit(
                format!(
                    "a value is larger than {} MiB when written out",
                    MAX_SIZE >> 20
                ),
                "keep the parts that repeat in locals, and large content in an asset",
            )
        } else {
            self
        }
    }

    /// This collection followed by the items of `more`. A literal list grows in place.
    pub(crate) fn concat(mut self, more: Self) -> Self {
        let (Form::List(_), Form::List(added)) = (&self.form, &more.form) else {
            let mut parts = self
                .as_call("concat")
                .map_or_else(|| vec![self.clone().listed()], <[_]>::to_vec);
            parts.push(more);
            return Self::call("concat", parts);
        };
        added.iter().for_each(|item| self.count(item));
        if let Form::List(items) = &mut self.form {
            Arc::make_mut(items).extend_from_slice(added);
        }
        self.within_limits()
    }

    /// The app of the first reference in this term.
    pub(crate) fn origin(&self) -> Option<Weak<Store>> {
        let mut found = match &self.form {
            Form::Element(element) | Form::This(element) => Some(element.store.clone()),
            Form::Binding(variables, _) => variables.origin.clone(),
            _ => None,
        };
        self.form.for_each_child(&mut |child| {
            if found.is_none() && child.has_reference {
                found = child.origin();
            }
        });
        found
    }
}

/// It shows nothing, as a literal may be a secret.
impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Term").finish_non_exhaustive()
    }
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

    /// How much larger it may get from operands that are written more than once.
    fn repeated_size(&self) -> u32 {
        match self {
            Self::Choice { parts, exact: true } => parts[0].size,
            Self::Fallback { candidates, exact } => {
                // A candidate is written again in its test, and an exact choice may test twice.
                // A secret or a struct in a candidate that hands its parts on makes it exact too.
                let tests = |term: &Term| {
                    if *exact || !term.form.is_computed() {
                        2
                    } else {
                        1
                    }
                };
                let tested = candidates.iter().rev().skip(1);
                tested
                    .map(|term| term.size.saturating_mul(tests(term)))
                    .fold(0, u32::saturating_add)
            }
            _ => 0,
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
        at,
        "a loop's variable cannot be changed",
        "build a new value from it in the loop's closure",
    )
}
