//! Every struct that a project's blocks will be.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use iac_codegen::outline::Namespace;

use super::arguments::settle_json;
use super::constraint::Objects;
use super::modules::{Binding, Home};
use super::providers::{Provider, Providers, TAKEN_MODULES};
use super::schemas::Schemas;
use super::{Struct, builtin};
use crate::model::Program;
use crate::read::{Configuration, Content, Entry, ModuleSource, Project, provider_of};
use crate::{Place, Result};

/// A project, with the types of its providers and modules.
pub struct Catalog {
    pub(crate) project: Project,
    pub(crate) objects: Objects,
    providers: Providers,
    homes: HashMap<String, Home>,
    bindings: BTreeMap<ModuleSource, Binding>,
    builtin: [Option<Rc<Struct>>; 2],
}

const BUILTIN: [(&str, &str); 2] = [
    ("resource", "terraform_data"),
    ("data", "terraform_remote_state"),
];

impl Catalog {
    /// Fetches what the project needs.
    pub fn new(project: Project, schemas: &Schemas) -> Result<Self> {
        let (mut objects, mut homes, mut bindings) =
            (Objects::new(), HashMap::new(), BTreeMap::new());
        let (mut modules, mut stacks) = (Namespace::default(), Namespace::default());
        let providers = Providers::new(&project, schemas)?;
        for name in providers
            .module_names()
            .chain(TAKEN_MODULES.iter().copied())
        {
            modules.reserve(name);
        }
        for module in &project.modules {
            homes.insert(
                module.folder.clone(),
                Home::of_module(module, &mut modules, &mut objects)?,
            );
        }
        for stack in &project.stacks {
            homes.insert(
                stack.folder.clone(),
                Home::of_stack(&project, stack, &mut stacks, &mut objects)?,
            );
        }
        for caller in project.configurations() {
            for call in caller.all("module") {
                let source = ModuleSource::of(call, &caller.folder)?;
                let is_converted =
                    matches!(&source, ModuleSource::Local(it) if project.module(it).is_some());
                if !is_converted && !bindings.contains_key(&source) {
                    let binding = Binding::new(
                        &source,
                        &project,
                        schemas,
                        &mut modules,
                        &mut objects,
                        &call.place,
                    )?;
                    bindings.insert(source, binding);
                }
            }
        }
        let builtin = BUILTIN.map(|(kind, name)| builtin::resource(kind, name).map(Rc::new));
        let mut catalog = Self {
            providers,
            project,
            objects,
            homes,
            bindings,
            builtin,
        };
        let settled = |all: &[Configuration]| {
            all.iter()
                .cloned()
                .map(|it| catalog.settled(it))
                .collect::<Result<_>>()
        };
        (catalog.project.stacks, catalog.project.modules) = (
            settled(&catalog.project.stacks)?,
            settled(&catalog.project.modules)?,
        );
        Ok(catalog)
    }

    /// A configuration without any JSON left in it.
    pub(crate) fn settled(&self, mut configuration: Configuration) -> Result<Configuration> {
        for entry in &mut configuration.entries {
            let blocks = match entry {
                Entry {
                    name,
                    content: Content::Block(body),
                    ..
                } if name == "check" => &mut body[..],
                other => std::slice::from_mut(other),
            };
            for block in blocks.iter_mut().filter(|it| {
                it.descendants()
                    .any(|it| matches!(it.content, Content::Json(_)))
            }) {
                let structure = self.structure(&configuration.folder, block)?;
                settle_json(block, &structure)?;
            }
        }
        Ok(configuration)
    }

    /// The project that it was made for.
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn home(&self, folder: &str) -> &Home {
        &self.homes[folder]
    }

    pub(crate) fn provider(&self, folder: &str, name: &str, place: &Place) -> Result<&Provider> {
        self.providers
            .get(folder, name)
            .ok_or_else(|| place.error(format!("there is no provider `{name}`")))
    }

    /// The struct of a resource, data source, ephemeral resource, module call or provider in `folder`.
    pub(crate) fn structure(&self, folder: &str, entry: &Entry) -> Result<Rc<Struct>> {
        let (kind, name, place) = (&*entry.name, entry.label(0), &entry.place);
        let builtin = BUILTIN
            .iter()
            .position(|it| *it == (kind, name))
            .and_then(|at| self.builtin[at].clone());
        match (kind, builtin) {
            (_, Some(builtin)) => Ok(builtin),
            ("provider", _) => self
                .provider(folder, name, place)?
                .structure(kind, "", place),
            ("module", _) => match ModuleSource::of(entry, folder)? {
                ModuleSource::Local(it) if self.project.module(&it).is_some() => {
                    Ok(self.home(&it).inputs.clone())
                }
                source => {
                    let binding = self
                        .bindings
                        .get(&source)
                        .ok_or_else(|| place.error("the project has no such module"));
                    Ok(binding?.structure.clone())
                }
            },
            _ => self
                .provider(folder, provider_of(entry).unwrap_or_default(), place)?
                .structure(kind, name, place),
        }
    }

    /// The names that a module of the program's own must not hide.
    pub(crate) fn taken_modules(&self) -> impl Iterator<Item = &str> {
        let bindings = self.bindings.values().map(|it| &*it.module);
        self.providers
            .module_names()
            .chain(bindings)
            .chain(TAKEN_MODULES.iter().copied())
    }

    /// Adds what was generated, and gives the Rust modules of the providers and of the modules among that.
    pub(crate) fn supply(&self, program: &mut Program) -> Result<[Vec<String>; 2]> {
        self.bindings
            .values()
            .try_for_each(|it| it.supply(program))?;
        let modules = self.bindings.values().map(|it| it.module.clone()).collect();
        Ok([self.providers.supply(program)?, modules])
    }
}
