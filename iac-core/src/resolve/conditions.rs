//! Validations, preconditions, postconditions and assertions.

use std::sync::Arc;

use super::Resolver;
use crate::document::{Item, Syntax};
use crate::model::meta::Condition;
use crate::model::term::{Form, Term};

impl Resolver<'_> {
    /// A block of that `kind` for each condition.
    pub(super) fn conditions(&mut self, kind: &'static str, conditions: &[Condition]) -> Vec<Item> {
        let block = |condition: &Condition| {
            self.at(condition.at, |resolver| {
                let test = resolver.test(kind, &condition.condition);
                let message = resolver.value(&condition.message);
                Item::block(
                    kind,
                    vec![
                        Item::attribute("condition", test),
                        Item::attribute("error_message", message),
                    ],
                )
            })
        };
        conditions.iter().map(block).collect()
    }

    fn test(&mut self, kind: &str, test: &Term) -> Syntax {
        let errors_before = self.diagnostics.len();
        self.place.in_condition = true;
        let syntax = self.condition(test);
        self.place.in_condition = false;
        if self.diagnostics.len() > errors_before || test.has_raw() {
            return syntax;
        }
        let is_own = |part: &Form| matches!(part, Form::Element(element) if Some(element.index) == self.place.element);
        let is_reference = |part: &Form| match part {
            Form::Binding(variables, _) => self
                .place
                .bound
                .iter()
                .any(|bound| Arc::ptr_eq(&bound.variables, variables)),
            other => matches!(
                other,
                Form::Element(_) | Form::This(_) | Form::Global(_) | Form::ProjectPath(_)
            ),
        };
        if kind == "validation" && !test.has_part(&is_own) {
            self.error(
                "the engine refuses a validation that does not test its variable",
                "use the closure's argument, or make it a `precondition` of what needs it",
            )
        } else if !test.has_part(&is_reference) {
            self.error(
                "the engine refuses a condition that refers to nothing",
                "test it in Rust, and report with `scope.error`",
            )
        } else {
            syntax
        }
    }
}
