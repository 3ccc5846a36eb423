//! Reading a reference: an element, and the steps into it.

use super::{ElementId, Form, Term};

/// The element that `term` is, with the key if it is one instance of a loop.
pub(crate) fn locate(term: &Term) -> Option<(&ElementId, Option<&Term>)> {
    match term.form() {
        Form::Element(element) | Form::This(element) => Some((element, None)),
        Form::Payload(inner) => locate(inner),
        Form::Index(parts) => match parts[0].form() {
            Form::Element(element) => Some((element, Some(&parts[1]))),
            _ => None,
        },
        _ => None,
    }
}
