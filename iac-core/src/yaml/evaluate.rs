//! Works out terms from what the program configured.

use std::collections::BTreeMap;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use super::data::{Data, Unknown};
use super::functions;
use crate::base::{At, Number};
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, Records, Repetition, What};
use crate::model::term::{Body, Call, For, Form, Loop, Operator, Role, Term};
use crate::schema::{NodeKind, Shape};

/// The most bytes in a text, items in a list, or instances in a loop.
const MAX_LENGTH: usize = 4 << 20;
const MAX_INSTANCES: u64 = 100_000;

pub(super) struct Evaluator<'a> {
    records: &'a Records,
    /// What reading each element gives.
    elements: Vec<Option<Data>>,
    /// The loops in scope, with their keys and values.
    bound: Vec<(Arc<Loop>, Data, Data)>,
    /// The address of the resource that is being worked out, and whether it is a kind.
    resource: Option<(Arc<str>, bool)>,
    at: At,
}

/// An unknown operand makes the whole unknown, which `?` says in short.
type Outcome = Result<Data, Unknown>;

impl<'a> Evaluator<'a> {
    pub fn new(records: &'a Records) -> Self {
        Self {
            records,
            elements: vec![None; records.elements.len()],
            bound: Vec::new(),
            resource: None,
            at: Location::caller(),
        }
    }

    /// Works out one element. Those that it refers to have been.
    pub fn element(&mut self, index: usize) {
        let record = &self.records.elements[index];
        (self.at, self.resource) = (record.at, None);
        self.elements[index] = match record.what {
            _ if record.retired => None,
            What::Local | What::Output(_) => Some(self.value(&record.value)),
            // A data source or a module reads what it likes into the names of its arguments.
            What::Resource(info, _) if info.kind == NodeKind::Resource => {
                let address = self.records.index.addresses.of(index).clone();
                self.resource = Some((address, info.kubernetes.is_some()));
                Some(self.instances(record).unwrap_or_else(Data::Unknown))
            }
            _ => None,
        };
    }

    /// The objects that a kind's element stands for.
    pub fn objects(&self, index: usize) -> Vec<Data> {
        let Some(data) = &self.elements[index] else {
            return Vec::new();
        };
        let repeat = self.records.elements[index].repeat.as_ref();
        match repeat.and_then(|_| data.pairs()) {
            Some(instances) => instances.into_iter().map(|(_, it)| it).collect(),
            None => vec![data.clone()],
        }
    }

    fn instances(&mut self, record: &Record) -> Outcome {
        let Some(repeat) = &record.repeat else {
            return Ok(self.instance(record));
        };
        let over = self.operand(&repeat.over)?;
        let count = match &over {
            Data::Bool(condition) => Some(u64::from(*condition)),
            Data::Number(count) => count.as_u64().filter(|count| *count <= MAX_INSTANCES),
            _ => None,
        };
        let indices = count.map(|count| Data::list((0..count).map(|it| Data::Number(it.into()))));
        let pairs = indices.unwrap_or(over).pairs().ok_or_else(|| {
            self.unknown(format!(
                "a loop over no collection, or of over {MAX_INSTANCES} objects"
            ))
        })?;
        let mut instances = Vec::new();
        for (key, value) in pairs {
            let name = key.text().unwrap_or_default();
            self.bound.push((repeat.variables.clone(), key, value));
            instances.push((name, self.instance(record)));
            self.bound.pop();
        }
        Ok(match repeat.how {
            Repetition::Each => Data::map(instances),
            _ => Data::list(instances.into_iter().map(|(_, instance)| instance)),
        })
    }

    fn instance(&mut self, record: &Record) -> Data {
        let mut data = self.value(&record.value);
        let kind = record.resource().and_then(|info| info.kubernetes);
        if let (Some((api_version, kind)), Data::Map { entries, .. }) = (kind, &mut data) {
            let header = [("apiVersion", api_version), ("kind", kind)];
            Rc::make_mut(entries).extend(header.map(|(k, v)| (k.into(), Data::Text(v.into()))));
        }
        for change in &record.meta().overrides {
            let steps = change.steps();
            let steps = match (kind, steps.split_first()) {
                (Some(_), Some((first, rest))) if first.text() == Some(PAYLOAD_ARGUMENT) => rest,
                (Some(_), _) => continue,
                // Blocks are not lists here, so the path could be misread: all that it starts at goes.
                (None, _) => &steps[..steps.len().min(1)],
            };
            self.at = change.at;
            let lost = Data::Unknown(self.unknown("the result of this override"));
            let value = kind.map_or_else(|| lost.clone(), |_| self.value(&change.value));
            data = data.with(steps, value).unwrap_or(lost);
        }
        self.at = record.at;
        data
    }

    fn unknown(&self, what: impl Into<Rc<str>>) -> Unknown {
        Unknown {
            what: what.into(),
            at: self.at,
        }
    }

    fn value(&mut self, term: &Term) -> Data {
        self.outcome(term).unwrap_or_else(Data::Unknown)
    }

    /// A value that another is worked out from, which is then unknown on its own line.
    fn operand(&mut self, term: &Term) -> Outcome {
        let resource = self.resource.take();
        let value = self.value(term);
        self.resource = resource;
        self.known(value)
    }

    fn known(&self, value: Data) -> Outcome {
        match value {
            Data::Unknown(cause) => Err(self.unknown(cause.what)),
            value => Ok(value),
        }
    }

    fn outcome(&mut self, term: &Term) -> Outcome {
        match term.form() {
            Form::Null => Ok(Data::Null),
            Form::Bool(value) => Ok(Data::Bool(*value)),
            Form::Number(number) => Ok(Data::Number(number.clone())),
            Form::Text(text) => Ok(Data::Text(text.clone())),
            Form::Template(parts) => self.template(parts),
            Form::List(items) => Ok(Data::list(items.iter().map(|item| self.value(item)))),
            Form::Object(entries) => self.object(entries),
            Form::Struct(body) => Ok(self.structure(body)),
            Form::Element(element) => self.read(element.index),
            // A kind is kept as its object, and a single block as itself.
            Form::Payload(of) | Form::Single { of, .. } => self.operand(of),
            Form::Attribute(attribute) => {
                let base = self.operand(&attribute.0)?;
                self.attribute(base, attribute.1.name())
            }
            Form::Index(parts) => self.index(parts),
            Form::Binding(variables, role) => self.binding(variables, *role),
            Form::Call(call) => self.call(call),
            Form::Unary("!", inner) => Ok(Data::Bool(!self.condition(inner)?)),
            Form::Binary(operator, parts) => self.binary(*operator, parts),
            Form::Choice { parts, .. } => {
                let branch = if self.condition(&parts[0])? { 1 } else { 2 };
                self.outcome(&parts[branch])
            }
            Form::When(parts) if self.condition(&parts[0])? => self.outcome(&parts[1]),
            Form::When(_) => Ok(Data::Null),
            Form::Fallback { candidates, .. } => {
                let mut values = candidates.iter().map(|candidate| self.value(candidate));
                Ok(values.find(|value| !value.is_null()).unwrap_or(Data::Null))
            }
            Form::For(each) => self.comprehension(each),
            _ => Err(self.engine_only()),
        }
    }

    fn engine_only(&self) -> Unknown {
        self.unknown("this expression, which only the engine can evaluate")
    }

    fn read(&self, element: usize) -> Outcome {
        let data = self.elements.get(element).cloned().flatten();
        self.known(data.ok_or_else(|| {
            let address = self.records.index.addresses.of(element);
            self.unknown(format!("`{address}`, which is known only at apply"))
        })?)
    }

    fn text(&mut self, term: &Term) -> Result<String, Unknown> {
        let text = self.operand(term)?.text();
        text.ok_or_else(|| self.unknown("text that is made of null or of a collection"))
    }

    fn condition(&mut self, term: &Term) -> Result<bool, Unknown> {
        match self.operand(term)? {
            Data::Bool(value) => Ok(value),
            _ => Err(self.unknown("a choice whose condition is not a boolean")),
        }
    }

    fn template(&mut self, parts: &[Term]) -> Outcome {
        let parts: Result<String, _> = parts.iter().map(|part| self.text(part)).collect();
        self.within_limits(Data::Text(parts?.into()))
    }

    fn within_limits(&self, data: Data) -> Outcome {
        match &data {
            Data::Text(text) if text.len() > MAX_LENGTH => {}
            Data::List { items, .. } if items.len() > MAX_LENGTH => {}
            _ => return Ok(data),
        }
        Err(self.unknown(format!("a value longer than {MAX_LENGTH} bytes or items")))
    }

    fn object(&mut self, entries: &[(Term, Term)]) -> Outcome {
        let mut map = BTreeMap::new();
        for (key, value) in entries {
            map.insert(self.text(key)?, self.value(value));
        }
        Ok(self.configured(map))
    }

    fn configured(&self, entries: BTreeMap<String, Data>) -> Data {
        Data::Map {
            entries: Rc::new(entries),
            part_of: self.resource.as_ref().map(|(address, _)| address.clone()),
        }
    }

    fn structure(&mut self, body: &Body) -> Data {
        let (outer, mut entries) = (self.at, BTreeMap::new());
        for (field, entry) in body.fields() {
            self.at = entry.at.unwrap_or(outer);
            if !field.computed || self.resource.is_none() {
                entries.insert(field.name.to_owned(), self.value(&entry.value));
            }
        }
        self.at = outer;
        // As for the engine, a plain value has every field and a manifest has no more.
        for field in body.schema.fields {
            let unset = match (&self.resource, field.shape()) {
                (Some((_, true)), _) => break,
                (Some((address, _)), _) => Data::Unknown(self.not_configured(field.name, address)),
                (None, Shape::List(_) | Shape::Set(_)) => Data::list([]),
                (None, Shape::Map(_)) => Data::map([]),
                (None, _) => Data::Null,
            };
            entries.entry(field.name.to_owned()).or_insert(unset);
        }
        self.configured(entries)
    }

    fn not_configured(&self, name: &str, address: &str) -> Unknown {
        self.unknown(format!(
            "`{name}` of `{address}`, which is known only at apply"
        ))
    }

    fn attribute(&self, base: Data, name: &str) -> Outcome {
        let Data::Map { entries, part_of } = base else {
            return Err(self.unknown(format!("`{name}` of a value that is no object")));
        };
        match (entries.get(name), part_of) {
            (None | Some(Data::Null), Some(address)) => Err(self.not_configured(name, &address)),
            (Some(value), _) => self.known(value.clone()),
            (None, None) => Err(self.unknown(format!("`{name}` of a map that lacks it"))),
        }
    }

    fn index(&mut self, [collection, key]: &[Term; 2]) -> Outcome {
        let (collection, key) = (self.operand(collection)?, self.text(key)?);
        let Data::List { items, .. } = collection else {
            return self.attribute(collection, &key);
        };
        let item = key.parse().ok().and_then(|index: usize| items.get(index));
        self.known(item.cloned().ok_or_else(|| {
            self.unknown(format!("item {key} of a list that has {}", items.len()))
        })?)
    }

    fn binding(&self, variables: &Arc<Loop>, role: Role) -> Outcome {
        let mut loops = self.bound.iter().rev();
        let bound = loops.find(|bound| Arc::ptr_eq(&bound.0, variables));
        let (_, key, value) = bound.ok_or_else(|| self.engine_only())?;
        self.known(if role == Role::Key { key } else { value }.clone())
    }

    fn call(&mut self, call: &Call) -> Outcome {
        let in_manifest = matches!(self.resource, Some((_, true)));
        if let ("toset" | "tolist", [list]) = (call.name, &call.arguments[..])
            && in_manifest
            && list.as_items().is_some()
        {
            // A manifest keeps a literal set in the order given.
            return self.outcome(list);
        }
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            let value = self.value(argument);
            arguments.push(self.known(value)?);
        }
        if call.spread {
            let last = arguments.pop().unwrap_or(Data::Null);
            arguments.extend_from_slice(last.items().ok_or_else(|| self.engine_only())?);
        }
        let result = functions::call(call.name, &arguments).filter(|_| call.provider.is_none());
        self.within_limits(result.ok_or_else(|| {
            self.unknown(format!(
                "a call of `{}`, which only the engine can evaluate",
                call.name
            ))
        })?)
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Term; 2]) -> Outcome {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let is_scalar = |value: &Data| value.is_null() || value.text().is_some();
        let order = || match (&left, &right) {
            (Data::Number(a), Data::Number(b)) => Some(Number::as_i64(a)?.cmp(&b.as_i64()?)),
            _ => None,
        };
        let result = match (operator, &left, &right) {
            (Operator::Equal | Operator::NotEqual, ..) if is_scalar(&left) || is_scalar(&right) => {
                Some((left == right) == (operator == Operator::Equal))
            }
            (Operator::And, Data::Bool(a), Data::Bool(b)) => Some(*a && *b),
            (Operator::Or, Data::Bool(a), Data::Bool(b)) => Some(*a || *b),
            (Operator::Less, ..) => order().map(|order| order.is_lt()),
            (Operator::AtMost, ..) => order().map(|order| order.is_le()),
            (Operator::Greater, ..) => order().map(|order| order.is_gt()),
            (Operator::AtLeast, ..) => order().map(|order| order.is_ge()),
            _ => None,
        };
        result.map(Data::Bool).ok_or_else(|| self.engine_only())
    }

    fn comprehension(&mut self, each: &For) -> Outcome {
        let pairs = self.operand(&each.collection)?.pairs();
        let (mut items, mut entries) = (Vec::new(), BTreeMap::new());
        for (key, value) in pairs
            .filter(|_| !each.grouped)
            .ok_or_else(|| self.engine_only())?
        {
            self.bound.push((each.variables.clone(), key, value));
            let step = self.step(each);
            self.bound.pop();
            match step? {
                Some((Some(key), _)) if entries.contains_key(&key) => {
                    return Err(self.unknown("a map that has one key twice"));
                }
                Some((Some(key), value)) => drop(entries.insert(key, value)),
                Some((None, item)) => items.push(item),
                None => {}
            }
        }
        Ok(match each.key {
            Some(_) => self.configured(entries),
            None => Data::list(items),
        })
    }

    /// The key and value that one round of a loop yields, unless its condition is false.
    fn step(&mut self, each: &For) -> Result<Option<(Option<String>, Data)>, Unknown> {
        if let Some(condition) = &each.condition
            && !self.condition(condition)?
        {
            return Ok(None);
        }
        let key = each.key.as_ref().map(|key| self.text(key)).transpose()?;
        Ok(Some((key, self.value(&each.value))))
    }
}
