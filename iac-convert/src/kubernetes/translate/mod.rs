//! Objects as Rust: a module for each file, and a `main` that calls them.

mod builder;
mod comments;
mod imports;
mod labels;
mod layout;
mod literal;
mod main_file;
mod module;
mod names;
mod untyped;

use std::path::Path;

use iac_codegen::outline::{Namespace, unraw};
use iac_yaml::manifests::Source;

use self::layout::Layout;
use self::main_file::Main;
use self::module::Module;
use super::types::Types;
use crate::model::File;
use crate::{Program, print};

/// A module with one of these names would hide another, or a crate.
const TAKEN_MODULES: [&str; 6] = ["alloc", "core", "crds", "iac_kubernetes", "std", "untyped"];

pub fn program(sources: &[Source], types: &Types) -> Program {
    let layout = Layout::of(sources, types);
    let (mut program, mut main) = (Program::default(), Main::default());
    let mut module_names = Namespace::default();
    for name in TAKEN_MODULES {
        module_names.reserve(name);
    }
    for source in sources {
        program.tally.lines += source.lines;
        if source.objects.is_empty() {
            main.keep_comments(source);
            continue;
        }
        let path = Path::new(&*source.place.file);
        let name = module_names.file(names::without_ordinal(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        ));
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let title = format!("The objects of `{}`.", file_name.escape_debug());
        let file = Module::new(source, types, &layout, &mut program).file();
        program
            .files
            .insert(format!("src/{}.rs", unraw(&name)), text(&title, &file));
        main.call(&name, &layout.stacks_of(source));
    }
    if let Some(file) = untyped::file(types) {
        let title = "Kinds whose schemas are not known. `cargo iac generate crd` makes types of their CRDs.";
        program
            .files
            .insert("src/untyped.rs".to_owned(), text(title, &file));
        main.declare("untyped");
    }
    for (path, text) in types.generated.iter() {
        program
            .bindings
            .insert(format!("src/crds/{path}"), text.to_owned());
        main.declare("crds");
    }
    let title = "Deploys to the current context of the kubeconfig file.";
    program
        .files
        .insert("src/main.rs".to_owned(), text(title, &main.file(&layout)));
    program.providers.entry("kubernetes").or_default();
    program.fallbacks.sort();
    program.fallbacks.dedup();
    program
}

fn text(title: &str, file: &File) -> String {
    format!("//! {title}\n\n{}", print::file(file))
}
