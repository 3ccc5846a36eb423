//! `iac_kubernetes::api`: every kind that a real API server offers by default.

use iac_codegen::{KubernetesGenerator, catalog};
use iac_test_support::Cluster;

use crate::package::Package;
use crate::{Result, storage};

/// From it `cargo iac convert` knows the kinds' fields without a cluster.
const CATALOG: &str = "iac-convert/src/kubernetes/built_in.jsonl";
/// From it synthesis knows which values the server will store differently, or refuse.
const STORAGE: &str = "iac-core/src/model/kubernetes/built_in.txt";

pub fn add_api(package: &mut Package) -> Result<()> {
    let mut generator = KubernetesGenerator::new()
        .descriptions(false)
        .features(true)
        .provider("crate::KubernetesProvider");
    let cluster = Cluster::start();
    package.insert_beside(STORAGE, &storage::table(&cluster)?);
    for document in cluster.openapi() {
        generator = generator.source("the API server's OpenAPI", document.as_bytes())?;
    }
    let (files, catalog) = catalog::generate(&generator)?;
    package.insert_beside(CATALOG, &catalog.to_text());
    for (path, text) in files.iter() {
        package.insert(&format!("api/{path}"), text);
        let group = path.split('/').next().unwrap_or(path);
        let implied = package.implied.entry(group.to_owned()).or_default();
        implied.extend(other_groups(text).map(str::to_owned));
        implied.remove(group);
    }
    package.root += "\npub mod api;\n";
    Ok(())
}

/// The groups with a feature whose types a file names, as `apps` names a pod's.
fn other_groups(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split("super::super::").skip(1);
    let groups = paths.filter_map(|path| path.split("::").next());
    groups.filter(|group| *group != "meta")
}
