//! Reads a literal back into a Rust value.
//!
//! Reading does not return early: the first failure is noted and placeholders fill the rest. That
//! keeps `?` out of generated code, where it would cost compile time for every field.

use std::cell::{OnceCell, RefCell};
use std::fmt;
use std::str::FromStr;

use super::field::Field;
use crate::base::Number;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::model::term;
use crate::model::term::{Form, NULL, Term};
use crate::schema::{FieldSchema, Stated};

/// Reads the engine's JSON for an output, or for a resource's attributes, into a Rust type.
///
/// A computed field that the engine left null gets its type's empty value; make it an `Option` to
/// tell the difference.
///
/// ```
/// let ports: Vec<u16> = iac_core::from_json(&serde_json::json!([80, 443]))?;
/// assert_eq!(ports, [80, 443]);
/// # Ok::<(), iac_core::Error>(())
/// ```
///
/// # Errors
///
/// The JSON does not have the type's shape. The message says where, without the value.
#[track_caller]
pub fn from_json<T: Field>(json: &serde_json::Value) -> Result<T> {
    let at = std::panic::Location::caller();
    read(&term::from_serialize(json)).map_err(|message| {
        Error::from(Diagnostic::error(
            Code::InvalidValue,
            at,
            message,
            "read it as the type that it has",
        ))
    })
}

pub(crate) fn read<T: Field>(term: &Term) -> std::result::Result<T, String> {
    let term = term
        .as_call("sensitive")
        .and_then(<[_]>::first)
        .unwrap_or(term);
    let failure = OnceCell::new();
    let value = T::read(Reader {
        term,
        may_be_null: false,
        trail: None,
        failure: &failure,
        asked: None,
    });
    failure.into_inner().map_or(Ok(value), Err)
}

/// The value whose every field is unset or empty.
pub fn empty<T: Field>() -> T {
    T::read(Reader::absent(&OnceCell::new()))
}

/// The fields that `read` asks for.
pub(super) fn describe(read: fn(Reader<'_>)) -> Vec<FieldSchema> {
    let asked = RefCell::default();
    read(Reader {
        asked: Some(&asked),
        ..Reader::absent(&OnceCell::new())
    });
    asked.into_inner()
}

/// Reads one literal.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    term: &'a Term,
    may_be_null: bool,
    trail: Option<&'a Trail<'a>>,
    failure: &'a OnceCell<String>,
    /// Notes the fields of the outermost struct.
    asked: Option<&'a RefCell<Vec<FieldSchema>>>,
}

struct Trail<'a> {
    parent: Option<&'a Trail<'a>>,
    step: fmt::Arguments<'a>,
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parent.map_or(Ok(()), |parent| parent.fmt(formatter))?;
        self.step.fmt(formatter)
    }
}

impl<'a> Reader<'a> {
    fn absent(failure: &'a OnceCell<String>) -> Self {
        Self {
            term: &NULL,
            may_be_null: true,
            trail: None,
            failure,
            asked: None,
        }
    }

    /// A field of this struct. See [`FieldSchema::new`] for the description.
    pub fn field<T: Field>(self, description: &'static str) -> T {
        let (name, reader) = self.find(FieldSchema::new(description, T::shape));
        reader.child(reader.term, format_args!(".{name}"))
    }

    /// A field that says more than its description can.
    pub fn stated_field<T: Field>(self, description: &'static str, stated: Stated) -> T {
        let mut field = FieldSchema::new(description, T::shape);
        field.stated = stated;
        let (name, reader) = self.find(field);
        reader.child(reader.term, format_args!(".{name}"))
    }

    /// Notes a field without reading it.
    pub(crate) fn declare<T: Field>(self, description: &'static str) {
        self.find(FieldSchema::new(description, T::shape));
    }

    fn find(self, field: FieldSchema) -> (&'static str, Self) {
        let mut term = match self.term.form() {
            Form::Struct(body) => body.named(field.name),
            Form::Object(entries) => entries
                .iter()
                .find(|(key, _)| key.as_text() == Some(field.name))
                .map(|entry| &entry.1),
            _ => self.mismatch("an object", None),
        };
        if field.is_wrapped()
            && let Some(items) = term.and_then(Term::as_items)
        {
            term = items.first();
        }
        let may_be_null = self.term.is_null() || !field.required || field.write_only;
        let name = field.name;
        if let Some(asked) = self.asked {
            asked.borrow_mut().push(field);
        }
        let reader = Self {
            term: term.unwrap_or(&NULL),
            may_be_null,
            asked: None,
            ..self
        };
        (name, reader)
    }

    /// The position of this string among an enum's.
    pub fn variant(self, names: &[&str]) -> usize {
        let position = names
            .iter()
            .position(|name| self.term.as_text() == Some(name));
        position.unwrap_or_else(|| self.mismatch(&format!("one of {names:?}"), 0))
    }

    fn child<T: Field>(self, term: &Term, step: fmt::Arguments<'_>) -> T {
        T::read(Reader {
            term,
            trail: Some(&Trail {
                parent: self.trail,
                step,
            }),
            ..self
        })
    }

    pub(super) fn mismatch<T>(self, expected: &str, placeholder: T) -> T {
        if !(self.may_be_null && self.term.is_null()) {
            self.failure.get_or_init(|| {
                let found = match self.term.form() {
                    Form::Null => "null",
                    Form::Bool(_) => "a boolean",
                    Form::Number(_) => "a number that is not",
                    Form::Text(_) => "a string",
                    Form::List(_) => "a list",
                    Form::Object(_) | Form::Struct(_) => "an object",
                    _ => "no literal",
                };
                let trail = self.trail.map(Trail::to_string).unwrap_or_default();
                format!("`value{trail}` should be {expected}, and is {found}")
            });
        }
        placeholder
    }

    /// Fails for a type that cannot be read from any value.
    pub(crate) fn refuse(self, message: &str) {
        self.failure.get_or_init(|| message.to_owned());
    }

    pub(super) fn present(self) -> Option<Self> {
        (!self.term.is_null()).then_some(self)
    }

    pub(super) fn string(self) -> String {
        self.term
            .as_text()
            .map_or_else(|| self.mismatch("a string", String::new()), str::to_owned)
    }

    pub(super) fn bool(self) -> bool {
        match self.term.form() {
            Form::Bool(value) => *value,
            _ => self.mismatch("a boolean", false),
        }
    }

    pub(super) fn number(self) -> Number {
        match self.term.form() {
            Form::Number(number) => number.clone(),
            _ => self.mismatch("a number", Number::default()),
        }
    }

    pub(super) fn primitive<T: FromStr + Default>(self, name: &str) -> T {
        self.number()
            .parse()
            .unwrap_or_else(|| self.mismatch(&format!("a `{name}`"), T::default()))
    }

    pub(super) fn items<T: Field, C: FromIterator<T>>(self) -> C {
        let items = self
            .term
            .as_items()
            .unwrap_or_else(|| self.mismatch("a list", &[]));
        let strict = Self {
            may_be_null: false,
            ..self
        };
        items
            .iter()
            .enumerate()
            .map(|(index, item)| strict.child(item, format_args!("[{index}]")))
            .collect()
    }

    pub(super) fn entries<T: Field, C: FromIterator<(String, T)>>(self) -> C {
        let entries = match self.term.form() {
            Form::Object(entries) => &entries[..],
            _ => self.mismatch("a map", &[]),
        };
        let strict = Self {
            may_be_null: false,
            ..self
        };
        let entries = entries.iter().map(|(key, value)| {
            let key: String = strict.child(key, format_args!(""));
            let value = strict.child(value, format_args!("[{key:?}]"));
            (key, value)
        });
        entries.collect()
    }

    pub(super) fn json(self) -> serde_json::Value {
        use serde_json::Value as Json;
        let json = |any: super::Any| any.into_json();
        match self.term.form() {
            Form::Null => Json::Null,
            Form::Bool(value) => Json::Bool(*value),
            Form::Number(number) => number
                .parse()
                .map_or_else(|| self.mismatch("a JSON number", Json::Null), Json::Number),
            Form::Text(text) => Json::String(text.to_string()),
            Form::Object(_) => self
                .entries::<_, Vec<_>>()
                .into_iter()
                .map(|(key, value)| (key, json(value)))
                .collect(),
            Form::Struct(body) => body
                .fields()
                .map(|(field, entry)| {
                    (
                        field.name,
                        json(self.child(&entry.value, format_args!(".{}", field.name))),
                    )
                })
                .collect(),
            _ => self.items::<_, Vec<_>>().into_iter().map(json).collect(),
        }
    }
}
