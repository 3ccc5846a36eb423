//! Checks that two tools configure the same resources, before their speeds are compared.

use std::path::Path;

use serde_json::{Value, json};

/// Panics unless both configurations have the same resources with the same arguments.
pub fn assert_same_resources(ours: &Path, theirs: &Path) {
    let resources = |path: &Path| {
        let text = std::fs::read(path).expect("read a configuration");
        essence(&serde_json::from_slice::<Value>(&text).expect("parse a configuration")["resource"])
    };
    let (left, right) = (resources(ours), resources(theirs));
    assert!(left.is_object(), "{} has no resources", ours.display());
    assert!(
        left == right,
        "{} and {} differ:\n{left}\n{right}",
        ours.display(),
        theirs.display()
    );
}

/// A value without what the tools merely spell differently: comments, unset arguments, one block
/// as a list, and a policy as `jsonencode` or as text, of which the words are kept.
fn essence(value: &Value) -> Value {
    match value {
        Value::Object(entries) => {
            let entries = entries
                .iter()
                .filter(|(key, _)| *key != "//")
                .map(|(key, value)| (key.clone(), essence(value)));
            let entries: serde_json::Map<_, _> =
                entries.filter(|(_, value)| !value.is_null()).collect();
            if entries.is_empty() {
                Value::Null
            } else {
                entries.into()
            }
        }
        Value::Array(items) => match &items[..] {
            [] => Value::Null,
            [only] => essence(only),
            several => several.iter().map(essence).collect(),
        },
        Value::String(text) => {
            let words =
                text.split(|letter: char| !letter.is_alphanumeric() && !"_./-".contains(letter));
            json!(
                words
                    .filter(|word| !matches!(*word, "" | "jsonencode"))
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        }
        Value::Number(number) => json!(number.as_f64()),
        other => other.clone(),
    }
}
