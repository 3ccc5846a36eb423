//! A list that leaves its argument unset while it has no items.

use std::sync::Arc;

use super::{Form, Operator, Term};

impl Term {
    /// This list, or null if it is empty.
    pub(crate) fn unless_empty(self) -> Self {
        let length = Self::call("length", [self.clone()]);
        length.binary(Operator::Greater, Self::number(0)).when(self)
    }

    /// The list that this is [`unless_empty`](Self::unless_empty) of.
    pub(crate) fn as_unless_empty(&self) -> Option<&Self> {
        let Form::When(parts) = self.form() else {
            return None;
        };
        let Form::Binary(Operator::Greater, sides) = parts[0].form() else {
            return None;
        };
        let is_measured = sides[0].as_call("length")?.first()?.is_clone_of(&parts[1]);
        let is_zero = matches!(sides[1].form(), Form::Number(it) if it.as_u64() == Some(0));
        (is_measured && is_zero).then_some(&parts[1])
    }

    /// Whether this list is joined from items that each have a condition.
    pub(crate) fn has_only_conditional_items(&self) -> bool {
        match (self.form(), self.as_call("concat")) {
            (_, Some(parts)) => parts.iter().all(Self::has_only_conditional_items),
            (Form::Choice { parts, .. }, _) => matches!(parts[2].as_items(), Some([])),
            _ => false,
        }
    }

    /// For the forms that a list can have.
    fn is_clone_of(&self, other: &Self) -> bool {
        let address = |term: &Self| -> Option<*const ()> {
            Some(match term.form() {
                Form::List(items) => Arc::as_ptr(items).cast(),
                Form::Binding(variables, _) => Arc::as_ptr(variables).cast(),
                Form::Attribute(parts) => Arc::as_ptr(parts).cast(),
                Form::Index(parts) | Form::When(parts) => Arc::as_ptr(parts).cast(),
                Form::Call(call) => Arc::as_ptr(call).cast(),
                Form::Choice { parts, .. } => Arc::as_ptr(parts).cast(),
                Form::Fallback { candidates, .. } => Arc::as_ptr(candidates).cast(),
                Form::For(each) => Arc::as_ptr(each).cast(),
                Form::Raw(parts) => Arc::as_ptr(parts).cast(),
                _ => return None,
            })
        };
        match (self.form(), other.form()) {
            (Form::Element(one), Form::Element(other)) => one.index == other.index,
            _ => address(self).is_some_and(|it| address(other) == Some(it)),
        }
    }
}
