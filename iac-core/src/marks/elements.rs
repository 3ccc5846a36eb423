//! The marking of an element, from those of its arguments.

use super::Tracer;
use super::marking::{Marking, Marks};
use crate::base::At;
use crate::model::payload::PAYLOAD_ATTRIBUTE;
use crate::model::store::{Record, What};
use crate::model::term::{Form, Term};
use crate::resolve::Draft;
use crate::schema::{FieldSchema, NodeKind, ResourceInfo, Shape};

/// An argument of a resource or a data source that the engine keeps in state.
pub(crate) struct StoredArgument<'a> {
    pub field: &'static FieldSchema,
    pub value: &'a Term,
    pub at: At,
    /// The value may be for any part of the field.
    pub is_override: bool,
}

pub(crate) fn stored_arguments(record: &Record) -> Vec<StoredArgument<'_>> {
    let (NodeKind::Resource | NodeKind::Data, Form::Struct(body)) =
        (record.kind(), record.value.form())
    else {
        return Vec::new();
    };
    let mut all = Vec::with_capacity(body.entries.len());
    for (field, entry) in body.fields() {
        if !field.computed && !field.write_only {
            all.push(StoredArgument {
                field,
                value: &entry.value,
                at: entry.at.unwrap_or(record.at),
                is_override: false,
            });
        }
    }
    for change in &record.meta().overrides {
        let field = change.first_name().and_then(|name| body.schema.named(name));
        if let Some(field) = field.filter(|field| !field.write_only) {
            all.push(StoredArgument {
                field,
                value: &change.value,
                at: change.at,
                is_override: true,
            });
        }
    }
    all
}

impl Tracer<'_> {
    pub(super) fn element(&mut self, index: usize, draft: &Draft<'_>) -> Marking {
        let record = &self.records.elements[index];
        self.enter(index);
        match &record.what {
            What::Variable(declaration) => Marking::of(Marks {
                secret: declaration.is_secret_variable(),
                ephemeral: declaration.ephemeral,
            }),
            What::Local | What::Provider { .. } => self.marking(&record.value),
            What::Output(declaration) => self.marking(&record.value).or(Marking::of(Marks {
                secret: declaration.sensitive,
                ephemeral: false,
            })),
            What::Resource(info, _) => self.resource(index, info, draft),
            What::Backend(..) | What::Check | What::Asset(_) => Marking::default(),
        }
    }

    fn resource(&mut self, index: usize, info: &ResourceInfo, draft: &Draft<'_>) -> Marking {
        let record = &self.records.elements[index];
        let mut all = match info.kind {
            NodeKind::Ephemeral => self.marking(&record.value).or(Marking::of(Marks {
                secret: false,
                ephemeral: true,
            })),
            _ => Marking::default(),
        };
        for argument in stored_arguments(record) {
            let mut marking = self.stored(&argument);
            // An ephemeral value is refused here, and not again wherever the argument is read.
            if marking.any().ephemeral {
                marking = marking.keeping(Marks::SECRET);
            }
            if argument.is_override {
                marking = marking.inside();
            } else {
                marking.anywhere.secret |= draft.is_hidden(index, argument.field.name);
            }
            if !marking.any().is_empty() {
                all = all.or(Marking::with_fields(vec![(argument.field.name, marking)]));
            }
        }
        if info.name == "terraform_data" {
            // The engine copies the input and forgets that it was secret.
            let output = all.field("input").inside();
            all = all.or(Marking::with_fields(vec![("output", output)]));
        }
        if info.has_payload() {
            all = Marking::with_fields(vec![(PAYLOAD_ATTRIBUTE, all)]);
        }
        let read_as = match info.kind {
            NodeKind::Module => info.outputs.map(|shape| shape()),
            _ => Some(Shape::Struct(record.schema())),
        };
        all.has_secret_fields |= read_as.is_some_and(|shape| self.has_secret_fields(shape));
        all
    }

    /// The marking of what the state gets for an argument.
    pub fn stored(&mut self, argument: &StoredArgument<'_>) -> Marking {
        let StoredArgument { field, value, .. } = argument;
        // Such an override may be of a write-only part, which takes an ephemeral value.
        match argument.is_override && field.shape().has_field(|inner| inner.write_only) {
            true => self.marking(value).keeping(Marks::SECRET),
            false => self.field(field, value),
        }
    }
}
