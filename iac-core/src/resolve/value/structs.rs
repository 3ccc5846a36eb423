//! Derived structs as object values, and the checks on their fields.

use super::Resolver;
use crate::base::code::Code;
use crate::document::Syntax;
use crate::model::term::{Body, Entry, Form, Term};
use crate::resolve::place::Mode;
use crate::resolve::since;
use crate::schema::{FieldSchema, Shape};

impl Resolver<'_> {
    /// Writes `body` as an object. The engine wants every key of an object type.
    pub fn structure(&mut self, body: &Body) -> Syntax {
        self.check_required(body);
        let mode = self.place.mode;
        let mut entries = body.entries.iter().peekable();
        let mut object = Vec::new();
        for (index, field) in body.schema.indexed() {
            let is_ignored = field.computed && matches!(mode, Mode::Argument | Mode::Payload);
            let value = match entries
                .next_if(|entry| entry.index == index)
                .filter(|_| !is_ignored)
            {
                Some(entry) => self.in_field(field, entry, |resolver| {
                    resolver.hidden_field(body.schema, field, &entry.value)
                }),
                None if mode == Mode::Payload => continue,
                None if mode == Mode::Argument && !field.block => Syntax::Null,
                None => unset(field),
            };
            object.push((Syntax::text(field.name), value));
        }
        Syntax::Object(object)
    }

    /// In a payload, two structs of one Rust type have the keys that are set, and so two types.
    pub fn has_own_type(&self, value: &Term) -> bool {
        if self.place.mode != Mode::Payload {
            return false;
        }
        let mut found = matches!(value.form(), Form::Struct(_));
        let mut visit = |child| found = found || self.has_own_type(child);
        value.form().for_each_child(&mut visit);
        found
    }

    pub fn in_field<R>(
        &mut self,
        field: &FieldSchema,
        entry: &Entry,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        if field.write_only {
            self.needs_engine(if self.place.mode == Mode::Argument {
                since::EPHEMERAL
            } else {
                0
            });
        }
        self.note_if_secret(field, &entry.value);
        self.place.trail.push(field.name);
        let result = self.at(entry.at.unwrap_or(self.place.at), work);
        self.place.trail.pop();
        result
    }

    pub fn field_value(&mut self, field: &FieldSchema, value: &Term) -> Syntax {
        let shape = field.shape();
        self.check_literal(value, shape);
        if let Some(items) = value.as_items().filter(|_| shape.is_collection()) {
            self.check_count(field, "item", items.len(), false);
        }
        let is_typed = self.place.mode != Mode::Value;
        // Only a provider tells unset from empty. Any other reader counts on the field's type.
        let value = match (is_typed, shape) {
            (false, Shape::List(_) | Shape::Set(_)) => value.as_unless_empty().unwrap_or(value),
            _ => value,
        };
        if value.is_null() {
            Syntax::Null
        } else if field.is_wrapped() {
            self.expression(&value.clone().zero_or_one())
        } else if field.set && is_typed {
            // The engine makes the set.
            self.expression(value.unconverted())
        } else if field.set {
            self.expression(&value.clone().into_set())
        } else {
            self.expression(value)
        }
    }

    /// A builder cannot lack a required field, but a block made through a handle can.
    pub fn check_required(&mut self, body: &Body) {
        for (index, field) in body
            .schema
            .indexed()
            .filter(|(_, field)| field.required || field.min_items > 0)
        {
            let entry = body
                .fields()
                .find(|(_, entry)| entry.index == index)
                .map(|(_, entry)| entry);
            let is_optional = !field.required && matches!(field.shape(), Shape::Optional(_));
            if entry.is_some_and(|entry| !entry.value.is_null())
                || is_optional
                || field.computed
                || field.always
            {
                continue;
            }
            self.at(
                entry.and_then(|entry| entry.at).unwrap_or(self.place.at),
                |resolver| {
                    if field.shape().is_collection() && (field.block || !field.required) {
                        resolver.place.trail.push(field.name);
                        resolver.check_count(
                            field,
                            if field.block { "block" } else { "item" },
                            0,
                            false,
                        );
                        resolver.place.trail.pop();
                    } else {
                        resolver.error(
                            Code::MissingArgument,
                            format!("required argument `{}` is not set", field.name),
                            "give it a value that is not null",
                        );
                    }
                },
            );
        }
    }

    /// With `may_grow`, the engine adds an unknown number to `count`.
    pub fn check_count(&mut self, field: &FieldSchema, noun: &str, count: usize, may_grow: bool) {
        let min = field
            .min_items
            .max(u32::from(field.required && field.block));
        let count = u32::try_from(count).unwrap_or(u32::MAX);
        let (limit, bound, remedy) = if count > field.max_items {
            ("at most", field.max_items, "remove some")
        } else if count < min && !may_grow {
            ("at least", min, "add some")
        } else {
            return;
        };
        let plural = if bound == 1 { "" } else { "s" };
        self.error(
            Code::InvalidValue,
            format!("there must be {limit} {bound} {noun}{plural}, not {count}"),
            remedy,
        );
    }
}

/// What reading an unset field gives: an empty collection where Rust has no `None` for it.
pub fn unset(field: &FieldSchema) -> Syntax {
    match field.shape() {
        // The engine puts the default in the place of a null.
        _ if field.stated.default.is_some() => Syntax::Null,
        Shape::List(_) | Shape::Set(_) => Syntax::List(Vec::new()),
        Shape::Map(_) => Syntax::Object(Vec::new()),
        _ if field.is_wrapped() => Syntax::List(Vec::new()),
        _ => Syntax::Null,
    }
}
