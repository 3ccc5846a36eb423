//! The untyped tree inside every [`Expr`](crate::Expr), builder and handle.
//!
//! A term is immutable and shares its children. It knows its depth and size, and one past the
//! limits collapses into an error as it is built, so no later stage can overflow the stack.

mod body;
mod build;
mod form;
mod reference;
mod replacing;
mod serialize;
pub(crate) mod token;
mod unless_empty;

use std::fmt;
use std::sync::{Arc, Weak};

pub(crate) use body::{Body, Entry, Extra};
pub(crate) use form::{
    Call, ElementId, For, Form, Key, Loop, Operator, RawPart, Role, changed_through_loop,
};
pub(crate) use reference::{Access, locate};
pub(crate) use serialize::from_serialize;

use super::store::Store;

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

pub(crate) struct Problem {
    pub message: String,
    pub remedy: &'static str,
    /// Whatever holds this term is past the limits too.
    past_limit: bool,
    /// It is a test's matcher, which is a mistake only outside a pattern.
    part: Option<Part>,
}

/// What a test looks for in a value.
pub(crate) struct Part {
    pub wanted: Term,
    /// The value is text, and the part is in the JSON that it holds.
    pub is_in_json: bool,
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

    pub(crate) fn has_reference(&self) -> bool {
        self.has_reference
    }

    pub(crate) fn invalid(message: impl Into<String>, remedy: &'static str) -> Self {
        Self::leaf(Form::Invalid(Arc::new(Problem {
            message: message.into(),
            remedy,
            past_limit: false,
            part: None,
        })))
    }

    pub(crate) fn matcher(part: Part) -> Self {
        Self::leaf(Form::Invalid(Arc::new(Problem {
            message: "a test's matcher is no value".to_owned(),
            remedy: "give it to a setter of the pattern for `assert_has` or `assert_lacks`",
            past_limit: false,
            part: Some(part),
        })))
    }

    pub(crate) fn as_matcher(&self) -> Option<&Part> {
        match &self.unconverted().form {
            Form::Invalid(problem) => problem.part.as_ref(),
            _ => None,
        }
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
            part: None,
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
}
