//! The engine's `-json` messages.

use serde::Deserialize;
use serde_json::value::RawValue;

/// One line of `-json` output. Ids and values are left out on purpose: they can be secrets.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Message {
    pub r#type: String,
    pub diagnostic: Option<RawDiagnostic>,
    pub hook: Option<Step>,
    /// The whole state, when the engine could store it nowhere.
    pub state: Option<Box<RawValue>>,
}

impl Message {
    /// A message of another shape is an empty one, so that its values never pass for plain output.
    pub fn parse(line: &str) -> Option<Self> {
        line.starts_with("{\"@level\"")
            .then(|| serde_json::from_str(line).unwrap_or_default())
    }

    pub fn begins_a_change(&self) -> bool {
        self.r#type == "apply_start" && self.hook.as_ref().is_some_and(|it| it.action != "read")
    }
}

/// What is happening to a resource.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub resource: Resource,
    pub action: String,
    pub output: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Resource {
    pub addr: String,
}

/// A diagnostic in terms of the configuration.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RawDiagnostic {
    pub severity: String,
    pub summary: String,
    pub detail: String,
    pub address: Option<String>,
    pub range: Option<Range>,
    pub snippet: Option<Snippet>,
}

impl RawDiagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Range {
    pub filename: String,
    pub start: Position,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Position {
    pub line: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Snippet {
    pub code: String,
    pub values: Option<Vec<Fact>>,
}

/// Such as `var.port` and `is 80`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fact {
    pub traversal: String,
    pub statement: String,
}
