//! The nested structs that earlier files define, for later ones to use.
//!
//! Only a member of the same name shares a struct across files, so that the compiler's messages
//! still call it by a name that the user knows.

use std::collections::HashMap;

use super::ShapeId;

/// Where a struct is. Paths start at the provider's root module.
#[derive(Clone)]
pub(super) struct Place {
    pub module: Vec<String>,
    pub name: String,
    /// The module that has its nested types.
    pub nested: Option<Vec<String>>,
    /// The shortest path that it can serve: for a shorter one, types inside it would lack names.
    pub level: usize,
}

/// The structs of files that are always compiled together.
#[derive(Clone, Default)]
pub(crate) struct Shared(HashMap<(ShapeId, String), Place>);

impl Shared {
    pub(super) fn find(&self, shape: ShapeId, path: &[String]) -> Option<&Place> {
        let place = self.0.get(&(shape, path.last()?.clone()))?;
        (place.level <= path.len()).then_some(place)
    }

    pub(super) fn add(&mut self, shape: ShapeId, path: &[String], place: Place) {
        if let Some(member) = path.last() {
            self.0.insert((shape, member.clone()), place);
        }
    }
}
