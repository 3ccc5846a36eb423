//! From Terraform's JSON syntax, in which only the language and the schemas tell a block from a value.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Content, Entry, Expr, Head, MAX_DEPTH, native, number, too_deep};
use crate::{Place, Result};

/// How many labels the language's own block `name` has inside `parent`, if there is such a block.
pub fn labels_of(parent: &str, name: &str) -> Option<usize> {
    Some(match (parent, name) {
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => 2,
        ("", "provider" | "variable" | "module" | "check" | "output")
        | ("terraform", "backend" | "provider_meta")
        | ("resource" | "removed", "provisioner") => 1,
        ("", _)
        | ("terraform", "cloud" | "required_providers" | "encryption")
        | ("cloud" | "backend", "workspaces")
        | ("resource" | "data" | "ephemeral" | "removed" | "module", "lifecycle")
        | ("resource" | "provisioner" | "removed", "connection")
        | ("lifecycle" | "output", "precondition")
        | ("lifecycle", "postcondition")
        | ("variable", "validation")
        | ("check", "assert")
        | ("dynamic", "content") => 0,
        (_, "dynamic") if has_schema(parent) => 1,
        (_, "_") if has_schema(parent) || parent == "module" => 0,
        _ => return None,
    })
}

/// Stands for the kind of a block that a provider defines.
const NESTED: &str = "content";

fn has_schema(parent: &str) -> bool {
    matches!(
        parent,
        "resource" | "data" | "ephemeral" | "provider" | "_" | NESTED
    )
}

/// Whether the strings of this argument are expressions, as older HCL has them too.
pub fn is_bare(parent: &str, name: &str) -> bool {
    matches!(
        (parent, name),
        (
            "resource" | "data" | "ephemeral" | "module" | "output",
            "depends_on"
        ) | ("resource" | "data" | "ephemeral" | "import", "provider")
            | ("module", "providers")
            | ("lifecycle", "ignore_changes" | "replace_triggered_by")
            | ("variable", "type")
            | ("dynamic", "iterator")
            | ("provisioner", "when" | "on_failure")
            | ("moved" | "removed" | "import", "from" | "to")
    )
}

fn is_literal(parent: &str, name: &str) -> bool {
    matches!(
        parent,
        "terraform" | "required_providers" | "backend" | "cloud" | "workspaces" | "provider_meta"
    ) || matches!(
        (parent, name),
        ("module", "source" | "version")
            | ("provider", "alias" | "version")
            | ("variable", "default")
            | ("variable" | "output", "description")
    )
}

fn is_meta(parent: &str, name: &str) -> bool {
    matches!(
        (parent, name),
        ("resource" | "data" | "ephemeral", "count" | "for_each") | ("provider", "for_each")
    )
}

pub fn file(source: &str, place: &Place) -> Result<Vec<Entry>> {
    let root = serde_json::from_str::<&RawValue>(source);
    let root = root.map_err(|it| {
        place
            .on_line(it.line().max(1))
            .error(format!("this is not JSON: {it}"))
    })?;
    let line_starts = source.match_indices('\n').map(|(at, _)| at + 1).collect();
    let root = Reader {
        source,
        line_starts,
        place,
    }
    .tree(root, 0)?;
    let bodies = objects(&root, place)?
        .into_iter()
        .map(|it| body(it, "", place));
    Ok(bodies.collect::<Result<Vec<_>>>()?.concat())
}

/// JSON as the value of an argument.
pub fn json_value(json: &Expr, place: &Place) -> Result<Expr> {
    let parts = || {
        json.parts
            .iter()
            .map(|it| json_value(it, place))
            .collect::<Result<_>>()
    };
    match &json.head {
        Head::Text(text) if text.contains(['$', '%']) => {
            native::string(text, iac_hcl::parse_template, &place.on_line(json.line))
        }
        Head::Object => Ok(native::object(parts()?, json.line)),
        head => Ok(Expr::new(head.clone(), parts()?, json.line)),
    }
}

/// JSON as blocks that a provider defines.
pub fn json_blocks(name: &str, json: &Expr, labels: usize, place: &Place) -> Result<Vec<Entry>> {
    blocks(name, NESTED, json, labels, place)
}

fn blocks(name: &str, kind: &str, json: &Expr, labels: usize, place: &Place) -> Result<Vec<Entry>> {
    let mut found = Vec::new();
    for object in objects(json, place)? {
        if labels == 0 {
            let mut body = body(object, kind, place)?;
            let comments = body
                .extract_if(.., |it| it.name.is_empty())
                .flat_map(|it| it.comments)
                .collect();
            found.push(Entry {
                comments,
                ..Entry::new(name, Content::Block(body), place.on_line(object.line))
            });
            continue;
        }
        for (label, inner) in object.pairs() {
            for mut block in blocks(name, kind, inner, labels - 1, place)? {
                block
                    .labels
                    .insert(0, label.as_text().unwrap_or_default().to_owned());
                found.push(block);
            }
        }
    }
    Ok(found)
}

fn objects<'a>(json: &'a Expr, place: &Place) -> Result<Vec<&'a Expr>> {
    let all = match json.head {
        Head::Null => Vec::new(),
        Head::List => json.parts.iter().collect(),
        _ => vec![json],
    };
    match all.iter().find(|it| it.head != Head::Object) {
        Some(other) => Err(place
            .on_line(other.line)
            .error("a block must be a JSON object")),
        None => Ok(all),
    }
}

fn body(object: &Expr, parent: &str, place: &Place) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (key, json) in object.pairs() {
        let (name, at) = (key.as_text().unwrap_or_default(), place.on_line(key.line));
        if name == "//" {
            // CDKTF keeps its own records there, as an object.
            let comment = |text: &str| Entry {
                comments: vec![text.into()],
                ..Entry::new("", Content::Block(Vec::new()), at)
            };
            entries.extend(json.as_text().map(comment));
        } else if let Some(labels) = labels_of(parent, name) {
            let kind = if (parent, name) == ("module", "_") {
                "locals"
            } else {
                name
            };
            entries.extend(blocks(name, kind, json, labels, place)?);
        } else {
            let content = if is_literal(parent, name) || is_bare(parent, name) {
                Content::Value(json.clone())
            } else if has_schema(parent) && !is_meta(parent, name) {
                Content::Json(json.clone())
            } else {
                Content::Value(json_value(json, place)?)
            };
            entries.push(Entry::new(name, content, at));
        }
    }
    Ok(entries)
}

/// Keeps what a map would lose: order, repeated keys, digits and lines.
struct Reader<'a> {
    source: &'a str,
    line_starts: Vec<usize>,
    place: &'a Place,
}

impl Reader<'_> {
    fn tree(&self, json: &RawValue, depth: usize) -> Result<Expr> {
        let text = json.get();
        let offset = text.as_ptr().addr() - self.source.as_ptr().addr();
        let line = 1 + self.line_starts.partition_point(|start| *start <= offset);
        let place = || self.place.on_line(line);
        if depth > MAX_DEPTH {
            return Err(too_deep(&place()));
        }
        let damaged = |cause| place().error(format!("this is not JSON: {cause}"));
        let (head, parts): (_, Vec<&RawValue>) = match text.as_bytes().first() {
            Some(b'{') => (Head::Object, json.deserialize_map(Pairs).map_err(damaged)?),
            Some(b'[') => (Head::List, serde_json::from_str(text).map_err(damaged)?),
            Some(b'"') => (
                Head::Text(serde_json::from_str(text).map_err(damaged)?),
                Vec::new(),
            ),
            Some(b'n') => (Head::Null, Vec::new()),
            Some(b't' | b'f') => (Head::Bool(text == "true"), Vec::new()),
            _ => (
                Head::Number(number::plain(text).unwrap_or_else(|| text.to_owned())),
                Vec::new(),
            ),
        };
        let parts = parts.into_iter().map(|it| self.tree(it, depth + 1));
        Ok(Expr::new(head, parts.collect::<Result<_>>()?, line))
    }
}

/// An object's keys and values in turn.
struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            parts.extend::<[&RawValue; 2]>([key, value]);
        }
        Ok(parts)
    }
}
