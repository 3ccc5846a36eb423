//! What a field's value must be: read from its attributes, and written for iac-core and for people.

use std::fmt::Write;

use darling::util::Flag;
use syn::{Expr, ExprLit, Lit, RangeLimits, UnOp};

use crate::attributes::{RustValue, example};
use crate::errors::Errors;
use crate::field_type::Leaf;
use crate::model::Field;

/// Documentation lists at most this many values.
const MAX_LISTED: usize = 20;

#[derive(Default)]
pub struct Rules {
    /// Members of a JSON object, each with a comma before it.
    json: String,
    allowed: Vec<String>,
    relations: String,
}

struct Reader<'a> {
    rules: Rules,
    position: usize,
    fields: &'a [Field],
    errors: &'a mut Errors,
}

impl Rules {
    /// The rules of the field at `position`.
    pub fn read(position: usize, fields: &[Field], errors: &mut Errors) -> Self {
        let mut reader = Reader {
            rules: Self::default(),
            position,
            fields,
            errors,
        };
        reader.values();
        reader.relations();
        reader.rules
    }

    /// One line of JSON, as iac-core's `Rules` reads it, or nothing.
    pub fn line(&self) -> String {
        let members = self.json.strip_prefix(',');
        members.map_or_else(String::new, |members| format!("{{{members}}}\n"))
    }

    /// A paragraph to follow the field's `own` documentation, with what that does not say already.
    pub fn docs(&self, own: &str) -> String {
        let mut text = String::new();
        if !self.allowed.is_empty() && !own.contains("Allowed:") {
            text = format!(" Allowed: {}.", self.allowed.join("; "));
        }
        if !self.relations.is_empty()
            && !own.contains("Conflicts with")
            && !own.contains("Exactly one")
        {
            text += &self.relations;
        }
        if text.is_empty() {
            text
        } else {
            format!("\n\n{text}")
        }
    }
}

impl Reader<'_> {
    fn put(&mut self, key: &str, json: impl std::fmt::Display) {
        _ = write!(self.rules.json, ",\"{key}\":{json}");
    }

    fn values(&mut self) {
        let field = &self.fields[self.position];
        let options = &field.options;
        let is_text = matches!(field.ty.leaf, Leaf::String | Leaf::Any | Leaf::Other(_));
        let is_number = matches!(field.ty.leaf, Leaf::Number | Leaf::Any | Leaf::Other(_));
        let is_plain = field.nested().is_none();
        self.choices("one_of", &options.one_of, "");
        if self.flag(
            "ignore_case",
            options.ignore_case,
            options.one_of.is_some(),
            "`one_of`",
        ) {
            self.rules.allowed.push("in any case".to_owned());
        }
        // Providers keep some numbers in text.
        if self.flag(
            "whole",
            options.whole,
            is_plain && (is_number || is_text),
            "a number",
        ) {
            self.rules.allowed.push("a whole number".to_owned());
        }
        if let Some(RustValue(range)) = &options.range {
            self.bounds("range", range, is_plain && (is_number || is_text));
        }
        if let Some(RustValue(length)) = &options.length {
            self.bounds("length", length, is_plain && is_text);
        }
        if let Some(format) = &options.format {
            let (name, kinds) = (format.value(), ["arn", "cidr", "json"]);
            match kinds
                .iter()
                .zip(["an ARN", "a CIDR block", "JSON"])
                .find(|it| *it.0 == name)
            {
                None => self
                    .errors
                    .on(format, "a format is \"arn\", \"cidr\" or \"json\""),
                Some(_) if !(is_plain && is_text) => {
                    self.errors.on(format, "only text has a format; remove it")
                }
                Some((name, noun)) => {
                    self.put("format", quoted(name));
                    self.rules.allowed.push(noun.to_owned());
                }
            }
        }
        self.choices("also", &options.also, "also ");
        if let Some(kind) = &options.identifies {
            self.put("identifies", quoted(&kind.value()));
        }
    }

    fn flag(&mut self, name: &str, flag: Flag, fits: bool, needs: &str) -> bool {
        if flag.is_present() && !fits {
            self.errors
                .at(flag.span(), format!("`{name}` needs {needs}; remove it"));
        } else if flag.is_present() {
            self.put(name, true);
        }
        flag.is_present()
    }

    fn choices(&mut self, name: &str, list: &Option<RustValue>, lead: &str) {
        let Some(values) = self.items(name, list, |item| match item {
            Expr::Lit(ExprLit {
                lit: Lit::Str(text),
                ..
            }) => Some(text.value()),
            _ => number(item),
        }) else {
            return;
        };
        let json = Vec::from_iter(values.iter().map(|it| quoted(it)));
        self.put(name, format_args!("[{}]", json.join(",")));
        let shown = values.iter().take(MAX_LISTED).map(|it| format!("`{it:?}`"));
        let mut text = format!("{lead}{}", Vec::from_iter(shown).join(", "));
        if values.len() > MAX_LISTED {
            _ = write!(text, " and {} more", values.len() - MAX_LISTED);
        }
        self.rules.allowed.push(text);
    }

    /// What `read` makes of each item of an array that has some.
    fn items<T>(
        &mut self,
        name: &str,
        list: &Option<RustValue>,
        read: impl Fn(&Expr) -> Option<T>,
    ) -> Option<Vec<T>> {
        let RustValue(list) = list.as_ref()?;
        let items = match ungrouped(list) {
            Expr::Array(array) if !array.elems.is_empty() => array
                .elems
                .iter()
                .map(|item| read(ungrouped(item)))
                .collect(),
            _ => None,
        };
        if items.is_none() {
            self.errors
                .on(list, format!("write it as `{}`", example(name)));
        }
        items
    }

    fn bounds(&mut self, name: &str, range: &Expr, fits: bool) {
        let is_length = name == "length";
        let is_legal = |it: &String| !is_length || it.parse::<u32>().is_ok();
        let Some(ends) = ends(range).filter(|ends| ends.iter().flatten().all(is_legal)) else {
            let message = format!("write it as `{}`, `1..` or `..=64`", example(name));
            return self.errors.on(range, message);
        };
        let unit = if is_length { " characters" } else { "" };
        let value = |text: &str| text.parse::<f64>().ok();
        self.rules.allowed.push(match &ends {
            _ if !fits => {
                return self
                    .errors
                    .on(range, format!("this type has no `{name}`; remove it"));
            }
            [Some(min), Some(max)] if value(min) > value(max) => {
                return self.errors.on(range, "the range is empty; swap its ends");
            }
            [Some(min), Some(max)] => format!("{min} to {max}{unit}"),
            [Some(min), None] => format!("at least {min}{unit}"),
            [None, Some(max)] => format!("at most {max}{unit}"),
            [None, None] => return self.errors.on(range, "the range has no end; remove it"),
        });
        let keys = if is_length {
            ["min_length", "max_length"]
        } else {
            ["min", "max"]
        };
        for (key, end) in keys.iter().zip(ends) {
            end.into_iter().for_each(|end| self.put(key, end));
        }
    }

    fn relations(&mut self) {
        let (fields, own) = (self.fields, self.position);
        let options = &fields[own].options;
        for (name, list, lead) in [
            ("conflicts_with", &options.conflicts_with, "Conflicts with"),
            (
                "exactly_one_of",
                &options.exactly_one_of,
                "Exactly one is needed of",
            ),
        ] {
            let names = self.items(name, list, |item| match item {
                Expr::Path(path) => path.path.get_ident().cloned(),
                _ => None,
            });
            let mut group = Vec::new();
            for other in names.iter().flatten() {
                match fields
                    .iter()
                    .position(|it| it.ident == *other && !it.is_computed())
                {
                    Some(position) if position == own && name == "conflicts_with" => {
                        self.errors.on(other, "a field cannot conflict with itself");
                    }
                    Some(position) => group.push(position),
                    None => self
                        .errors
                        .on(other, format!("this struct has no argument `{other}`")),
                }
            }
            if !group.is_empty() {
                group.extend((name == "exactly_one_of").then_some(own));
                group.sort_unstable();
                group.dedup();
                self.put(name, format_args!("{group:?}"));
                let listed =
                    Vec::from_iter(group.iter().map(|it| format!("`{}`", fields[*it].name)));
                _ = write!(self.rules.relations, " {lead} {}.", listed.join(", "));
            }
        }
    }
}

/// The ends of a range that includes them.
fn ends(range: &Expr) -> Option<[Option<String>; 2]> {
    let Expr::Range(range) = ungrouped(range) else {
        return None;
    };
    let end =
        |end: &Option<Box<Expr>>| end.as_deref().map_or(Some(None), |it| number(it).map(Some));
    let is_inclusive = range.end.is_none() || matches!(range.limits, RangeLimits::Closed(_));
    Some([end(&range.start)?, end(&range.end)?]).filter(|_| is_inclusive)
}

/// A literal number, as JSON has it.
fn number(literal: &Expr) -> Option<String> {
    match ungrouped(literal) {
        Expr::Lit(ExprLit {
            lit: Lit::Int(whole),
            ..
        }) => Some(whole.base10_digits().to_owned()),
        Expr::Lit(ExprLit {
            lit: Lit::Float(float),
            ..
        }) => {
            let float = float.base10_parse::<f64>().ok();
            float.filter(|it| it.is_finite()).map(|it| it.to_string())
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            let positive = number(&unary.expr).filter(|it| !it.starts_with('-'));
            positive.map(|it| format!("-{it}"))
        }
        _ => None,
    }
}

/// A declarative macro wraps what it hands on.
fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        other => other,
    }
}

fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | ..' ' => _ = write!(json, "\\u{:04x}", u32::from(letter)),
            _ => json.push(letter),
        }
    }
    json + "\""
}
