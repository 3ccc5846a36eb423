//! Names items by their public paths, so that moving one between private modules changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Marks the name of an item that has no public path, such as a trait that only bounds use.
pub const UNNAMED: &str = "::_::";

pub struct Names {
    /// Each public path, with the definition that it leads to.
    pub paths: BTreeSet<(String, Definition)>,
    chosen: BTreeMap<Definition, String>,
    /// What is `#[doc(hidden)]` counts too.
    pub with_hidden: bool,
}

/// An item's kind, and the path at which it is written.
type Definition = (String, String);

impl Names {
    /// The names of what a release documents.
    pub fn offered(crates: &[Value]) -> Self {
        Self::new(crates, None)
    }

    /// Calls each item what `release` does, where that name still leads to it.
    pub fn following(crates: &[Value], release: &Self) -> Self {
        Self::new(crates, Some(release))
    }

    fn new(crates: &[Value], release: Option<&Self>) -> Self {
        let mut names = Self {
            paths: BTreeSet::new(),
            chosen: BTreeMap::new(),
            with_hidden: release.is_some(),
        };
        for krate in crates {
            let root = item(krate, &krate["root"]);
            names.walk(krate, root, text(&root["name"]));
        }
        let mut candidates: BTreeMap<Definition, Vec<String>> = BTreeMap::new();
        let roots = crates.iter().map(|it| &item(it, &it["root"])["name"]);
        let roots: Vec<_> = roots.map(|name| format!("{}::", text(name))).collect();
        for (path, definition) in &names.paths {
            // An item of another crate, such as `Option`, keeps its name though it is re-exported.
            let is_own = roots.iter().any(|root| definition.1.starts_with(root));
            if is_own && !path.ends_with("::_") {
                let paths = candidates.entry(definition.clone()).or_default();
                paths.push(path.clone());
            }
        }
        for krate in crates {
            let listed = krate["paths"].as_object().unwrap().iter();
            for (id, _) in listed.filter(|(_, entry)| entry["crate_id"] == 0) {
                let definition = definition(krate, &id.parse().unwrap());
                let (first, _) = definition.1.split_once("::").unwrap_or_default();
                let (_, last) = definition.1.rsplit_once("::").unwrap_or_default();
                // The kind keeps a trait apart from an internal struct of the same name.
                let unnamed = format!("{first}{UNNAMED}{last}({})", definition.0);
                candidates.entry(definition).or_default().push(unnamed);
            }
        }
        let known = release.iter().flat_map(|release| &release.chosen);
        let known: BTreeSet<_> = known.map(|((kind, _), name)| (kind, name)).collect();
        for (definition, mut paths) in candidates {
            paths.sort_by_key(|path| {
                let is_new = !known.contains(&(&definition.0, path));
                (is_new, path.contains(UNNAMED), path.len())
            });
            names.chosen.insert(definition, paths.swap_remove(0));
        }
        names
    }

    fn walk(&mut self, krate: &Value, module: &Value, prefix: &str) {
        for id in list(&module["inner"]["module"]["items"]) {
            let member = item(krate, id);
            let import = &member["inner"]["use"];
            let (id, name) = match import.is_null() {
                true => (id, &member["name"]),
                false => (&import["id"], &import["name"]),
            };
            let target = item(krate, id);
            let is_shown = self.with_hidden || !(is_hidden(member) || is_hidden(target));
            if member["visibility"] != "public" || !is_shown {
                continue;
            }
            let is_module = target["inner"]["module"].is_object();
            if import["is_glob"] == true {
                assert!(is_module, "cannot follow {import}");
                self.walk(krate, target, prefix);
                continue;
            }
            let path = format!("{prefix}::{}", text(name));
            if is_module {
                self.walk(krate, target, &path);
            }
            self.paths.insert((path, definition(krate, id)));
        }
    }

    pub fn shows(&self, item: &Value) -> bool {
        let is_private = item["visibility"] == "crate" || item["visibility"].is_object();
        !is_private && (self.with_hidden || !is_hidden(item))
    }

    pub fn of(&self, krate: &Value, id: &Value) -> String {
        self.of_definition(&definition(krate, id))
    }

    pub fn of_definition(&self, definition: &Definition) -> String {
        self.chosen.get(definition).unwrap_or(&definition.1).clone()
    }
}

fn definition(krate: &Value, id: &Value) -> Definition {
    let entry = &krate["paths"][id.to_string()];
    if entry.is_null() {
        // rustdoc leaves out what no other crate can reach, such as the trait that seals another.
        return (String::new(), UNNAMED.to_owned());
    }
    let path: Vec<_> = list(&entry["path"]).iter().map(text).collect();
    (text(&entry["kind"]).to_owned(), path.join("::"))
}

pub fn is_hidden(item: &Value) -> bool {
    let mut attributes = item["attrs"].as_array().into_iter().flatten();
    attributes.any(|attribute| attribute["other"] == "#[doc(hidden)]")
}

/// The item of that id, or null if it is private or of another crate.
pub fn item<'a>(krate: &'a Value, id: &Value) -> &'a Value {
    &krate["index"][id.to_string()]
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().expect("rustdoc's format has changed")
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().expect("rustdoc's format has changed")
}
