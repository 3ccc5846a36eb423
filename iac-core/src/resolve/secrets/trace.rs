//! The secrecy of a term, from that of the elements that it reads.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::secrecy::{Level, Secrecy};
use crate::model::payload::PAYLOAD_ATTRIBUTE;

use crate::document::Str;
use crate::model::store::{Record, Records, Repetition, Store, What};
use crate::model::term::{Body, For, Form, Key, Loop, Role, Term};
use crate::resolve::place::{Bound, Place};
use crate::schema::{FieldSchema, NodeKind, ResourceInfo, Shape};

/// What is known so far. An element is traced only once something reads it.
#[derive(Default)]
pub(in crate::resolve) struct Traces {
    elements: HashMap<usize, Secrecy>,
    /// The elements that wait for others. Reading one of these closes a cycle.
    open: HashSet<usize>,
    secret_types: HashMap<usize, bool>,
}

pub(super) struct Trace<'t> {
    store: &'t Store,
    records: &'t Records,
    known: &'t mut Traces,
    stack: usize,
    /// The loops that the resolver is in.
    outer: &'t [Bound],
    /// The collections of the loops that were met, by their variables' address.
    loops: HashMap<usize, Secrecy>,
    /// Of the sensitive fields of the literal structs here.
    struct_fields: Level,
    /// The elements to trace before the result counts.
    missing: Vec<usize>,
}

impl Traces {
    /// The secrecy of `term` at `place`.
    pub fn secrecy(
        &mut self,
        store: &Store,
        records: &Records,
        place: &Place,
        term: &Term,
    ) -> Secrecy {
        // A list and not recursion, as references make chains of any length.
        let mut pending: Vec<usize> = Vec::new();
        loop {
            let next = pending.last().copied();
            if next.is_some_and(|element| self.elements.contains_key(&element)) {
                pending.pop();
                continue;
            }
            self.open.extend(next);
            let mut trace = Trace {
                store,
                records,
                known: self,
                stack: next.map_or(place.stack, |element| records.stack_of(element)),
                outer: next.map_or(&place.bound, |_| &[]),
                loops: HashMap::new(),
                struct_fields: Level::Unmarked,
                missing: Vec::new(),
            };
            let secrecy = match next {
                Some(element) => trace.element(&records.elements[element]),
                None => trace.term(term),
            };
            match next {
                _ if !trace.missing.is_empty() => pending.append(&mut trace.missing),
                Some(element) => {
                    self.open.remove(&element);
                    self.elements.insert(element, secrecy);
                }
                None => return secrecy,
            }
        }
    }
}

impl Trace<'_> {
    fn element(&mut self, record: &Record) -> Secrecy {
        match &record.what {
            What::Variable(declaration) if declaration.is_secret_variable() => {
                let default = declaration.default.as_ref();
                Secrecy::of(Level::Marked).optional_if(
                    matches!(declaration.shape, Shape::Optional(_))
                        || default.is_some_and(|default| default.value.is_null()),
                )
            }
            What::Output(declaration) if declaration.sensitive => Secrecy::of(Level::Marked),
            What::Local | What::Output(_) => self.term(&record.value),
            What::Resource(info, _) => {
                let Some(repeat) = &record.repeat else {
                    return self.instance(record, info);
                };
                self.bind(&repeat.variables, &repeat.over);
                let is_list = repeat.how != Repetition::Each;
                self.instance(record, info).collected(is_list)
            }
            _ => Secrecy::default(),
        }
    }

    fn instance(&mut self, record: &Record, info: &ResourceInfo) -> Secrecy {
        let typed = self.typed(record, info);
        let (Form::Struct(body), false) = (record.value.form(), info.kind == NodeKind::Module)
        else {
            return typed;
        };
        let mut named = BTreeMap::new();
        for (field, entry) in body.fields().filter(|(field, _)| !field.write_only) {
            // A provider marks the fields of its own blocks and objects, and of no others.
            let is_own = field.shape().schema().is_some();
            self.struct_fields = if is_own {
                level_of(record)
            } else {
                Level::Unmarked
            };
            let secrecy = self.argument(field, &entry.value);
            if !secrecy.is_public() {
                named.insert(Str::from(field.name), secrecy);
            }
        }
        for change in &record.meta().overrides {
            let name = Str::from(change.first_name().unwrap_or_default().to_owned());
            let inner = change.steps().iter().skip(1);
            let value = inner.fold(self.term(&change.value), |it, _| it.collected(false));
            let known = named.remove(&name).unwrap_or_default();
            named.insert(name, known.or(value));
        }
        if let Some(input) = named.get("input").filter(|_| info.name == "terraform_data") {
            named.insert("output".into(), input.forgotten());
        }
        let own = Secrecy::of_parts(named, Secrecy::default(), false).or(typed);
        match info.has_payload() {
            true => {
                let object = BTreeMap::from([(PAYLOAD_ATTRIBUTE.into(), own.forgotten())]);
                Secrecy::of_parts(object, Secrecy::default(), false)
            }
            false => own,
        }
    }

    /// What its type alone says of a resource, or of a module's outputs.
    fn typed(&mut self, record: &Record, info: &ResourceInfo) -> Secrecy {
        match (info.kind, info.outputs) {
            (NodeKind::Module, None) => Secrecy::default(),
            (NodeKind::Module, Some(outputs)) => self.of_shape(outputs(), Level::Doubtful),
            _ => self.of_shape(Shape::Struct(record.schema()), level_of(record)),
        }
    }

    fn of_shape(&mut self, shape: Shape, level: Level) -> Secrecy {
        let schema = shape.schema().filter(|schema| {
            let known = self.known.secret_types.entry(schema.id());
            *known.or_insert_with(|| shape.has_field(|field| field.sensitive))
        });
        schema.map_or_else(Secrecy::default, |schema| Secrecy::of_type(schema, level))
    }

    /// A field's value as it is written, where a single struct may be in a list.
    fn argument(&mut self, field: &FieldSchema, value: &Term) -> Secrecy {
        let secrecy = self.term(value);
        match field.is_wrapped() {
            true => secrecy.collected(true),
            false => secrecy,
        }
    }

    fn read(&mut self, element: usize) -> Secrecy {
        let Some(secrecy) = self.known.elements.get(&element).cloned() else {
            if !self.known.open.contains(&element) {
                self.missing.push(element);
            }
            return Secrecy::default();
        };
        self.crossed(element, secrecy)
    }

    /// CDKTF's exports are plain outputs, whose marks remote state forgets.
    fn crossed(&self, element: usize, secrecy: Secrecy) -> Secrecy {
        let home = self.records.stack_of(element);

        match home != self.stack && !self.records.stack_naming(home).packs_exports() {
            true => secrecy.forgotten(),
            false => secrecy,
        }
    }

    pub(super) fn term(&mut self, term: &Term) -> Secrecy {
        match term.form() {
            Form::Element(element) | Form::This(element) if !self.store.owns(element) => {
                Secrecy::default()
            }
            Form::Element(element) => self.read(element.index),
            Form::This(element) => match self.records.elements[element.index].repeat {
                Some(_) => self.read(element.index).part(None),
                None => self.read(element.index),
            },
            Form::Binding(variables, role) => self.binding(variables, *role),
            Form::List(items) => self.list(items),
            Form::Object(entries) => self.object(entries),
            Form::Struct(body) => self.structure(body),
            Form::Attribute(attribute) => self.attribute(&attribute.0, &attribute.1),
            Form::Payload(of) => self.term(of).part(Some(PAYLOAD_ATTRIBUTE)),
            Form::Index(parts) => self.index(&parts[0], &parts[1]),
            Form::Single { of, .. } => self.term(of).part(None),
            Form::Call(call) => self.call(call),
            Form::Choice { parts, .. } => self.either(&parts[1..]),
            Form::When(parts) => self.term(&parts[1]).optional_if(true),
            Form::Fallback { candidates, .. } => self.either(candidates),
            Form::For(each) => self.comprehension(each),
            Form::Template(parts) => Secrecy::of(self.either(parts).any()),
            Form::Raw(parts) => self.raw(parts),
            Form::Unary("-", inner) => Secrecy::of(self.term(inner).any()),
            Form::Binary(operator, parts) if operator.is_arithmetic() => {
                Secrecy::of(self.either(&**parts).any())
            }
            _ => Secrecy::default(),
        }
    }

    fn either(&mut self, terms: &[Term]) -> Secrecy {
        let mut all = Secrecy::default().optional_if(terms.iter().any(Term::is_null));
        for term in terms {
            all = all.or(self.term(term));
        }
        all
    }

    fn bind(&mut self, variables: &Arc<Loop>, collection: &Term) {
        let collection = self.term(collection);
        self.loops.insert(Arc::as_ptr(variables).addr(), collection);
    }

    fn binding(&mut self, variables: &Arc<Loop>, role: Role) -> Secrecy {
        let id = Arc::as_ptr(variables).addr();
        let is_own = |bound: &Bound| Arc::ptr_eq(&bound.variables, variables);
        if let Some(position) = self.outer.iter().position(is_own)
            && !self.loops.contains_key(&id)
        {
            // Its collection sees only the loops around it.
            let all = self.outer;
            self.outer = &all[..position];
            self.bind(variables, &all[position].collection);
            self.outer = all;
        }
        match (self.loops.get(&id), role) {
            (Some(collection), Role::Key) => Secrecy::of(collection.keys),
            (Some(collection), Role::Value) => collection.part(None),
            (None, _) => Secrecy::default(),
        }
    }

    fn list(&mut self, items: &[Term]) -> Secrecy {
        let mut named = BTreeMap::new();
        for (position, item) in items.iter().enumerate() {
            let item = self.term(item);
            if !item.is_public() {
                named.insert(position.to_string().into(), item);
            }
        }
        Secrecy::of_parts(named, Secrecy::default(), true)
    }

    fn object(&mut self, entries: &[(Term, Term)]) -> Secrecy {
        let (mut named, mut each, mut keys) = (BTreeMap::new(), Secrecy::default(), Level::Public);
        for (key, value) in entries {
            let value = self.term(value);
            match key.form() {
                Form::Text(_) if value.is_public() => {}
                Form::Text(name) => drop(named.insert(name.clone().into(), value)),
                _ => (each, keys) = (each.or(value), keys.max(self.term(key).any())),
            }
        }
        Secrecy::of_parts(named, each, false).with_keys(keys)
    }

    fn structure(&mut self, body: &Body) -> Secrecy {
        let mut named = BTreeMap::new();
        for (field, entry) in body.fields().filter(|(_, entry)| !entry.value.is_null()) {
            let mut value = self.argument(field, &entry.value);
            if field.sensitive && value.whole == Level::Public {
                value =
                    Secrecy::of(self.struct_fields).optional_if(may_be_null(field, &entry.value));
            }
            if !value.is_public() {
                named.insert(field.name.into(), value);
            }
        }
        Secrecy::of_parts(named, Secrecy::default(), false)
    }

    fn attribute(&mut self, base: &Term, key: &Key) -> Secrecy {
        let of_base = self.for_computed(base, key);
        let of_base = of_base.unwrap_or_else(|| self.term(base));
        let part = self.part(&of_base, key.name(), false);
        let Key::Field(schema, index) = key else {
            return part;
        };
        // A cast or remote state gives a value a type that its source does not have.
        let field = schema.field(*index);
        match (field.sensitive, part.whole) {
            (true, Level::Public) if self.records.is_remote_output(self.store, base) => {
                Secrecy::of(Level::Marked)
            }
            (true, Level::Public) => Secrecy::of(Level::Doubtful).optional_if(is_optional(field)),
            _ if part.is_public() && self.records.is_remote_output(self.store, base) => {
                self.of_shape(field.shape(), Level::Unmarked)
            }
            _ => part,
        }
    }

    /// Most references are to a computed attribute, for which the arguments need no tracing.
    fn for_computed(&mut self, base: &Term, key: &Key) -> Option<Secrecy> {
        let Form::Element(element) = base.form() else {
            return None;
        };
        let is_computed = key.field()?.computed && key.name() != "output";
        let record = (is_computed && self.store.owns(element))
            .then(|| &self.records.elements[element.index])?;
        let typed = self.typed(record, record.resource()?);
        Some(self.crossed(element.index, typed))
    }

    pub(super) fn index(&mut self, base: &Term, key: &Term) -> Secrecy {
        let base = self.term(base);
        match key.form() {
            Form::Text(name) => self.part(&base, name, true),
            Form::Number(position) => base.part(Some(&position.to_string())),
            _ => base.part(None),
        }
    }

    /// The part `name` of `base`, with what the type says of it. With `may_be_key`, a name that is
    /// no field is the key of a map of such structs.
    fn part(&mut self, base: &Secrecy, name: &str, may_be_key: bool) -> Secrecy {
        let mut rest = base.clone();
        let typed = rest
            .typed
            .take()
            .map(|(schema, level)| match schema.named(name) {
                Some(field) if field.sensitive => {
                    Secrecy::of(level).optional_if(is_optional(field))
                }
                Some(field) => self.of_shape(field.shape(), level),
                None if may_be_key => Secrecy::of_type(schema, level),
                None => Secrecy::default(),
            });
        rest.part(Some(name)).or(typed.unwrap_or_default())
    }

    fn comprehension(&mut self, each: &For) -> Secrecy {
        self.bind(&each.variables, &each.collection);
        let keys = each.key.as_ref().map(|key| self.term(key).any());
        let mut item = self.term(&each.value);
        if each.grouped {
            item = item.collected(true);
        }
        item.collected(keys.is_none())
            .with_keys(keys.unwrap_or_default())
    }
}

/// Of a resource's sensitive fields.
fn level_of(record: &Record) -> Level {
    match record.schema().is_bundled {
        true => Level::Marked,
        false => Level::Doubtful,
    }
}

fn is_optional(field: &FieldSchema) -> bool {
    matches!(field.shape(), Shape::Optional(_))
}

/// Whether only the engine can tell if `field` is set.
pub fn may_be_null(field: &FieldSchema, value: &Term) -> bool {
    let is_there = matches!(
        value.form(),
        Form::Text(_) | Form::Number(_) | Form::Template(_) | Form::List(_) | Form::Object(_)
    );
    is_optional(field) && !is_there
}
