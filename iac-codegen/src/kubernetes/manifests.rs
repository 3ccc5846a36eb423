//! Manifests as they were written, for iac-convert to read. It offers nothing to others.

pub use super::input::{Comment, Fault, Node, Stream, Style, Value, stream};
use super::{KubernetesGenerator, crd};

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
