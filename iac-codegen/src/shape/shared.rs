//! The nested structs that earlier files have, for later ones to use.
//!
//! Only a member of the same name shares a struct across files, so that the compiler's messages
//! still call it by a name that the user knows.

use std::collections::HashMap;
use std::rc::Rc;

use super::ShapeId;

/// A struct's module, from the provider's root module, and its name.
pub(crate) type StructId = (Vec<String>, String);

/// Where a struct is. Paths start at the provider's root module.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    pub module: Vec<String>,
    pub name: String,
    /// The module that has its nested types.
    pub nested: Option<Vec<String>>,
    /// The shortest path that it can serve: for a shorter one, types inside it would lack names.
    pub level: usize,
}

/// The one struct that a file uses for each of its shapes.
pub(super) type Places = HashMap<ShapeId, Place>;

/// The files that are always compiled together, by the shape and name of each member that they define.
#[derive(Clone, Default)]
pub(crate) struct Shared(HashMap<(ShapeId, String), Vec<Rc<Places>>>);

impl Shared {
    pub(super) fn files_with(&self, shape: ShapeId, member: &str) -> &[Rc<Places>] {
        let files = self.0.get(&(shape, member.to_owned()));
        files.map_or(&[], Vec::as_slice)
    }

    pub(super) fn add(&mut self, defined: Vec<(ShapeId, String)>, places: Places) {
        let places = Rc::new(places);
        for member in defined {
            self.0.entry(member).or_default().push(Rc::clone(&places));
        }
    }
}
