//! Reading a reference: an element, and the steps into it.

use super::{ElementId, Kind, Term};

/// The element that `term` is, with the key if it is one instance of a loop.
pub(crate) fn locate(term: &Term) -> Option<(&ElementId, Option<&Term>)> {
    match term.kind() {
        Kind::Element(element) | Kind::This(element) => Some((element, None)),
        Kind::Payload(inner) => locate(inner),
        Kind::Index(parts) => match parts[0].kind() {
            Kind::Element(element) => Some((element, Some(&parts[1]))),
            _ => None,
        },
        _ => None,
    }
}
