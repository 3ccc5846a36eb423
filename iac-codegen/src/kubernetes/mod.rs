//! Kubernetes kinds, from custom resource definitions and from an API server's OpenAPI.

pub mod catalog;
mod crd;
mod lower;
mod openapi;
mod rules;
mod schema;
mod tree;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use iac_yaml::files::{self, Found};
use iac_yaml::syntax::{self, Fault, Node};

use crate::{Error, Files, Result};
use catalog::Catalog;
use schema::Definition;

/// Generates a module `<group>::<version>` for each group version in CRD files or OpenAPI documents.
///
/// ```no_run
/// iac_codegen::KubernetesGenerator::new()
///     .read("crds/cert-manager.yaml")?
///     .generate()?
///     .write_to("src/crds")?;
/// # Ok::<(), iac_codegen::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct KubernetesGenerator {
    /// By the name that OpenAPI refers to them with, each with its file and line.
    definitions: BTreeMap<String, (Definition, String)>,
    sources: Vec<String>,
    omits_descriptions: bool,
    has_features: bool,
    provider: Option<String>,
}

impl KubernetesGenerator {
    /// A generator with no input yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file as [`source`](Self::source) does, or each `.yaml`, `.yml` and `.json` file
    /// in a folder, at any depth.
    pub fn read(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let found = files::find(Path::new("."), &[path.to_owned()]);
        let found = found.map_err(|it| Error::new(it.to_string()))?;
        if found.is_empty() {
            self.sources.push(path.display().to_string());
        }
        for Found { place, path } in found {
            let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
            self = self.source(&place.file, &bytes)?;
        }
        Ok(self)
    }

    /// Takes the CRDs and OpenAPI documents in YAML or JSON text, and passes over other objects.
    /// Errors call it `name`.
    pub fn source(mut self, name: &str, bytes: &[u8]) -> Result<Self> {
        let text = crate::text::decode(bytes).map_err(|error| error.at(name))?;
        let placed = |fault: Fault| Error::new(fault.message).at(format!("{name}:{}", fault.line));
        for document in syntax::stream(&text).map_err(placed)?.documents {
            for (definition, line) in definitions(&document).map_err(placed)? {
                self.define(definition, format!("{name}:{line}"))?;
            }
        }
        self.sources.push(name.to_owned());
        Ok(self)
    }

    /// Whether the schemas' description texts go into the doc comments. They do by default.
    pub fn descriptions(mut self, include: bool) -> Self {
        self.omits_descriptions = !include;
        self
    }

    /// Whether each group's module is behind a cargo feature of its name. None is by default.
    pub fn features(mut self, gate: bool) -> Self {
        self.has_features = gate;
        self
    }

    /// The Rust path of the provider's type, such as `iac_kubernetes::KubernetesProvider`, whose
    /// version stacks then require. By default any version of `hashicorp/kubernetes` will do.
    pub fn provider(mut self, path: impl Into<String>) -> Self {
        self.provider = Some(path.into());
        self
    }

    /// Every kind that was read, with its list and the types inside it.
    pub fn generate(&self) -> Result<Files> {
        Ok(self.generate_with_catalog()?.0)
    }

    fn generate_with_catalog(&self) -> Result<(Files, Catalog)> {
        let mut definitions = self.definitions.values();
        if !definitions.any(|(definition, _)| definition.kind.is_some()) {
            return Err(Error::new(format!(
                "no served Kubernetes kind is defined in [{}]; pass a CustomResourceDefinition, \
                 or one group version's OpenAPI from `kubectl get --raw /openapi/v3/apis/apps/v1`",
                self.sources.join(", ")
            )));
        }
        tree::files(self)
    }

    /// Every OpenAPI document repeats the types that it shares with others.
    fn define(&mut self, definition: Definition, place: String) -> Result<()> {
        match self.definitions.get(&definition.id) {
            // A kind is only a struct in the documents of groups that hold it but do not serve it.
            Some((first, _)) if first.kind.is_some() && definition.kind.is_none() => {}
            Some((first, at)) if first.kind.is_some() || definition.kind.is_none() => {
                if first.schema != definition.schema {
                    let message = format!(
                        "`{}` in {} differs from its definition at {at}; keep one of them",
                        definition.name, definition.version
                    );
                    return Err(Error::new(message).at(place));
                }
            }
            _ => {
                let id = definition.id.clone();
                self.definitions.insert(id, (definition, place));
            }
        }
        Ok(())
    }
}

/// What one document defines, each with its line.
fn definitions(document: &Node) -> syntax::Result<Vec<(Definition, usize)>> {
    let is_openapi = ["openapi", "swagger"].map(|key| document.get(key));
    if document.get("kind").is_none() && is_openapi.iter().any(Option::is_some) {
        openapi::definitions(document)
    } else {
        crd::definitions(document)
    }
}
