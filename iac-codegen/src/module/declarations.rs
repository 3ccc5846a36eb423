//! The `variable` and `output` blocks of one file, in either syntax.

use std::fmt;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::parser;
use hcl_edit::structure::Block;
use serde_json::{Map, Value};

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
    pub constraint: Option<Expression>,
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
    let body = parser::parse_body(text).map_err(|cause| {
        Error::new(cause.message()).at(format!("{file}:{}", cause.location().line()))
    })?;
    let mut found = Vec::new();
    for kind in KINDS {
        for block in body.get_blocks(kind.keyword()) {
            let start = block.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&b| b == b'\n').count();
            found.push(from_block(kind, block, format!("{file}:{line}"))?);
        }
    }
    Ok(found)
}

fn from_block(kind: Kind, block: &Block, place: String) -> Result<Declaration> {
    let [name] = &block.labels[..] else {
        return Err(Error::new(format!("`{}` needs one name", kind.keyword())).at(place));
    };
    let get = |key| Some(&block.body.get_attribute(key)?.value);
    Ok(Declaration {
        kind,
        name: name.as_str().to_owned(),
        place,
        constraint: get("type").cloned(),
        has_default: get("default").is_some(),
        sensitive: get("sensitive")
            .map(|value| value.as_bool() != Some(false) && value.as_str() != Some("false")),
        description: get("description").and_then(|value| match value {
            Expression::HeredocTemplate(heredoc) => Some(heredoc.template.to_string()),
            other => other.as_str().map(str::to_owned),
        }),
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
                found.push(from_object(kind, name, body, file)?);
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

fn from_object(
    kind: Kind,
    name: &str,
    body: &Map<String, Value>,
    file: &str,
) -> Result<Declaration> {
    let text = |key| body.get(key).and_then(Value::as_str);
    let mut declaration = Declaration {
        kind,
        name: name.to_owned(),
        place: file.to_owned(),
        constraint: None,
        has_default: body.contains_key("default"),
        sensitive: body.get("sensitive").map(|v| v != false && v != "false"),
        description: text("description").map(str::to_owned),
    };
    if let Some(constraint) = text("type") {
        let constraint = parser::parse_expr(constraint.trim())
            .map_err(|_| Error::new(format!("`{constraint}` is not a type")).at(&declaration))?;
        declaration.constraint = Some(constraint);
    }
    Ok(declaration)
}
