//! Changes to IAM policies, statement by statement.

use std::collections::BTreeSet;

use iac_engine::{Attribute, Planned};
use serde_json::Value;

/// A line for each statement that goes or comes. There is none if the attribute is no policy.
pub fn statements(attribute: &Attribute) -> Vec<String> {
    let [before, after] = [&attribute.before, &attribute.after].map(in_policy);
    let is_policy = !before.is_empty() || attribute.path.ends_with("policy");
    match attribute.after {
        _ if !attribute.changes => Vec::new(),
        Planned::Unknown if is_policy => vec!["? known only after the apply".to_owned()],
        Planned::Sensitive if is_policy => vec!["? hidden, as it holds a secret".to_owned()],
        _ => {
            let gone = before.difference(&after).map(|it| format!("- {it}"));
            gone.chain(after.difference(&before).map(|it| format!("+ {it}")))
                .collect()
        }
    }
}

fn in_policy(value: &Planned) -> BTreeSet<String> {
    let policy: Value = match value {
        Planned::Known(Value::String(text)) => serde_json::from_str(text).unwrap_or_default(),
        _ => Value::Null,
    };
    items(&policy["Statement"])
        .into_iter()
        .map(sentence)
        .collect()
}

/// Such as `Allow Action "s3:GetObject" Resource "*"`. Its name and the order of lists mean nothing.
fn sentence(statement: &Value) -> String {
    let effect = statement["Effect"].as_str().unwrap_or("(no effect)");
    let entries = statement.as_object().into_iter().flatten();
    let clauses = entries.filter(|(key, _)| *key != "Effect" && *key != "Sid");
    let clauses =
        BTreeSet::from_iter(clauses.map(|(key, value)| format!(" {key} {}", phrase(value))));
    effect.to_owned() + &String::from_iter(clauses)
}

fn phrase(value: &Value) -> String {
    let sorted = |parts: BTreeSet<String>| Vec::from_iter(parts).join(", ");
    match value {
        Value::Array(items) => sorted(items.iter().map(phrase).collect()),
        Value::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, it)| format!("{key}: {}", phrase(it)));
            format!("{{{}}}", sorted(entries.collect()))
        }
        other => other.to_string(),
    }
}

/// A policy may give one item in place of a list.
fn items(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Null => Vec::new(),
        one => vec![one],
    }
}
