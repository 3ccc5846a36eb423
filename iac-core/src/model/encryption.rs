//! The keys that a state is encrypted with.

use super::term::Term;

/// The key to write with, then the others to read with. `None` is plain text.
pub(crate) type Keys = Vec<Option<Key>>;

/// The settings of one of OpenTofu's key providers.
#[derive(Clone)]
pub(crate) struct Key {
    pub provider: String,
    pub name: String,
    pub settings: Vec<(String, Term)>,
}
