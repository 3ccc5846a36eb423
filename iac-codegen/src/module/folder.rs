//! Which files make up a module, and how they combine.

use std::fs;
use std::path::Path;

use super::declarations::{self, Declaration};
use crate::{Error, Result, text};

const EXTENSIONS: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];

/// The module's variables and outputs, with its override files applied.
pub(super) fn read(folder: &Path) -> Result<Vec<Declaration>> {
    let mut all: Vec<Declaration> = Vec::new();
    let (names, _) = configuration_files(folder, true)?;
    if names.is_empty() {
        return Err(Error::new(format!(
            "{} is not a module: it has no .tf or .tofu file",
            folder.display()
        )));
    }
    for name in names {
        let path = folder.join(&name);
        let file = path.display().to_string();
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        let text = text::decode(&bytes).map_err(|error| error.at(&file))?;
        let found = match name.ends_with(".json") {
            true => declarations::from_json(&text, &file)?,
            false => declarations::from_hcl(&text, &file)?,
        };
        for new in found {
            let same = |old: &&mut Declaration| (old.kind, &old.name) == (new.kind, &new.name);
            match (all.iter_mut().find(same), is_override(&name)) {
                (None, false) => all.push(new),
                (Some(old), true) => old.override_with(new),
                (Some(old), false) => {
                    return Err(Error::new(format!("already declared at {}", old.place)).at(new));
                }
                (None, true) => return Err(Error::new("there is none to override").at(new)),
            }
        }
    }
    Ok(all)
}

/// The files that OpenTofu, or else Terraform, reads in a folder: by name, with override files last.
/// Then those that only the other engine reads.
pub fn configuration_files(folder: &Path, is_tofu: bool) -> Result<(Vec<String>, Vec<String>)> {
    let failed = |cause| Error::io("read the module's folder", folder, &cause);
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if stem(&name).is_some() && !name.starts_with('.') && !entry.path().is_dir() {
            names.push(name);
        }
    }
    names.sort_by_key(|name| (is_override(name), name.clone()));
    // OpenTofu reads `x.tofu` in place of `x.tf`.
    let replaced: Vec<_> = names.iter().filter_map(|name| replaces(name)).collect();
    Ok(names.into_iter().partition(|name| match is_tofu {
        true => !replaced.contains(name),
        false => replaces(name).is_none(),
    }))
}

fn stem(name: &str) -> Option<&str> {
    EXTENSIONS.iter().find_map(|end| name.strip_suffix(end))
}

fn replaces(name: &str) -> Option<String> {
    let stem = stem(name)?;
    let json = name[stem.len()..].strip_prefix(".tofu")?;
    Some(format!("{stem}.tf{json}"))
}

/// Whether the engine merges a file of this name into the others.
pub fn is_override(name: &str) -> bool {
    stem(name).is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
