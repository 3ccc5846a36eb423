//! Learnt rules as text, so that the same types can be generated again without the provider.
//!
//! Of several mistakes in a block, a provider may name one at random, so two probes can differ.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::StructRules;
use crate::files::MARK;
use crate::shape::StructId;
use crate::{Error, Result};

const FORMAT: u64 = 1;

/// A header, and then a line of JSON for each struct that has rules.
pub(crate) fn to_text(rules: &HashMap<StructId, StructRules>) -> String {
    let note = format!("{MARK} from a provider's answers. Do not edit.");
    let header = json!({ "format": FORMAT, "note": note });
    let ruled = rules.iter().filter(|it| !it.1.members().is_empty());
    let lines = BTreeMap::from_iter(ruled).into_iter().map(|(id, rules)| {
        let mut rules = json!(rules);
        drop_defaults(&mut rules);
        json!([id, rules])
    });
    let lines = [header].into_iter().chain(lines);
    lines.map(|it| format!("{it}\n")).collect()
}

pub(crate) fn from_text(text: &str) -> Result<HashMap<StructId, StructRules>> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let header: Value = serde_json::from_str(lines.next().unwrap_or_default()).unwrap_or_default();
    if header["format"] != FORMAT {
        return Err(Error::new(
            "the stored rules are damaged, or from a newer iac",
        ));
    }
    let rules = lines.map(serde_json::from_str).collect::<Result<_, _>>();
    rules.map_err(|cause| Error::new(format!("the stored rules are damaged: {cause}")))
}

fn drop_defaults(value: &mut Value) {
    if let Value::Object(entries) = value {
        entries.retain(|_, value| {
            drop_defaults(value);
            ![Value::Null, json!(false), json!([]), json!({})].contains(value)
        });
    }
}
