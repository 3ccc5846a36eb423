//! iac-core is a one-way pipeline: a layer names only the layers before it.

mod rules;
mod scan;

use std::fs;
use std::path::Path;

use rules::violations;

/// The modules at the top of `src`, in order.
const LAYERS: &[&str] = &[
    "base",
    "ledger",
    "schema",
    "model",
    "evaluate",
    "document",
    "print",
    "resolve",
    "marks",
    "check",
    "lint",
    "synth",
    "yaml",
    "typed",
    "backend",
    "provisioner",
    "asset",
    "app",
    "kubernetes",
    "testing",
    "aspects",
    "bounds",
    "private",
];

/// The files under `folder`, each as its path from `src` and its text.
fn read_sources(folder: &Path, prefix: &str, found: &mut Vec<(String, String)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            read_sources(&entry.path(), &format!("{name}/"), found);
        } else if name.ends_with(".rs") {
            found.push((name, fs::read_to_string(entry.path()).unwrap()));
        }
    }
}

#[test]
fn the_source_keeps_to_its_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    read_sources(&source, "", &mut files);
    files.sort();
    for layer in LAYERS {
        let is_in_layer = |path: &str| path.split(['/', '.']).next() == Some(layer);
        let exists = files.iter().any(|(path, _)| is_in_layer(path));
        assert!(exists, "the layer `{layer}` has no file");
    }
    let found = violations(LAYERS, &files);
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

/// What is wrong with `text` as the file `path`, in a crate with the layers `low`, `middle` and
/// `high`, where `low` has the struct `Term`.
fn judged(path: &str, text: &str) -> Vec<String> {
    let files = [("low/mod.rs", "pub struct Term;"), (path, text)];
    let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
    violations(&["low", "middle", "high"], &files)
}

#[test]
fn a_path_to_a_later_layer_fails() {
    for code in [
        "use crate::high::App;",
        "use crate::{low::Term, high::{App, Stack}};",
        "use super::super::high::App;",
        "mod inner { use super::super::super::high::App; }",
        "fn run() { let _ = vec![crate::high::App::new()]; }",
        "fn run(_: iac_core::high::App) {}",
        "macro_rules! app { () => { $crate::high::App } }",
    ] {
        let mut found = judged("middle/job.rs", &format!("//! A job.\n\n{code}"));
        found.dedup();
        let expected = "src/middle/job.rs:3: `middle` names the later layer `high`";
        assert_eq!(found, [expected], "{code}");
    }
}

#[test]
fn an_import_through_the_root_fails() {
    for (code, name) in [
        ("use crate::Term;", "Term"),
        ("use crate::{low, Term};", "Term"),
        ("use super::prelude::*;", "prelude"),
        ("use crate::*;", "*"),
        ("use crate as root;", "self"),
        ("fn run() { crate::__private::run() }", "__private"),
    ] {
        let expected = format!(
            "src/high/mod.rs:2: `crate::{name}` goes through the root's re-exports; name the layer that defines it"
        );
        assert_eq!(judged("high/mod.rs", &format!("\n{code}")), [expected]);
    }
}

#[test]
fn an_inherent_impl_outside_its_types_layer_fails() {
    for (code, name) in [
        ("use crate::low::Term;\nimpl Term {}", "Term"),
        ("\n#[doc(hidden)] impl crate::low::Term {}", "Term"),
        ("use crate::low::*;\nimpl<F: Fn() -> u8> Term<F> {}", "Term"),
        ("use crate::low::Term as Own;\nimpl Own {}", "Own"),
        (
            "use crate::low::Term; mod other { struct Term; }\nimpl Term {}",
            "Term",
        ),
    ] {
        let expected =
            format!("src/high.rs:2: `impl {name}` is in `high`, which does not define that type");
        assert_eq!(judged("high.rs", code), [expected], "{code}");
    }
}

#[test]
fn a_module_that_is_not_listed_fails() {
    let expected = "src/extra/mod.rs:1: `extra` is not in the list of layers";
    assert_eq!(judged("extra/mod.rs", ""), [expected]);
}

#[test]
fn earlier_layers_trait_impls_and_documentation_pass() {
    let code = r#"
        /// See [`crate::high::App`].
        use crate::low::Term;
        use super::sibling::Job;
        pub(crate) struct Own;
        impl Own {}
        impl From<Own> for Term {}
        fn terms() -> impl Iterator<Item = Term> { "crate::high" }
        macro_rules! exported { () => { $crate::__private::run() } }
    "#;
    assert_eq!(judged("middle/job.rs", code), [""; 0]);
}
