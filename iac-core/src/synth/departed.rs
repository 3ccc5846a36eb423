//! What becomes of the configurations that an earlier synthesis wrote and this one does not.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{Transaction, configurations, is_generated};
use crate::base::manifest::{Manifest, OUT_DIRECTORY, StackEntry};

/// Lists the stacks that left the program as removed, and clears the folders that others moved out of.
pub(super) fn stacks(
    root: &Path,
    previous: &Manifest,
    manifest: &mut Manifest,
    transaction: &mut Transaction,
) {
    let out = root.join(OUT_DIRECTORY);
    // From there the bare engine would deploy old code, with an old copy of the state.
    let in_folders = manifest.stacks.iter().filter(|it| it.is_in_users_folder());
    let mut vacated = Vec::from_iter(in_folders.map(|it| out.join("stacks").join(&it.id)));
    let mut removed = removed_stacks(&out, manifest, previous);
    for old in left_in_users_folders(root, &previous.stacks, manifest) {
        match manifest.stacks.iter().any(|it| it.id == old.id) {
            true => vacated.push(old.folder(root)),
            false => removed.push(as_removed(old)),
        }
    }
    // Their earlier order is the one to destroy them in, reversed.
    removed.sort_by_cached_key(|stack| previous.stacks.iter().position(|it| it.id == stack.id));
    manifest.stacks.extend(removed);
    for file in vacated.iter().flat_map(|folder| configurations(folder)) {
        transaction.remove(&file);
    }
}

/// Keeps the modules that a removed stack needs to be destroyed, and removes the others from `iac.out`.
///
/// Those in a folder of the user's stay, and their files are returned: an empty module would have
/// a caller outside the program destroy all that is in it.
pub(super) fn modules(
    root: &Path,
    previous: &Manifest,
    manifest: &mut Manifest,
    transaction: &mut Transaction,
) -> Vec<PathBuf> {
    let removed = manifest.stacks.iter().filter(|it| it.removed);
    for module in removed.flat_map(|stack| previous.modules_of(stack)) {
        if manifest.modules.iter().all(|it| it.id != module.id) {
            manifest.modules.push(as_removed(module));
        }
    }
    let in_out = manifest
        .modules
        .iter()
        .filter(|it| !it.is_in_users_folder());
    for (_, folder) in left_behind(&root.join(OUT_DIRECTORY).join("modules"), in_out) {
        configurations(&folder).for_each(|file| transaction.remove(&file));
    }
    let unused = left_in_users_folders(root, &previous.modules, manifest);
    unused.map(|it| it.folder(root).join(&it.file)).collect()
}

fn as_removed(entry: &StackEntry) -> StackEntry {
    StackEntry {
        removed: true,
        // They point into the tables of the earlier manifest.
        setters: Vec::new(),
        ..entry.clone()
    }
}

/// Those of `earlier` whose configuration is still in a folder of the user's that nothing uses now.
fn left_in_users_folders<'a>(
    root: &Path,
    earlier: &'a [StackEntry],
    manifest: &Manifest,
) -> impl Iterator<Item = &'a StackEntry> {
    // A link or a change of case gives one folder two names.
    let real = move |entry: &StackEntry| entry.folder(root).canonicalize().ok();
    let current = manifest.stacks.iter().chain(&manifest.modules);
    let in_use: HashSet<_> = current
        .filter(|it| it.is_in_users_folder())
        .map(real)
        .collect();
    earlier.iter().filter(move |old| {
        old.is_in_users_folder()
            && !in_use.contains(&real(old))
            && is_generated(&old.folder(root).join(&old.file))
    })
}

/// The folders in `parent` that none of `current` has, sorted by name.
fn left_behind<'a>(
    parent: &Path,
    current: impl Iterator<Item = &'a StackEntry>,
) -> Vec<(String, PathBuf)> {
    let current: HashSet<&str> = current.map(|stack| stack.id.as_str()).collect();
    let folders = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut found: Vec<_> = folders
        .filter_map(|folder| Some((folder.file_name().into_string().ok()?, folder.path())))
        .collect();
    found.retain(|(id, _)| !current.contains(id.as_str()));
    found.sort();
    found
}

/// The stacks that left the program. Their folders are the record, so a damaged manifest loses none.
fn removed_stacks(out: &Path, manifest: &Manifest, previous: &Manifest) -> Vec<StackEntry> {
    let entry = |(id, folder): (String, PathBuf)| {
        let file = configurations(&folder).next()?;
        let earlier = previous.stacks.iter().find(|stack| stack.id == id);
        Some(StackEntry {
            directory: format!("stacks/{id}"),
            id,
            file: file.file_name()?.to_string_lossy().into_owned(),
            ..as_removed(earlier.unwrap_or(&StackEntry::default()))
        })
    };
    let folders = left_behind(&out.join("stacks"), manifest.stacks.iter());
    folders.into_iter().filter_map(entry).collect()
}
