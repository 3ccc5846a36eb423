//! All that a configuration says, by address. What the language means by silence is left out, and lists whose
//! order means nothing are sorted.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{self, Lines};
use super::normal::{Scope, unconverted};
use crate::read::{Configuration, Entry, Expr, Head, ModuleSource, relative_to_root, requirements};
use crate::types::{Catalog, Struct, Type, arguments, builtin, is_meta};
use crate::{Place, Result};

pub struct Facts {
    pub place: Place,
    pub lines: Lines,
}

/// With an `original`, only the addresses are given of the blocks which that lacks.
pub fn of(
    catalog: &Catalog,
    mut configuration: Configuration,
    original: Option<&BTreeMap<String, Facts>>,
) -> Result<BTreeMap<String, Facts>> {
    let mut all = settings(&configuration);
    let is_new = |it: &mut Entry| original.is_some_and(|known| !known.contains_key(&address(it)));
    configuration
        .entries
        .retain(|it| !matches!(&*it.name, "terraform" | ""));
    for new in configuration.entries.extract_if(.., is_new) {
        all.insert(
            address(&new),
            Facts {
                place: new.place,
                lines: Lines::new(),
            },
        );
    }
    let configuration = catalog.settled(configuration)?;
    for entry in &configuration.entries {
        let mut reader = Reader {
            catalog,
            folder: &configuration.folder,
            lines: Lines::new(),
        };
        reader.entry("", "", entry)?;
        let mut key = address(entry);
        while all.contains_key(&key) {
            key += " again";
        }
        all.insert(
            key,
            Facts {
                place: entry.place.clone(),
                lines: reader.lines,
            },
        );
    }
    Ok(all)
}

fn address(entry: &Entry) -> String {
    match entry
        .get("from")
        .or(entry.get("to"))
        .filter(|_| entry.labels.is_empty())
    {
        Some(subject) => format!("{} {subject}", entry.name),
        None => entry.address(),
    }
}

fn settings(configuration: &Configuration) -> BTreeMap<String, Facts> {
    let mut all = BTreeMap::new();
    let mut add = |address: String, path: String, value: String, place: &Place| {
        let facts = all.entry(address).or_insert_with(|| Facts {
            place: place.clone(),
            lines: Lines::new(),
        });
        facts.lines.insert(path, (value, place.clone()));
    };
    let clauses = |text: &str| {
        Vec::from_iter(BTreeSet::from_iter(
            text.replace(' ', "").split(',').map(str::to_owned),
        ))
        .join(", ")
    };
    for (name, mut need) in requirements(configuration) {
        need.aliases.sort();
        let parts = [
            ("source", need.source.to_lowercase()),
            ("version", clauses(&need.version)),
            ("aliases", need.aliases.join(", ")),
        ];
        for (path, value) in parts.into_iter().filter(|it| !it.1.is_empty()) {
            add(
                format!("the provider {name}"),
                path.to_owned(),
                value,
                &need.place,
            );
        }
    }
    let versions: Vec<_> = configuration
        .settings("required_version")
        .filter_map(|it| it.value()?.as_printed())
        .collect();
    for entry in configuration.all("terraform") {
        match entry.label(0) {
            "required_providers" => {}
            "required_version" => add(
                entry.address(),
                "value".to_owned(),
                clauses(&versions.join(",")),
                &entry.place,
            ),
            _ => {
                add(entry.address(), String::new(), String::new(), &entry.place);
                let mut found = Vec::new();
                constants(String::new(), entry, &mut found);
                for (path, mut value, place) in found {
                    if entry.label(1) == "local" && !value.starts_with('/') {
                        value = relative_to_root("", &value);
                    }
                    add(entry.address(), path, value, &place);
                }
            }
        }
    }
    all
}

/// Each setting of a backend, where a block is an object, a null is nothing, and the engine converts all else.
fn constants(path: String, entry: &Entry, found: &mut Vec<(String, String, Place)>) {
    fn of_value(
        path: String,
        value: &Expr,
        place: &Place,
        found: &mut Vec<(String, String, Place)>,
    ) {
        match value.head {
            Head::Null => {}
            Head::Object => value.pairs().for_each(|(key, it)| {
                of_value(
                    format!("{path}.{}", key.as_text().unwrap_or_default()),
                    it,
                    place,
                    found,
                )
            }),
            _ => found.push((
                path,
                value.as_printed().unwrap_or_else(|| value.to_string()),
                place.clone(),
            )),
        }
    }
    if let Some(value) = entry.value() {
        return of_value(path, value, &entry.place, found);
    }
    for inner in entry.body() {
        constants(
            format!("{path}.{}", inner.name)
                .trim_start_matches('.')
                .to_owned(),
            inner,
            found,
        );
    }
}

struct Reader<'a> {
    catalog: &'a Catalog,
    folder: &'a str,
    lines: Lines,
}

impl Reader<'_> {
    /// One of the language's own blocks or arguments, inside a `parent`.
    fn entry(&mut self, path: &str, parent: &str, entry: &Entry) -> Result<()> {
        if let Some(value) = entry.value() {
            let path = if parent.is_empty() { "value" } else { path };
            self.lines.extend(
                argument(parent, &entry.name, value)
                    .map(|it| (path.to_owned(), (it, entry.place.clone()))),
            );
            return Ok(());
        }
        let inner = |name: &str| format!("{path}.{name}").trim_start_matches('.').to_owned();
        let structure = self.structure(entry)?;
        if let Some(structure) = &structure {
            blocks::add(
                &mut self.lines,
                &inner(""),
                &arguments(entry.body(), &entry.name),
                structure,
                &Scope::default(),
            );
            self.lines.insert(
                inner("(kind)"),
                (entry.labels.join("."), entry.place.clone()),
            );
        }
        let mut counts = BTreeMap::new();
        for part in entry
            .body()
            .iter()
            .filter(|it| structure.is_none() || is_meta(&entry.name, &it.name))
        {
            let count = counts
                .entry(&part.name)
                .and_modify(|it| *it += 1)
                .or_insert(0);
            match (&*entry.name, &*part.name, part.value()) {
                ("module", "source", _) => {
                    let source = format!("{:?}", ModuleSource::of(entry, self.folder)?);
                    self.lines
                        .insert(inner("source"), (source, part.place.clone()));
                }
                ("module" | "provider", "version", _) => {}
                (_, "provider", Some(name))
                    if name.dotted().as_deref() == entry.label(0).split('_').next() => {}
                (_, name, Some(_)) => self.entry(&inner(name), &entry.name, part)?,
                (_, name, None) => {
                    self.entry(&inner(&format!("{name}[{count}]")), &entry.name, part)?
                }
            }
        }
        Ok(())
    }

    fn structure(&self, block: &Entry) -> Result<Option<std::rc::Rc<Struct>>> {
        let own = |it: Option<Struct>| Some(it.unwrap_or_default().into());
        Ok(match &*block.name {
            "resource" | "data" | "ephemeral" | "provider" => {
                Some(self.catalog.structure(self.folder, block)?)
            }
            // Another source is a difference of its own.
            "module" => self
                .catalog
                .structure(self.folder, block)
                .ok()
                .or_else(|| own(None)),
            "provisioner" => own(builtin::provisioner(block.label(0))),
            "connection" => own(builtin::connection(
                block.get("type").and_then(Expr::as_text).unwrap_or("ssh"),
            )),
            _ => None,
        })
    }
}

/// The normal form of one of the language's arguments, unless it says what silence does.
fn argument(parent: &str, name: &str, value: &Expr) -> Option<String> {
    let normal = |value: &Expr, wanted: &Type| Scope::default().normal(value, wanted);
    let sorted = |all: BTreeSet<String>| Vec::from_iter(all).join(", ");
    Some(match (parent, name) {
        ("connection", "type") if value.as_text() == Some("ssh") => return None,
        (_, "sensitive" | "ephemeral" | "create_before_destroy" | "prevent_destroy")
            if value.as_bool() == Some(false) =>
        {
            return None;
        }
        (_, "depends_on" | "ignore_changes" | "replace_triggered_by")
            if value.head == Head::List =>
        {
            Some(sorted(
                value
                    .parts
                    .iter()
                    .map(|it| normal(it, &Type::Any).to_string())
                    .collect(),
            ))
            .filter(|it| !it.is_empty())?
        }
        (_, "providers") => sorted(
            value
                .pairs()
                .map(|(name, it)| {
                    format!(
                        "{} = {it}",
                        name.dotted()
                            .or_else(|| name.as_printed())
                            .unwrap_or_default()
                    )
                })
                .collect(),
        ),
        // Where both are valid, what is inside is that set already.
        ("resource" | "data" | "ephemeral" | "module", "for_each") => {
            match normal(value, &Type::Any) {
                set if set
                    .parts
                    .first()
                    .is_some_and(|it| !matches!(it.head, Head::List)) =>
                {
                    unconverted(set, &["toset"]).to_string()
                }
                other => other.to_string(),
            }
        }
        (_, "count") => normal(value, &Type::Number).to_string(),
        (
            _,
            "condition"
            | "sensitive"
            | "ephemeral"
            | "nullable"
            | "destroy"
            | "create_before_destroy"
            | "prevent_destroy",
        ) => normal(value, &Type::Bool).to_string(),
        (_, "error_message" | "description" | "id") => normal(value, &Type::String).to_string(),
        _ => normal(value, &Type::Any).to_string(),
    })
}
