//! Finds the YAML and JSON files under some paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Place, Result};

/// What a package makes beside its manifests. They hold JSON of other sorts.
const OUTPUT_FOLDERS: [&str; 3] = ["iac.out", "iac.state", "target"];

pub struct Found {
    /// As it was named, for messages.
    pub place: Place,
    /// Without links.
    pub path: PathBuf,
}

/// Each file once: in the order given, and by name within a folder, at any depth. `paths` start
/// from `base`.
pub fn find(base: &Path, paths: &[PathBuf]) -> Result<Vec<Found>> {
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    while let Some(named) = pending.pop() {
        let shown = named.strip_prefix(".").unwrap_or(&named).to_string_lossy();
        let place = Place::whole(if shown.is_empty() { "." } else { &shown });
        let path = fs::canonicalize(base.join(&named)).map_err(|it| unreadable(&place, &it))?;
        if !seen.insert(path.clone()) {
            continue;
        }
        if path.is_dir() {
            let names = inputs_in(&path).map_err(|it| unreadable(&place, &it))?;
            pending.extend(names.into_iter().rev().map(|name| named.join(name)));
        } else {
            files.push(Found { place, path });
        }
    }
    Ok(files)
}

pub(crate) fn unreadable(place: &Place, cause: &io::Error) -> Error {
    place.error(format!("cannot read it: {cause}"))
}

/// Hidden files are what editors and archivers leave beside the real ones.
fn inputs_in(folder: &Path) -> io::Result<Vec<std::ffi::OsString>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_input = match entry.path().is_dir() {
            true => !OUTPUT_FOLDERS.contains(&&*name),
            false => [".yaml", ".yml", ".json"]
                .iter()
                .any(|it| name.ends_with(it)),
        };
        if is_input && !name.starts_with('.') {
            found.push(entry.file_name());
        }
    }
    found.sort();
    Ok(found)
}
