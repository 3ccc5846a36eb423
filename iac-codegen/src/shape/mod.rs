//! Blocks and objects as Terraform types them, before they have Rust names.
//!
//! Equal shapes are stored once and become one struct. That is what keeps WAFv2 and QuickSight,
//! whose schemas repeat themselves for fifteen levels, small enough to compile.

mod layout;
mod member;
mod shared;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use layout::{Layout, Root};
pub(crate) use member::{Member, Nesting, Presence};
pub(crate) use shared::Shared;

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

    fn members(&self, id: ShapeId) -> &[Member] {
        &self.members[id.0]
    }
}
