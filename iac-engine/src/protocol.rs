//! The engine's `-json` messages, and the errors of commands that have only text.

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

/// The errors in `-no-color` text, without the configuration that they quote.
pub(crate) fn errors_in_text(text: &str) -> Vec<RawDiagnostic> {
    let mut errors: Vec<RawDiagnostic> = Vec::new();
    let (mut in_error, mut in_quote) = (false, false);
    for line in text.lines() {
        if let Some(summary) = line.strip_prefix("Error: ") {
            (in_error, in_quote) = (true, false);
            errors.push(RawDiagnostic {
                severity: "error".to_owned(),
                summary: summary.to_owned(),
                ..RawDiagnostic::default()
            });
        } else if line.starts_with("Warning: ") {
            in_error = false;
        } else if let Some(error) = errors.last_mut().filter(|_| in_error) {
            if let Some(range) = range_in_text(line) {
                error.range.get_or_insert(range);
                in_quote = true;
            } else if in_quote {
                in_quote = !line.is_empty();
            } else {
                error.detail.extend([line, "\n"]);
            }
        }
    }
    errors
}

/// Reads `  on main.tf line 3, in module "a":`.
fn range_in_text(line: &str) -> Option<Range> {
    let (filename, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    let line = rest.split([',', ':']).next()?.parse().ok()?;
    Some(Range {
        filename: filename.to_owned(),
        start: Position { line },
    })
}
