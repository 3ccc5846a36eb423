//! Which line of the program gave each argument of a block.

use serde::{Deserialize, Serialize};

/// One step from a top-level block to something in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    /// An argument, a kind of block, or an object's key.
    Name(String),
    /// An item of a list, or one of the blocks of a kind. Dynamic blocks count after the plain ones.
    Index(usize),
}

/// The call that gave whatever is at `path` or under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setter {
    pub path: Vec<Step>,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Setter {
    pub fn gave(&self, target: &[Step]) -> bool {
        let (mut own, mut target) = (&self.path[..], target);
        loop {
            (own, target) = match (own, target) {
                ([], _) => return true,
                ([a, own @ ..], [b, target @ ..]) if a == b => (own, target),
                // One struct may be written alone or as a list of one.
                ([Step::Index(0), own @ ..], [Step::Name(_), ..]) => (own, target),
                ([Step::Name(_), ..], [Step::Index(0), target @ ..]) => (own, target),
                _ => return false,
            }
        }
    }
}
