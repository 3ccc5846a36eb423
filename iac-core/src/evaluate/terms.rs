//! The value of each form of term.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{Data, Evaluator, HOLE, MAX_LENGTH, Outcome, Outline, Unknown, functions, operators};
use crate::model::term::{Body, For, Form, Key, Loop, Operator, Role, Term};
use crate::schema::Shape;

impl Evaluator<'_> {
    pub(super) fn value(&mut self, term: &Term) -> Data {
        self.depth += 1;
        let outcome = match &mut self.steps_left {
            Some(0) => Err(self.engine_only()),
            left => {
                *left = left.map(|it| it - 1);
                self.outcome(term)
            }
        };
        self.depth -= 1;
        outcome.unwrap_or_else(|unknown| {
            self.has_failed |= unknown.failure.is_some();
            Data::Unknown(unknown.with(|it| it.term = Some(term.clone())))
        })
    }

    /// A value that is no part of the current resource, though another is worked out from it.
    pub(super) fn operand(&mut self, term: &Term) -> Outcome {
        let resource = self.resource.take();
        let value = self.value(term);
        self.resource = resource;
        self.known(value)
    }

    /// Each arm is one call, which keeps this recursive frame small.
    pub(super) fn outcome(&mut self, term: &Term) -> Outcome {
        match term.form() {
            Form::Null => Ok(Data::Null),
            Form::Bool(value) => Ok(Data::Bool(*value)),
            Form::Number(number) => Ok(Data::Number(number.clone())),
            Form::Text(text) => Ok(Data::Text(text.clone())),
            Form::Template(parts) => self.template(parts),
            Form::List(items) => Ok(Data::list(items.iter().map(|item| self.value(item)))),
            Form::Object(entries) => self.object(entries),
            Form::Struct(body) => Ok(self.structure(body)),
            Form::Element(element) => self.read(element),
            // A kind is kept as its object, and a single block as itself.
            Form::Payload(of) | Form::Single { of, .. } => self.operand(of),
            Form::Attribute(attribute) => self.attribute(&attribute.0, &attribute.1),
            Form::Index(parts) => self.index(parts),
            Form::Binding(variables, role) => self.binding(variables, *role),
            Form::Call(call) if call.function.catches_errors => self.attempt(call),
            Form::Call(call) => self.call(call),
            Form::Unary(symbol, inner) => self.unary(symbol, inner),
            Form::Binary(operator, parts) => self.binary(*operator, parts),
            Form::Choice { parts, exact } => self.choice(parts, *exact),
            Form::When(parts) => self.when(parts),
            Form::Fallback { candidates, .. } => self.fallback(candidates),
            Form::For(each) => self.comprehension(each),
            _ => Err(self.engine_only()),
        }
    }

    fn text(&mut self, term: &Term) -> Result<String, Unknown> {
        let text = self.operand(term).map_err(|it| it.derived(None))?.text();
        text.ok_or_else(|| self.unknown("text that is made of null or of a collection"))
    }

    fn condition(&mut self, term: &Term) -> Result<bool, Unknown> {
        let condition = self.operand(term).map_err(|it| it.derived(None))?.as_bool();
        condition.ok_or_else(|| self.unknown("a choice whose condition is not a boolean"))
    }

    fn template(&mut self, parts: &[Term]) -> Outcome {
        let (mut text, mut unknown) = (String::new(), None);
        for part in parts {
            match self.text(part) {
                Ok(part) => text += &part,
                Err(cause) => {
                    unknown.get_or_insert(cause);
                    text.push(HOLE);
                }
            }
            if text.len() > MAX_LENGTH {
                return Err(self.too_long());
            }
        }
        match unknown {
            Some(cause) => Err(cause.derived(Some(Outline::Text(text.into())))),
            None => Ok(text.into()),
        }
    }

    pub(super) fn too_long(&self) -> Unknown {
        self.unknown(format!("a value longer than {MAX_LENGTH} bytes or items"))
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
            part_of: self.resource,
        }
    }

    fn structure(&mut self, body: &Body) -> Data {
        let (outer, mut entries) = (self.at, BTreeMap::new());
        let is_in_manifest = self.is_in_manifest();
        for (field, entry) in body.fields() {
            self.at = entry.at.unwrap_or(outer);
            self.saw_secret |= field.sensitive || field.write_only;
            if !field.computed || self.resource.is_none() {
                let value = match field.set && !is_in_manifest && !field.block {
                    true => self.set(&entry.value),
                    false => self.value(&entry.value),
                };
                entries.insert(field.name.to_owned(), value);
            }
        }
        self.at = outer;
        // As for the engine, a plain value has every field and a manifest has no more.
        for field in body.schema.fields.iter().filter(|_| !is_in_manifest) {
            let unset = || match (self.resource, field.shape()) {
                (Some(element), _) => Data::Unknown(self.not_configured(field.name, element)),
                (None, Shape::List(_) | Shape::Set(_)) => Data::list([]),
                (None, Shape::Map(_)) => Data::map([]),
                (None, _) => Data::Null,
            };
            entries.entry(field.name.to_owned()).or_insert_with(unset);
        }
        self.configured(entries)
    }

    /// A field's set. Items that have no sure order stay in the one given.
    fn set(&mut self, term: &Term) -> Data {
        let items = self.value(term.unconverted());
        functions::call("toset", std::slice::from_ref(&items)).unwrap_or(items)
    }

    fn attribute(&mut self, base: &Term, key: &Key) -> Outcome {
        let field = key.field();
        self.saw_secret |= field.is_some_and(|it| it.sensitive);
        // Most references are of this kind, and need nothing of the element.
        if let Some(element) = self.store.element_of(base)
            && field.is_some_and(|it| it.computed)
            && self.records.elements[element].resource().is_some()
        {
            return Err(self.not_configured(key.name(), element));
        }
        let base = self.operand(base).map_err(|it| it.derived(None))?;
        self.member(base, key.name())
    }

    fn member(&self, base: Data, name: &str) -> Outcome {
        let Data::Map { entries, part_of } = base else {
            return Err(self.failure(format!("`{name}` of a value that is no object")));
        };
        match (entries.get(name), part_of) {
            (None | Some(Data::Null), Some(element)) => Err(self.not_configured(name, element)),
            (Some(value), _) => self.known(value.clone()),
            (None, None) if name.is_ascii() => {
                Err(self.failure(format!("`{name}` of a map that lacks it")))
            }
            // The engine may find it under another spelling.
            (None, None) => Err(self.engine_only()),
        }
    }

    fn index(&mut self, [collection, key]: &[Term; 2]) -> Outcome {
        let collection = self.operand(collection).map_err(|it| it.derived(None))?;
        let key = self.text(key)?;
        let Data::List { items, .. } = collection else {
            return self.member(collection, &key);
        };
        let item = key.parse().ok().and_then(|index: usize| items.get(index));
        self.known(item.cloned().ok_or_else(|| {
            self.failure(format!("item {key} of a list that has {}", items.len()))
        })?)
    }

    fn binding(&self, variables: &Arc<Loop>, role: Role) -> Outcome {
        let mut loops = self.bound.iter().rev();
        let bound = loops.find(|bound| Arc::ptr_eq(&bound.0, variables));
        let (_, key, value) = bound.ok_or_else(|| self.engine_only())?;
        self.known(if role == Role::Key { key } else { value }.clone())
    }

    fn unary(&mut self, symbol: &str, inner: &Term) -> Outcome {
        if symbol == "!" {
            return Ok(Data::Bool(!self.condition(inner)?));
        }
        let number = self.operand(inner).map_err(|it| it.derived(None))?;
        operators::binary(Operator::Multiply, &number, &Data::from(-1))
            .ok_or_else(|| self.engine_only())
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Term; 2]) -> Outcome {
        // The engine can tell that text with a known part is not null, and may skip an operand.
        let is_logical = matches!(operator, Operator::And | Operator::Or);
        let unknown = |it: Unknown| match is_logical || it.outline.is_some() {
            true => it.derived(None).perhaps_known_at_plan(),
            false => it,
        };
        let left = self.operand(left).map_err(unknown)?;
        let right = match is_logical {
            true => self.perhaps(right),
            false => self.operand(right),
        };
        operators::binary(operator, &left, &right.map_err(unknown)?)
            .ok_or_else(|| self.engine_only())
    }

    /// A value whose failure the engine may not mind.
    fn perhaps(&mut self, term: &Term) -> Outcome {
        let outer = self.has_failed;
        let value = self.operand(term);
        self.has_failed = outer;
        value.map_err(|it| it.with(|it| it.failure = None))
    }

    fn choice(&mut self, [condition, yes, no]: &[Term; 3], is_exact: bool) -> Outcome {
        let (chosen, other) = if self.condition(condition)? {
            (yes, no)
        } else {
            (no, yes)
        };
        let value = self.outcome(chosen)?;
        // The engine gives both branches one type.
        let may_become_text = !is_exact && matches!(value, Data::Number(_) | Data::Bool(_));
        Ok(match may_become_text.then(|| self.perhaps(other)) {
            Some(Ok(Data::Text(_))) => value.text().map_or(value, Data::from),
            _ => value,
        })
    }

    fn when(&mut self, [condition, value]: &[Term; 2]) -> Outcome {
        match self.condition(condition)? {
            true => self.outcome(value),
            false => Ok(Data::Null),
        }
    }

    fn fallback(&mut self, candidates: &[Term]) -> Outcome {
        let mut values = candidates.iter().map(|candidate| self.value(candidate));
        let first = values.find(|value| !value.is_null());
        self.known(first.unwrap_or(Data::Null))
    }

    fn comprehension(&mut self, each: &For) -> Outcome {
        let collection = self
            .operand(&each.collection)
            .map_err(|it| it.derived(None))?;
        let pairs = collection.pairs();
        // A splat takes a single object for a list of one.
        let pairs = pairs.filter(|_| !each.is_splat || collection.items().is_some());
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<String, Vec<Data>>::new());
        for round in pairs.ok_or_else(|| self.engine_only())? {
            self.enter(&each.variables, round);
            let step = self.step(each);
            self.leave();
            match step? {
                _ if self.steps_left == Some(0) => return Err(self.engine_only()),
                Some((Some(key), _)) if !each.grouped && groups.contains_key(&key) => {
                    return Err(self.failure("a map that has one key twice"));
                }
                Some((Some(key), value)) => groups.entry(key).or_default().push(value),
                Some((None, item)) => items.push(item),
                None => {}
            }
        }
        let entries = groups
            .into_iter()
            .map(|(key, mut group)| match each.grouped {
                true => (key, Data::list(group)),
                false => (key, group.swap_remove(0)),
            });
        Ok(match each.key {
            Some(_) => self.configured(entries.collect()),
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
