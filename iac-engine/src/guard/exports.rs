//! The exports that a stack reads, and those that it is waiting for.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::error::quoted;
use crate::state::State;
use crate::{Error, ErrorKind, Result, Stack};

impl Stack<'_> {
    /// The deployed value of each export that the stack reads, by producer and name.
    pub(crate) fn imported(&self) -> Result<BTreeMap<&str, BTreeMap<&str, Option<Value>>>> {
        let mut imported = BTreeMap::new();
        for (producer, names) in &self.entry.imports {
            // A stack that left the program may have read from one that is gone altogether.
            let stack = self.project.stack(producer);
            let state = stack.map_or_else(|_| Ok(State::default()), |it| it.current_state())?;
            let values = names.iter().map(|n| (n.as_str(), state.export(n).cloned()));
            imported.insert(producer.as_str(), values.collect());
        }
        Ok(imported)
    }

    /// The error that explains a failed plan, if a producer has yet to apply an export.
    pub(crate) fn waiting(&self) -> Option<Error> {
        let (mut producers, mut missing) = (Vec::new(), Vec::new());
        for (producer, values) in self.imported().ok()? {
            let absent: Vec<_> = values.iter().filter(|(_, v)| v.is_none()).collect();
            if !absent.is_empty() {
                let names = quoted(absent.iter().map(|(name, _)| name));
                missing.push(format!("`{producer}` to export {names}"));
                producers.push(producer.to_owned());
            }
        }
        (!producers.is_empty()).then(|| {
            let (id, missing) = (self.id(), missing.join(" and "));
            let summary = format!("stack `{id}` is waiting for {missing}");
            Error::new(ErrorKind::Waiting, summary)
                .help(format!("deploy {} first", quoted(&producers)))
                .about(producers)
        })
    }
}
