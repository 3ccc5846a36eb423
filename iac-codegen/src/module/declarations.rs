//! The `variable` and `output` blocks of one file, in either syntax.

use std::fmt;

use iac_hcl::Block;
use serde_json::{Map, Value};

use super::constraint::Constraint;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Variable,
    Output,
}

const KINDS: [Kind; 2] = [Kind::Variable, Kind::Output];

impl Kind {
    fn keyword(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::Output => "output",
        }
    }
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub kind: Kind,
    pub name: String,
    /// The file, and the line where it is known.
    pub place: String,
    pub constraint: Option<Constraint>,
    pub has_default: bool,
    pub sensitive: Option<bool>,
    pub description: Option<String>,
}

impl Declaration {
    pub fn override_with(&mut self, other: Self) {
        self.constraint = other.constraint.or(self.constraint.take());
        self.has_default |= other.has_default;
        self.sensitive = other.sensitive.or(self.sensitive);
        self.description = other.description.or(self.description.take());
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} `{}`", self.place, self.kind.keyword(), self.name)
    }
}

pub(super) fn from_hcl(text: &str, file: &str) -> Result<Vec<Declaration>> {
    let body = iac_hcl::parse_body(text)
        .map_err(|cause| Error::new(cause.message).at(format!("{file}:{}", cause.line)))?;
    let mut found = Vec::new();
    for kind in KINDS {
        let (mut line, mut counted) = (1, 0);
        for block in body.blocks_of(kind.keyword()) {
            line += text[counted..block.span.start].matches('\n').count();
            counted = block.span.start;
            found.push(from_block(kind, block, text, format!("{file}:{line}"))?);
        }
    }
    Ok(found)
}

fn from_block(kind: Kind, block: &Block, text: &str, place: String) -> Result<Declaration> {
    let [name] = &block.labels[..] else {
        return Err(Error::new(format!("`{}` needs one name", kind.keyword())).at(place));
    };
    let get = |key| block.body.get(key);
    Ok(Declaration {
        kind,
        name: name.clone(),
        place,
        constraint: get("type").map(|it| Constraint(text[it.span.clone()].to_owned())),
        has_default: get("default").is_some(),
        sensitive: get("sensitive").map(|value| {
            !matches!(value.kind, iac_hcl::Kind::Bool(false)) && value.as_text() != Some("false")
        }),
        description: get("description")
            .and_then(|it| it.as_text())
            .map(str::to_owned),
    })
}

pub(super) fn from_json(text: &str, file: &str) -> Result<Vec<Declaration>> {
    let root: Value = serde_json::from_str(text)
        .map_err(|cause| Error::new(format!("this is not JSON: {cause}")).at(file))?;
    let mut found = Vec::new();
    for kind in KINDS {
        let groups = objects(&root).filter_map(|root| root.get(kind.keyword()));
        for (name, bodies) in groups.flat_map(objects).flatten() {
            for body in objects(bodies) {
                found.push(from_object(kind, name, body, file));
            }
        }
    }
    Ok(found)
}

/// JSON syntax allows an array of objects wherever it allows one.
fn objects(value: &Value) -> impl Iterator<Item = &Map<String, Value>> {
    let values = value.as_array().map_or(std::slice::from_ref(value), |v| v);
    values.iter().filter_map(Value::as_object)
}

fn from_object(kind: Kind, name: &str, body: &Map<String, Value>, file: &str) -> Declaration {
    let text = |key| body.get(key).and_then(Value::as_str);
    Declaration {
        kind,
        name: name.to_owned(),
        place: file.to_owned(),
        constraint: text("type").map(|it| Constraint(it.trim().to_owned())),
        has_default: body.contains_key("default"),
        sensitive: body.get("sensitive").map(|v| v != false && v != "false"),
        description: text("description").map(str::to_owned),
    }
}
