//! Takes an object's values before and after apart, into those that differ.

use std::collections::BTreeSet;

use serde_json::Value;
use serde_json::value::Index;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::secrets::Secrets;
use crate::{Attribute, Planned};

/// A value with its marks.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub value: &'a Value,
    pub unknown: &'a Value,
    sensitive: &'a Value,
}

impl<'a> Side<'a> {
    pub const NONE: Self = Self::new(&Value::Null, &Value::Null, &Value::Null);

    pub const fn new(value: &'a Value, unknown: &'a Value, sensitive: &'a Value) -> Self {
        Self {
            value,
            unknown,
            sensitive,
        }
    }

    /// A mark on the whole holds for each part.
    pub fn at(self, step: impl Index + Copy) -> Self {
        let inner = |marks: &'a Value| if marks == true { marks } else { &marks[step] };
        Self::new(
            &self.value[step],
            inner(self.unknown),
            inner(self.sensitive),
        )
    }

    pub fn is_unknown(self) -> bool {
        self.unknown == true
    }

    pub fn has_unknown(self) -> bool {
        has_mark(self.unknown)
    }

    /// The names in an object. The value lacks those that are unknown.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let objects = [self.value, self.unknown]
            .into_iter()
            .filter_map(Value::as_object);
        objects.flat_map(|object| object.keys().map(String::as_str))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        (0..self.value.as_array().map_or(0, Vec::len)).map(move |index| self.at(index))
    }

    fn is_absent(self) -> bool {
        self.value.is_null() && !self.is_unknown()
    }

    fn has_parts(self) -> bool {
        self.names().next().is_some() || self.items().next().is_some()
    }
}

fn has_mark(marks: &Value) -> bool {
    match marks {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Object(entries) => entries.values().any(has_mark),
        mark => mark == true,
    }
}

/// The comparison of one object or output.
pub(super) struct Comparison<'a> {
    secrets: &'a Secrets,
    shows_all: bool,
    /// What the configuration sets, where only the rest can be merely computed.
    expressions: Option<&'a Value>,
    replace_paths: &'a [Vec<Value>],
    is_new: bool,
    /// For a `kubernetes_manifest`: that argument, before and after.
    manifests: Option<[&'a Value; 2]>,
    path: Vec<Value>,
    found: Vec<Attribute>,
}

impl<'a> Comparison<'a> {
    pub fn new(secrets: &'a Secrets, shows_all: bool) -> Self {
        Self {
            secrets,
            shows_all,
            expressions: None,
            replace_paths: &[],
            is_new: false,
            manifests: None,
            path: Vec::new(),
            found: Vec::new(),
        }
    }

    pub fn of_resource(mut self, expressions: &'a Value, replace_paths: &'a [Vec<Value>]) -> Self {
        (self.expressions, self.replace_paths) = (Some(expressions), replace_paths);
        self
    }

    /// Such a resource has its object twice: as it is written, and with all that the server may add.
    pub fn of_manifest(mut self, before: Side<'a>, after: Side<'a>) -> Self {
        self.manifests = Some([before, after].map(|it| &it.value["manifest"]));
        self
    }

    pub fn between(mut self, before: Side, after: Side) -> Vec<Attribute> {
        self.is_new = before.is_absent();
        self.compare(before, after);
        self.found
    }

    /// What tells an object from others.
    pub fn identify(mut self, object: Side) -> Vec<Attribute> {
        if std::mem::replace(&mut self.shows_all, true) {
            self.compare(object, object);
        } else {
            for name in ["id", "name"] {
                self.descend(name.into(), object.at(name), object.at(name));
            }
        }
        self.found
    }

    fn compare(&mut self, before: Side, after: Side) {
        let is_secret = before.sensitive == true || after.sensitive == true;
        let fits = |kind: fn(&Value) -> bool| {
            [before, after]
                .iter()
                .all(|it| it.value.is_null() || kind(it.value))
        };
        if is_secret || after.is_unknown() || !(before.has_parts() || after.has_parts()) {
            self.leaf(before, after, is_secret);
        } else if fits(Value::is_object) {
            for name in BTreeSet::from_iter(before.names().chain(after.names())) {
                self.descend(name.into(), before.at(name), after.at(name));
            }
        } else if fits(Value::is_array) {
            self.compare_lists(before, after);
        } else {
            self.compare(before, Side::NONE);
            self.compare(Side::NONE, after);
        }
    }

    /// Aligns the items first, so that one more does not make all after it differ.
    fn compare_lists(&mut self, before: Side, after: Side) {
        let texts = |list: Side| -> Vec<_> {
            list.items()
                .map(|item| (item.value.to_string(), item.has_unknown()))
                .collect()
        };
        for run in capture_diff_slices(Algorithm::Myers, &texts(before), &texts(after)) {
            let (tag, old, mut new) = run.as_tag_tuple();
            // Where items are added beside changed ones, nothing says which is which.
            let are_pairs = tag == DiffTag::Equal || old.len() == new.len();
            for from in old {
                match are_pairs.then(|| new.next()).flatten() {
                    Some(to) => self.descend(to.into(), before.at(from), after.at(to)),
                    None => self.descend(from.into(), before.at(from), Side::NONE),
                }
            }
            new.for_each(|to| self.descend(to.into(), Side::NONE, after.at(to)));
        }
    }

    fn descend(&mut self, step: Value, before: Side, after: Side) {
        self.path.push(step);
        self.compare(before, after);
        self.path.pop();
    }

    fn leaf(&mut self, before: Side, after: Side, is_secret: bool) {
        if before.is_absent() && after.is_absent() {
            return;
        }
        let is_remarked = (before.sensitive == true) != (after.sensitive == true);
        let changes = before.value != after.value || after.has_unknown() || is_remarked;
        let overlaps = |path: &Vec<Value>| path.iter().zip(&self.path).all(|(a, b)| a == b);
        let forces_replacement = changes && self.replace_paths.iter().any(overlaps);
        let is_wanted = forces_replacement || (changes && !self.is_merely_computed(before, after));
        if (is_wanted && !self.is_said_elsewhere(after)) || self.shows_all {
            self.found.push(Attribute {
                path: self.spelt_path(),
                before: self.shown(before, is_secret),
                after: self.shown(after, is_secret),
                changes,
                forces_replacement,
            });
        }
    }

    /// A change is shown in a `manifest`, and in the `object` only what that does not tell.
    fn is_said_elsewhere(&self, after: Side) -> bool {
        let (Some([old, new]), Some((name, inner))) = (self.manifests, self.path.split_first())
        else {
            return false;
        };
        let is_imported = old.is_null() && !self.is_new;
        let part = |manifest: &'a Value| {
            inner
                .iter()
                .fold(manifest, |value, step| match step.as_u64() {
                    Some(index) => &value[index as usize],
                    None => &value[step.as_str().unwrap_or_default()],
                })
        };
        match name.as_str() {
            Some("computed_fields") => self.is_new || old != new,
            Some("manifest") => is_imported,
            Some("object") if self.is_new || after.is_unknown() => old != new,
            Some("object") => {
                !is_imported && old != new && (part(old) != part(new) || part(new).is_null())
            }
            _ => false,
        }
    }

    fn is_merely_computed(&self, before: Side, after: Side) -> bool {
        let (Some(expressions), Some(name)) =
            (self.expressions, self.path.first().and_then(Value::as_str))
        else {
            return false;
        };
        match &expressions[name] {
            Value::Null if !after.is_unknown() => self.is_new && is_empty(after.value),
            // The engine's JSON leaves dynamic blocks out, so what has the shape of blocks is shown.
            Value::Null => self.path.len() == 1 && !before.value[0].is_object(),
            set => after.is_unknown() && !may_set(set, &self.path[1..]),
        }
    }

    fn shown(&self, side: Side, is_secret: bool) -> Planned {
        match side.value {
            _ if side.is_unknown() => Planned::Unknown,
            Value::Null => Planned::Absent,
            _ if is_secret || has_mark(side.sensitive) => Planned::Sensitive,
            value => self
                .secrets
                .mask_value(value)
                .map_or(Planned::Sensitive, Planned::Known),
        }
    }

    /// An attribute's own name is no secret, though a key may be.
    fn spelt_path(&self) -> String {
        let mut text = String::new();
        for (depth, step) in self.path.iter().enumerate() {
            let Some(name) = step.as_str() else {
                text += &format!("[{step}]");
                continue;
            };
            let is_attribute = depth == 0 && self.expressions.is_some();
            let name = if is_attribute {
                name.to_owned()
            } else {
                self.secrets.mask(name)
            };
            let is_plain = !name.is_empty()
                && name
                    .chars()
                    .all(|it| it.is_alphanumeric() || "_-".contains(it));
            text += &match (is_plain, depth) {
                (true, 0) => name,
                (true, _) => format!(".{name}"),
                (false, _) => format!("[{}]", Value::from(name)),
            };
        }
        text
    }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        other => other.is_null() || other == "",
    }
}

/// Whether something unknown at `path` can come from this expression, or from these nested blocks.
fn may_set(set: &Value, path: &[Value]) -> bool {
    match (set, path) {
        (Value::Null, _) => false,
        _ if set["references"].is_array() => true,
        // Of a configuration in JSON, the engine calls a template a constant too.
        _ if set.get("constant_value").is_some() => set.to_string().contains("${"),
        (Value::Array(blocks), [_, rest @ ..]) => blocks.iter().any(|block| may_set(block, rest)),
        (Value::Object(block), [Value::String(name), rest @ ..]) if !block.is_empty() => {
            may_set(&set[name], rest)
        }
        _ => true,
    }
}
