//! The proof: the objects of the source against those of the program, by structure.

use std::collections::{BTreeMap, HashMap};

use iac_yaml::manifests::{self, Object, Source};
use iac_yaml::value::{Form, Trail, Value};

use super::types::{self, Shape, Types};
use super::{Finding, check, quantity};

pub fn all(sources: &[Source], produced: &[Object], types: &Types) -> Vec<Finding> {
    let mut unmatched = BTreeMap::<_, Vec<_>>::new();
    for object in produced {
        unmatched.entry(object.identity()).or_default().push(object);
    }
    let mut found = Vec::new();
    for object in manifests::objects(sources) {
        let mut comparison = Comparison {
            object,
            types,
            found: &mut found,
        };
        match unmatched.get_mut(&object.identity()).and_then(Vec::pop) {
            Some(other) => comparison.objects(other),
            None => comparison.report(object.place.line, "the program lacks it".to_owned()),
        }
    }
    for extra in unmatched.into_values().flatten() {
        let message = format!("{extra}: only the program has it");
        found.push(Finding::new(extra.place.on_line(0), message));
    }
    found
}

struct Comparison<'a> {
    /// That of the source.
    object: &'a Object,
    types: &'a Types,
    found: &'a mut Vec<Finding>,
}

/// Where two values are in their objects.
struct Position<'a> {
    trail: Trail,
    shape: &'a Shape,
    is_secret: bool,
}

impl Comparison<'_> {
    fn report(&mut self, line: usize, message: String) {
        let (place, object) = (self.object.place.on_line(line), self.object);
        self.found
            .push(Finding::new(place, format!("{object}: {message}")));
    }

    fn objects(&mut self, produced: &Object) {
        let (ours, theirs) = (&self.object.api_version, &produced.api_version);
        if ours != theirs {
            let message = format!("`apiVersion` is {ours}, and {theirs} in the program");
            self.report(self.object.place.line, message);
        }
        let shape = &self.types.shape(self.object);
        let top = Position {
            trail: Trail::default(),
            shape,
            is_secret: false,
        };
        self.values(&self.object.body, &produced.body, &top);
    }

    fn values(&mut self, source: &Value, produced: &Value, at: &Position<'_>) {
        let is_equal = match (&source.form, &produced.form) {
            (Form::Map(_), Form::Map(_)) => return self.maps(source, produced, at),
            (Form::List(_), Form::List(_)) => return self.lists(source, produced, at),
            // The server keeps the amount, in a spelling of its own.
            _ if *at.shape == Shape::Quantity => {
                quantity::amount(source) == quantity::amount(produced)
            }
            (Form::Bool(a), Form::Bool(b)) => a == b,
            (Form::Integer { value: a, .. }, Form::Integer { value: b, .. }) => a == b,
            (Form::Float(a), Form::Float(b)) => a == b,
            (Form::Text(a), Form::Text(b)) => a == b,
            _ => false,
        };
        if is_equal {
            return;
        }
        let (trail, shown) = (&at.trail, [source, produced].map(Value::to_string));
        let message = match shown {
            [ours, theirs] if ours != theirs && !at.is_secret => {
                format!("{trail} is {ours}, and {theirs} in the program")
            }
            _ => format!("{trail} differs in the program"),
        };
        self.report(source.line, message);
    }

    fn maps(&mut self, source: &Value, produced: &Value, at: &Position<'_>) {
        let mut others: HashMap<_, _> = produced
            .entries()
            .iter()
            .map(|(key, it)| (key, it))
            .collect();
        for (key, value) in source.entries() {
            let inner = Position {
                trail: at.trail.key(key),
                shape: self.types.entry(at.shape, key),
                is_secret: at.is_secret || check::is_secret(self.types, at.shape, key),
            };
            self.part(value, others.remove(key), &inner);
        }
        for (key, _) in produced
            .entries()
            .iter()
            .filter(|it| others.contains_key(&it.0))
        {
            self.report(
                source.line,
                format!("only the program has {}", at.trail.key(key)),
            );
        }
    }

    fn lists(&mut self, source: &Value, produced: &Value, at: &Position<'_>) {
        for (index, item) in source.items().iter().enumerate() {
            let inner = Position {
                trail: at.trail.index(index),
                shape: types::item(at.shape),
                ..*at
            };
            self.part(item, produced.items().get(index), &inner);
        }
        for index in source.items().len()..produced.items().len() {
            self.report(
                source.line,
                format!("only the program has {}", at.trail.index(index)),
            );
        }
    }

    fn part(&mut self, source: &Value, produced: Option<&Value>, at: &Position<'_>) {
        match produced {
            Some(produced) => self.values(source, produced, at),
            None => self.report(source.line, format!("the program lacks {}", at.trail)),
        }
    }
}
