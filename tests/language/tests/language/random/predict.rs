//! What a tree means, in plain Rust.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::tree::{Operation, Tree};

/// `None` if a number on the way is one whose text `f64` cannot predict.
pub fn predict(tree: &Tree, variables: &[Json]) -> Option<Json> {
    if matches!(tree.operation, Operation::MapEach | Operation::Filter) {
        return each(tree, variables);
    }
    let operands: Vec<Json> = tree
        .operands
        .iter()
        .map(|operand| predict(operand, variables))
        .collect::<Option<_>>()?;
    let number = |position: usize| operands[position].as_f64().unwrap();
    let holds = |position: usize| operands[position].as_bool().unwrap();
    let list = |position: usize| operands[position].as_array().unwrap().iter().cloned();
    let map = |position: usize| operands[position].as_object().unwrap().clone().into_iter();
    let sorted = || {
        let mut entries: Vec<_> = map(0).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.into_iter()
    };
    Some(match &tree.operation {
        Operation::Scalar(value) => value.clone(),
        Operation::Variable(index) => variables[*index].clone(),
        Operation::List => json!(operands),
        Operation::Map(keys) => keys.iter().copied().zip(operands).collect(),
        Operation::Item => {
            json!({"name": operands[0], "size": operands[1], "tags": operands[2], "note": operands.get(3)})
        }
        Operation::Arithmetic('+') => exact(number(0) + number(1))?,
        Operation::Arithmetic('-') => exact(number(0) - number(1))?,
        Operation::Arithmetic('*') => exact(number(0) * number(1))?,
        Operation::Arithmetic('/') => exact(number(0) / number(1))?,
        Operation::Arithmetic(_) => exact(number(0) % number(1))?,
        Operation::Negate => exact(-number(0))?,
        Operation::Compare("<") => json!(number(0) < number(1)),
        Operation::Compare("<=") => json!(number(0) <= number(1)),
        Operation::Compare(">") => json!(number(0) > number(1)),
        Operation::Compare(_) => json!(number(0) >= number(1)),
        Operation::And => json!(holds(0) && holds(1)),
        Operation::Or => json!(holds(0) || holds(1)),
        Operation::Not => json!(!holds(0)),
        Operation::Equals => json!(operands[0] == operands[1]),
        Operation::Contains => json!(list(0).any(|item| item == operands[1])),
        Operation::Length if operands[0].is_array() => json!(list(0).len()),
        Operation::Length => json!(map(0).len()),
        Operation::Template => json!(text(&operands[0]) + &text(&operands[1])),
        Operation::Replace => {
            json!(text(&operands[0]).replace(&text(&operands[1]), &text(&operands[2])))
        }
        Operation::Join => json!(
            list(1)
                .map(|item| text(&item))
                .collect::<Vec<_>>()
                .join(&text(&operands[0]))
        ),
        Operation::Field(name) => operands[0][name].clone(),
        Operation::NoteOrElse if operands[0]["note"].is_null() => operands[1].clone(),
        Operation::NoteOrElse => operands[0]["note"].clone(),
        Operation::Select | Operation::ThenOrElse => operands[if holds(0) { 1 } else { 2 }].clone(),
        Operation::GetOr(index) => operands[0].get(index).unwrap_or(&operands[1]).clone(),
        Operation::Lookup => operands[0]
            .get(text(&operands[1]))
            .unwrap_or(&operands[2])
            .clone(),
        Operation::Concat => list(0).chain(list(1)).collect(),
        Operation::Reverse => list(0).rev().collect(),
        Operation::Unique => json!(list(0).map(|item| text(&item)).collect::<BTreeSet<_>>()),
        Operation::Keys => sorted().map(|entry| entry.0).collect(),
        Operation::Values => sorted().map(|entry| entry.1).collect(),
        Operation::Merge => map(0).chain(map(1)).collect(),
        Operation::MapEach | Operation::Filter => unreachable!(),
    })
}

fn each(tree: &Tree, variables: &[Json]) -> Option<Json> {
    // Gives the new value, if the item stays.
    let visit = |own: &[Json]| {
        let made = predict(&tree.operands[1], &[variables, own].concat())?;
        Some(match tree.operation {
            Operation::Filter => own.last().cloned().filter(|_| made == true),
            _ => Some(made),
        })
    };
    match predict(&tree.operands[0], variables)? {
        Json::Array(items) => items
            .into_iter()
            .filter_map(|item| visit(&[item]).map_or(Some(None), |made| made.map(Some)))
            .collect(),
        Json::Object(entries) => {
            let mut result = json!({});
            for (key, value) in entries {
                if let Some(made) = visit(&[json!(key), value])? {
                    result[key] = made;
                }
            }
            Some(result)
        }
        other => panic!("cannot loop over {other}"),
    }
}

fn exact(number: f64) -> Option<Json> {
    let is_negative_zero = number == 0.0 && number.is_sign_negative();
    let is_short = number.abs() < 1e6 && (number * 256.0).fract() == 0.0;
    (is_short && !is_negative_zero).then(|| {
        if number.fract() == 0.0 {
            json!(number as i64)
        } else {
            json!(number)
        }
    })
}

fn text(value: &Json) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
