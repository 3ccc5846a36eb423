//! The few functions that are worked out for YAML: those that iac writes by itself, and others
//! that only move values about. Anything more is the engine's to evaluate.

use std::collections::BTreeSet;

use super::data::Data;

/// `None` if the function, or this use of it, is not one of them. No argument is itself unknown.
pub(super) fn call(name: &str, arguments: &[Data]) -> Option<Data> {
    Some(match (name, arguments) {
        ("sensitive" | "nonsensitive", [value]) => value.clone(),
        ("tolist" | "toset" | "tostring", [Data::Null]) => Data::Null,
        ("tostring", [value]) => text(value.text()?),
        ("tolist", [list]) => Data::list(list.items()?.to_vec()),
        ("toset", [list]) => {
            // Only strings have an order that the engine promises.
            let as_text = |item: &Data| item.text().filter(|_| matches!(item, Data::Text(_)));
            let sorted: Option<BTreeSet<_>> = list.items()?.iter().map(as_text).collect();
            Data::List {
                items: sorted?.into_iter().map(text).collect(),
                is_set: true,
            }
        }
        ("keys", [map]) => Data::list(map.entries()?.keys().cloned().map(text)),
        ("values", [map]) => Data::list(map.entries()?.values().cloned()),
        ("length", [collection]) => Data::Number(collection.pairs()?.len().into()),
        ("concat", lists) => {
            let lists: Option<Vec<_>> = lists.iter().map(Data::items).collect();
            Data::list(lists?.concat())
        }
        ("merge", maps) => {
            let maps = maps.iter().filter(|map| !map.is_null());
            let maps: Option<Vec<_>> = maps.map(Data::entries).collect();
            Data::map(maps?.into_iter().flat_map(Clone::clone))
        }
        ("join", [separator, list]) => {
            let parts: Option<Vec<_>> = list.items()?.iter().map(Data::text).collect();
            text(parts?.join(&separator.text()?))
        }
        _ => return None,
    })
}

fn text(text: String) -> Data {
    Data::Text(text.into())
}
