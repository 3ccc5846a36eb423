//! Values to JSON and back.

use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Data, HOLE, Outline};

/// No cloud takes a document of nearly this size.
const MAX_FILE_SIZE: u64 = 1 << 20;

pub(crate) fn is_valid(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// `None` also for JSON with a number that may have lost digits.
pub(crate) fn decode(text: &str) -> Option<Data> {
    fn data(value: Value) -> Option<Data> {
        Some(match value {
            Value::Null => Data::Null,
            Value::Bool(value) => Data::Bool(value),
            Value::Number(number) => {
                let text = number.to_string();
                Data::Number(
                    text.parse()
                        .ok()
                        .filter(|_| !number.is_f64() || text.len() < 12)?,
                )
            }
            Value::String(text) => text.into(),
            Value::Array(items) => {
                Data::list(items.into_iter().map(data).collect::<Option<Vec<_>>>()?)
            }
            Value::Object(entries) => {
                let entries = entries.into_iter().map(|(key, it)| Some((key, data(it)?)));
                Data::map(entries.collect::<Option<Vec<_>>>()?)
            }
        })
    }
    data(serde_json::from_str(text).ok()?)
}

/// What a JSON text holds, as far as that is known. Text in it may have [holes](super::HOLE).
pub(crate) fn document(text: &Data) -> Option<Data> {
    match text {
        Data::Unknown(unknown) => match unknown.outline.as_ref()? {
            Outline::Json(data) => Some(data.clone()),
            Outline::Text(text) => decode(text),
            Outline::File(..) => None,
        },
        _ => decode(text.as_str()?),
    }
}

/// The same for a text that may also be in a file under `root`.
pub(crate) fn document_in(text: &Data, root: Option<&Path>) -> Option<Data> {
    match text {
        Data::Unknown(unknown) => match &unknown.outline {
            Some(Outline::File(path, is_template)) => file(&root?.join(&**path), *is_template),
            _ => document(text),
        },
        _ => document(text),
    }
}

/// The engine says what is wrong with a file that cannot be read.
fn file(path: &Path, is_template: bool) -> Option<Data> {
    let is_small = path
        .metadata()
        .is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_SIZE);
    let text = is_small.then(|| std::fs::read_to_string(path).ok())??;
    if !is_template {
        return decode(&text);
    }
    let mut parts = Some(text.split("${")).filter(|_| !text.contains("%{"))?;
    let mut outline = parts.next()?.to_owned();
    for part in parts {
        outline.push(HOLE);
        outline += part.split_once('}')?.1;
    }
    decode(&outline)
}

/// What `jsonencode` gives for a wholly known value.
pub(crate) fn encode(data: &Data) -> Option<String> {
    let mut json = String::new();
    write(data, &mut json)?;
    Some(json)
}

fn write(data: &Data, json: &mut String) -> Option<()> {
    let comma = |position: usize| if position == 0 { "" } else { "," };
    match data {
        _ if json.len() > super::MAX_LENGTH => return None,
        Data::Null => json.push_str("null"),
        Data::Text(_) => quote(data, json)?,
        Data::List { items, .. } => {
            json.push('[');
            for (position, item) in items.iter().enumerate() {
                json.push_str(comma(position));
                write(item, json)?;
            }
            json.push(']');
        }
        Data::Map { entries, .. } => {
            json.push('{');
            for (position, (key, value)) in entries.iter().enumerate() {
                json.push_str(comma(position));
                quote(&key.clone().into(), json)?;
                json.push(':');
                write(value, json)?;
            }
            json.push('}');
        }
        _ => json.push_str(&data.text()?),
    }
    Some(())
}

fn quote(text: &Data, json: &mut String) -> Option<()> {
    // How these two are written depends on the Go that built the engine.
    let text = text
        .normal_text()
        .filter(|it| !it.contains(['\u{8}', '\u{c}']))?;
    for letter in Value::from(text).to_string().chars() {
        match letter {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                json.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => json.push(letter),
        }
    }
    Some(())
}
