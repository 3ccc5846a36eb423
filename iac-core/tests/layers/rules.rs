//! The three rules, applied to what [`scan`] found.

use crate::scan::{Scanned, scan};

/// A line for each place in `files` that breaks the order of `layers`. A file is its path from
/// `src` and its text.
pub fn violations(layers: &[&str], files: &[(String, String)]) -> Vec<String> {
    let files: Vec<(&str, Scanned)> = files
        .iter()
        .filter(|(path, _)| path != "lib.rs")
        .map(|(path, text)| (path.as_str(), scan(path, text)))
        .collect();
    let mut lines = Vec::new();
    for (path, file) in &files {
        let layer = layer_of(path);
        let is_defined_elsewhere = |name: &String| {
            let defining = files.iter().filter(|(_, other)| other.types.contains(name));
            let homes: Vec<&str> = defining.map(|(other, _)| layer_of(other)).collect();
            !homes.is_empty() && !homes.contains(&layer)
        };
        let mut found = wrong_paths(layers, layer, file);
        found.extend(foreign_impls(layer, file, is_defined_elsewhere));
        let located = |(line, problem)| format!("src/{path}:{line}: {problem}");
        lines.extend(found.into_iter().map(located));
    }
    lines
}

fn layer_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

fn wrong_paths(layers: &[&str], layer: &str, file: &Scanned) -> Vec<(usize, String)> {
    let rank = |name: &str| layers.iter().position(|layer| *layer == name);
    let Some(own) = rank(layer) else {
        return vec![(1, format!("`{layer}` is not in the list of layers"))];
    };
    let mut found = Vec::new();
    for path in &file.paths {
        let first = &path.first;
        let problem = match rank(first) {
            Some(other) if other <= own => continue,
            Some(_) => format!("`{layer}` names the later layer `{first}`"),
            None => format!(
                "`crate::{first}` goes through the root's re-exports; name the layer that defines it"
            ),
        };
        found.push((path.line, problem));
    }
    found
}

/// A method on an earlier layer's type can be called from that layer with no import to show it.
fn foreign_impls(
    layer: &str,
    file: &Scanned,
    is_defined_elsewhere: impl Fn(&String) -> bool,
) -> Vec<(usize, String)> {
    let is_imported = |name: &String| {
        let mut paths = file.paths.iter();
        paths.any(|path| path.name == *name && path.first != layer)
    };
    let impls = file.inherent_impls.iter();
    impls
        .filter(|(_, name)| is_imported(name) || is_defined_elsewhere(name))
        .map(|(line, name)| {
            let problem = format!("`impl {name}` is in `{layer}`, which does not define that type");
            (*line, problem)
        })
        .collect()
}
