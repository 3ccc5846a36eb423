//! A reference to something that is known to be of another kind than its argument takes.

use std::collections::HashMap;

use super::{Linter, aws};
use crate::base::At;
use crate::base::code::Code;
use crate::model::store::{Records, What};
use crate::model::term::{Form, Key, Term};
use crate::schema::{FieldSchema, Schema};

/// How many terms are looked at for one argument, since locals can repeat each other without end.
const MAX_FOLLOWED: usize = 200;

/// An attribute that a value is, or has as an item.
pub(super) struct Source<'a> {
    /// The struct that has it.
    pub base: &'a Term,
    pub schema: &'static Schema,
    pub field: &'static FieldSchema,
}

/// By schema, the type of each resource and data source in the app.
pub(super) fn types(records: &Records) -> HashMap<usize, &'static str> {
    let (mut types, mut last) = (HashMap::new(), 0);
    for record in &records.elements {
        if let What::Resource(info, schema) = record.what
            && info.provider.is_some()
            && std::mem::replace(&mut last, schema.id()) != schema.id()
        {
            types.insert(schema.id(), info.name);
        }
    }
    types
}

impl<'a> Linter<'a> {
    /// Returns whether it found a wrong one.
    pub(super) fn reference(&mut self, argument: &FieldSchema, term: &'a Term, at: At) -> bool {
        let identified = argument.rules().and_then(|it| it.identifies.as_deref());
        let wanted = aws::wanted(self.type_name(), &self.trail, argument);
        if identified.is_none() && wanted.is_none() {
            return false;
        }
        let mut is_wrong = false;
        for source in self.sources(term) {
            let type_name = self.types.get(&source.schema.id()).copied();
            let complaint = identified.and_then(|it| other_kind(it, &source));
            let complaint = complaint.or_else(|| wanted?.complaint(type_name?, source.field.name));
            if let Some((needed, remedy)) = complaint {
                let (name, owner) = (source.field.name, type_name.unwrap_or(source.schema.name));
                let message = format!("this takes {needed}, and gets the `{name}` of `{owner}`");
                self.warn(Code::WrongReference, at, message, remedy);
                is_wrong = true;
            }
        }
        is_wrong
    }

    /// Follows `term` through locals, lists, loops and choices.
    pub(super) fn sources(&self, term: &'a Term) -> Vec<Source<'a>> {
        let (mut pending, mut found) = (vec![term], Vec::new());
        for _ in 0..MAX_FOLLOWED {
            let Some(term) = pending.pop() else { break };
            match term.form() {
                Form::Attribute(attribute) => {
                    if let (base, Key::Field(schema, index)) = &**attribute {
                        let field = schema.field(*index);
                        found.push(Source {
                            base,
                            schema,
                            field,
                        });
                    }
                }
                Form::List(items) => pending.extend(items.iter()),
                Form::Fallback { candidates, .. } => pending.extend(candidates.iter()),
                Form::Choice { parts, .. } => pending.extend(&parts[1..]),
                Form::When(parts) => pending.push(&parts[1]),
                Form::For(each) if each.key.is_none() => pending.push(&each.value),
                Form::Call(call)
                    if matches!(
                        call.name,
                        "compact" | "concat" | "distinct" | "flatten" | "one" | "tolist" | "toset"
                    ) =>
                {
                    pending.extend(&call.arguments);
                }
                _ => {
                    let record = self
                        .store
                        .element_of(term)
                        .map(|it| &self.records.elements[it]);
                    pending.extend(
                        record
                            .filter(|it| matches!(it.what, What::Local))
                            .map(|it| &it.value),
                    );
                }
            }
        }
        found
    }
}

/// What is needed and what to do, if `source` does not identify a `kind`.
fn other_kind(kind: &str, source: &Source<'_>) -> Option<(String, String)> {
    let kind_of = |field: &'static FieldSchema| field.rules()?.identifies.as_deref();
    let is_wrong = match kind_of(source.field) {
        Some(given) => !given.eq_ignore_ascii_case(kind),
        None => {
            source.field.name == "name" && source.schema.named("id").and_then(kind_of).is_some()
        }
    };
    is_wrong.then(|| {
        (
            format!("the id of a `{kind}`"),
            "pass the `id()` of such an object".to_owned(),
        )
    })
}
