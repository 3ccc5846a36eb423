//! Finds the files, and decodes them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use iac_codegen::outline::decode;

use super::helm;
use crate::{Error, Place, Result};

/// Of all files together.
const MAX_BYTES: u64 = 16 << 20;
/// What a converted package makes beside its manifests. They hold JSON of other sorts.
const OUTPUT_FOLDERS: [&str; 3] = ["iac.out", "iac.state", "target"];

/// Each file once: in the order given, and by name within a folder.
pub fn read(paths: &[PathBuf]) -> Result<Vec<(Place, String)>> {
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    let (mut files, mut seen, mut room) = (Vec::new(), HashSet::new(), MAX_BYTES);
    while let Some(path) = pending.pop() {
        let place = Place::whole(&path.strip_prefix(".").unwrap_or(&path).to_string_lossy());
        let place = if place.file.is_empty() {
            Place::whole(".")
        } else {
            place
        };
        let unreadable =
            |cause: io::Error| -> Error { place.error(format!("cannot read it: {cause}")) };
        let real = fs::canonicalize(&path).map_err(unreadable)?;
        helm::refuse_chart(&real, &place)?;
        if !seen.insert(real) {
            continue;
        }
        if path.is_dir() {
            pending.extend(inputs_in(&path).map_err(unreadable)?.into_iter().rev());
            continue;
        }
        let mut bytes = Vec::new();
        let length = File::open(&path).and_then(|it| it.take(room + 1).read_to_end(&mut bytes));
        room = room
            .checked_sub(length.map_err(unreadable)? as u64)
            .ok_or_else(|| {
                let limit = MAX_BYTES >> 20;
                place.error(format!(
                    "with this file the input is over {limit} MiB; convert it in parts"
                ))
            })?;
        let text = decode(&bytes).map_err(|error| place.error(error))?;
        files.push((place, text));
    }
    Ok(files)
}

fn inputs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_input = match path.is_dir() {
            true => !OUTPUT_FOLDERS.contains(&&*name),
            false => [".yaml", ".yml", ".json"]
                .iter()
                .any(|it| name.ends_with(it)),
        };
        if is_input && !name.starts_with('.') {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
