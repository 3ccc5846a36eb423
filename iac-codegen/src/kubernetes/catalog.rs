//! What the builders of generated kinds take, for iac-convert to write code against. It offers
//! nothing to others.

use std::collections::BTreeMap;

use iac_yaml::syntax::{Fault, Node};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{KubernetesGenerator, crd};
use crate::files::MARK;
use crate::{Error, Files, Result};

/// Generated kinds and their structs. A path starts at the generated module, as `apps::v1::Deployment`
/// does, or else at `iac_core`.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The kinds.
    pub kinds: Vec<KindEntry>,
    /// The fields that have setters, by the path of their struct.
    pub structs: BTreeMap<String, Vec<Member>>,
    /// The paths that are another name for a struct.
    pub aliases: BTreeMap<String, String>,
}

/// A kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KindEntry {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// Its struct.
    pub path: String,
    /// Each of its objects is in a namespace.
    pub is_namespaced: bool,
}

/// A field that has a setter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    /// As the API spells it.
    pub name: String,
    /// As Rust spells it.
    pub ident: String,
    /// What it takes.
    pub shape: Shape,
    /// A builder needs it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_required: bool,
    /// A manifest that sets it must allow secrets.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_secret: bool,
}

/// A field's type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// `String`.
    String,
    /// `bool`.
    Bool,
    /// `i32`.
    Int32,
    /// `i64`.
    Int64,
    /// `Number`.
    Number,
    /// `IntOrString`.
    IntOrString,
    /// `Quantity`.
    Quantity,
    /// `Any`.
    Any,
    /// `Vec<T>`.
    List(Box<Shape>),
    /// `Map<T>`.
    Map(Box<Shape>),
    /// The struct at a path.
    Struct(String),
}

/// One line of a catalog's text.
#[derive(Deserialize)]
enum Line {
    Kind(KindEntry),
    Struct(String, Vec<Member>),
    Alias(String, String),
}

/// What [`KubernetesGenerator::generate`] gives, and the catalog of that.
pub fn generate(generator: &KubernetesGenerator) -> Result<(Files, Catalog)> {
    generator.generate_with_catalog()
}

/// Gives `generator` the versions that one CRD of the file `name` serves, and says how many they are.
pub fn define(generator: &mut KubernetesGenerator, name: &str, crd: &Node) -> Result<usize, Fault> {
    let versions = crd::versions(crd)?;
    let count = versions.len();
    for (definition, line) in versions {
        let outcome = generator.define(definition, format!("{name}:{line}"));
        outcome.map_err(|error| crd.fault(error.to_string()))?;
    }
    Ok(count)
}

impl Catalog {
    /// The mark of a generated file, and then a line of JSON for each entry.
    pub fn to_text(&self) -> String {
        let mark = json!(format!("{MARK} from Kubernetes schemas. Do not edit."));
        let kinds = self.kinds.iter().map(|it| json!({ "Kind": it }));
        let structs = self.structs.iter().map(|it| json!({ "Struct": it }));
        let aliases = self.aliases.iter().map(|it| json!({ "Alias": it }));
        let lines = [mark].into_iter().chain(kinds).chain(structs);
        lines.chain(aliases).map(|it| format!("{it}\n")).collect()
    }

    /// Reads what [`to_text`](Self::to_text) wrote.
    pub fn from_text(text: &str) -> Result<Self> {
        let mut catalog = Self::default();
        for line in text.lines().skip(1) {
            match serde_json::from_str(line).map_err(|error| Error::new(error.to_string()))? {
                Line::Kind(kind) => catalog.kinds.push(kind),
                Line::Struct(path, members) => drop(catalog.structs.insert(path, members)),
                Line::Alias(path, target) => drop(catalog.aliases.insert(path, target)),
            }
        }
        Ok(catalog)
    }
}
