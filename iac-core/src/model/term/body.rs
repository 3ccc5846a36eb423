//! The fields that are set on a derived struct.

use std::sync::Arc;

use super::{Form, Key, Term};
use crate::base::At;
use crate::schema::{FieldSchema, Schema};

#[derive(Clone)]
pub(crate) struct Body {
    pub schema: &'static Schema,
    /// In the order of the schema.
    pub entries: Vec<Entry>,
    pub extras: Vec<Extra>,
    /// It only bundles references, such as a module's inputs, so that a field is its entry.
    pub is_bundle: bool,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub index: u16,
    pub value: Term,
    /// A struct literal does not know where its fields were written.
    pub at: Option<At>,
    /// An earlier setter whose value this one seems to drop by mistake.
    pub replaces: Option<At>,
}

/// An option that a backend's type has no field for.
#[derive(Clone)]
pub(crate) struct Extra {
    pub name: String,
    pub value: Term,
    pub secret: bool,
    pub at: At,
}

impl Body {
    pub fn new(schema: &'static Schema) -> Self {
        Self {
            schema,
            entries: Vec::new(),
            extras: Vec::new(),
            is_bundle: false,
        }
    }

    pub fn get(&self, index: u16) -> Option<&Term> {
        self.position(index)
            .ok()
            .map(|position| &self.entries[position].value)
    }

    pub fn named(&self, name: &str) -> Option<&Term> {
        self.get(self.schema.index_of(name)?)
    }

    /// Sets a field, or unsets it for `None`.
    pub fn set(&mut self, index: u16, value: Option<Term>, at: Option<At>) {
        self.store(index, value, at, None);
    }

    /// The same for a builder's setter, which may be called twice by mistake.
    pub fn give(&mut self, index: u16, value: Option<Term>, at: At) {
        let replaces = value.as_ref().and_then(|it| self.dropped_by(index, it, at));
        self.store(index, value, Some(at), replaces);
    }

    fn store(&mut self, index: u16, value: Option<Term>, at: Option<At>, replaces: Option<At>) {
        let entry = value.map(|value| Entry {
            index,
            value,
            at,
            replaces,
        });
        match (self.position(index), entry) {
            (Ok(position), Some(entry)) => self.entries[position] = entry,
            (Err(position), Some(entry)) => self.entries.insert(position, entry),
            (Ok(position), None) => drop(self.entries.remove(position)),
            (Err(_), None) => {}
        }
    }

    pub fn take(&mut self, index: u16) -> Option<Term> {
        self.position(index)
            .ok()
            .map(|position| self.entries.remove(position).value)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static FieldSchema, &Entry)> {
        self.entries
            .iter()
            .map(|entry| (self.schema.field(entry.index), entry))
    }

    pub(super) fn position(&self, index: u16) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&index, |entry| entry.index)
    }

    /// The body that configures `value`, which may be a reference to a whole struct.
    pub fn of(value: &Term, schema: &'static Schema) -> Result<Arc<Self>, Term> {
        let mut body = Self::new(schema);
        match value.form() {
            Form::Struct(own) if own.schema.is(schema) => return Ok(own.clone()),
            Form::Invalid(_) => return Err(value.clone()),
            Form::Struct(other) => {
                for (field, entry) in other.fields().filter(|(field, _)| !field.computed) {
                    body.set(
                        argument(schema, field.name)?,
                        Some(entry.value.clone()),
                        entry.at,
                    );
                }
            }
            Form::Object(entries) => {
                for (key, value) in entries.iter() {
                    body.set(
                        argument(schema, key.as_text().unwrap_or_default())?,
                        Some(value.clone()),
                        None,
                    );
                }
            }
            Form::Bool(_) | Form::Number(_) | Form::Text(_) | Form::Template(_) | Form::List(_) => {
                let message = format!(
                    "`{}` is a block, and this value is not an object",
                    schema.name
                );
                return Err(Term::invalid(
                    message,
                    "pass a builder, or `value!({ .. })`",
                ));
            }
            _ => {
                for (index, field) in schema.indexed().filter(|(_, field)| !field.computed) {
                    let mut copy = value.clone().field(schema, index);
                    if field.block && field.is_optional_collection() {
                        copy = copy.clone().not_null().when(copy);
                    }
                    body.set(index, Some(copy), None);
                }
            }
        }
        Ok(Arc::new(body))
    }
}

fn argument(schema: &Schema, name: &str) -> Result<u16, Term> {
    schema.settable(name).ok_or_else(|| {
        Term::invalid(
            format!("`{}` has no argument `{name}`", schema.name),
            "check the name; `add_override` can set an argument that the type lacks",
        )
    })
}

impl Term {
    /// What the field's `default` attribute says.
    pub(crate) fn default_of(field: &FieldSchema) -> Option<Self> {
        field.stated.default?().downcast().ok().map(|term| *term)
    }

    /// A reference to a field of this struct.
    pub(crate) fn field(self, schema: &'static Schema, index: u16) -> Self {
        if let Form::Struct(body) = self.form()
            && let Some(entry) = body.get(index).filter(|_| body.is_bundle)
        {
            return entry.clone();
        }
        let field = schema.field(index);
        let attribute = self.attribute(Key::Field(schema, index));
        if field.is_wrapped() {
            Self::new(Form::Single {
                of: Arc::new(attribute),
                in_set: field.in_set,
            })
        } else {
            attribute
        }
    }
}
