//! Validations, preconditions, postconditions and assertions.

use std::sync::Arc;

use crate::base::code::Code;
use crate::document::{Item, Syntax};
use crate::model::meta::Condition;
use crate::model::term::{Form, Term};
use crate::resolve::value::{Attempt, Resolver};

/// A block of that `kind` for each condition.
pub fn conditions(
    resolver: &mut Resolver<'_>,
    kind: &'static str,
    conditions: &[Condition],
) -> Vec<Item> {
    let block = |condition: &Condition| {
        resolver.at(condition.at, |resolver| {
            let test = test(resolver, kind, &condition.condition);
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

fn test(resolver: &mut Resolver<'_>, kind: &str, test: &Term) -> Syntax {
    resolver.place.in_condition = true;
    let Attempt {
        result: syntax,
        failed,
    } = resolver.attempt(|resolver| resolver.condition(test));
    resolver.place.in_condition = false;
    if failed || test.has_raw() {
        return syntax;
    }
    let is_own = |part: &Form| matches!(part, Form::Element(element) if Some(element.index) == resolver.place.element);
    let is_reference = |part: &Form| match part {
        Form::Binding(variables, _) => resolver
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
        resolver.error(
            Code::InvalidMetaArgument,
            "the engine refuses a validation that does not test its variable",
            "use the closure's argument, or make it a `precondition` of what needs it",
        )
    } else if !test.has_part(&is_reference) {
        resolver.error(
            Code::InvalidMetaArgument,
            "the engine refuses a condition that refers to nothing",
            "test it in Rust, and report with `scope.error`",
        )
    } else {
        syntax
    }
}
