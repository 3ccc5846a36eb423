//! Makes objects what `kubernetes_manifest` takes, with a note for each change.

use std::collections::HashMap;

use super::{Object, Source, objects};
use crate::value::{Form, Trail, Value};
use crate::{Place, Result};

/// What the server writes in `metadata`, and `kubectl get` prints.
const SERVERS_METADATA: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// A change that was made, and where.
pub type Note = (Place, String);

#[derive(Default)]
pub struct Tidying {
    pub notes: Vec<Note>,
    /// That of the current object.
    place: Place,
}

impl Tidying {
    /// `is_namespaced` is `None` for a kind that nothing is known of.
    pub fn object(
        &mut self,
        object: &mut Object,
        is_namespaced: Option<bool>,
        namespace: &str,
    ) -> Result<()> {
        self.place = object.place.clone();
        self.drop_servers_fields(&mut object.body);
        self.drop_nulls(&mut object.body, &Trail::default())?;
        match is_namespaced {
            Some(is_namespaced) => self.settle_namespace(object, is_namespaced, namespace),
            None if object.namespace().is_none() => {
                let message = format!(
                    "{object} names no namespace; the provider needs one if its kind has them"
                );
                self.note(object.place.line, message);
            }
            None => {}
        }
        Ok(())
    }

    fn note(&mut self, line: usize, message: impl Into<String>) {
        self.notes.push((self.place.on_line(line), message.into()));
    }

    fn drop_servers_fields(&mut self, body: &mut Value) {
        let mut dropped = vec![(String::from("status"), body.remove("status"))];
        if let Some(metadata) = body.get_mut("metadata") {
            dropped
                .extend(SERVERS_METADATA.map(|it| (format!("metadata.{it}"), metadata.remove(it))));
        }
        for (name, value) in dropped {
            if let Some(value) = value {
                self.note(
                    value.line,
                    format!("`{name}` is left out, since the server writes it"),
                );
            }
        }
    }

    fn drop_nulls(&mut self, value: &mut Value, trail: &Trail) -> Result<()> {
        match &mut value.form {
            Form::Null => {
                let message = format!("{trail} is null, which a list cannot hold here; remove it");
                return Err(self.place.on_line(value.line).error(message));
            }
            Form::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.drop_nulls(item, &trail.index(index))?;
                }
            }
            Form::Map(entries) => {
                for (key, mut value) in std::mem::take(entries) {
                    let trail = trail.key(&key);
                    if matches!(value.form, Form::Null) {
                        self.note(value.line, format!("{trail} is left out, since it is null"));
                    } else {
                        self.drop_nulls(&mut value, &trail)?;
                        entries.push((key, value));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// kubectl takes a missing namespace from its context and ignores a needless one. The provider
    /// refuses both.
    fn settle_namespace(&mut self, object: &mut Object, is_namespaced: bool, namespace: &str) {
        let kind = &object.kind;
        let Some(metadata) = object.body.get_mut("metadata") else {
            return;
        };
        let is_missing = metadata
            .get("namespace")
            .is_none_or(|it| it.as_text() == Some(""));
        if is_namespaced && is_missing {
            metadata.remove("namespace");
            let line = metadata.line;
            if let Form::Map(entries) = &mut metadata.form {
                let form = Form::Text(namespace.into());
                entries.push(("namespace".into(), Value { line, form }));
            }
            self.note(
                line,
                format!("this {kind} names no namespace, so it is put in `{namespace}`"),
            );
        } else if !is_namespaced && let Some(needless) = metadata.remove("namespace") {
            self.note(
                needless.line,
                format!("`metadata.namespace` is left out, since no {kind} has one"),
            );
        }
    }
}

/// Each object needs a name of its own.
pub fn refuse_unidentified(sources: &[Source]) -> Result<()> {
    let mut seen = HashMap::new();
    for object in objects(sources) {
        if object.name().is_empty() {
            let kind = &object.kind;
            return Err(object
                .place
                .error(format!("this {kind} needs a `metadata.name` that is text")));
        }
        if let Some(first) = seen.insert(object.identity(), &object.place) {
            return Err(object
                .place
                .error(format!("{object} is at {first} too; keep one of them")));
        }
    }
    Ok(())
}
