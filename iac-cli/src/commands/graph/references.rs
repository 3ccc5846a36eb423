//! Which blocks of a configuration refer to which. It is parsed, so that mere text is no reference.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use iac_engine::Stack;
use iac_hcl::{Body, Expr, Kind, parse_body, parse_expression, parse_template};
use serde_json::Value;

use crate::failure::{Failure, Result};

type Needs = BTreeMap<String, BTreeSet<String>>;

/// The kinds of block that are drawn: the keyword, its number of labels, and its addresses' start.
const KINDS: [(&str, usize, &str); 4] = [
    ("resource", 2, ""),
    ("data", 2, "data."),
    ("ephemeral", 2, "ephemeral."),
    ("module", 1, "module."),
];

/// For each resource, data source and module, those that it refers to, also through locals.
pub fn between_resources(stack: &Stack) -> Result<Needs> {
    let path = stack.directory().join(&stack.entry().file);
    let unreadable = |cause: &dyn std::fmt::Display| Failure::io("read", &path, cause);
    let text = fs::read_to_string(&path).map_err(|error| unreadable(&error))?;
    let direct = if stack.entry().file.ends_with(".json") {
        in_json(&serde_json::from_str(&text).map_err(|error| unreadable(&error))?)
    } else {
        in_hcl(&parse_body(&text).map_err(|error| unreadable(&error))?)
    };
    let drawn = direct.keys().filter(|address| !is_local(address));
    Ok(drawn
        .map(|address| (address.clone(), through_locals(&direct, address)))
        .collect())
}

fn is_local(address: &str) -> bool {
    address.starts_with("local.")
}

fn through_locals(direct: &Needs, start: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(next) = pending.pop() {
        for address in &direct[next] {
            if direct.contains_key(address) && found.insert(address.clone()) && is_local(address) {
                pending.push(address);
            }
        }
    }
    found.retain(|address| !is_local(address) && address != start);
    found
}

fn in_hcl(body: &Body) -> Needs {
    let mut needs = Needs::new();
    for block in &body.blocks {
        if let Some((.., prefix)) = KINDS.iter().find(|(keyword, ..)| block.kind == *keyword) {
            let values = block.body.values().into_iter();
            let found = References::of(|found| values.for_each(|it| found.visit(it)));
            needs.insert(format!("{prefix}{}", block.labels.join(".")), found);
        } else if block.kind == "locals" {
            for local in &block.body.attributes {
                let found = References::of(|found| found.visit(&local.value));
                needs.insert(format!("local.{}", local.name), found);
            }
        }
    }
    needs
}

fn in_json(document: &Value) -> Needs {
    let mut needs = Needs::new();
    for (keyword, labels, prefix) in KINDS.into_iter().chain([("locals", 1, "local.")]) {
        let mut blocks = vec![(Vec::new(), &document[keyword])];
        for _ in 0..labels {
            let inner = blocks.iter().flat_map(|(path, value)| {
                let entries = value.as_object().into_iter().flatten();
                entries
                    .map(move |(label, body)| ([path.as_slice(), &[label.as_str()]].concat(), body))
            });
            blocks = inner.collect();
        }
        for (labels, body) in blocks {
            let found = References::of(|found| {
                found.visit_json(body);
                found.visit_bare(&body["depends_on"]);
                found.visit_bare(&body["lifecycle"]["replace_triggered_by"]);
            });
            needs.insert(format!("{prefix}{}", labels.join(".")), found);
        }
    }
    needs
}

/// All that could be the address of a block: the first two and three names of each traversal.
struct References(BTreeSet<String>);

impl References {
    fn of(search: impl FnOnce(&mut Self)) -> BTreeSet<String> {
        let mut found = Self(BTreeSet::new());
        search(&mut found);
        found.0
    }

    fn visit_json(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.visit_text(text),
            Value::Array(items) => items.iter().for_each(|item| self.visit_json(item)),
            Value::Object(entries) => entries.iter().for_each(|(key, item)| {
                self.visit_text(key);
                self.visit_json(item);
            }),
            _ => {}
        }
    }

    fn visit_text(&mut self, text: &str) {
        if let Ok(template) = parse_template(text) {
            self.visit(&template);
        }
    }

    fn visit_bare(&mut self, list: &Value) {
        let items = list.as_array().into_iter().flatten();
        for expression in items.filter_map(|item| parse_expression(item.as_str()?).ok()) {
            self.visit(&expression);
        }
    }

    fn visit(&mut self, expression: &Expr) {
        self.0
            .extend(expression.descendants().filter_map(|it| dotted(it, 3)));
    }
}

/// Such as `data.aws_vpc.main`, if `expression` is at most so many names.
fn dotted(expression: &Expr, names: usize) -> Option<String> {
    match &expression.kind {
        Kind::Name(name) => Some(name.clone()),
        Kind::Attribute(of, name) if names > 1 => {
            Some(format!("{}.{name}", dotted(of, names - 1)?))
        }
        _ => None,
    }
}
