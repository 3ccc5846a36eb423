//! Follows secrets and ephemeral values through the app, as the engine will.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use super::marks::{Marking, Marks};
use crate::document::{Item, Syntax};
use crate::error::Diagnostic;
use crate::resolve::Resolver;
use crate::resolve::exports::Projection;
use crate::term::{At, Body, Call, For, Key, Kind, Loop, Role, Term};
use crate::tree::node::NodeKind;
use crate::tree::store::{Record, Repetition, State, Store, What};
use crate::types::schema::Shape;

struct Tracer<'a> {
    store: &'a Store,
    state: &'a State,
    /// What reading each element gives.
    elements: Vec<Marking>,
    stack: usize,
    /// The loops in scope, with the markings of their keys and values.
    bound: Vec<(Arc<Loop>, Marking, Marking)>,
    secret_types: HashMap<TypeId, bool>,
    diagnostics: Vec<Diagnostic>,
}

/// `order` has every element after those that it refers to, a module's inputs aside.
pub fn check(resolver: &mut Resolver<'_>, store: &Store, order: &[usize]) {
    let state = resolver.state;
    let elements = vec![Marking::default(); state.elements.len()];
    let mut tracer = Tracer {
        store,
        state,
        elements,
        stack: 0,
        bound: Vec::new(),
        secret_types: HashMap::new(),
        diagnostics: Vec::new(),
    };
    for &index in order
        .iter()
        .filter(|index| !state.elements[**index].retired)
    {
        tracer.elements[index] = tracer.element(index);
    }
    for (index, record) in state
        .live_elements()
        .filter(|(_, record)| record.repeat.is_some() || record.meta.is_some())
    {
        tracer.check_addressing(index, record);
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
            .push(Diagnostic::error(at, message, remedy).in_path(self.state.path(element)));
    }

    fn enter(&mut self, index: usize) {
        self.stack = self.state.stack_of(index);
        self.bound.clear();
        if let Some(repeat) = &self.state.elements[index].repeat {
            self.bind(&repeat.over, &repeat.variables);
        }
    }

    fn element(&mut self, index: usize) -> Marking {
        let record = &self.state.elements[index];
        self.enter(index);
        match &record.what {
            What::Variable(declaration) => Marking::of(Marks {
                secret: declaration.is_secret_variable(),
                ephemeral: declaration.ephemeral,
            }),
            What::Local => self.marking(&record.value),
            What::Output(declaration) => {
                let marking = self.marking(&record.value).or(Marking::of(Marks {
                    secret: declaration.sensitive,
                    ephemeral: false,
                }));
                if marking.any().ephemeral && !self.state.stacks[self.stack].is_module {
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
                let mut marking = match (info.kind, record.value.kind()) {
                    (NodeKind::Ephemeral, _) => {
                        self.marking(&record.value).or(Marking::of(Marks {
                            secret: false,
                            ephemeral: true,
                        }))
                    }
                    (NodeKind::Resource | NodeKind::Data, Kind::Struct(body)) => {
                        self.stored_arguments(index, body)
                    }
                    _ => Marking::default(),
                };
                if info.kubernetes.is_some() {
                    marking = Marking::with_fields(vec![("object", marking)]);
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
            What::Provider { .. } | What::Backend(..) | What::Check | What::Asset(_) => {
                Marking::default()
            }
        }
    }

    /// The arguments of something that is kept in state.
    fn stored_arguments(&mut self, index: usize, body: &Body) -> Marking {
        let record = &self.state.elements[index];
        let mut all = Marking::default();
        for (field, entry) in body
            .fields()
            .filter(|(field, _)| !field.computed && !field.write_only)
        {
            let marking = self.stored(
                index,
                field.name,
                &entry.value,
                entry.at.unwrap_or(record.at),
            );
            all = all.or(Marking::with_fields(vec![(field.name, marking)]));
        }
        for change in &record.meta().overrides {
            let name = change.path.split(['.', '[']).next().unwrap_or_default();
            let Some(field) = body.schema.named(name).filter(|field| !field.write_only) else {
                continue;
            };
            let marking = if field.shape().has_field(|inner| inner.write_only) {
                self.marking(&change.value).keeping(Marks::SECRET)
            } else {
                self.stored(index, field.name, &change.value, change.at)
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

    fn stored(&mut self, index: usize, name: &str, value: &Term, at: At) -> Marking {
        let marking = self.marking(value);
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

    fn has_secret_fields(&mut self, shape: Shape) -> bool {
        shape.schema().is_some_and(|schema| {
            *self
                .secret_types
                .entry(schema.type_id())
                .or_insert_with(|| shape.has_field(|field| field.sensitive))
        })
    }

    fn bind(&mut self, collection: &Term, variables: &Arc<Loop>) -> Marks {
        let collection = self.marking(collection);
        let whole = collection.whole;
        self.bound
            .push((variables.clone(), Marking::of(whole), collection.item()));
        whole
    }

    fn marking(&mut self, term: &Term) -> Marking {
        match term.kind() {
            Kind::Null
            | Kind::Bool(_)
            | Kind::Number(_)
            | Kind::Text(_)
            | Kind::Global(_)
            | Kind::ProjectPath(_)
            | Kind::Invalid(_)
            | Kind::This(_) => Marking::default(),
            Kind::Element(element) if self.store.owns(element) => self.read(element.index),
            Kind::Element(_) => Marking::default(),
            Kind::Binding(variables, role) => match self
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
            Kind::List(items) => self.either(items.iter()).collected(),
            Kind::Object(entries) => {
                let keys = self.either(entries.iter().map(|entry| &entry.0)).blurred();
                self.either(entries.iter().map(|entry| &entry.1))
                    .collected()
                    .or(keys)
            }
            Kind::Struct(body) => self.structure(body),
            Kind::Attribute(attribute) => self.attribute(&attribute.0, &attribute.1),
            Kind::Payload(of) => self.attribute(of, &Key::Name("object".into())),
            Kind::Index(parts) => self
                .marking(&parts[0])
                .item()
                .or(self.marking(&parts[1]).blurred()),
            Kind::Single { of, .. } => self.marking(of).item(),
            Kind::Call(call) => self.call(call),
            Kind::Choice { parts, .. } => self.either(parts.iter()),
            Kind::When(parts) => self.either(parts.iter()),
            Kind::Fallback { candidates, .. } => self.either(candidates.iter()),
            Kind::For(each) => self.comprehension(each),
            Kind::Template(_) | Kind::Unary(..) | Kind::Binary(..) | Kind::Raw(_) => {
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
        term.kind()
            .for_each_child(&mut |child| operands.push(child));
        let mut marking = self.either(operands.into_iter()).blurred();
        if matches!(term.kind(), Kind::Raw(_)) {
            // The source could be `nonsensitive({})`.
            marking.whole = Marks::default();
        }
        marking
    }

    fn read(&self, element: usize) -> Marking {
        let marking = self.elements[element].clone();
        match self.state.elements[element].resource() {
            _ if self.state.stack_of(element) == self.stack => marking,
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

    fn structure(&mut self, body: &Body) -> Marking {
        let mut fields = Vec::new();
        for (field, entry) in body.fields().filter(|(field, _)| !field.write_only) {
            let marking = self.marking(&entry.value).or(Marking::of(Marks {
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
            None => marking.has_secret_fields |= base.has_secret_fields && key.name() == "object",
        }
        if base.is_foreign {
            marking.blurred()
        } else {
            marking
        }
    }

    fn call(&mut self, call: &Call) -> Marking {
        let arguments = self.either(call.arguments.iter());
        match if call.provider.is_some() {
            ""
        } else {
            call.name
        } {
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
            "length" | "keys" => Marking {
                anywhere: arguments.anywhere,
                ..Marking::default()
            }
            .or(Marking::of(arguments.whole)),
            "toset" => Marking::of(arguments.items).or(arguments),
            "tolist" | "tomap" | "values" | "concat" | "merge" | "flatten" | "reverse"
            | "slice" => arguments,
            "one" | "element" => arguments.item(),
            "can" | "try" => arguments.inside(),
            // These put the marks of the items on the whole result.
            "compact" | "distinct" | "join" | "jsonencode" | "setintersection" | "setsubtract"
            | "setunion" | "sort" | "yamlencode" => {
                Marking::of(arguments.items).or(arguments.blurred())
            }
            "zipmap" => {
                let keys = self.either(call.arguments.iter().take(1));
                Marking::of(keys.items).or(arguments.blurred())
            }
            _ => arguments.blurred(),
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
        _ => matches!(term.kind(), Kind::List(_) | Kind::Object(_) | Kind::For(_)),
    }
}
