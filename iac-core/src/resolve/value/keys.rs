//! A map's computed keys, which JSON can have only if the engine puts no mark on them.

use std::sync::Arc;

use super::Resolver;
use crate::document::Syntax;
use crate::model::store::{Record, What};
use crate::model::term::{Form, Key, Term};
use crate::schema::NodeKind;

impl Resolver<'_> {
    /// The key of an entry in a literal map.
    pub fn entry_key(&mut self, key: &Term) -> Syntax {
        let marks = self.marks_added;
        let syntax = self.key(key);
        match syntax.is_constant() || (self.marks_added == marks && self.has_no_mark(key)) {
            true => syntax,
            false => Syntax::MarkedKey(Box::new(syntax)),
        }
    }

    /// Whether `term` is certain to be neither sensitive nor ephemeral to the engine.
    fn has_no_mark(&self, term: &Term) -> bool {
        match term.form() {
            // A module's caller may pass a secret for any variable.
            Form::Element(_) => self.record_of(term).is_some_and(|record| {
                matches!(&record.what, What::Variable(it) if !it.is_secret_variable() && !it.ephemeral)
                    && !self.records.stacks[self.place.stack].is_module
            }),
            Form::Attribute(attribute) => match self.record_of(&attribute.0) {
                Some(record) if record.resource().is_some() => is_plain(record, &attribute.1),
                _ => self.has_no_mark(&attribute.0),
            },
            // Only the outermost loop is followed, which keeps this linear.
            Form::Binding(variables, _) => self.place.bound.first().is_some_and(|bound| {
                let is_nested = |form: &Form| matches!(form, Form::Binding(..));
                Arc::ptr_eq(&bound.variables, variables)
                    && !bound.collection.has_part(&is_nested)
                    && self.has_no_mark(&bound.collection)
            }),
            Form::Call(call) if call.name == "sensitive" || call.provider.is_some() => false,
            Form::Raw(_) | Form::This(_) => false,
            form => {
                let mut all = true;
                form.for_each_child(&mut |child| all = all && self.has_no_mark(child));
                all
            }
        }
    }

    fn record_of(&self, term: &Term) -> Option<&Record> {
        Some(&self.records.elements[self.store.element_of(term)?])
    }
}

/// Whether neither the provider nor the program marks this attribute of a resource.
fn is_plain(record: &Record, key: &Key) -> bool {
    let (Some(field), Form::Struct(body)) = (key.field(), record.value.form()) else {
        return false;
    };
    // A user's type need not say what the provider marks, but an id is printed everywhere.
    (body.schema.is_bundled || field.name == "id")
        && matches!(record.kind(), NodeKind::Resource | NodeKind::Data)
        && !field.sensitive
        && field.shape().is_scalar()
        && record.meta().overrides.is_empty()
        && body
            .named(field.name)
            .is_none_or(|it| it.as_text().is_some())
}
