//! The parts of another stack's local that cross by themselves. An export is secret as a whole, so
//! a part that is not needs one of its own.

use super::Resolver;
use crate::document::Syntax;
use crate::model::path::Step;
use crate::model::store::{Store, What};
use crate::model::term::{Access, Form, Term};
use crate::resolve::export::Projection;

impl Resolver<'_> {
    /// `term`, if it is a public part of such a local that also holds a secret.
    pub fn import_public_part(&mut self, term: &Term) -> Option<Syntax> {
        let (root, _) = term.steps_back().last()?;
        let element = self.store.element_of(root)?;
        let (record, home) = (
            &self.records.elements[element],
            self.records.stack_of(element),
        );
        let is_local = matches!(record.what, What::Local) && !record.retired;
        if !(is_local
            && self.is_foreign(element)
            && self.records.stack_naming(home).packs_exports())
        {
            return None;
        }
        let (_, names) = named_part(self.store, term)?;
        // What the producer spells out cannot fail to evaluate there.
        names
            .iter()
            .try_fold(&record.value, |value, name| written_part(value, name))?;
        if self.secrecy(root).is_public() || !self.secrecy(term).is_public() {
            return None;
        }
        // A deployed reader may know only the whole.
        self.export(element, Projection::Whole, Vec::new());
        let steps = names.into_iter().map(Step::Key).collect();
        Some(self.import_part(element, Projection::Whole, steps))
    }
}

/// The element that `term` is a part of, if names alone lead there, and those names.
pub(crate) fn named_part(store: &Store, term: &Term) -> Option<(usize, Vec<String>)> {
    let (root, _) = term.steps_back().last()?;
    let names = term.steps_back().map(|(_, access)| name_of(&access));
    let mut names: Vec<_> = names.collect::<Option<_>>()?;
    names.reverse();
    Some((store.element_of(root)?, names))
}

/// Nothing for a name that would make the export's ambiguous.
fn name_of(access: &Access<'_>) -> Option<String> {
    let name = match access {
        Access::Attribute(key) => key.name(),
        Access::Index(key) => key.as_text()?,
        _ => return None,
    };
    (!name.contains('.')).then(|| name.to_owned())
}

fn written_part<'t>(value: &'t Term, name: &str) -> Option<&'t Term> {
    match value.form() {
        Form::Object(entries) => {
            let entry = entries.iter().find(|(key, _)| key.as_text() == Some(name));
            entry.map(|(_, value)| value)
        }
        Form::Struct(body) => {
            let entry = body.fields().find(|(field, _)| field.name == name);
            entry.map(|(_, entry)| &entry.value)
        }
        _ => None,
    }
}
