//! Custom resource definitions, among whatever else a file holds.

use iac_yaml::syntax::{Node, Result};

use super::schema::{Definition, Dialect, Kind, reversed};

const KIND: &str = "CustomResourceDefinition";
const API_VERSION: &str = "apiextensions.k8s.io/v1";

/// A definition for each served version of each CRD in `document`, with its line.
pub(super) fn definitions(document: &Node) -> Result<Vec<(Definition, usize)>> {
    let text = |key| document.get(key).and_then(Node::as_text);
    let (items, read): (_, fn(&Node) -> _) = match text("kind") {
        Some(KIND) if is_patch(document) => return Ok(Vec::new()),
        Some(KIND) => return versions(document),
        // The items of the server's own list do not say what they are.
        Some("CustomResourceDefinitionList") => (document.list("items")?, versions),
        Some("List") => (document.list("items")?, definitions),
        kind if text("apiVersion") == Some(API_VERSION) && kind != Some("ConversionReview") => {
            let line = document.get("kind").unwrap_or(document);
            return Err(line.fault(format!("expected `kind: {KIND}`")));
        }
        _ => (document.as_list().unwrap_or_default(), definitions),
    };
    let mut found = Vec::new();
    for item in items {
        found.extend(read(item)?);
    }
    Ok(found)
}

/// Kustomize merges such a part into a CRD that another file has whole.
fn is_patch(crd: &Node) -> bool {
    let has = |key| crd.get("spec").is_some_and(|it| it.get(key).is_some());
    let is_changed = |key| crd.get("metadata").is_some_and(|it| it.get(key).is_some());
    !has("group") && !has("names") && (has("conversion") || is_changed("annotations"))
}

pub(super) fn versions(crd: &Node) -> Result<Vec<(Definition, usize)>> {
    let api_version = crd.text("apiVersion")?;
    if !["", API_VERSION].contains(&api_version) {
        return Err(crd.need("apiVersion")?.fault(format!(
            "a CRD must be `{API_VERSION}`; no cluster since 1.22 takes `{api_version}`"
        )));
    }
    let spec = crd.need("spec")?;
    let (group, kind) = (name(spec, "group")?, name(spec.need("names")?, "kind")?);
    let versions = spec.list("versions")?;
    if versions.is_empty() {
        return Err(spec.fault("`versions` is missing here"));
    }
    let mut found = Vec::new();
    for entry in versions {
        let version = name(entry, "name")?;
        if entry.flag("served")? == Some(false) {
            continue;
        }
        let schema = entry.need("schema")?.need("openAPIV3Schema")?;
        let definition = Definition {
            id: format!("{}.{version}.{kind}", reversed(group)),
            group: group.to_owned(),
            version: version.to_owned(),
            name: kind.to_owned(),
            description: schema.text("description")?.trim().to_owned(),
            schema: Dialect::Crd.schema(schema)?.of_custom_kind(),
            kind: Some(Kind {
                api_version: format!("{group}/{version}"),
                is_stored: true,
                is_namespaced: spec.text("scope")? != "Cluster",
            }),
        };
        found.push((definition, entry.line));
    }
    Ok(found)
}

/// A group, version or kind.
fn name<'a>(node: &'a Node, key: &str) -> Result<&'a str> {
    let (entry, text) = (node.need(key)?, node.text(key)?);
    let is_legal = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
    if text.is_empty() || !text.chars().all(is_legal) {
        return Err(entry.fault(format!(
            "`{key}` must be made of letters, digits, `.` and `-`, and is {text:?}"
        )));
    }
    Ok(text)
}
