//! Distinct names for ids, variables and functions.

use std::collections::{HashMap, HashSet};

use iac_codegen::outline::{Namespace, snake};

#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number given to each name.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// For a module's variables and functions.
    pub fn in_module() -> Self {
        let parameters = ('a'..='z').map(String::from);
        let own = ["add_to", "it", "setup", "stack"].map(String::from);
        Self {
            taken: parameters.chain(own).collect(),
            ..Self::default()
        }
    }

    /// `wanted` in snake case, with a number if it is taken.
    pub fn take(&mut self, wanted: &str) -> String {
        let stem = snake(wanted);
        let (mut name, number) = (stem.clone(), self.numbers.entry(stem.clone()).or_insert(1));
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        Namespace::default().value(&name)
    }
}

/// The parameter of a closure that builds the field `ident`.
pub fn parameter(ident: &str) -> String {
    let initial = ident
        .trim_start_matches("r#")
        .chars()
        .find(char::is_ascii_lowercase);
    initial.map_or_else(|| "it".to_owned(), String::from)
}

/// What to call one item of the list `name`.
pub fn singular(name: &str) -> &str {
    let is_plural = name.len() > 3
        && !["ss", "ses", "ies", "us"]
            .iter()
            .any(|it| name.ends_with(it));
    name.strip_suffix('s').filter(|_| is_plural).unwrap_or(name)
}

/// A file's name without the digits that put it in order for kubectl, as in `01-namespace`.
pub fn without_ordinal(stem: &str) -> &str {
    let start = stem.find(|it: char| it.is_ascii_alphabetic());
    &stem[start.unwrap_or_default()..]
}
