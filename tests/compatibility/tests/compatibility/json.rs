//! Compares JSON as a script that reads known fields would.

use serde_json::{Map, Value, json};

/// These fields are text for people, which may be reworded.
const PROSE: [&str; 3] = ["summary", "detail", "help"];

/// Asserts that `today` has every field of `released`, with the same value. It may have more.
#[track_caller]
pub fn assert_covers(label: &str, released: &Value, today: &Value) {
    let lost = losses("", released, today).join("\n");
    assert!(lost.is_empty(), "{label} differs:\n{lost}\n\n{today:#}");
}

fn is_held(stack: &Map<String, Value>) -> bool {
    stack
        .get("outcome")
        .is_some_and(|it| it == "failed" || it == "waiting")
}

/// The engine makes up another for each `terraform_data` in each run.
fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn losses(path: &str, released: &Value, today: &Value) -> Vec<String> {
    match (released, today) {
        (Value::Object(released), Value::Object(today)) => {
            let field = |(key, old): (&String, &Value)| match today.get(key) {
                None => vec![format!("{path}.{key} is gone")],
                Some(Value::String(_)) if PROSE.contains(&key.as_str()) => Vec::new(),
                Some(Value::Null) if ["detail", "help"].contains(&key.as_str()) => Vec::new(),
                // A stack that was refused or is waiting may list what it would have changed.
                Some(Value::Array(_))
                    if key == "changes" && old == &json!([]) && is_held(released) =>
                {
                    Vec::new()
                }
                Some(new) => losses(&format!("{path}.{key}"), old, new),
            };
            released.iter().flat_map(field).collect()
        }
        (Value::Array(released), Value::Array(today)) if released.len() == today.len() => {
            let pairs = released.iter().zip(today).enumerate();
            let item = |(index, (old, new))| losses(&format!("{path}[{index}]"), old, new);
            pairs.flat_map(item).collect()
        }
        (Value::String(old), Value::String(new))
            if path.contains(".attributes[") && is_uuid(old) && is_uuid(new) =>
        {
            Vec::new()
        }
        _ if released == today => Vec::new(),
        _ => vec![format!("{path} was {released}, and is {today}")],
    }
}

#[test]
fn only_new_fields_and_new_wording_are_no_loss() {
    let released = json!({ "items": [{ "kind": "a", "help": "old", "error": null }] });
    for (item, lost) in [
        (
            json!({ "kind": "a", "help": "new", "error": null, "more": 1 }),
            0,
        ),
        (json!({ "kind": "b", "help": "old", "error": null }), 1),
        (json!({ "kind": "a", "help": ["old"], "error": null }), 1),
        (json!({ "kind": "a" }), 2),
    ] {
        assert_eq!(
            losses("", &released, &json!({ "items": [item] })).len(),
            lost
        );
    }
    assert_eq!(losses("", &released, &json!({ "items": [] })).len(), 1);
}

#[test]
fn a_random_id_may_only_become_another() {
    let released = json!("7111bec6-43a1-1d62-d2cf-d145014ccdc4");
    let other = json!("8070130e-e418-4daa-b9a9-9cb22a0957bc");
    let attribute = ".changes[0].attributes[0].before.value";
    assert_eq!(losses(attribute, &released, &other).len(), 0);
    assert_eq!(losses(attribute, &released, &json!("(hidden)")).len(), 1);
    assert_eq!(losses(".outputs.id", &released, &other).len(), 1);
}
