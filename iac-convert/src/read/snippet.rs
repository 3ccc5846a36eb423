//! A piece of a configuration, as a provider's documentation has them.

use std::collections::HashSet;
use std::path::Path;

use super::{Content, Entry, Expr, Head, Project, folder};
use crate::{Place, Result};

impl Project {
    /// Reads a text called `name`. What it refers to and does not declare is taken to be in the program:
    /// such an entry has no line.
    pub fn snippet(root: &Path, text: &[u8], name: &str) -> Result<Self> {
        let mut stack = folder::snippet(text, name)?;
        let mut known: HashSet<_> = stack.entries.iter().map(Entry::address).collect();
        let mut assumed = Vec::new();
        for entry in stack
            .entries
            .iter()
            .filter(|it| !matches!(&*it.name, "moved" | "removed"))
        {
            let loop_names = entry.expressions().filter_map(|it| match &it.head {
                Head::For(each) => Some(each.key.iter().chain([&each.value]).cloned()),
                _ => None,
            });
            let iterators = entry
                .descendants()
                .filter(|it| it.is_dynamic())
                .map(Entry::iterator);
            let own: HashSet<_> = loop_names.flatten().chain(iterators).collect();
            let values = entry
                .descendants()
                .filter(|it| !matches!(&*it.name, "ignore_changes" | "provider" | "providers"));
            for reference in values.filter_map(Entry::value).flat_map(Expr::descendants) {
                let found = declaration(reference, name)
                    .filter(|it| !own.contains(it.label(0)) || it.name != "resource");
                assumed.extend(found.filter(|it| known.insert(it.address())));
            }
        }
        stack.entries.extend(assumed);
        Ok(Self {
            root: root.to_owned(),
            is_tofu: true,
            stacks: vec![stack],
            modules: Vec::new(),
        })
    }
}

/// The variable, resource or data source that a reference or a splat needs.
fn declaration(reference: &Expr, file: &str) -> Option<Entry> {
    let is_splat = reference.head == Head::Splat;
    let (root, keys) = if is_splat {
        &reference.parts[0]
    } else {
        reference
    }
    .path()?;
    let names = || keys.iter().map_while(|it| it.as_text()).map(str::to_owned);
    let (kind, labels, rest): (_, Vec<_>, _) = match root {
        "var" => ("variable", names().take(1).collect(), 1),
        "data" => ("data", names().take(2).collect(), 2),
        _ if root.contains('_') => (
            "resource",
            [root.to_owned()]
                .into_iter()
                .chain(names().take(1))
                .collect(),
            1,
        ),
        _ => return None,
    };
    let is_counted =
        kind != "variable" && keys.get(rest).map_or(is_splat, |it| it.as_text().is_none());
    let count = Entry::new(
        "count",
        Content::Value(Expr::new(Head::Null, Vec::new(), 0)),
        Place::whole(file),
    );
    let entry = Entry::new(
        kind,
        Content::Block(Vec::from_iter(is_counted.then_some(count))),
        Place::whole(file),
    );
    (names().count() >= rest).then_some(Entry { labels, ..entry })
}
