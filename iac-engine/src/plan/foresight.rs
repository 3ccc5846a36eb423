//! What producers are going to export, and their readers planned against that.

use std::collections::BTreeMap;

use iac_core::manifest::EXPORTS_OUTPUT;
use serde_json::Value;

use super::attributes::Side;
use super::document::Document;
use super::overlay::Overlay;
use crate::{Result, Stack};

/// The exports that a plan changes or adds, by name.
pub(crate) type Exports = BTreeMap<String, Foreseen>;
/// Those of each stack that has been planned, by its id.
pub(crate) type Foresight = BTreeMap<String, Exports>;

/// An export's value after the apply, as far as the plan knows it.
#[derive(Clone)]
pub(crate) struct Foreseen {
    value: Value,
    unknown: Value,
    pub is_secret: bool,
}

impl Foreseen {
    pub(super) fn side(&self) -> Side<'_> {
        Side::new(&self.value, &self.unknown, &Value::Null)
    }
}

pub(super) fn changing_exports(document: &Document, names: &[String]) -> Exports {
    let changing = |name: &String| {
        let (before, after, is_secret) = match document.output_changes.get(EXPORTS_OUTPUT) {
            Some(packed) => {
                let (before, after) = packed.sides();
                let (before, after) = (before.at(name.as_str()), after.at(name.as_str()));
                let is_secret = after.at("sensitive").value == true;
                let is_new = before.value.is_null();
                (
                    (!is_new).then(|| before.at("value")),
                    after.at("value"),
                    is_secret,
                )
            }
            None => {
                let (before, after) = document.output_changes.get(name)?.sides();
                (Some(before), after, false)
            }
        };
        let stays = !after.has_unknown() && before.is_some_and(|it| it.value == after.value);
        let foreseen = || Foreseen {
            value: after.value.clone(),
            unknown: after.unknown.clone(),
            is_secret,
        };
        (!stays).then(|| (name.clone(), foreseen()))
    };
    names.iter().filter_map(changing).collect()
}

impl Stack<'_> {
    /// Whether it reads an export that is going to change.
    pub(crate) fn is_affected_by(&self, foresight: &Foresight) -> bool {
        self.entry.imports.iter().any(|(producer, names)| {
            let changing = foresight.get(producer);
            changing.is_some_and(|exports| names.iter().any(|name| exports.contains_key(name)))
        })
    }

    /// Stands in for each export that is going to change, and for each that is not deployed.
    pub(crate) fn assumptions(&self, foresight: &Foresight) -> Result<Overlay> {
        let (mut overlay, deployed) = (Overlay::default(), self.imported()?);
        for (producer, reading) in &self.entry.readings {
            let mut needs_state = false;
            for (name, local) in &reading.locals {
                let foreseen = foresight.get(producer).and_then(|all| all.get(name));
                let value = deployed.get(&**producer).and_then(|all| all.get(&**name));
                match (foreseen, value) {
                    (None, Some(Some(_))) => needs_state = true,
                    _ => overlay.assume(local, foreseen),
                }
            }
            if !needs_state {
                overlay.skip_remote_state(&reading.remote_state);
            }
        }
        Ok(overlay)
    }
}
