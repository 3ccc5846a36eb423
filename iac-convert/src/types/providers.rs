//! For each provider: the version to take types from, and whether a bundled crate has those.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use iac_codegen::bundled::Bundled;
use iac_codegen::outline::{Namespace, unraw};

use super::schemas::{Schema, Schemas};
use super::{Struct, is_meta};
use crate::model::Program;
use crate::read::{
    Configuration, Entry, ModuleSource, Project, Requirement, locked_version, provider_of,
    requirements,
};
use crate::{Place, Result};

/// What the prelude calls its modules, and the program its own.
pub const TAKEN_MODULES: &[&str] = &[
    "aspects",
    "backend",
    "func",
    "modules",
    "path",
    "providers",
    "provisioner",
    "stacks",
    "terraform",
    "core",
    "std",
];

pub struct Provider {
    name: String,
    source: String,
    /// What the program calls its Rust module.
    module: String,
    bundled: Option<&'static Bundled>,
    schema: Rc<Schema>,
    /// By kind and name.
    used: RefCell<BTreeMap<(String, String), Rc<Struct>>>,
}

#[derive(Default)]
pub struct Providers {
    all: Vec<Rc<Provider>>,
    /// By a configuration's folder and its name there.
    known_as: HashMap<(String, String), Rc<Provider>>,
}

impl Provider {
    /// The struct of a type, or for the kind `provider` that of the configuration.
    pub fn structure(&self, kind: &str, name: &str, place: &Place) -> Result<Rc<Struct>> {
        let key = (kind.to_owned(), name.to_owned());
        if let Some(known) = self.used.borrow().get(&key) {
            return Ok(known.clone());
        }
        let outline = self
            .schema
            .generator
            .borrow()
            .outline(kind, name)
            .map_err(|it| place.error(it))?;
        let outline = outline.ok_or_else(|| {
            place.error(format!(
                "{} {} has no {kind} type `{name}`",
                self.source, self.schema.version
            ))
        })?;
        let structure = Rc::new(Struct {
            path: outline
                .path
                .as_ref()
                .map(|path| format!("{}::{path}", self.module)),
            import: Some(match self.bundled {
                Some(bundled) => format!("iac_{} as {}", bundled.name, self.module),
                None => format!("crate::providers::{}", self.module),
            }),
            ..outline
        });
        self.used.borrow_mut().insert(key, structure.clone());
        Ok(structure)
    }
}

impl Providers {
    pub fn new(project: &Project, schemas: &Schemas) -> Result<Self> {
        let (mut found, mut modules) = (Self::default(), Namespace::default());
        for name in TAKEN_MODULES {
            modules.reserve(name);
        }
        for stack in &project.stacks {
            let family = family(project, stack)?;
            let needs: Vec<_> = family
                .iter()
                .flat_map(|&it| requirements(it).into_iter().map(move |need| (it, need)))
                .collect();
            for (configuration, (name, need)) in &needs {
                let same = needs
                    .iter()
                    .filter(|(_, (_, it))| it.source.eq_ignore_ascii_case(&need.source));
                let constraints = BTreeSet::from_iter(
                    same.map(|(_, (_, it))| &*it.version)
                        .filter(|it| !it.is_empty()),
                );
                let locked = locked_version(&project.root, &stack.folder, &need.source)?;
                let (schema, bundled) = choose(
                    schemas,
                    name,
                    need,
                    locked,
                    Vec::from_iter(constraints).join(", "),
                    &family,
                )?;
                let is_same = |it: &&Rc<Provider>| {
                    (&it.name, &it.source) == (name, &need.source)
                        && Rc::ptr_eq(&it.schema, &schema)
                };
                let provider = found.all.iter().find(is_same).cloned().unwrap_or_else(|| {
                    let (name, source, module) =
                        (name.clone(), need.source.clone(), modules.file(name));
                    found.all.push(Rc::new(Provider {
                        name,
                        source,
                        module,
                        bundled,
                        schema,
                        used: RefCell::default(),
                    }));
                    found.all[found.all.len() - 1].clone()
                });
                found
                    .known_as
                    .entry((configuration.folder.clone(), name.clone()))
                    .or_insert(provider);
            }
        }
        Ok(found)
    }

    pub fn get(&self, folder: &str, name: &str) -> Option<&Provider> {
        self.known_as
            .get(&(folder.to_owned(), name.to_owned()))
            .map(|it| &**it)
    }

    pub fn module_names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|it| unraw(&it.module))
    }

    /// Adds the crates and the generated types for all that was asked for, and gives the modules of the latter.
    pub fn supply(&self, program: &mut Program) -> Result<Vec<String>> {
        let mut generated = Vec::new();
        for provider in self.all.iter().filter(|it| !it.used.borrow().is_empty()) {
            let used = provider.used.borrow();
            let types = used.keys().filter(|(kind, _)| kind != "provider");
            if let Some(bundled) = provider.bundled {
                let features = program.providers.entry(bundled.name).or_default();
                features.extend(types.filter_map(|(_, name)| bundled.feature(name)));
                continue;
            }
            let types = Vec::from_iter(types.map(|(kind, name)| format!("{kind}.{name}")));
            let chosen = if types.is_empty() {
                String::new()
            } else {
                format!(" --type {}", types.join(","))
            };
            let (source, version, module) = (
                &provider.source,
                &provider.schema.version,
                unraw(&provider.module),
            );
            program.commands.push(format!("cargo iac generate provider {source}@{version}{chosen} --out src/providers/{module}"));
            let files = provider.schema.generator.borrow_mut().generate_as(
                &provider.name,
                &provider.source,
                types,
            );
            for (path, text) in files
                .map_err(|it| Place::whole(&provider.source).error(it))?
                .iter()
            {
                program.bindings.insert(
                    format!("src/providers/{}/{path}", unraw(&provider.module)),
                    text.to_owned(),
                );
            }
            generated.push(provider.module.clone());
        }
        Ok(generated)
    }
}

/// A stack, and the converted modules that it calls at any depth.
fn family<'a>(project: &'a Project, stack: &'a Configuration) -> Result<Vec<&'a Configuration>> {
    let mut family = vec![stack];
    for next in 0.. {
        let Some(&caller) = family.get(next) else {
            break;
        };
        for call in caller.all("module") {
            if let ModuleSource::Local(folder) = ModuleSource::of(call, &caller.folder)?
                && family.iter().all(|it| it.folder != folder)
            {
                family.extend(project.module(&folder));
            }
        }
    }
    Ok(family)
}

fn choose(
    schemas: &Schemas,
    name: &str,
    need: &Requirement,
    locked: Option<String>,
    constraint: String,
    family: &[&Configuration],
) -> Result<(Rc<Schema>, Option<&'static Bundled>)> {
    let own = schemas
        .get(&need.source, locked.as_ref().unwrap_or(&constraint))
        .map_err(|it| need.place.error(it))?;
    let bundled = Bundled::named(name).filter(|_| {
        need.source
            .eq_ignore_ascii_case(&format!("hashicorp/{name}"))
    });
    let Some(bundled) = bundled.filter(|it| it.version == own.version || locked.is_none()) else {
        return Ok((own, None));
    };
    if bundled.version == own.version {
        return Ok((own, Some(bundled)));
    }
    // The engine knows whether the pins allow it. A newer version may have more than the crate.
    let pinned = [&constraint, bundled.version].join(", ");
    let has_all = |schema: &Rc<Schema>| {
        let mut entries = family
            .iter()
            .flat_map(|it| &it.entries)
            .filter(|it| provider_of(it) == Some(name));
        entries.all(|entry| {
            let outline = schema
                .generator
                .borrow()
                .outline(&entry.name, entry.label(0));
            outline.ok().flatten().is_some_and(|it| covers(&it, entry))
        })
    };
    Ok(
        match schemas
            .get(&need.source, pinned.trim_start_matches(", "))
            .ok()
            .filter(has_all)
        {
            Some(schema) => (schema, Some(bundled)),
            None => (own, None),
        },
    )
}

/// Whether a struct has a field for all that is set in `block`.
fn covers(structure: &Struct, block: &Entry) -> bool {
    block
        .body()
        .iter()
        .filter(|it| !is_meta(&block.name, &it.name))
        .all(|entry| {
            let content = entry
                .all("content")
                .next()
                .filter(|_| entry.is_dynamic())
                .unwrap_or(entry);
            structure
                .field(entry.kind())
                .is_some_and(|field| field.ty.structure().is_none_or(|it| covers(it, content)))
        })
}
