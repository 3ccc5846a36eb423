//! The parts of a plan.

use serde::{Deserialize, Serialize};

/// What happens to a resource or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// It is created.
    Create,
    /// It is changed in place.
    Update,
    /// It is destroyed and created again, in either order.
    Replace,
    /// It is destroyed.
    Delete,
    /// An existing object is taken into the state.
    Import,
    /// It gets a new address.
    Move,
    /// It leaves the state and is not destroyed.
    Forget,
    /// A data source is read during the apply.
    Read,
    /// The state takes in a change that was made outside.
    Refresh,
    /// Something that this release has no name for.
    #[serde(other)]
    Other,
}

impl Action {
    /// Whether an existing object is destroyed.
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Delete | Self::Replace)
    }

    pub(crate) fn parse(word: &str) -> Option<Self> {
        match word {
            "noop" | "" => None,
            "remove" => Some(Self::Forget),
            _ => serde_json::from_value(word.into()).ok(),
        }
    }
}

/// How far a [`Change`] got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    /// The engine did not report starting it.
    Planned,
    /// It was started and did not finish.
    Incomplete,
    /// It was made.
    Applied,
}

/// A planned change to one instance of a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Such as `aws_subnet.private["a"]`.
    pub address: String,
    /// What happens to it.
    pub action: Action,
    /// The address that it had before.
    pub moved_from: Option<String>,
    /// How far it got.
    pub progress: Progress,
}
