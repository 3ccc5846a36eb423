//! Blocks and objects as Terraform types them, before they have Rust names.
//!
//! Equal shapes are stored once and become one struct. That is what keeps WAFv2 and QuickSight,
//! whose schemas repeat themselves for fifteen levels, small enough to compile.

mod layout;
mod member;
mod outline;
mod shared;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

pub(crate) use layout::{Layout, Root};
pub(crate) use member::{Member, Nesting, Presence};
pub(crate) use shared::{Shared, StructId};

/// Stands for a list of members in [`Shapes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShapeId(usize);

/// A type whose struct, if it has one, is not yet named.
pub(crate) type ValueType = crate::rust::model::Type<ShapeId>;

/// The distinct shapes of one provider or module.
#[derive(Default)]
pub(crate) struct Shapes {
    members: Vec<Rc<[Member]>>,
    ids: HashMap<Rc<[Member]>, ShapeId>,
}

impl Shapes {
    /// The id of the shape with these members. They are put in reading order, required ones first.
    pub fn intern(&mut self, mut members: Vec<Member>) -> ShapeId {
        members.sort_by(|a, b| (a.rank(), &a.name).cmp(&(b.rank(), &b.name)));
        *self.ids.entry(members.into()).or_insert_with_key(|shape| {
            self.members.push(Rc::clone(shape));
            ShapeId(self.members.len() - 1)
        })
    }

    /// Each shape in or among `roots`, with the length of the shortest path to it.
    fn levels(&self, roots: impl IntoIterator<Item = ShapeId>) -> HashMap<ShapeId, usize> {
        let mut levels = HashMap::new();
        let mut pending: VecDeque<_> = roots.into_iter().map(|root| (root, 0)).collect();
        while let Some((shape, level)) = pending.pop_front() {
            if let Entry::Vacant(unseen) = levels.entry(shape) {
                unseen.insert(level);
                let inside = self.members(shape).iter().filter_map(|it| it.ty.named());
                pending.extend(inside.map(|inner| (*inner, level + 1)));
            }
        }
        levels
    }

    pub fn members(&self, id: ShapeId) -> &[Member] {
        &self.members[id.0]
    }
}
