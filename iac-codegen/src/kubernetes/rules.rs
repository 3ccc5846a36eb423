//! The rules that a schema states for a property's values.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use iac_yaml::syntax::Node;

use super::schema::{Property, Schema};
use crate::rule::{Bounds, Format, Rule};

/// A property's rule. All are equal, so that rules do not decide which objects share a struct.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated(pub Rule);

impl PartialEq for Stated {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stated {}

impl Hash for Stated {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// The rule of `node`, which has been read as `schema`. A keyword of the wrong type gives none.
pub(super) fn read(node: &Node, schema: &Schema) -> Rule {
    let inside = |key, item| {
        node.get(key)
            .map_or_else(Rule::default, |it| read(it, item))
    };
    let number = |key| node.get(key).and_then(as_number);
    let listed = node.list("enum").unwrap_or_default().iter();
    match schema {
        Schema::List(item) => inside("items", item),
        Schema::Map(item) => inside("additionalProperties", item),
        Schema::String => Rule {
            one_of: listed
                .filter_map(Node::as_text)
                .map(str::to_owned)
                .collect(),
            length: Bounds::new(length(node, "minLength"), length(node, "maxLength")),
            format: matches!(node.text("format"), Ok("cidr")).then_some(Format::Cidr),
            ..Rule::default()
        },
        Schema::Int32 | Schema::Int64 | Schema::Number => {
            // A range includes its ends, so an excluded end of a fraction's range is let through.
            let step = |key| *schema != Schema::Number && matches!(node.flag(key), Ok(Some(true)));
            let min = number("minimum").map(|min| match step("exclusiveMinimum") {
                true => min.floor() + 1.0,
                false => min,
            });
            let max = number("maximum").map(|max| match step("exclusiveMaximum") {
                true => max.ceil() - 1.0,
                false => max,
            });
            let values = listed.filter(|it| it.as_text().is_some());
            let values = values.map(|it| Some(as_number(it)?.to_string()));
            Rule {
                one_of: values.collect::<Option<_>>().unwrap_or_default(),
                range: Bounds::new(min, max),
                ..Rule::default()
            }
        }
        _ => Rule::default(),
    }
    .tidy()
}

/// Only a number that an `f64` holds exactly enough.
fn as_number(node: &Node) -> Option<f64> {
    Bounds::new(node.as_text()?.parse().ok(), None).min
}

fn length(node: &Node, key: &str) -> Option<f64> {
    node.get(key)?.as_text()?.parse::<u32>().ok().map(f64::from)
}

/// The server cannot tell `""` from nothing in most optional fields of its own kinds.
pub(super) fn allow_empty(schema: &mut Schema) {
    if let Schema::Object(properties) = schema {
        for property in properties {
            if !property.is_required && property.schema == Schema::String {
                let mut rule = std::mem::take(&mut property.rule.0);
                rule.also.insert(String::new());
                property.rule.0 = rule.tidy();
            }
        }
    }
}

/// For each distinct object in one definition, the rules that hold wherever it is.
#[derive(Default)]
pub(super) struct Loosest<'a>(HashMap<&'a [Property], Vec<Rule>>);

impl<'a> Loosest<'a> {
    /// Takes in the objects of `schema`, but not those that it only refers to.
    pub fn add(&mut self, schema: &'a Schema, is_kind: bool) {
        match schema {
            Schema::List(item) | Schema::Map(item) => self.add(item, false),
            Schema::Object(properties) => {
                let own = || properties.iter().map(|it| it.rule.0.clone()).collect();
                let rules = self.0.entry(properties).or_insert_with(own);
                for (rule, property) in rules.iter_mut().zip(properties) {
                    *rule = rule.loosest(&property.rule.0);
                }
                // A status is only read, and has structs of its own.
                let settable = properties
                    .iter()
                    .filter(|it| !is_kind || it.name != "status");
                settable.for_each(|property| self.add(&property.schema, false));
            }
            _ => {}
        }
    }

    /// One for each of `properties`.
    pub fn of(&self, properties: &'a [Property]) -> Vec<Rule> {
        let rules = self.0.get(properties).cloned();
        rules.unwrap_or_else(|| vec![Rule::default(); properties.len()])
    }
}
