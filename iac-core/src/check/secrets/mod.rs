//! Follows secrets and ephemeral values through the app, as the engine will.

mod terms;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::manifests;
use super::marks::{Marking, Marks};
use crate::base::At;
use crate::base::diagnostic::Diagnostic;
use crate::document::{Item, Syntax};
use crate::model::kubernetes::PAYLOAD_ATTRIBUTE;
use crate::model::store::{Record, Records, Repetition, Store, What};
use crate::model::term::{Body, Form, Loop, Term};
use crate::resolve::exports::Projection;
use crate::resolve::{Resolver, since};
use crate::schema::{FieldSchema, NodeKind, Shape};

struct Tracer<'a> {
    store: &'a Store,
    records: &'a Records,
    /// What reading each element gives.
    elements: Vec<Marking>,
    /// The arguments in which the resolver marked a secret, perhaps with all around it.
    hidden: HashSet<(usize, &'static str)>,
    stack: usize,
    /// The loops in scope, with the markings of their keys and values.
    bound: Vec<(Arc<Loop>, Marking, Marking)>,
    secret_types: HashMap<usize, bool>,
    /// The stacks in which a secret decides which nested blocks there are.
    secret_blocks: HashSet<usize>,
    diagnostics: Vec<Diagnostic>,
}

/// `order` has every element after those that it refers to, a module's inputs aside.
pub fn check(resolver: &mut Resolver<'_>, store: &Store, order: &[usize]) {
    let records = resolver.records;
    let elements = vec![Marking::default(); records.elements.len()];
    let mut tracer = Tracer {
        store,
        records,
        elements,
        hidden: std::mem::take(&mut resolver.hidden_arguments),
        stack: 0,
        bound: Vec::new(),
        secret_types: HashMap::new(),
        secret_blocks: HashSet::new(),
        diagnostics: Vec::new(),
    };
    for &index in order
        .iter()
        .filter(|index| !records.elements[**index].retired)
    {
        tracer.elements[index] = tracer.element(index);
    }
    for (index, record) in records
        .live_elements()
        .filter(|(_, record)| record.repeat.is_some() || record.meta.is_some())
    {
        tracer.check_addressing(index, record);
    }

    for stack in &tracer.secret_blocks {
        resolver.stacks[*stack].needs_engine(since::SECRET_DYNAMIC_BLOCKS);
    }
    for stack in &mut resolver.stacks {
        for export in stack.exports.values() {
            let whole = &tracer.elements[export.element];
            let marks = match &export.projection {
                Projection::Attribute(key) => whole.field(key.name()).any(),
                Projection::Whole => whole.any(),
                Projection::Keys => whole.whole,
            };
            if marks.ephemeral {
                let message =
                    "an ephemeral value cannot cross stacks, as it would be kept in state";
                tracer.report(export.element, export.at, message, "open the ephemeral resource, or declare the variable, in each stack that needs it");
            }
        }
        for block in stack
            .blocks
            .iter_mut()
            .filter(|block| &*block.kind == "output")
        {
            let Some(element) = block.origin.as_ref().and_then(|origin| origin.element) else {
                continue;
            };
            let marks = tracer.elements[element].any();
            for (flag, is_set) in [("sensitive", marks.secret), ("ephemeral", marks.ephemeral)] {
                if is_set && !block.body.iter().any(|item| item.name() == flag) {
                    block.body.push(Item::attribute(flag, Syntax::Bool(true)));
                }
            }
        }
    }
    resolver.diagnostics.extend(tracer.diagnostics);
}

impl Tracer<'_> {
    fn report(&mut self, element: usize, at: At, message: impl Into<String>, remedy: &str) {
        self.diagnostics
            .push(Diagnostic::error(at, message, remedy).in_path(self.records.path(element)));
    }

    fn enter(&mut self, index: usize) {
        self.stack = self.records.stack_of(index);
        self.bound.clear();
        if let Some(repeat) = &self.records.elements[index].repeat {
            self.bind(&repeat.over, &repeat.variables);
        }
    }

    fn element(&mut self, index: usize) -> Marking {
        let record = &self.records.elements[index];
        self.enter(index);
        match &record.what {
            What::Variable(declaration) => Marking::of(Marks {
                secret: declaration.is_secret_variable(),
                ephemeral: declaration.ephemeral,
            }),
            What::Local | What::Provider { .. } => self.marking(&record.value),
            What::Output(declaration) => {
                let marking = self.marking(&record.value).or(Marking::of(Marks {
                    secret: declaration.sensitive,
                    ephemeral: false,
                }));
                if marking.any().ephemeral && !self.records.stacks[self.stack].is_module {
                    self.report(
                        index,
                        record.at,
                        "an ephemeral value cannot be an output, which is kept in state",
                        "leave it out, or use `func::ephemeralasnull`",
                    );
                }
                marking
            }
            What::Resource(info, schema) => {
                let mut marking = match (info.kind, record.value.form()) {
                    (NodeKind::Ephemeral, _) => {
                        self.marking(&record.value).or(Marking::of(Marks {
                            secret: false,
                            ephemeral: true,
                        }))
                    }
                    (NodeKind::Resource | NodeKind::Data, Form::Struct(body)) => {
                        self.stored_arguments(index, body)
                    }
                    _ => Marking::default(),
                };
                for refusal in manifests::secrets(record, &mut |it| self.marking(it).any().secret) {
                    self.diagnostics
                        .push(refusal.in_path(self.records.path(index)));
                }
                if info.has_payload() {
                    marking = Marking::with_fields(vec![(PAYLOAD_ATTRIBUTE, marking)]);
                }
                let read_as = if info.kind == NodeKind::Module {
                    info.outputs.map(|shape| shape())
                } else {
                    Some(Shape::Struct(schema))
                };
                marking.has_secret_fields |=
                    read_as.is_some_and(|shape| self.has_secret_fields(shape));
                marking
            }
            What::Backend(..) | What::Check | What::Asset(_) => Marking::default(),
        }
    }

    /// The arguments of something that is kept in state.
    fn stored_arguments(&mut self, index: usize, body: &Body) -> Marking {
        let record = &self.records.elements[index];
        let mut all = Marking::default();
        for (field, entry) in body
            .fields()
            .filter(|(field, _)| !field.computed && !field.write_only)
        {
            let at = entry.at.unwrap_or(record.at);
            let mut marking = self.stored(index, field, &entry.value, at);
            marking.anywhere.secret |= self.hidden.contains(&(index, field.name));
            if !marking.any().is_empty() {
                all = all.or(Marking::with_fields(vec![(field.name, marking)]));
            }
        }
        for change in &record.meta().overrides {
            let name = change.first_name().unwrap_or_default();
            let Some(field) = body.schema.named(name).filter(|field| !field.write_only) else {
                continue;
            };
            let marking = if field.shape().has_field(|inner| inner.write_only) {
                self.marking(&change.value).keeping(Marks::SECRET)
            } else {
                self.stored(index, field, &change.value, change.at)
            };
            all = all.or(Marking::with_fields(vec![(field.name, marking.inside())]));
        }
        if record
            .resource()
            .is_some_and(|info| info.name == "terraform_data")
        {
            // The engine copies the input and forgets that it was secret.
            let output = all.field("input").inside();
            all = all.or(Marking::with_fields(vec![("output", output)]));
        }
        all
    }

    fn stored(&mut self, index: usize, field: &FieldSchema, value: &Term, at: At) -> Marking {
        let (name, marking) = (field.name, self.field(field, value));
        if !marking.any().ephemeral {
            return marking;
        }
        let message = format!("in `{name}`: an ephemeral value would be kept in state");
        self.report(
            index,
            at,
            message,
            "use a write-only argument, whose name often ends in `_wo`",
        );
        marking.keeping(Marks::SECRET)
    }

    /// Keys, counts and ids show in addresses and plans.
    fn check_addressing(&mut self, index: usize, record: &Record) {
        self.enter(index);
        if let Some(repeat) = &record.repeat {
            let over = self.marking(&repeat.over);
            if over.whole.secret && repeat.how == Repetition::Each {
                let message =
                    "`for_each` cannot go over a secret: its keys would show in addresses";
                self.report(index, record.at, message, "loop over keys that are not secret, such as `func::nonsensitive(func::keys(map))`");
            }
            if over.whole.ephemeral {
                self.report(
                    index,
                    record.at,
                    "a loop cannot depend on an ephemeral value",
                    "use a value that is the same at plan and apply",
                );
            }
        }
        for import in &record.meta().imports {
            if !self.marking(&import.value).whole.is_empty() {
                self.report(
                    index,
                    import.at,
                    "the id to import cannot be secret or ephemeral",
                    "use a plain value, or `func::nonsensitive`",
                );
            }
        }
    }
}
