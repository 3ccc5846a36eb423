//! Finds the deployed objects of other stacks that hold the id of one that a plan deletes.
//!
//! The exports that a state reads do not tell this. A failed apply stores the new ones, an export can
//! change its value under one name, and a stack can pass a value on.

use std::collections::{BTreeSet, HashSet};

use aho_corasick::AhoCorasick;

use crate::state::identity::strings_in;
use crate::{Plan, Stack};

/// From this length on, an id that is only a part of a text is no coincidence.
const DISTINCTIVE: usize = 16;

impl Plan<'_> {
    /// Each such stack, with one example in words.
    pub(super) fn holders(&self) -> Vec<(String, String)> {
        let followers = self.stack.all_followers();
        let ids = AhoCorasick::new(self.doomed.iter().map(|(id, _)| id));
        let (Ok(ids), false) = (ids, self.doomed.is_empty() || followers.is_empty()) else {
            return Vec::new();
        };
        let mut readers = Vec::new();
        for (reader, state) in self.stack.possible_readers(&followers) {
            match state {
                Ok(state) => readers.push((reader, state)),
                // A refusal would stop every pipeline that has the keys to its own stack alone.
                Err(cause) => self.stack.warn_that(
                    format!("cannot tell whether `{reader}` still uses what this plan destroys"),
                    format!(
                        "give the engine access to its state: {}",
                        cause.diagnostics()[0].summary
                    ),
                ),
            }
        }
        // An object that only configures another, such as a bucket's policy, has that one's id.
        let their_own: HashSet<_> = readers.iter().flat_map(|(_, it)| it.identities()).collect();
        let doomed_in = |text: &str| {
            let mut found = ids.find_overlapping_iter(text);
            found.find_map(|it| {
                let (id, address) = &self.doomed[it.pattern().as_usize()];
                let is_meant = id == text || id.len() >= DISTINCTIVE;
                (is_meant && !their_own.contains(&**id)).then_some(address)
            })
        };
        let mut holders = Vec::new();
        for (reader, state) in &readers {
            let example = state
                .objects_that_read_stacks()
                .find_map(|(own, attributes)| {
                    let doomed = strings_in(attributes).find_map(doomed_in)?;
                    Some(format!("`{reader}` still uses `{doomed}` in `{own}`"))
                });
            holders.extend(example.map(|words| (reader.clone(), words)));
        }
        holders
    }
}

impl<'a> Stack<'a> {
    /// Its followers, theirs, and so on.
    fn all_followers(&self) -> Vec<&'a str> {
        let (mut all, mut pending) = (BTreeSet::new(), vec![self.id()]);
        while let Some(id) = pending.pop() {
            let next = self.project.followers_of(id).into_iter();
            pending.extend(next.filter(|it| *it != self.id() && all.insert(*it)));
        }
        all.into_iter().collect()
    }
}
