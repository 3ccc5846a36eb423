//! What the program calls a configuration's elements and files.

use std::collections::{HashMap, HashSet};

use iac_codegen::outline::{Namespace, pascal, snake, unraw};

use super::plan::{INHERITED, Plan};
use crate::read::{Entry, Expr};

/// What the written code always has in scope, and what clippy refuses as a name.
pub const TAKEN: &[&str] = &[
    "stack", "var", "it", "this", "app", "define", "main", "foo", "baz", "quux",
];
/// These say nothing without the element's type.
const VAGUE: &[&str] = &[
    "this", "main", "default", "example", "current", "test", "self", "selected", "existing",
];

pub struct Names {
    pub elements: Vec<String>,
    pub files: Vec<FileNames>,
}

pub struct FileNames {
    /// Its Rust module, and the variable for what it shares.
    pub ident: String,
    /// The struct of what it shares.
    pub parts: String,
}

impl Names {
    pub fn new<'a>(plan: &Plan, taken_modules: impl Iterator<Item = &'a str>) -> Self {
        let mut values = Namespace::default();
        for name in TAKEN {
            values.reserve(name);
        }
        let needed: HashSet<usize> = plan
            .elements
            .iter()
            .flat_map(|it| it.needs.iter().copied())
            .collect();
        let candidates: Vec<_> = plan
            .elements
            .iter()
            .map(|it| candidates(&it.entry))
            .collect();
        let mut claims = HashMap::new();
        needed
            .iter()
            .for_each(|it| *claims.entry(&candidates[*it][0]).or_insert(0) += 1);

        let modules: HashSet<&str> = taken_modules
            .chain(TAKEN.iter().copied())
            .chain(["mod", "lib"])
            .collect();
        let files = plan.files.iter().map(|file| {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            let stem = snake(name.split(".t").next().unwrap_or(name));
            let stem = if stem == "main" {
                "resources".to_owned()
            } else {
                stem
            };
            let is_taken = modules.contains(&*stem)
                || claims.contains_key(&stem)
                || Namespace::default().file(&stem) != stem;
            let ident = values.file(&if is_taken { format!("{stem}_tf") } else { stem });
            FileNames {
                parts: format!(
                    "{}Parts",
                    pascal(unraw(&ident))
                        + &"X".repeat(ident.len() - ident.trim_end_matches('_').len())
                ),
                ident,
            }
        });
        let files = files.collect();

        let mut order: Vec<_> = (0..plan.elements.len()).collect();
        order.sort_by_key(|it| {
            (
                !needed.contains(it),
                plan.elements[*it].entry.name != "local",
            )
        });
        let (mut elements, mut given) = (vec![String::new(); order.len()], HashSet::new());
        for index in order
            .into_iter()
            .filter(|it| !plan.elements[*it].entry.labels.is_empty())
        {
            let own = &candidates[index];
            let is_shared = claims.get(&own[0]).is_some_and(|count| *count > 1)
                && plan.elements[index].entry.name != "local";
            let numbered = (2..).map(|number| format!("{}_{number}", own[own.len() - 1]));
            let mut free = own
                .iter()
                .skip(usize::from(is_shared))
                .cloned()
                .chain(numbered);
            let name = free.find(|name| !TAKEN.contains(&&**name) && given.insert(name.clone()));
            elements[index] = values.value(&name.unwrap_or_default());
        }
        Self { elements, files }
    }
}

/// From the shortest on.
fn candidates(entry: &Entry) -> Vec<String> {
    let (first, second) = (entry.label(0), entry.label(1));
    let all = match &*entry.name {
        "resource" | "data" | "ephemeral" => {
            let kind = first
                .split_once('_')
                .filter(|it| it.0 != "terraform")
                .map_or(first, |it| it.1);
            let full = match snake(second).ends_with(kind) || VAGUE.contains(&second) {
                true => format!("{kind} {second}"),
                false if kind.starts_with(second) => kind.to_owned(),
                false => format!("{second} {kind}"),
            };
            let short = if VAGUE.contains(&second) || second.len() < 2 {
                kind
            } else {
                second
            };
            vec![
                short.to_owned(),
                full.clone(),
                format!("{full} {}", entry.name),
            ]
        }
        "provider" | INHERITED => {
            let name = format!(
                "{first} {}",
                entry.get("alias").and_then(Expr::as_text).unwrap_or(second)
            );
            vec![name.clone(), format!("{name} provider")]
        }
        kind => vec![first.to_owned(), format!("{first} {kind}")],
    };
    all.iter().map(|name| snake(name)).collect()
}
