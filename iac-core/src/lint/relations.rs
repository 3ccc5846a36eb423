//! Arguments that conflict, or of which exactly one is needed.

use super::Linter;
use crate::base::At;
use crate::base::code::Code;
use crate::evaluate::Data;
use crate::model::term::Body;

impl<'a> Linter<'a> {
    pub(super) fn relations(&mut self, body: &'a Body, at: At) {
        for &(own, rules) in body.schema.related_fields() {
            for &other in &rules.conflicts_with {
                if body.get(own).is_some() && body.get(other).is_some() {
                    self.at_most_one(body, &[own, other], at);
                }
            }
            let group = &rules.exactly_one_of;
            self.at_most_one(body, group, at);
            // A value that is no argument may be completed on its way to one.
            let stack = &self.records.stacks[self.records.stack_of(self.element)];
            let is_final = !self.record().schema().fields.is_empty() && stack.overrides.is_empty();
            if !group.is_empty()
                && is_final
                && group.iter().all(|it| self.is_set(body, *it) == Some(false))
            {
                let names = Vec::from_iter(group.iter().map(|it| body.schema.field(*it).name));
                let message = format!("one of `{}` must be set", names.join("`, `"));
                self.warn(
                    Code::MissingAlternative,
                    at,
                    message,
                    "set exactly one of them",
                );
            }
        }
    }

    fn at_most_one(&mut self, body: &'a Body, group: &[u16], at: At) {
        let given = || body.entries.iter().filter(|it| group.contains(&it.index));
        if given().count() < 2 {
            return;
        }
        let set = given().filter(|it| self.is_set(body, it.index) == Some(true));
        let mut set =
            Vec::from_iter(set.map(|it| (it.at.unwrap_or(at), body.schema.field(it.index).name)));
        set.sort();
        if let [(first_at, first), .., (at, last)] = set[..] {
            let message = format!(
                "`{last}` cannot be set together with `{first}`, which is set at {first_at}"
            );
            self.warn(Code::ConflictingArguments, at, message, "keep one of them");
        }
    }

    /// As providers see it: an empty attribute is set, and an empty list of blocks is not.
    fn is_set(&mut self, body: &'a Body, index: u16) -> Option<bool> {
        let field = body.schema.field(index);
        if self.trail.is_empty() && self.is_overridden(field.name) {
            return None;
        }
        match body
            .get(index)
            .map(|term| self.ask(term.unconverted()).data)
        {
            None | Some(Data::Null) => Some(field.always),
            Some(Data::Unknown(_)) => None,
            Some(Data::List { items, .. }) if field.block => match items.is_empty() {
                true => Some(false),
                false => items
                    .iter()
                    .any(|it| it.entries().is_some())
                    .then_some(true),
            },
            Some(_) => Some(true),
        }
    }
}
