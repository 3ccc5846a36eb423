//! The files outside its folder that a configuration may read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::state::copies::names_in;

/// How the paths start that `text` names from `folder`, and that the local modules among them name.
/// A path that the engine computes counts as far as it is literal.
pub(crate) fn named_in(text: &str, folder: &Path) -> BTreeSet<String> {
    let (mut starts, mut pending) = (BTreeSet::new(), vec![(text.to_owned(), folder.to_owned())]);
    while let Some((text, folder)) = pending.pop() {
        for (path, is_whole) in relative_paths(&text) {
            let path = normalized(&folder.join(path));
            // Such a folder is where a command runs, not a module.
            if is_whole && folder.starts_with(&path) {
                continue;
            }
            let ending = if is_whole { "/" } else { "" };
            if starts.insert(format!("{}{ending}", path.display())) {
                let names = names_in(&path).into_iter();
                let modules = names.filter(|it| it.ends_with(".tf") || it.ends_with(".tf.json"));
                let texts = modules.filter_map(|name| fs::read_to_string(path.join(name)).ok());
                pending.extend(texts.map(|text| (text, path.clone())));
            }
        }
    }
    starts
}

/// The start that only this file, or what is in this folder, has.
pub(super) fn exactly(path: &Path) -> String {
    format!("{}/", normalized(path).display())
}

pub(super) fn is_among(file: &Path, starts: &BTreeSet<String>) -> bool {
    let file = exactly(file);
    starts.iter().any(|start| file.starts_with(start))
}

/// Each path that starts with `../` or `./`, and whether its end is literal.
fn relative_paths(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('"').filter_map(|string| {
        let start = string.starts_with("./").then_some(0);
        let path = string[start.or(string.find("../"))?..].trim_end_matches('\\');
        Some(
            path.split_once("${")
                .map_or((path, true), |(start, _)| (start, false)),
        )
    })
}

fn normalized(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, part| {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
        normal
    })
}
