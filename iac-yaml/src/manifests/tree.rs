//! A parsed document as a value, with its aliases written out, within the limits.

use std::collections::HashSet;

use super::scalar;
use crate::syntax::{self, Fault, Node};
use crate::value::{Form, Value};

/// The path of an override has at most 64 steps.
const MAX_DEPTH: usize = 60;
const MAX_SIZE: usize = 32 << 20;
/// What a value counts beside its text.
const VALUE_SIZE: usize = 32;

/// How much more may be read. A few aliases can stand for gigabytes.
pub struct Budget(usize);

impl Budget {
    pub fn for_input() -> Self {
        Self(MAX_SIZE)
    }

    /// A program adds namespaces and spells out what lists imply.
    pub fn for_output() -> Self {
        Self(4 * MAX_SIZE)
    }

    fn spend(&mut self, size: usize) -> Result<(), String> {
        self.0 = self.0.checked_sub(size).ok_or_else(|| {
            format!(
                "with aliases written out, the values up to here are over {} MiB",
                MAX_SIZE >> 20
            )
        })?;
        Ok(())
    }
}

pub fn value(node: &Node, budget: &mut Budget) -> Result<Value, Fault> {
    nested(node, 0, budget)
}

fn nested(node: &Node, depth: usize, budget: &mut Budget) -> Result<Value, Fault> {
    let at = |line| move |message| Fault { line, message };
    let line = node.line;
    if depth > MAX_DEPTH {
        return Err(at(line)(format!(
            "this is nested more than {MAX_DEPTH} levels deep"
        )));
    }
    budget.spend(VALUE_SIZE).map_err(at(line))?;
    let form = match &node.value {
        syntax::Value::Null => Form::Null,
        syntax::Value::Scalar(text, style) => budget
            .spend(text.len())
            .and_then(|()| scalar::form(text, style))
            .map_err(at(line))?,
        syntax::Value::List(items) => {
            let items = items.iter().map(|item| nested(item, depth + 1, budget));
            Form::List(items.collect::<Result<_, _>>()?)
        }
        syntax::Value::Map(entries) => {
            let mut written = Vec::from_iter(entries.iter());
            written.sort_by_key(|(_, node)| node.position);
            let (mut entries, mut keys) = (Vec::new(), HashSet::new());
            for (name, node) in written {
                let key = budget
                    .spend(name.len())
                    .and_then(|()| scalar::key(name, &node.key_style));
                let key = key.map_err(at(node.line))?;
                if !keys.insert(key.clone()) {
                    return Err(at(node.line)(format!(
                        "kubectl reads two keys here as `{key}`"
                    )));
                }
                entries.push((key, nested(node, depth + 1, budget)?));
            }
            Form::Map(entries)
        }
    };
    Ok(Value { line, form })
}
