//! Reading a reference, such as `web.rule[0].port`: its root, and the steps into that.

use super::{ElementId, Form, Key, Term};

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
pub(crate) enum Access<'a> {
    Attribute(&'a Key),
    Index(&'a Term),
    /// The item of a list or set that holds at most one.
    Single {
        in_set: bool,
    },
    /// See [`Form::Payload`].
    Payload,
}

impl Term {
    /// The value that this term is a part of, and the step from that to this.
    pub(crate) fn last_step(&self) -> Option<(&Self, Access<'_>)> {
        Some(match self.form() {
            Form::Attribute(attribute) => (&attribute.0, Access::Attribute(&attribute.1)),
            Form::Index(parts) => (&parts[0], Access::Index(&parts[1])),
            Form::Single { of, in_set } => (of, Access::Single { in_set: *in_set }),
            Form::Payload(of) => (of, Access::Payload),
            _ => return None,
        })
    }

    /// Every step, from the last back to the first, each with the value that it starts from.
    pub(crate) fn steps_back(&self) -> impl Iterator<Item = (&Self, Access<'_>)> {
        std::iter::successors(self.last_step(), |(base, _)| base.last_step())
    }

    /// The value that the first step starts from. A term with no step is its own root.
    pub(crate) fn root(&self) -> &Self {
        self.steps_back().last().map_or(self, |(base, _)| base)
    }
}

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
