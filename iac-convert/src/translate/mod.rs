//! From the source and its types to the Rust model, and from there to a package's files.

mod builders;
mod calls;
mod declarations;
mod elements;
mod functions;
mod literals;
mod loops;
mod meta;
mod names;
mod operators;
mod plan;
mod references;
mod settings;
mod state;
mod translator;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use iac_codegen::outline::unraw;

use self::functions::{Role, Translated};
use self::names::Names;
use self::plan::Plan;
use self::translator::Translator;
use crate::model::{Code, File, Function, Item, Program, Statement};
use crate::read::{Configuration, Entry};
use crate::types::Catalog;
use crate::types::builtin::REMOTE_STATE;
use crate::{Result, print};

const PRELUDE: &str = "iac_core::prelude::*";

/// The Rust modules of a package, by path.
struct Package<'a> {
    catalog: &'a Catalog,
    modules: BTreeMap<String, File>,
    program: Program,
}

impl Catalog {
    /// The program that writes what the project says.
    pub fn translate(&self) -> Result<Program> {
        self.project
            .stacks
            .iter()
            .try_for_each(plan::refuse_aliases_from_a_caller)?;
        let mut package = Package::new(self);
        self.project
            .modules
            .iter()
            .try_for_each(|it| package.add(it, Role::Module))?;
        self.project
            .stacks
            .iter()
            .try_for_each(|it| package.add(it, Role::Stack))?;
        let root = package.modules.entry("crate".to_owned()).or_default();
        root.imports.insert(PRELUDE.to_owned());
        root.items.insert(0, Item::Function(self.main()));
        package.declare_all()?;
        Ok(package.print())
    }

    /// Items to paste into a program, as its only file.
    pub fn translate_snippet(&self) -> Result<Program> {
        let mut package = Package::new(self);
        self.project
            .stacks
            .iter()
            .try_for_each(|it| package.add(it, Role::Snippet))?;
        self.supply(&mut package.program)?;
        Ok(package.print())
    }

    fn main(&self) -> Function {
        let mut statements = vec![Statement::new(
            Some("app".to_owned()),
            Code::call("App::new", []),
        )];
        for stack in &self.project.stacks {
            let home = self.home(&stack.folder);
            let define = format!("{}::define", home.module);
            let stack = Code::Prefix(
                "&",
                Code::atom("app")
                    .method("stack", [Code::text(&home.id)])
                    .into(),
            );
            statements.push(Statement::new(
                None,
                Code::call(define.trim_start_matches("crate::"), [stack]),
            ));
        }
        statements.push(Statement::new(None, Code::atom("app.synth()?")));
        let (signature, result) = (
            "fn main() -> iac_core::Result<()>".to_owned(),
            Some("Ok(())".to_owned()),
        );
        Function {
            signature,
            statements,
            result,
            ..Function::default()
        }
    }
}

impl<'a> Package<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            modules: BTreeMap::new(),
            program: Program::default(),
        }
    }

    fn add(&mut self, configuration: &Configuration, role: Role) -> Result<()> {
        let plan = Plan::new(configuration);
        let names = Names::new(&plan, self.catalog.taken_modules());
        let mut translator = Translator::new(self.catalog, configuration, &plan, &names);
        let Translated { items, children } = translator.translate(role)?;
        let Translator {
            home,
            mut imports,
            fallbacks,
            tally,
            ..
        } = translator;
        for (name, items) in children {
            let file = File {
                items,
                imports: BTreeSet::from(["super::*".to_owned()]),
                ..File::default()
            };
            self.modules
                .insert(format!("{}::{name}", home.module), file);
        }
        imports.insert(PRELUDE.to_owned());
        self.modules.insert(
            home.module.clone(),
            File {
                items,
                imports,
                ..File::default()
            },
        );
        self.program.fallbacks.extend(fallbacks);
        let entries = configuration
            .entries
            .iter()
            .filter(|it| !matches!(&*it.name, "variable" | "terraform"));
        let is_argument = |it: &&Entry| {
            !matches!(it.content, crate::read::Content::Block(_)) && it.name != "description"
        };
        self.program.tally.arguments += entries
            .flat_map(Entry::descendants)
            .filter(is_argument)
            .count();
        self.program.tally.lines += configuration.lines;
        self.program.tally.with_cast += tally.with_cast;
        self.program.tally.with_raw += tally.with_raw;
        Ok(())
    }

    fn declare_all(&mut self) -> Result<()> {
        let [providers, modules] = self.catalog.supply(&mut self.program)?;
        let generated = providers
            .iter()
            .map(|it| format!("crate::providers::{it}"))
            .chain(modules.iter().map(|it| format!("crate::modules::{it}")));
        for path in generated.chain(self.modules.keys().cloned().collect::<Vec<_>>()) {
            self.declare(&path);
        }
        Ok(())
    }

    fn print(mut self) -> Program {
        let mut sources = self
            .catalog
            .project
            .configurations()
            .flat_map(|it| &it.entries)
            .flat_map(Entry::descendants);
        if sources.any(|it| it.name == "data" && it.label(0) == "terraform_remote_state") {
            let root = self.modules.entry("crate".to_owned()).or_default();
            root.imports
                .retain(|it| !it.starts_with(&format!("crate::{REMOTE_STATE}")));
            root.items.push(Item::Struct(declarations::remote_state()));
        }
        for (path, file) in &self.modules {
            let folder = Vec::from_iter(path.split("::").skip(1).map(unraw)).join("/");
            let name = match (&*folder, file.modules.is_empty()) {
                ("", _) => "src/main.rs".to_owned(),
                (_, true) => format!("src/{folder}.rs"),
                (_, false) => format!("src/{folder}/mod.rs"),
            };
            self.program.files.insert(name, print::file(file));
        }
        self.program.fallbacks.sort();
        self.program.fallbacks.dedup();
        self.program
    }

    /// Adds the `mod` lines that lead to a module.
    fn declare(&mut self, path: &str) {
        if let Some((parent, name)) = path.rsplit_once("::") {
            let is_listed = matches!(
                parent,
                "crate::providers" | "crate::modules" | "crate::stacks"
            );
            // A source file can be called like its folder.
            let lint = if parent.ends_with(&format!("::{name}")) {
                "#[allow(clippy::module_inception)]\n"
            } else {
                ""
            };
            let line = format!("{lint}{}mod {name};", if is_listed { "pub " } else { "" });
            self.modules
                .entry(parent.to_owned())
                .or_default()
                .modules
                .insert(line);
            self.declare(parent);
        }
    }
}
