//! Adding what the program says now to what the ledger remembers.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Facts, Ledger, Protection};
use crate::base::At;
use crate::base::manifest::{History, StatePlace};
use crate::base::naming::Naming;

/// One stack, as the program has it now. Addresses have no keys.
pub(crate) struct Current {
    pub id: String,
    pub at: At,
    pub place: StatePlace,
    /// Where its state would be with no backend.
    pub default_place: StatePlace,
    /// Every resource, and whether it has `prevent_destroy`.
    pub resources: BTreeMap<String, bool>,
    pub moves: Vec<(String, String)>,
    pub forgotten: Vec<String>,
    pub follows: Vec<String>,
}

/// What may cost something if the bare engine runs next.
pub(crate) enum Notice<'a> {
    /// A protected address is gone, and nothing says where to.
    Vanished(&'a Current, String),
    /// A resource at a protected address has no `prevent_destroy`, which ends the protection.
    Released(&'a Current, String),
    /// The state's place is new, and the ledger has another.
    Relocated(&'a Current),
    /// The stack has its first backend, so its default state may be left behind.
    LeftDefault(&'a Current),
    /// The stack had a backend and has none now.
    BackToDefault(&'a Current),
    /// The stack is new, and this one, which it resembles, is gone.
    Succeeds(&'a Current, String),
}

impl Ledger {
    /// Whether there is nothing to remember.
    pub fn is_empty(&self) -> bool {
        self.stacks.is_empty()
    }

    pub fn update<'a>(&mut self, program: &'a [Current]) -> Vec<Notice<'a>> {
        let mut notices = Vec::new();
        let before = self.clone();
        for current in program {
            let facts = self.stacks.entry(current.id.clone()).or_default();
            facts.follows.extend(current.follows.iter().cloned());
            let had_place = !facts.places.is_empty();
            let is_new_place = facts.note_place(current);
            let is_new_stack = !before.stacks.contains_key(&current.id);
            let is_default = current.place.is_same(&current.default_place);
            notices.extend(match (is_new_place, had_place) {
                (true, true) => Some(Notice::Relocated(current)),
                (true, false) => Some(Notice::LeftDefault(current)),
                (false, _) => (had_place && is_default).then_some(Notice::BackToDefault(current)),
            });
            let others = before
                .stacks
                .iter()
                .filter(|_| is_new_place || is_new_stack);
            for (id, other) in others.filter(|(id, _)| **id != current.id) {
                if other.places(id).any(|place| shares(&place, current)) {
                    // Protection belongs to the objects, so it goes with their state.
                    facts.protected.extend(other.protected.clone());
                } else if is_new_stack
                    && program.iter().all(|stack| stack.id != *id)
                    && other.resembles(current)
                {
                    notices.push(Notice::Succeeds(current, id.clone()));
                }
            }
            let open = current
                .resources
                .iter()
                .filter(|(_, is_protected)| !**is_protected);
            let released = open.filter(|(address, _)| facts.protected.contains_key(*address));
            notices.extend(released.map(|(address, _)| Notice::Released(current, address.clone())));
            let vanished = facts.note_protection(current).into_iter();
            notices.extend(vanished.map(|address| Notice::Vanished(current, address)));
        }
        self.stacks.retain(|_, facts| *facts != Facts::default());
        notices
    }

    /// What the tools that deploy need to know, after [`Ledger::update`].
    pub fn histories(&self, program: &[Current]) -> BTreeMap<String, History> {
        let in_use = program.iter().filter(|stack| !stack.place.is_open());
        let in_use: HashSet<_> = in_use
            .map(|stack| stack.place.portable().default_workspace())
            .collect();
        let ids = program.iter().map(|stack| &stack.id);
        let ids: BTreeSet<_> = ids.chain(self.stacks.keys()).collect();
        let nothing = Facts::default();
        let history = |id: &String| {
            let facts = self.stacks.get(id).unwrap_or(&nothing);
            let current = program.iter().find(|stack| stack.id == *id);
            let own = current.map(|current| current.place.portable());
            let is_own = |place: &StatePlace| own.as_ref().is_some_and(|own| own.is_same(place));
            // A change of naming that would leave default state behind is an error already.
            let mut places: Vec<_> = match current {
                Some(current) => facts
                    .listed()
                    .chain([current.default_place.clone()])
                    .collect(),
                None => facts.places(id).collect(),
            };
            let has_returned = places.iter().position(is_own).is_some_and(|at| at > 0);
            places.retain(|place| {
                let home = place.default_workspace();
                let is_home = own
                    .as_ref()
                    .is_some_and(|own| own.default_workspace() == home);
                !is_own(place) && (is_home || !in_use.contains(&home))
            });
            History {
                place: current.map(|current| current.place.clone()),
                has_returned: has_returned && !places.is_empty(),
                former_places: places,
                protected: facts.protected.keys().cloned().collect(),
                follows: facts.follows.iter().cloned().collect(),
            }
        };
        ids.into_iter()
            .map(|id| (id.clone(), history(id)))
            .collect()
    }
}

impl Facts {
    /// The places in the ledger, the latest first.
    fn listed(&self) -> impl Iterator<Item = StatePlace> {
        self.places.iter().rev().map(|(_, place)| place.clone())
    }

    /// Every place where the state of the stack `id` may be, the latest first.
    fn places(&self, id: &str) -> impl Iterator<Item = StatePlace> {
        let default = move |naming: &Naming| StatePlace::default_for(id, naming.state_file(id));
        self.listed().chain(Naming::ALL.iter().map(default))
    }

    fn resembles(&self, current: &Current) -> bool {
        let mut protected = self.protected.keys();
        protected.any(|address| current.resources.contains_key(address))
    }

    /// Returns whether the place is new.
    fn note_place(&mut self, current: &Current) -> bool {
        let place = current.place.portable();
        if place.is_same(&current.default_place) {
            return false;
        }
        let next = self.places.last().map_or(0, |(number, _)| *number);
        match self.places.iter_mut().find(|(_, old)| old.is_same(&place)) {
            Some((_, old)) => {
                *old = place;
                false
            }
            None => {
                self.places.push((next.saturating_add(1), place));
                true
            }
        }
    }

    /// Returns the protected addresses that vanished.
    fn note_protection(&mut self, current: &Current) -> Vec<String> {
        // Each round follows a chain of moves by at least one step.
        for _ in &current.moves {
            let carried: Vec<_> = (current.moves.iter())
                .flat_map(|(from, to)| {
                    let inside = self.protected.keys().filter_map(|old| rest_of(old, from));
                    inside.map(move |rest| format!("{to}{rest}"))
                })
                .filter(|new| !self.protected.contains_key(new))
                .collect();
            if carried.is_empty() {
                break;
            }
            let carried = carried.into_iter().map(|new| (new, Protection::Former));
            self.protected.extend(carried);
        }
        for (address, is_protected) in &current.resources {
            match is_protected {
                true => self.protected.insert(address.clone(), Protection::Standing),
                false => self.protected.remove(address),
            };
        }
        let mut vanished = Vec::new();
        for (address, protection) in &mut self.protected {
            if *protection == Protection::Former || current.resources.contains_key(address) {
                continue;
            }
            let moved = current.moves.iter().map(|(from, _)| from);
            let mut settled = moved.chain(&current.forgotten);
            match settled.any(|whole| rest_of(address, whole).is_some()) {
                true => *protection = Protection::Former,
                false => vanished.push(address.clone()),
            }
        }
        vanished
    }
}

fn shares(place: &StatePlace, current: &Current) -> bool {
    !place.is_open() && place.default_workspace() == current.place.portable().default_workspace()
}

/// What follows `whole` in `address`, if that is it or lies inside it.
fn rest_of<'a>(address: &'a str, whole: &str) -> Option<&'a str> {
    let rest = address.strip_prefix(whole)?;
    (rest.is_empty() || rest.starts_with('.')).then_some(rest)
}
