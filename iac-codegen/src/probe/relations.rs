//! Which members can be set together, and the proof of conflicts and groups.

use std::collections::BTreeSet;

use super::blame::Relation;
use super::subject::{SlotId, Subject};

/// The engine's time for a file grows with its length times its complaints.
const MOST_SET: usize = 120;
/// The provider builds the whole schema of a huge type for each instance, so those get fewer.
const MOST_SET_IF_HUGE: usize = 400;

pub(super) type Slots = BTreeSet<SlotId>;

/// All that the provider has said of one subject's members.
#[derive(Default)]
pub(super) struct Relations(pub BTreeSet<Relation>);

impl Relations {
    /// Sets of slots that break no known relation, and between them hold all of `wanted` that can be.
    pub fn cover(&self, subject: &Subject, wanted: &Slots) -> Vec<Slots> {
        let room = if subject.is_huge {
            MOST_SET_IF_HUGE
        } else {
            MOST_SET
        };
        let mut covers = Vec::new();
        let mut left = Vec::from_iter(wanted.iter().copied());
        // Neighbours go together, so that few blocks are opened twice.
        left.sort_by_cached_key(|&slot| {
            let mut lineage = Vec::from_iter(subject.lineage(slot));
            lineage.reverse();
            lineage
        });
        while !left.is_empty() {
            let mut set = self.closure(subject, &Slots::new(), required(subject, None));
            let (most, before) = (set.len() + room, left.len());
            for &slot in &left {
                if set.len() < most {
                    self.add(subject, &mut set, slot, &[]);
                }
            }
            left.retain(|slot| !set.contains(slot));
            if left.len() == before {
                break;
            }
            covers.push(set);
        }
        covers
    }

    /// The conflicts and groups that a rule can state: those among the members of one block.
    pub fn candidates<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = &'a Relation> {
        let groups = Vec::from_iter(self.0.iter().filter_map(|relation| match relation {
            Relation::ExactlyOne(group) => Some(group),
            _ => None,
        }));
        self.0.iter().filter(move |relation| {
            let slots = match relation {
                Relation::Conflict(pair) if groups.iter().any(|it| holds(it, pair)) => {
                    return false;
                }
                Relation::Conflict(slots) | Relation::ExactlyOne(slots) => slots,
                Relation::Needs(..) => return false,
            };
            let parent = |slot: &SlotId| subject.slots[*slot].parent;
            slots.len() > 1 && slots.iter().all(|it| parent(it) == parent(&slots[0]))
        })
    }

    /// A set with `chosen`, whatever they break, and with no other of `related`. It has the plain
    /// arguments around them too, as one that they need would hide the complaint if it were missing.
    pub fn breach(&self, subject: &Subject, related: &[SlotId], chosen: &[SlotId]) -> Slots {
        let parent = subject.slots[related[0]].parent;
        let start = required(subject, None)
            .chain(parent)
            .chain(chosen.iter().copied());
        let mut set = self.closure(subject, &Slots::new(), start);
        let around = subject
            .lineage(related[0])
            .map(|it| subject.slots[it].parent);
        for &slot in around.flat_map(|parent| subject.children(parent)) {
            if subject.slots[slot].shape().is_none() {
                self.add(subject, &mut set, slot, related);
            }
        }
        set
    }

    /// Adds a slot with all that it needs, unless that breaks a relation or brings in a `banned` one.
    fn add(&self, subject: &Subject, set: &mut Slots, slot: SlotId, banned: &[SlotId]) {
        let new = self.closure(subject, set, [slot]);
        let is_broken = |relation: &Relation| match relation {
            Relation::Conflict(slots) | Relation::ExactlyOne(slots) => {
                let among = |set: &Slots| slots.iter().filter(|it| set.contains(it)).count();
                among(&new) > 0 && among(&new) + among(set) > 1
            }
            Relation::Needs(..) => false,
        };
        if !banned.iter().any(|it| new.contains(it)) && !self.0.iter().any(is_broken) {
            set.extend(new);
        }
    }

    /// The slots that `set` lacks of `start` and of all that those need.
    fn closure(
        &self,
        subject: &Subject,
        set: &Slots,
        start: impl IntoIterator<Item = SlotId>,
    ) -> Slots {
        let (mut new, mut pending) = (Slots::new(), Vec::from_iter(start));
        while let Some(slot) = pending.pop() {
            if !set.contains(&slot) && new.insert(slot) {
                pending.extend(subject.slots[slot].parent);
                pending.extend(required(subject, Some(slot)));
                let needs = Relation::Needs(slot, 0)..=Relation::Needs(slot, SlotId::MAX);
                pending.extend(self.0.range(needs).filter_map(|relation| match relation {
                    Relation::Needs(_, other) => Some(*other),
                    _ => None,
                }));
            }
        }
        new
    }
}

fn required<'a>(subject: &'a Subject, parent: Option<SlotId>) -> impl Iterator<Item = SlotId> + 'a {
    let children = subject.children(parent).iter().copied();
    children.filter(|&slot| subject.slots[slot].is_required())
}

/// Whether the provider `found` a breach of `claim`. With no member set, the framework's complaint
/// may leave out the member that makes it.
pub(super) fn confirms(found: &Relation, claim: &Relation, is_any_set: bool) -> bool {
    match (found, claim) {
        (Relation::ExactlyOne(part), Relation::ExactlyOne(group)) if !is_any_set => {
            holds(group, part)
        }
        _ => found == claim,
    }
}

fn holds(group: &[SlotId], part: &[SlotId]) -> bool {
    part.iter().all(|slot| group.contains(slot))
}
