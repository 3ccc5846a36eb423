//! The parts of a plan.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Location;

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
    /// One of Terraform's actions is run.
    Invoke = 10,
    /// Something that this release has no name for.
    #[serde(other)]
    Other = 9,
}

impl Action {
    /// Whether an existing object is destroyed.
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Delete | Self::Replace)
    }

    pub(crate) fn parse(word: &str) -> Option<Self> {
        match word {
            "noop" | "no-op" | "" => None,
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

/// A planned change to one instance of a resource, or to an output.
///
/// An instance has two if it is imported and then changed, or forgotten and created anew.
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
    /// The engine's code for why, such as `replace_because_tainted`.
    #[serde(default)]
    pub reason: Option<String>,
    /// The key of the old object, if this is about one that an earlier replacement left behind.
    #[serde(default)]
    pub deposed: Option<String>,
    /// The values that change. Of an object that only goes or is imported, its `id` and `name`.
    #[serde(default)]
    pub attributes: Vec<Attribute>,
    /// The Rust code that declares it, without the line's text.
    #[serde(default)]
    pub location: Option<Location>,
}

impl Change {
    pub(crate) fn new(address: String, action: Action) -> Self {
        Self {
            address,
            action,
            moved_from: None,
            progress: Progress::Planned,
            reason: None,
            deposed: None,
            attributes: Vec::new(),
            location: None,
        }
    }

    pub(crate) fn is_tainted(&self) -> bool {
        self.reason.as_deref() == Some("replace_because_tainted")
    }
}

/// One value in a [`Change`]. Lists and objects are taken apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    /// Such as `ingress[0].from_port` or `tags["Cost centre"]`; empty for the whole of an output.
    pub path: String,
    /// What it is now.
    pub before: Planned,
    /// What it will be.
    pub after: Planned,
    /// Whether it changes or may change. Only [`Options::all_attributes`](crate::Options::all_attributes)
    /// adds others, beside `id` and `name`.
    pub changes: bool,
    /// Its change is why the object is replaced.
    pub forces_replacement: bool,
}

/// What a plan shows of a value. It never holds a known secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Planned {
    /// It is null, or not there.
    Absent,
    /// The value, with any secret inside it masked.
    Known(Value),
    /// It is known only after the apply.
    Unknown,
    /// It is a secret.
    Sensitive,
}
