//! The marking of an expression, from those of its operands.

use std::sync::Arc;

use super::Tracer;
use super::marking::{Marking, Marks};
use crate::model::functions::MarkRule;
use crate::model::payload::PAYLOAD_ATTRIBUTE;
use crate::model::term::{Body, Call, For, Form, Key, Loop, Role, Term};
use crate::resolve::named_part;
use crate::schema::{FieldSchema, Shape};

impl Tracer<'_> {
    pub(super) fn has_secret_fields(&mut self, shape: Shape) -> bool {
        shape.schema().is_some_and(|schema| {
            *self
                .secret_types
                .entry(schema.id())
                .or_insert_with(|| shape.has_field(|field| field.sensitive))
        })
    }

    pub(super) fn bind(&mut self, collection: &Term, variables: &Arc<Loop>) -> Marks {
        let collection = self.marking(collection);
        let whole = collection.whole;
        self.bound
            .push((variables.clone(), Marking::of(whole), collection.item()));
        whole
    }

    fn crosses_as_public_part(&self, term: &Term) -> bool {
        let is_foreign = |element| self.records.stack_of(element) != self.stack;
        !self.public_parts.is_empty()
            && named_part(self.store, term)
                .is_some_and(|it| is_foreign(it.0) && self.public_parts.contains(&it))
    }

    pub fn marking(&mut self, term: &Term) -> Marking {
        match term.form() {
            _ if self.crosses_as_public_part(term) => Marking::default(),
            Form::Null
            | Form::Bool(_)
            | Form::Number(_)
            | Form::Text(_)
            | Form::Global(_)
            | Form::ProjectPath(_)
            | Form::Invalid(_)
            | Form::This(_) => Marking::default(),
            Form::Element(element) if self.store.owns(element) => self.read(element.index),
            Form::Element(_) => Marking::default(),
            Form::Binding(variables, role) => match self
                .bound
                .iter()
                .rev()
                .find(|bound| Arc::ptr_eq(&bound.0, variables))
            {
                Some((_, key, value)) => {
                    if *role == Role::Key {
                        key.clone()
                    } else {
                        value.clone()
                    }
                }
                None => Marking::default(),
            },
            Form::List(items) => self.either(items.iter()).collected(),
            Form::Object(entries) => {
                let keys = self.either(entries.iter().map(|entry| &entry.0)).blurred();
                self.either(entries.iter().map(|entry| &entry.1))
                    .collected()
                    .or(keys)
            }
            Form::Struct(body) => self.structure(body),
            Form::Attribute(attribute) => self.attribute(&attribute.0, &attribute.1),
            Form::Payload(of) => self.attribute(of, &Key::payload()),
            Form::Index(parts) => self
                .marking(&parts[0])
                .item()
                .or(self.marking(&parts[1]).blurred()),
            Form::Single { of, .. } => self.marking(of).item(),
            Form::Call(call) => self.call(call),
            Form::Choice { parts, .. } => self.either(parts.iter()),
            Form::When(parts) => self.either(parts.iter()),
            Form::Fallback { candidates, .. } => self.either(candidates.iter()),
            Form::For(each) => self.comprehension(each),
            Form::Template(_) | Form::Unary(..) | Form::Binary(..) | Form::Raw(_) => {
                self.mixed(term)
            }
        }
    }

    fn either<'t>(&mut self, terms: impl Iterator<Item = &'t Term>) -> Marking {
        let mut all = Marking::default();
        for term in terms {
            all = all.or(self.marking(term));
        }
        all
    }

    /// A value that is worked out from all its operands.
    fn mixed(&mut self, term: &Term) -> Marking {
        let mut operands = Vec::new();
        term.form()
            .for_each_child(&mut |child| operands.push(child));
        let mut marking = self.either(operands.into_iter()).blurred();
        if matches!(term.form(), Form::Raw(_)) {
            // The source could be `nonsensitive({})`.
            marking.whole = Marks::default();
        }
        marking
    }

    fn read(&self, element: usize) -> Marking {
        let marking = self.elements.of(element);
        match self.records.elements[element].resource() {
            _ if self.records.stack_of(element) == self.stack => marking,
            // What is ephemeral there is reported as crossing.
            _ if marking.any().ephemeral => marking.keeping(Marks::SECRET),
            Some(_) => Marking {
                is_foreign: true,
                ..Marking::default()
            }
            .or(marking),
            None => marking.blurred(),
        }
    }

    pub(super) fn field(&mut self, field: &FieldSchema, value: &Term) -> Marking {
        let marking = self.marking(value);
        if field.block && (marking.whole | marking.items).secret {
            self.secret_blocks.insert(self.stack);
        }
        marking
    }

    fn structure(&mut self, body: &Body) -> Marking {
        let mut fields = Vec::new();
        for (field, entry) in body.fields().filter(|(field, _)| !field.write_only) {
            let marking = self.field(field, &entry.value).or(Marking::of(Marks {
                secret: field.sensitive,
                ephemeral: false,
            }));
            if !marking.any().is_empty() {
                fields.push((field.name, marking));
            }
        }
        Marking::with_fields(fields)
    }

    fn attribute(&mut self, base: &Term, key: &Key) -> Marking {
        let base = self.marking(base);
        let mut marking = base.field(key.name());
        match key.field() {
            Some(field) => {
                marking.whole.secret |= field.sensitive;
                marking.has_secret_fields |=
                    base.has_secret_fields && self.has_secret_fields(field.shape());
            }
            None => {
                marking.has_secret_fields |=
                    base.has_secret_fields && key.name() == PAYLOAD_ATTRIBUTE
            }
        }
        if base.is_foreign {
            marking.blurred()
        } else {
            marking
        }
    }

    fn call(&mut self, call: &Call) -> Marking {
        let arguments = self.either(call.arguments.iter());
        match call.function.name {
            "sensitive" => arguments.or(Marking::of(Marks::SECRET)),
            "nonsensitive" => {
                let not_secret = |marks: Marks| Marks {
                    secret: false,
                    ..marks
                };
                // It takes the mark off the value itself, not off its parts.
                let mut marking = arguments;
                marking.whole = not_secret(marking.whole);
                if !call.arguments.iter().any(is_built_from_parts) {
                    marking.anywhere = not_secret(marking.anywhere);
                }
                marking
            }
            "ephemeralasnull" => arguments.keeping(Marks::SECRET),
            "issensitive" => arguments.keeping(Marks {
                secret: false,
                ephemeral: true,
            }),
            "toset" => Marking::of(arguments.items).or(arguments),
            "zipmap" => {
                let keys = self.either(call.arguments.iter().take(1));
                Marking::of(keys.items).or(arguments.blurred())
            }
            _ => match call.function.marks {
                MarkRule::Blurred => arguments.blurred(),
                MarkRule::Kept => arguments,
                MarkRule::OfItem => arguments.item(),
                MarkRule::Inside => arguments.inside(),
                MarkRule::OfWhole => Marking {
                    anywhere: arguments.anywhere,
                    ..Marking::of(arguments.whole)
                },
                MarkRule::Raised => Marking::of(arguments.items).or(arguments.blurred()),
            },
        }
    }

    fn comprehension(&mut self, each: &For) -> Marking {
        let whole = self.bind(&each.collection, &each.variables);
        let shape = self
            .either(each.key.iter().chain(&each.condition))
            .blurred();
        let marking = self
            .marking(&each.value)
            .collected()
            .or(shape)
            .or(Marking::of(whole));
        self.bound.pop();
        marking
    }
}

fn is_built_from_parts(term: &Term) -> bool {
    match term.as_call("sensitive") {
        Some([inner]) => is_built_from_parts(inner),
        _ => matches!(term.form(), Form::List(_) | Form::Object(_) | Form::For(_)),
    }
}
