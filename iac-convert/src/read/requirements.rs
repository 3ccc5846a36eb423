//! The providers that a configuration needs, whether it says so or not.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Configuration, Entry, Expr, folder, native};
use crate::{Place, Result};

#[derive(Clone, Debug)]
pub struct Requirement {
    /// As it was written, or implied.
    pub source: String,
    /// Empty for any version.
    pub version: String,
    /// The configurations that a module's caller must pass.
    pub aliases: Vec<String>,
    pub place: Place,
}

/// The name under which a resource, data source or ephemeral resource knows its provider.
pub fn provider_of(entry: &Entry) -> Option<&str> {
    let chosen = entry
        .get("provider")
        .and_then(Expr::path)
        .map(|(name, _)| name);
    let implied = entry.label(0).split('_').next();
    matches!(&*entry.name, "resource" | "data" | "ephemeral").then(|| chosen.or(implied))?
}

/// By name. The provider that is built into the engine is not among them.
pub fn requirements(configuration: &Configuration) -> BTreeMap<String, Requirement> {
    let mut found = BTreeMap::new();
    let implied = |name: &str, place: &Place| Requirement {
        source: format!("hashicorp/{name}"),
        version: String::new(),
        aliases: Vec::new(),
        place: place.clone(),
    };
    for entry in configuration.settings("required_providers") {
        let Some(value) = entry.value() else { continue };
        let mut stated = implied(entry.label(1), &entry.place);
        match value.get("source").and_then(Expr::as_text) {
            Some(name) if !name.contains('/') => stated = implied(name, &entry.place),
            Some(source) => source.clone_into(&mut stated.source),
            None => {}
        }
        stated.version = value
            .get("version")
            .unwrap_or(value)
            .as_printed()
            .unwrap_or_default();
        let aliases = value
            .get("configuration_aliases")
            .into_iter()
            .flat_map(|it| &it.parts);
        stated.aliases = aliases
            .filter_map(|it| Some(it.dotted()?.split_once('.')?.1.to_owned()))
            .collect();
        found.insert(entry.label(1).to_owned(), stated);
    }
    for entry in &configuration.entries {
        let checked = entry.all("data").filter(|_| entry.name == "check");
        let passed = entry
            .get("providers")
            .filter(|_| entry.name == "module")
            .into_iter()
            .flat_map(Expr::pairs);
        let names = ([entry].into_iter().chain(checked).filter_map(provider_of))
            .chain(passed.filter_map(|(_, provider)| Some(provider.path()?.0)))
            .chain((entry.name == "provider").then(|| entry.label(0)));
        for name in names {
            let needed = found
                .entry(name.to_owned())
                .or_insert_with(|| implied(name, &entry.place));
            // Older configurations have the constraint in the provider's block.
            if let Some(version) = entry
                .get("version")
                .and_then(Expr::as_text)
                .filter(|_| entry.name == "provider")
            {
                needed.version = [&needed.version, version]
                    .join(", ")
                    .trim_start_matches(", ")
                    .to_owned();
            }
        }
    }
    found.retain(|name, it| name != "terraform" && !it.source.starts_with("terraform.io/builtin/"));
    found
}

/// The version that the lock file in `folder` has for a provider.
pub fn locked_version(root: &Path, folder: &str, source: &str) -> Result<Option<String>> {
    let name = Path::new(folder).join(".terraform.lock.hcl");
    if !root.join(&name).is_file() {
        return Ok(None);
    }
    let place = Place::whole(&name.to_string_lossy());
    let entries = native::file(&folder::text(&root.join(&name), &place)?, &place)?;
    let end = format!("/{}", source.to_lowercase());
    let locked = entries
        .iter()
        .find(|it| format!("/{}", it.label(0)).ends_with(&end));
    Ok(locked.and_then(|it| it.get("version")?.as_printed()))
}
