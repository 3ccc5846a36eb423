//! The root folders that are converted, and the local modules that go with them.

use std::path::{Path, PathBuf};

use super::{Configuration, Entry, Expr};
use crate::{Place, Result};

/// Modules within modules. The engine's own paths give out not far beyond.
const MAX_NESTING: usize = 32;

/// Terraform source that becomes one program.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) root: PathBuf,
    pub(crate) is_tofu: bool,
    pub(crate) stacks: Vec<Configuration>,
    /// Those that become Rust, each after the ones that it calls.
    pub(crate) modules: Vec<Configuration>,
}

/// Where a module call leads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModuleSource {
    /// A folder, from the project's root.
    Local(String),
    /// A source, and its version.
    Remote(String, Option<String>),
}

impl ModuleSource {
    pub fn of(call: &Entry, folder: &str) -> Result<Self> {
        let literal = |value: &Expr| {
            value.as_printed().ok_or_else(|| {
                call.place
                    .on_line(value.line)
                    .error("a module's source and version must be plain text for iac")
            })
        };
        let source = literal(call.need("source")?)?;
        let slashed = source.replace('\\', "/");
        Ok(
            match matches!(slashed.split('/').next(), Some("." | "..")) {
                true => Self::Local(relative_to_root(folder, &slashed)),
                false => Self::Remote(source, call.get("version").map(literal).transpose()?),
            },
        )
    }
}

/// `path`, which starts from `folder`, as the shortest path from the project's root.
pub fn relative_to_root(folder: &str, path: &str) -> String {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.join("/")
}

impl Project {
    /// Reads the root `folders`, which start from `root`, as OpenTofu or else Terraform does. The
    /// modules inside them go along, unless it `keeps_modules`.
    pub fn read(
        root: &Path,
        folders: &[String],
        is_tofu: bool,
        keeps_modules: bool,
    ) -> Result<Self> {
        let real_root = root.canonicalize().unwrap_or_default();
        let is_converted = |module: &str| {
            // A link leads to a module that others may share.
            let is_own = root
                .join(module)
                .canonicalize()
                .is_ok_and(|it| it == real_root.join(module));
            !keeps_modules && is_own && folders.iter().any(|it| Path::new(module).starts_with(it))
        };
        Self::read_from(root, root, folders, is_tofu, &is_converted)
    }

    /// Reads a converted project's former files, which are under `originals`.
    pub fn read_originals(
        root: &Path,
        originals: &Path,
        folders: &[String],
        modules: &[String],
        is_tofu: bool,
    ) -> Result<Self> {
        Self::read_from(root, originals, folders, is_tofu, &|module| {
            modules.iter().any(|it| it == module)
        })
    }

    fn read_from(
        root: &Path,
        base: &Path,
        folders: &[String],
        is_tofu: bool,
        is_converted: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut project = Self {
            root: root.to_owned(),
            is_tofu,
            stacks: Vec::new(),
            modules: Vec::new(),
        };
        for folder in folders {
            let stack = Configuration::read(base, folder, is_tofu)?;
            project.add_modules(&stack, base, is_converted, &mut vec![folder.clone()])?;
            project.stacks.push(stack);
        }
        match folders.iter().find(|it| project.module(it).is_some()) {
            Some(both) => Err(Place::whole(&format!("./{both}")).error("another folder calls this one as a module, so it cannot be a stack too; leave it out")),
            None => Ok(project),
        }
    }

    fn add_modules(
        &mut self,
        caller: &Configuration,
        base: &Path,
        is_converted: &dyn Fn(&str) -> bool,
        open: &mut Vec<String>,
    ) -> Result<()> {
        for call in caller.all("module") {
            let ModuleSource::Local(folder) = ModuleSource::of(call, &caller.folder)? else {
                continue;
            };
            if open.contains(&folder) {
                return Err(call.place.error("this module calls itself"));
            } else if open.len() > MAX_NESTING {
                return Err(call
                    .place
                    .error(format!("modules are nested more than {MAX_NESTING} deep")));
            } else if is_converted(&folder) && self.module(&folder).is_none() {
                let module = Configuration::read(base, &folder, self.is_tofu)?;
                open.push(folder);
                self.add_modules(&module, base, is_converted, open)?;
                open.pop();
                self.modules.push(module);
            }
        }
        Ok(())
    }

    pub(crate) fn module(&self, folder: &str) -> Option<&Configuration> {
        self.modules.iter().find(|it| it.folder == folder)
    }

    pub(crate) fn configurations(&self) -> impl Iterator<Item = &Configuration> {
        self.modules.iter().chain(&self.stacks)
    }

    /// The folders of the modules that become Rust, from the root.
    pub fn module_folders(&self) -> Vec<String> {
        self.modules.iter().map(|it| it.folder.clone()).collect()
    }

    /// The folders of the stacks and of those modules.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.configurations().map(|it| &*it.folder)
    }

    /// The files that the program takes the place of, from the root.
    pub fn files(&self) -> Vec<&str> {
        self.configurations()
            .flat_map(|it| &it.files)
            .map(String::as_str)
            .collect()
    }

    /// The local modules outside the root that it needs at any depth, from the root.
    pub fn outside_modules(&self) -> Result<Vec<String>> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.configurations().cloned()));
        while let Some(caller) = pending.pop() {
            for call in caller.all("module") {
                if let ModuleSource::Local(folder) = ModuleSource::of(call, &caller.folder)?
                    && !found.contains(&folder)
                {
                    pending.push(Configuration::read(&self.root, &folder, self.is_tofu)?);
                    found.push(folder);
                }
            }
        }
        found.retain(|it| Path::new(it).starts_with(".."));
        Ok(found)
    }

    /// Where a stack names a backend.
    pub fn backends(&self) -> Vec<&Place> {
        let backends = self
            .stacks
            .iter()
            .flat_map(|it| it.settings("backend").chain(it.settings("cloud")));
        backends.map(|it| &it.place).collect()
    }

    /// Each comment of the source, without its markers.
    pub fn comments(&self) -> Vec<&str> {
        let entries = self.configurations().flat_map(|it| &it.entries);
        entries
            .flat_map(Entry::all_comments)
            .map(|it| &**it)
            .collect()
    }
}
