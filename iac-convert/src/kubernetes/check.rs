//! Refuses the values that their fields cannot take, as the API server would.

use iac_yaml::manifests::Object;
use iac_yaml::value::{Form, Trail, Value};

use super::types::{self, Shape, Types};
use super::{Finding, quantity};
use crate::Result;

/// Gives a note for each field that holds a secret.
pub fn object(object: &Object, types: &Types) -> Result<Vec<Finding>> {
    let shape = types.shape(object);
    // Further down, a struct that lacks a field can be left untyped. A kind cannot.
    if let Shape::Struct(path) = &shape
        && let Some(name) = missing_field(types, path, &object.body)
    {
        return Err(object.place.error(format!("{object} needs `{name}`")));
    }
    let mut checker = Checker {
        object,
        types,
        notes: Vec::new(),
    };
    checker.value(&object.body, &shape, &Trail::default(), false)?;
    Ok(checker.notes)
}

/// The first field that the builder of the struct at `path` needs, and `value` lacks.
pub fn missing_field<'a>(types: &'a Types, path: &str, value: &Value) -> Option<&'a str> {
    let mut members = types.members(path).iter();
    let missing = members.find(|it| it.is_required && value.get(&it.name).is_none());
    missing.map(|it| &*it.name)
}

/// Whether `key` is a field of `shape` whose value no message may show.
pub fn is_secret(types: &Types, shape: &Shape, key: &str) -> bool {
    matches!(shape, Shape::Struct(path) if types.member(path, key).is_some_and(|it| it.is_secret))
}

struct Checker<'a> {
    object: &'a Object,
    types: &'a Types,
    notes: Vec<Finding>,
}

impl Checker<'_> {
    fn value(
        &mut self,
        value: &Value,
        shape: &Shape,
        trail: &Trail,
        is_hidden: bool,
    ) -> Result<()> {
        if *shape == Shape::Any {
            return Ok(());
        }
        if let Some(expected) = mismatch(value, shape) {
            let found = if is_hidden {
                "something else".to_owned()
            } else {
                value.to_string()
            };
            let is_scalar = !matches!(value.form, Form::List(_) | Form::Map(_));
            let remedy = if is_scalar && *shape == Shape::String {
                "; put it in quotes"
            } else {
                ""
            };
            let message =
                format!("{trail} must be {expected}, and kubectl reads it as {found}{remedy}");
            return Err(self.object.place.on_line(value.line).error(message));
        }
        for (index, item) in value.items().iter().enumerate() {
            self.value(item, types::item(shape), &trail.index(index), is_hidden)?;
        }
        for (key, entry) in value.entries() {
            let (trail, is_secret) = (trail.key(key), is_secret(self.types, shape, key));
            if is_secret {
                let message =
                    format!("{trail} is secret, and shows in the Rust source and in plans");
                self.notes
                    .push(Finding::new(self.object.place.on_line(entry.line), message));
            }
            self.value(
                entry,
                self.types.entry(shape, key),
                &trail,
                is_hidden || is_secret,
            )?;
        }
        Ok(())
    }
}

/// What `shape` takes, if `value` is not that.
fn mismatch(value: &Value, shape: &Shape) -> Option<&'static str> {
    let form = &value.form;
    let (fits, expected) = match shape {
        Shape::Any => return None,
        Shape::String => (matches!(form, Form::Text(_)), "text"),
        Shape::Bool => (matches!(form, Form::Bool(_)), "`true` or `false`"),
        Shape::Int32 => (
            matches!(form, Form::Integer { value, .. } if i32::try_from(*value).is_ok()),
            "a whole number of 32 bits",
        ),
        Shape::Int64 => (matches!(form, Form::Integer { .. }), "a whole number"),
        Shape::Number => (
            matches!(form, Form::Integer { .. } | Form::Float(_)),
            "a number",
        ),
        Shape::IntOrString => (
            matches!(form, Form::Integer { .. } | Form::Text(_)),
            "a whole number or text",
        ),
        Shape::Quantity => (
            quantity::amount(value).is_some(),
            "a quantity such as `500m` or `1Gi`",
        ),
        Shape::List(_) => (matches!(form, Form::List(_)), "a list"),
        Shape::Map(_) | Shape::Struct(_) => (matches!(form, Form::Map(_)), "a mapping"),
    };
    (!fits).then_some(expected)
}
