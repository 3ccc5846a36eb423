//! The order in which a configuration's elements are added, so that most references look back.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::read::{Configuration, Content, Entry, Expr, requirements};

pub struct Plan {
    pub elements: Vec<Element>,
    by_address: HashMap<String, usize>,
    /// In the order in which their functions are called.
    pub files: Vec<SourceFile>,
}

pub struct Element {
    pub entry: Entry,
    /// The elements that it refers to.
    pub needs: Vec<usize>,
    /// Its file and its place among all that are added. What a snippet only mentions has none.
    pub position: Option<(usize, usize)>,
}

pub struct SourceFile {
    pub name: Rc<str>,
    pub elements: Vec<usize>,
}

/// The kind of an entry for a provider's configuration that has no block.
pub const INHERITED: &str = "inherited";

impl Plan {
    pub fn new(configuration: &Configuration) -> Self {
        let is_statement = |entry: &&Entry| match &*entry.name {
            "terraform" | "" => false,
            "variable" => entry
                .body()
                .iter()
                .any(|it| !super::declarations::is_attribute(&it.name)),
            _ => true,
        };
        let mut entries: Vec<Entry> = configuration
            .entries
            .iter()
            .filter(is_statement)
            .cloned()
            .collect();
        entries.extend(inherited_providers(configuration));
        let files: HashSet<_> = entries.iter().map(|it| it.place.file.clone()).collect();
        entries.extend(
            configuration
                .all("")
                .filter(|it| files.contains(&it.place.file))
                .cloned(),
        );
        let mut plan = Self {
            elements: Vec::new(),
            by_address: HashMap::new(),
            files: Vec::new(),
        };
        for (index, entry) in entries.into_iter().enumerate() {
            if !entry.labels.is_empty() && entry.name != "variable" {
                plan.by_address.insert(
                    entry
                        .address()
                        .replacen(&format!("{INHERITED}."), "provider.", 1),
                    index,
                );
            }
            plan.elements.push(Element {
                entry,
                needs: Vec::new(),
                position: None,
            });
        }
        for index in 0..plan.elements.len() {
            plan.elements[index].needs = plan.needs_of(index);
        }
        plan.arrange();
        plan
    }

    pub fn find(&self, address: &str) -> Option<usize> {
        self.by_address.get(address).copied()
    }

    /// Whether `element` has been added when `user` is.
    pub fn is_before(&self, element: usize, user: usize) -> bool {
        let (own, other) = (
            self.elements[element].position,
            self.elements[user].position,
        );
        own.is_some() && own < other
    }

    pub fn file_of(&self, element: usize) -> Option<usize> {
        Some(self.elements[element].position?.0)
    }

    fn needs_of(&self, index: usize) -> Vec<usize> {
        let entry = &self.elements[index].entry;
        let is_address_only = matches!(&*entry.name, "moved" | "removed");
        let providers =
            passed_providers(entry).filter_map(|it| Some(format!("provider.{}", it.dotted()?)));
        let addresses = entry
            .expressions()
            .filter(|_| !is_address_only)
            .filter_map(Expr::dotted)
            .chain(providers);
        let mut seen = HashSet::from([index]);
        addresses
            .filter_map(|it| self.find(&it))
            .filter(|it| seen.insert(*it))
            .collect()
    }

    /// Takes the file next that needs least of those to come.
    fn arrange(&mut self) {
        let mut waiting: Vec<SourceFile> = Vec::new();
        for (index, element) in self
            .elements
            .iter()
            .enumerate()
            .filter(|(_, it)| it.entry.place.line > 0)
        {
            let name = element.entry.place.file.clone();
            match waiting.iter_mut().rfind(|file| file.name == name) {
                Some(file) => file.elements.push(index),
                None => waiting.push(SourceFile {
                    name,
                    elements: vec![index],
                }),
            }
        }
        while let Some(next) = (0..waiting.len()).min_by_key(|at| self.urgency(&waiting[*at])) {
            let file = waiting.remove(next);
            let elements = self.add_file(&file);
            if !elements.is_empty() {
                self.files.push(SourceFile { elements, ..file });
            }
        }
    }

    fn urgency(&self, file: &SourceFile) -> (usize, bool) {
        let own = || file.elements.iter().map(|it| &self.elements[*it]);
        let needs = own().flat_map(|it| &it.needs).map(|it| &self.elements[*it]);
        let ahead = needs.filter(|it| it.position.is_none() && it.entry.place.file != file.name);
        (ahead.count(), own().all(|it| it.entry.name != "provider"))
    }

    /// Puts each element after those of its file that it needs. A provider cannot be named ahead, so it
    /// moves to the first file that needs it.
    fn add_file(&mut self, file: &SourceFile) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        let mut pending: Vec<_> = file.elements.iter().rev().map(|it| (*it, false)).collect();
        while let Some((index, has_needs)) = pending.pop() {
            if has_needs {
                self.elements[index].position = Some((self.files.len(), order.len()));
                order.push(index);
            } else if self.elements[index].position.is_none() && seen.insert(index) {
                let comes_along = |need: &&usize| {
                    let Entry { name, place, .. } = &self.elements[**need].entry;
                    (place.file == file.name && place.line > 0)
                        || name == "provider"
                        || name == INHERITED
                };
                pending.push((index, true));
                pending.extend(
                    self.elements[index]
                        .needs
                        .iter()
                        .rev()
                        .filter(comes_along)
                        .map(|it| (*it, false)),
                );
            }
        }
        order
    }
}

/// The references to the configurations that an element chooses or passes on.
fn passed_providers(entry: &Entry) -> impl Iterator<Item = &Expr> {
    let passed = entry
        .get("providers")
        .filter(|_| entry.name == "module")
        .into_iter()
        .flat_map(Expr::pairs);
    let own = [entry]
        .into_iter()
        .chain(entry.all("data"))
        .filter(|it| it.name != "module");
    let aliased = own
        .filter_map(|it| it.get("provider"))
        .filter(|it| !it.parts.is_empty());
    passed.map(|pair| pair.1).chain(aliased)
}

/// A stack has no caller, and the engine could not plan it either.
pub fn refuse_aliases_from_a_caller(stack: &Configuration) -> crate::Result<()> {
    match inherited_providers(stack).iter().find(|it| it.labels.len() > 1) {
        Some(provider) => Err(provider.place.error(format!(
            "only a caller can supply `{}`, so this folder is a module; convert the folder that calls it",
            provider.labels.join(".")
        ))),
        None => Ok(()),
    }
}

fn inherited_providers(configuration: &Configuration) -> Vec<Entry> {
    let mut known: HashSet<_> = configuration.all("provider").map(Entry::address).collect();
    let aliases = requirements(configuration)
        .into_iter()
        .flat_map(|(name, need)| {
            need.aliases
                .into_iter()
                .map(move |alias| (vec![name.clone(), alias], need.place.clone()))
        });
    let defaults = configuration.all("module").flat_map(|call| {
        let names = passed_providers(call)
            .filter(|it| it.parts.is_empty())
            .filter_map(Expr::dotted);
        names.map(|name| (vec![name], call.place.clone()))
    });
    let new = aliases
        .chain(defaults)
        .filter(|(labels, _)| known.insert(format!("provider.{}", labels.join("."))));
    new.map(|(labels, place)| Entry {
        labels,
        ..Entry::new(INHERITED, Content::Block(Vec::new()), place)
    })
    .collect()
}
