//! Where each stack and module is in the program, and the structs of the modules that stay HCL.

use std::rc::Rc;

use iac_codegen::ModuleGenerator;
use iac_codegen::outline::{Namespace, remote_name, unraw};

use super::Struct;
use super::constraint::Objects;
use super::schemas::Schemas;
use crate::model::Program;
use crate::read::{Configuration, ModuleSource, Project};
use crate::{Place, Result};

/// A stack or a module that becomes Rust.
pub struct Home {
    /// A stack's id, or a module's name.
    pub id: String,
    /// Such as `crate::modules::network`.
    pub module: String,
    /// Its variables. For a module, this is the struct that is added.
    pub inputs: Rc<Struct>,
}

/// The generated struct of a module that stays HCL.
pub struct Binding {
    pub module: String,
    pub structure: Rc<Struct>,
    generator: ModuleGenerator,
    /// The arguments of `cargo iac generate module` for it.
    arguments: String,
}

impl Home {
    pub fn of_module(
        module: &Configuration,
        names: &mut Namespace,
        objects: &mut Objects,
    ) -> Result<Self> {
        let (parent, id) = last_names(&module.folder);
        let path = format!("crate::modules::{}", names.file(id));
        let name = objects.name(&[id, &format!("{parent} {id}"), &format!("{id} module")]);
        Self::new(module, id.to_owned(), path, name, objects)
    }

    pub fn of_stack(
        project: &Project,
        stack: &Configuration,
        names: &mut Namespace,
        objects: &mut Objects,
    ) -> Result<Self> {
        let id = stack_id(project, stack);
        let path = match project.stacks.len() {
            1 => "crate".to_owned(),
            _ => format!("crate::stacks::{}", names.file(&id)),
        };
        Self::new(stack, id, path, "Inputs".to_owned(), objects)
    }

    fn new(
        configuration: &Configuration,
        id: String,
        module: String,
        name: String,
        objects: &mut Objects,
    ) -> Result<Self> {
        let fields = objects.of_variables(configuration, &module, &id)?;
        let import = Some(format!("{module}::{name}"));
        Ok(Self {
            id,
            module,
            inputs: Rc::new(Struct {
                path: Some(name),
                import,
                ..Struct::of(fields)
            }),
        })
    }
}

/// The last name of a path, after the one before.
fn last_names(path: &str) -> (&str, &str) {
    let mut names = path.rsplit('/');
    let last = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), last)
}

/// The folder's name, or its whole path if another stack's folder has that name too.
fn stack_id(project: &Project, stack: &Configuration) -> String {
    let root = project.root.canonicalize().unwrap_or_default();
    let short = |stack: &Configuration| match &*stack.folder {
        "" => root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        folder => last_names(folder).1.to_owned(),
    };
    let namesakes = project
        .stacks
        .iter()
        .filter(|it| short(it).eq_ignore_ascii_case(&short(stack)));
    let name = if namesakes.count() > 1 && !stack.folder.is_empty() {
        stack.folder.clone()
    } else {
        short(stack)
    };
    let id = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
    match id.trim_matches('-') {
        "" => "main".to_owned(),
        id => id.to_owned(),
    }
}

impl Binding {
    pub fn new(
        source: &ModuleSource,
        project: &Project,
        schemas: &Schemas,
        names: &mut Namespace,
        objects: &mut Objects,
        place: &Place,
    ) -> Result<Self> {
        let (folder, spelt, version) = match source {
            ModuleSource::Local(path) if path == ".." || path.starts_with("../") => {
                (project.root.join(path), path.clone(), None)
            }
            ModuleSource::Local(path) => (project.root.join(path), format!("./{path}"), None),
            ModuleSource::Remote(source, version) => {
                let folder = schemas.registry.module(source, version.as_deref());
                (
                    folder.map_err(|it| place.error(it))?,
                    source.clone(),
                    version.clone(),
                )
            }
        };
        let id = match source {
            ModuleSource::Local(_) => folder
                .canonicalize()
                .unwrap_or_default()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            ModuleSource::Remote(source, _) => remote_name(source).to_owned(),
        };
        let (module, name) = (
            names.file(&id),
            objects.name(&[&id, &format!("{id} module")]),
        );
        let pinned = version
            .as_ref()
            .map_or(String::new(), |it| format!(" --version '{it}'"));
        let arguments = format!("'{spelt}'{pinned} --name {name}");
        let mut generator = ModuleGenerator::from_folder(folder)
            .map_err(|it| place.error(it))?
            .source(spelt)
            .name(&name);
        if let Some(version) = version {
            generator = generator.version(version);
        }
        let outline = generator.outline(&format!("crate::modules::{module}"));
        let structure = Rc::new(outline.map_err(|it| place.error(it))?);
        Ok(Self {
            module,
            structure,
            generator,
            arguments,
        })
    }

    pub fn supply(&self, program: &mut Program) -> Result<()> {
        let folder = format!("src/modules/{}", unraw(&self.module));
        program.commands.push(format!(
            "cargo iac generate module {} --out {folder}",
            self.arguments
        ));
        for (path, text) in self
            .generator
            .generate()
            .map_err(|it| Place::whole(&folder).error(it))?
            .iter()
        {
            program
                .bindings
                .insert(format!("{folder}/{path}"), text.to_owned());
        }
        Ok(())
    }
}
