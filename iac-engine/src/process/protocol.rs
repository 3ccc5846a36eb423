//! The engine's `-json` messages.

use std::collections::BTreeMap;

use serde::Deserialize;

/// One line of `-json` output. Ids and values are left out on purpose: they can be secrets.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Message {
    pub r#type: String,
    pub diagnostic: Option<RawDiagnostic>,
    pub change: Option<Step>,
    pub hook: Option<Step>,
    pub outputs: BTreeMap<String, Step>,
}

impl Message {
    pub fn parse(line: &str) -> Option<Self> {
        line.starts_with("{\"@level\"")
            .then(|| serde_json::from_str(line).ok())?
    }
}

/// What is planned for a resource or an output, or what is happening to it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub resource: Resource,
    pub previous_resource: Option<Resource>,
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

    /// Whether it holds `text`, wherever the engine broke its lines.
    pub fn mentions(&self, text: &str) -> bool {
        let words = self.summary.split_whitespace();
        let words: Vec<_> = words.chain(self.detail.split_whitespace()).collect();
        words.join(" ").contains(text)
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
