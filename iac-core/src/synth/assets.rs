//! Puts assets in a stack's folder, and takes old ones away.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::files::{Failure, Transaction, at_path};
use crate::base::manifest::{Manifest, StackEntry};
use crate::base::naming::is_name_part;
use crate::model::asset::{Snapshot, folder};

/// Stages the assets that are not in `folder` already.
pub fn stage(
    folder: &Path,
    assets: &BTreeMap<String, Rc<dyn Snapshot>>,
    transaction: &mut Transaction,
) -> Result<(), Failure> {
    for (path, asset) in assets {
        let target = folder.join(path);
        if !asset.is_in(&target) {
            asset
                .write(&transaction.stage(&target)?)
                .map_err(at_path(&target))?;
        }
    }
    Ok(())
}

/// Removes the assets that the `previous` manifest lists and the `current` one does not, and what a
/// killed synthesis left half written.
pub fn remove_stale(root: &Path, previous: &Manifest, current: &Manifest) -> Result<(), Failure> {
    fn all(manifest: &Manifest) -> impl Iterator<Item = &StackEntry> {
        manifest.stacks.iter().chain(&manifest.modules)
    }
    for old in all(previous) {
        let kept = all(current).find(|stack| stack.directory == old.directory);
        for asset in old
            .assets
            .iter()
            .filter(|asset| kept.is_none_or(|kept| !kept.assets.contains(asset)))
        {
            // The manifest is a file that anyone may have edited.
            let directory: Vec<&str> = old.directory.split('/').collect();
            let parts: Vec<&str> = asset.split('/').collect();
            let is_known = match directory[..] {
                ["stacks" | "modules", id] => is_name_part(id),
                _ => kept.is_some() && old.is_in_users_folder(),
            };
            let path = old.folder(root).join(asset);
            if is_known
                && matches!(parts[..], [first, _, _] if first == folder(old.is_in_users_folder()))
                && parts[1..].iter().all(|part| is_name_part(part))
                && path.exists()
            {
                fs::remove_dir_all(&path).map_err(at_path(&path))?;
                // Each goes only if that left it empty.
                path.ancestors()
                    .skip(1)
                    .take(2)
                    .for_each(|parent| drop(fs::remove_dir(parent)));
            }
        }
    }
    let children = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|child| child.path())
    };
    for stack in all(current) {
        let assets = stack.folder(root).join(folder(stack.is_in_users_folder()));
        let versions = children(&assets).flat_map(|asset| children(&asset));
        versions
            .filter(|path| is_abandoned(path))
            .for_each(|path| drop(fs::remove_dir_all(path)));
    }
    Ok(())
}

fn is_abandoned(path: &Path) -> bool {
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let hash = name
        .strip_prefix('.')
        .and_then(|name| name.strip_suffix(".new").or(name.strip_suffix(".old")));
    hash.is_some_and(|hash| hash.len() == 32 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
