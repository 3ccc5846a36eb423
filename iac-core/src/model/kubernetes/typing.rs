//! Gives an object that came from YAML a Rust type. What is written for it stays the same.

use crate::model::store::{Record, What};
use crate::model::term::{Body, Form, Term};
use crate::schema::{ResourceInfo, Schema, Shape};

impl Record {
    /// Does nothing unless it is an untyped object of the kind that `info` is for.
    pub fn give_type(&mut self, info: &'static ResourceInfo, schema: &'static Schema) {
        let (Some(count), Form::Struct(untyped)) =
            (self.meta().manifest.untyped_fields, self.value.form())
        else {
            return;
        };
        if self.kubernetes_kind() != info.kubernetes {
            return;
        }
        let mut body = Body::new(schema);
        let mut put = |name: &str, value: &Term, at| {
            let index = schema.settable(name)?;
            body.set(index, Some(value.as_typed(schema.field(index).shape())), at);
            Some(())
        };
        if !untyped
            .fields()
            .all(|(field, it)| put(field.name, &it.value, it.at).is_some())
        {
            return;
        }
        let meta = self.meta_mut();
        let mut position = 0;
        meta.overrides.retain(|change| {
            position += 1;
            let name = change.steps().get(1).and_then(|it| it.text());
            position > count || name.and_then(|it| put(it, &change.value, None)).is_none()
        });
        meta.manifest.untyped_fields = None;
        (self.what, self.value) = (What::Resource(info, schema), Term::structure(body));
    }
}

impl Term {
    /// This literal with structs for its objects. One that its struct cannot hold stays an object.
    pub(crate) fn as_typed(&self, shape: Shape) -> Self {
        match (self.form(), shape.present()) {
            (Form::List(items), Shape::List(item)) => {
                Self::list(items.iter().map(|it| it.as_typed(item())))
            }
            (Form::Object(entries), Shape::Map(item)) => {
                let entry = |(key, value): &(Self, Self)| (key.clone(), value.as_typed(item()));
                Self::object(entries.iter().map(entry))
            }
            (Form::Object(entries), Shape::Struct(schema)) => {
                structure(entries, schema).map_or_else(|| self.clone(), Self::structure)
            }
            _ => self.clone(),
        }
    }
}

fn structure(entries: &[(Term, Term)], schema: &'static Schema) -> Option<Body> {
    let mut body = Body::new(schema);
    for (key, value) in entries {
        let index = schema.settable(key.as_text()?)?;
        body.set(
            index,
            Some(value.as_typed(schema.field(index).shape())),
            None,
        );
    }
    let mut required = schema.indexed().filter(|(_, field)| field.required);
    required
        .all(|(index, _)| body.get(index).is_some())
        .then_some(body)
}
