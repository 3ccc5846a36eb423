//! Functions on lists, sets and maps.

use std::cmp::Ordering;
use std::mem::discriminant;

use crate::evaluate::{Data, MAX_LENGTH};

/// Those that only move values about, known or not.
pub(super) fn rearrange(name: &str, arguments: &[Data]) -> Option<Data> {
    Some(match (name, arguments) {
        ("tolist" | "toset" | "tomap" | "tostring" | "tonumber" | "tobool", [Data::Null]) => {
            Data::Null
        }
        ("keys", [map]) => Data::list(map.entries()?.keys().cloned().map(Data::from)),
        ("values", [map]) => Data::list(map.entries()?.values().cloned()),
        ("length", [collection]) => {
            let length = collection.items().map(<[_]>::len);
            Data::Number(length.or(collection.entries().map(|it| it.len()))?.into())
        }
        ("concat", lists) => {
            let lists: Vec<_> = lists.iter().map(Data::items).collect::<Option<_>>()?;
            let length: usize = lists.iter().map(|it| it.len()).sum();
            Data::list((length <= 2 * MAX_LENGTH).then(|| lists.concat())?)
        }
        ("merge", maps) => {
            let maps = maps.iter().filter(|map| !map.is_null());
            let maps: Option<Vec<_>> = maps.map(Data::entries).collect();
            Data::map(maps?.into_iter().flat_map(Clone::clone))
        }
        // A provider may add to a map of a resource's.
        ("lookup", [Data::Map { entries, part_of }, key, default]) => {
            match entries.get(&key.text()?) {
                Some(value) => value.clone(),
                None if part_of.is_none() && key.text()?.is_ascii() => {
                    // A map gives the default the type of its values, and an object does not.
                    let fits = entries
                        .values()
                        .take(1)
                        .all(|it| !is_other_scalar(it, default));
                    fits.then(|| default.clone())?
                }
                None => return None,
            }
        }
        ("element", [list, index]) => {
            let (items, index) = (list.items()?, usize::try_from(index.whole()?).ok()?);
            items[index.checked_rem(items.len())?].clone()
        }
        ("one", [list]) => match list.items()? {
            [] => Data::Null,
            [only] => only.clone(),
            _ => return None,
        },
        ("reverse", [list]) => Data::list(list.items()?.iter().rev().cloned()),
        ("slice", [list, start, end]) => {
            let [start, end] = [start, end].map(|it| usize::try_from(it.whole()?).ok());
            Data::list(list.items()?.get(start?..end?)?.to_vec())
        }
        ("zipmap", [keys, values]) if keys.items()?.len() == values.items()?.len() => {
            let keys: Option<Vec<_>> = keys.children().map(Data::normal_text).collect();
            Data::map(keys?.into_iter().zip(values.children().cloned()))
        }
        ("coalescelist", lists) => {
            let lists: Vec<_> = lists.iter().map(Data::items).collect::<Option<_>>()?;
            Data::list(lists.into_iter().find(|it| !it.is_empty())?.to_vec())
        }
        _ => return None,
    })
}

/// Those that look into their arguments, and can leave unknown items where they are.
pub(super) fn convert(name: &str, arguments: &[Data]) -> Option<Data> {
    Some(match (name, arguments) {
        ("tolist", [list]) => Data::list(unified(list.items()?)?),
        ("tomap", [map]) => {
            let values = unified(&Vec::from_iter(map.children().cloned()))?;
            Data::map(map.entries()?.keys().cloned().zip(values))
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            flatten(list.items()?, &mut flat)?;
            Data::list(flat)
        }
        _ => return None,
    })
}

/// Those that need every value.
pub(super) fn search(name: &str, arguments: &[Data]) -> Option<Data> {
    let position = |list: &Data, wanted: &Data| -> Option<Option<usize>> {
        let all: Option<Vec<_>> = list.items()?.iter().map(|it| it.equals(wanted)).collect();
        Some(all?.iter().position(|it| *it)).filter(|_| !wanted.is_null())
    };
    let booleans = |list: &Data| {
        list.items()?
            .iter()
            .map(Data::as_bool)
            .collect::<Option<Vec<_>>>()
    };
    Some(match (name, arguments) {
        ("toset", [list]) => set(list.items()?)?,
        ("setunion", sets) => {
            let sets: Vec<_> = sets.iter().map(Data::items).collect::<Option<_>>()?;
            set(&sets.concat())?
        }
        ("contains", [list, value]) => Data::Bool(position(list, value)?.is_some()),
        ("index", [list, value]) => Data::Number(position(list, value)??.into()),
        ("alltrue", [list]) => Data::Bool(!booleans(list)?.contains(&false)),
        ("anytrue", [list]) => Data::Bool(booleans(list)?.contains(&true)),
        ("distinct", [list]) => {
            let (items, mut seen) = (unified(list.items()?)?, std::collections::HashSet::new());
            let texts: Vec<_> = items.iter().map(Data::normal_text).collect::<Option<_>>()?;
            let first = items
                .into_iter()
                .zip(texts)
                .filter(|(_, text)| seen.insert(text.clone()));
            Data::list(first.map(|(item, _)| item))
        }
        ("compact", [list]) => {
            let present = list.items()?.iter().filter(|it| !it.is_null());
            let texts: Vec<_> = present.map(Data::text).collect::<Option<_>>()?;
            Data::list(
                texts
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .map(Data::from),
            )
        }
        ("sort", [list]) => {
            let mut texts: Vec<_> = list
                .items()?
                .iter()
                .map(Data::normal_text)
                .collect::<Option<_>>()?;
            texts.sort();
            Data::list(texts.into_iter().map(Data::from))
        }
        ("coalesce", values) => {
            let mut values = unified(values)?.into_iter();
            values.find(|it| !it.is_null() && it.as_str() != Some(""))?
        }
        _ => return None,
    })
}

/// Only text and whole numbers have an order that is sure.
fn set(items: &[Data]) -> Option<Data> {
    let key = |item: Data| match &item {
        Data::Text(_) => Some(((None, item.normal_text()), item)),
        Data::Number(number) => Some(((Some(number.as_i64()?), None), item)),
        _ => None,
    };
    let mut keyed: Vec<_> = unified(items)?
        .into_iter()
        .map(key)
        .collect::<Option<_>>()?;
    keyed.sort_by(|one, other| one.0.cmp(&other.0));
    keyed.dedup_by(|one, other| one.0.cmp(&other.0) == Ordering::Equal);
    Some(Data::List {
        items: keyed.into_iter().map(|(_, item)| item).collect(),
        is_set: true,
    })
}

/// An unknown item may be a list, and the engine fails on some nulls.
fn flatten(items: &[Data], flat: &mut Vec<Data>) -> Option<()> {
    items.iter().try_for_each(|item| match item {
        Data::List { items, .. } => flatten(items, flat),
        Data::Unknown(_) | Data::Null => None,
        _ => {
            flat.push(item.clone());
            Some(())
        }
    })
}

/// The values as the engine gives them one type, where that is simple.
fn unified(values: &[Data]) -> Option<Vec<Data>> {
    let is_scalar = |it: &Data| it.is_null() || it.text().is_some();
    if values.iter().all(is_scalar) && values.iter().any(|it| it.as_str().is_some()) {
        return Some(
            values
                .iter()
                .map(|it| it.text().map_or(Data::Null, Data::from))
                .collect(),
        );
    }
    is_uniform(values.iter().collect()).then(|| values.to_vec())
}

/// Whether giving the values one type changes none of them.
fn is_uniform(mut values: Vec<&Data>) -> bool {
    values.retain(|it| {
        !matches!(
            it,
            Data::Null
                | Data::Unknown(_)
                | Data::Map {
                    part_of: Some(_),
                    ..
                }
        )
    });
    let [first, _, ..] = values[..] else {
        return true;
    };
    if values
        .iter()
        .any(|it| discriminant(*it) != discriminant(first))
    {
        return false;
    }
    let has_same_keys = |it: &&Data| {
        it.entries()
            .zip(first.entries())
            .is_some_and(|(a, b)| a.keys().eq(b.keys()))
    };
    match first.entries() {
        Some(entries) if values.iter().all(has_same_keys) => entries.keys().all(|key| {
            is_uniform(
                values
                    .iter()
                    .filter_map(|it| it.entries()?.get(key))
                    .collect(),
            )
        }),
        _ => is_uniform(values.iter().flat_map(|it| it.children()).collect()),
    }
}

/// Whether the first items of two of these lists are scalars of different types.
pub(in crate::evaluate) fn differ_in_type(lists: &[Data]) -> bool {
    let firsts = Vec::from_iter(lists.iter().filter_map(|it| it.items()?.first()));
    firsts.windows(2).any(|it| is_other_scalar(it[0], it[1]))
}

fn is_other_scalar(one: &Data, other: &Data) -> bool {
    one.text().is_some() && other.text().is_some() && discriminant(one) != discriminant(other)
}
