//! The OpenAPI documents of an API server: version 3, or version 2 from before Kubernetes 1.24.

use std::collections::HashMap;

use iac_yaml::syntax::{Node, Result};

use super::rules;
use super::schema::{Definition, Dialect, Kind, Schema, reversed};

const IDENTITY: &str = "x-kubernetes-group-version-kind";

/// The fields that hold secrets, which the API's schema does not mark.
const SECRETS: [(&str, &str); 3] = [
    ("io.k8s.api.authentication.v1.TokenReviewSpec", "token"),
    ("io.k8s.api.core.v1.Secret", "data"),
    ("io.k8s.api.core.v1.Secret", "stringData"),
];

/// A group, a version and a kind.
type Identity<'a> = [&'a str; 3];

/// What its paths say of a kind.
#[derive(Default)]
struct Service {
    is_listed: bool,
    is_namespaced: bool,
}

/// Every schema in `document`, with its line.
pub(super) fn definitions(document: &Node) -> Result<Vec<(Definition, usize)>> {
    let served = served(document)?;
    let schemas = match document.get("components") {
        Some(components) => components.entries("schemas")?,
        None => document.entries("definitions")?,
    };
    let mut found = Vec::new();
    for (id, node) in schemas {
        let mut parts = id.rsplitn(3, '.');
        let [name, version, package] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let is_built_in = package.starts_with("io.k8s.api.") || package.contains(".pkg.apis.");
        let kind = kind(node, &served)?;
        let mut schema = Dialect::OpenApi.schema(node)?;
        mark_secrets(id, &mut schema);
        if is_built_in {
            rules::allow_empty(&mut schema);
        }
        let definition = Definition {
            id: id.clone(),
            group: match package.rsplit_once('.') {
                Some((_, last)) if is_built_in => last.to_owned(),
                _ => reversed(package),
            },
            version: version.to_owned(),
            name: name.to_owned(),
            description: node.text("description")?.trim().to_owned(),
            schema: match &kind {
                Some(kind) if is_built_in => schema.of_kind(kind.is_stored),
                Some(_) => schema.of_custom_kind(),
                None => schema,
            },
            kind,
        };
        found.push((definition, node.line));
    }
    Ok(found)
}

fn kind(schema: &Node, served: &HashMap<Identity<'_>, Service>) -> Result<Option<Kind>> {
    let [only] = schema.list(IDENTITY)? else {
        return Ok(None);
    };
    let identity @ [group, version, _] = identity(only)?;
    Ok(served.get(&identity).map(|service| Kind {
        api_version: match group {
            "" => version.to_owned(),
            _ => format!("{group}/{version}"),
        },
        is_stored: service.is_listed,
        is_namespaced: service.is_namespaced,
    }))
}

fn identity(node: &Node) -> Result<Identity<'_>> {
    Ok([
        node.text("group")?,
        node.text("version")?,
        node.text("kind")?,
    ])
}

/// The kinds that have a path of their own.
fn served(document: &Node) -> Result<HashMap<Identity<'_>, Service>> {
    let mut served = HashMap::<_, Service>::new();
    let paths = document.entries("paths")?;
    // Below an object's name are its subresources, such as `scale`.
    for (path, methods) in paths.filter(|(path, _)| !path.contains("{name}/")) {
        for operation in methods.as_map().into_iter().flat_map(|all| all.values()) {
            if let Some(node) = operation.get(IDENTITY) {
                let service = served.entry(identity(node)?).or_default();
                service.is_listed |= operation.text("x-kubernetes-action")? == "list";
                service.is_namespaced |= path.contains("{namespace}");
            }
        }
    }
    Ok(served)
}

fn mark_secrets(id: &str, schema: &mut Schema) {
    if let Schema::Object(properties) = schema {
        for property in properties {
            property.is_secret |= SECRETS.contains(&(id, &property.name));
        }
    }
}
