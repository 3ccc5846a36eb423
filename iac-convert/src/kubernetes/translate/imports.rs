//! The `use` lines of a module, and the cargo features that they need.

use std::collections::{BTreeMap, BTreeSet};

use iac_codegen::outline::pascal;

use crate::kubernetes::types::{feature, type_name};

/// What a module uses of the prelude. An import of the same name would hide it.
const PRELUDE: [&str; 3] = ["Any", "Expr", "Stack"];

/// The name of each path.
#[derive(Default)]
pub struct Imports(BTreeMap<String, String>);

impl Imports {
    /// What the module calls the type at `path`.
    pub fn name(&mut self, path: &str) -> String {
        if let Some(name) = self.0.get(path) {
            return name.clone();
        }
        let mut name = type_name(path).to_owned();
        let mut modules = path.rsplit("::").skip(1);
        while PRELUDE.contains(&&*name) || self.0.values().any(|it| *it == name) {
            name.insert_str(0, &pascal(modules.next().unwrap_or("other")));
        }
        self.0.insert(path.to_owned(), name.clone());
        name
    }

    pub fn lines(&self) -> BTreeSet<String> {
        let mut by_module = BTreeMap::<_, Vec<_>>::new();
        for (path, name) in &self.0 {
            let (module, own) = path.rsplit_once("::").unwrap_or_default();
            let item = if own == name {
                name.clone()
            } else {
                format!("{own} as {name}")
            };
            by_module.entry(module).or_default().push(item);
        }
        let line = |(module, items): (&str, Vec<String>)| match &items[..] {
            [only] => format!("{module}::{only}"),
            _ => format!("{module}::{{{}}}", items.join(", ")),
        };
        by_module
            .into_iter()
            .map(line)
            .chain(["iac_core::prelude::*".to_owned()])
            .collect()
    }

    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().filter_map(|path| feature(path))
    }
}
