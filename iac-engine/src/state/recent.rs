//! The states of readers, which each of their producers asks for in the course of a run.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::State;
use crate::{Result, Stack};

#[derive(Default)]
pub(crate) struct Recent(Mutex<BTreeMap<String, Arc<State>>>);

impl Recent {
    /// Due before each run, since others may have deployed.
    pub fn clear(&self) {
        self.states().clear();
    }

    pub fn forget(&self, id: &str) {
        self.states().remove(id);
    }

    fn states(&self) -> MutexGuard<'_, BTreeMap<String, Arc<State>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stack<'_> {
    /// Its state as this run first read it, or as its last apply left it.
    pub(crate) fn recent_state(&self) -> Result<Arc<State>> {
        // Held while reading, so that an apply which ends meanwhile is not missed.
        let mut states = self.project.recent.states();
        if let Some(state) = states.get(self.id()) {
            return Ok(state.clone());
        }
        let state = Arc::new(self.current_state()?);
        states.insert(self.id().to_owned(), state.clone());
        Ok(state)
    }
}
