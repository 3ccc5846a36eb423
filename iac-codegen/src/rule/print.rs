//! Rules as attributes and as sentences.

use super::{Bounds, Format, Rule, StructRules};
use crate::rust::doc;
use crate::rust::model::{Field, key_value};
use crate::shape::{Member, ValueType};

/// The derive copies a field's docs to each of its methods, so long lists are cut.
const SHOWN_VALUES: usize = 20;
const LIST_WIDTH: usize = 72;

impl Rule {
    /// Adds the rule to a field whose values are numbers, or else text.
    pub fn write(&self, field: &mut Field, is_number: bool) {
        field.attributes.extend(self.attributes(is_number));
        // On a read-only id it says what the id is, which allows or forbids nothing.
        if !self.is_empty() && !field.attributes.iter().any(|it| it == "computed") {
            say(field, &self.sentence());
        }
    }

    fn attributes(&self, is_number: bool) -> Vec<String> {
        let quoted = |value: &String| format!("{value:?}");
        let literal = |value: &String| match is_number {
            true => value.clone(),
            false => quoted(value),
        };
        let format = self.format.map(|format| match format {
            Format::Arn => "arn",
            Format::Cidr => "cidr",
            Format::Json => "json",
        });
        let kind = self.identifies.as_ref();
        let attributes = [
            list("one_of", self.one_of.iter().map(literal)),
            self.ignore_case.then(|| "ignore_case".to_owned()),
            self.range.attribute("range"),
            self.whole.then(|| "whole".to_owned()),
            self.length.attribute("length"),
            format.map(|format| key_value("format", format)),
            list("also", self.also.iter().map(quoted)),
            kind.map(|kind| key_value("identifies", kind)),
        ];
        attributes.into_iter().flatten().collect()
    }

    fn sentence(&self) -> String {
        let mut parts = Vec::new();
        if !self.one_of.is_empty() {
            let case = if self.ignore_case {
                ", in any case"
            } else {
                ""
            };
            parts.push(format!("{}{case}", values(&self.one_of)));
        }
        let noun = if self.whole { "whole number" } else { "number" };
        match (self.range.min, self.range.max) {
            (Some(min), Some(max)) => parts.push(format!("a {noun} from {min} to {max}")),
            (Some(min), None) => parts.push(format!("a {noun} of at least {min}")),
            (None, Some(max)) => parts.push(format!("a {noun} of at most {max}")),
            (None, None) if self.whole && parts.is_empty() => parts.push(format!("a {noun}")),
            (None, None) => {}
        }
        parts.extend(self.format.map(|format| match format {
            Format::Arn => "an ARN".to_owned(),
            Format::Cidr => "a CIDR block".to_owned(),
            Format::Json => "JSON".to_owned(),
        }));
        let characters = |n: f64| format!("{n} character{}", if n == 1.0 { "" } else { "s" });
        parts.extend(match (self.length.min, self.length.max) {
            (Some(min), Some(max)) if min == max => Some(characters(max)),
            (Some(min), Some(max)) => Some(format!("{min} to {}", characters(max))),
            (Some(min), None) => Some(format!("at least {}", characters(min))),
            (None, Some(max)) => Some(format!("at most {}", characters(max))),
            (None, None) => None,
        });
        let kind = self.identifies.iter();
        parts.extend(kind.map(|kind| format!("the id of a {}", doc::code(kind))));
        match self.also.is_empty() {
            true => format!("Allowed: {}.", parts.join(", ")),
            false => {
                let also = Vec::from_iter(self.also.iter().cloned());
                format!("Allowed: {}; also {}.", parts.join(", "), values(&also))
            }
        }
    }
}

impl Bounds {
    fn attribute(self, key: &str) -> Option<String> {
        let min = self.min.map_or_else(String::new, |min| min.to_string());
        let max = self.max.map_or_else(String::new, |max| format!("={max}"));
        (!self.is_open()).then(|| format!("{key} = {min}..{max}"))
    }
}

impl StructRules {
    /// Adds the rules to `fields`, which stand for `members`.
    pub fn write(&self, members: &[Member], fields: &mut [Field]) {
        for (member, field) in members.iter().zip(&mut *fields) {
            if let Some(rule) = self.values.get(&member.name) {
                rule.write(field, *member.ty.innermost() == ValueType::Number);
            }
        }
        let names = Vec::from_iter(members.iter().map(|member| member.name.as_str()));
        self.write_relations(&names, fields);
    }

    /// The first field of a conflict or group states it, and the docs of all mention it.
    fn write_relations(&self, names: &[&str], fields: &mut [Field]) {
        let idents = Vec::from_iter(fields.iter().map(|field| field.name.clone()));
        let indices = |related: &Vec<String>| {
            Vec::from_iter((0..names.len()).filter(|&i| related.iter().any(|it| it == names[i])))
        };
        let spelt = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&i| idents[i].clone()));
        let pairs = Vec::from_iter(self.conflicts.iter().map(indices));
        let groups = Vec::from_iter(self.groups.iter().map(indices));
        let mut unstated = groups.clone();
        for (index, field) in fields.iter_mut().enumerate() {
            let own = pairs.iter().filter(|pair| pair.contains(&index));
            let mut others = Vec::from_iter(own.flatten().copied().filter(|it| *it != index));
            others.sort_unstable();
            if !others.is_empty() {
                say(
                    field,
                    &format!("Conflicts with {}.", values(&spelt(&others))),
                );
            }
            others.retain(|other| *other > index);
            field
                .attributes
                .extend(list("conflicts_with", spelt(&others)));

            for group in groups.iter().filter(|group| group.contains(&index)) {
                let members = values(&spelt(group));
                say(field, &format!("Exactly one is needed of {members}."));
            }
            // A field has room for one group, so another waits for its next member.
            if let Some(next) = unstated.iter().position(|group| group.contains(&index)) {
                let members = spelt(&unstated.remove(next));
                field.attributes.extend(list("exactly_one_of", members));
            }
        }
    }
}

fn say(field: &mut Field, sentence: &str) {
    // After anything but a whole sentence, it needs a paragraph of its own.
    let gap = if field.doc.ends_with('.') {
        "\n"
    } else {
        "\n\n"
    };
    field.doc = format!("{}{gap}{}", field.doc, doc::escape(sentence));
}

fn values(values: &[String]) -> String {
    let shown = values
        .iter()
        .take(SHOWN_VALUES)
        .map(|value| match value.trim() {
            "" => doc::code(&format!("{value:?}")),
            _ => doc::code(value),
        });
    let shown = Vec::from_iter(shown).join(", ");
    match values.len().saturating_sub(SHOWN_VALUES) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `key = [items]`, over several lines if it is long. rustfmt leaves such an attribute as it is.
fn list(key: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < LIST_WIDTH => line.extend([", ", &item]),
            _ => lines.push(item),
        }
    }
    match lines.as_slice() {
        [] => None,
        [line] => Some(format!("{key} = [{line}]")),
        _ => Some(format!("{key} = [\n    {}\n]", lines.join(",\n    "))),
    }
}
