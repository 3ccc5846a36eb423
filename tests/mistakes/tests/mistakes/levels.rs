//! Codes, and allowing or denying them.

use std::collections::BTreeSet;

use iac_core::prelude::*;
use iac_core::{Finding, Severity, testing};

use crate::rules::Server;
use crate::{data, preceding_line, warns};

/// The path of each diagnostic, with `!` before an error's.
fn outcome(stack: &Stack) -> Vec<String> {
    let found = match stack.to_json() {
        Ok(_) => testing::inspect(stack, |it| it.warnings().to_vec()),
        Err(error) => error.diagnostics().to_vec(),
    };
    let mark = |severity| if severity == Severity::Error { "!" } else { "" };
    Vec::from_iter(
        found
            .iter()
            .map(|it| format!("{}{}", mark(it.severity()), it.path())),
    )
}

#[test]
fn the_innermost_level_counts() {
    let (app, wrong) = (App::new(), Server::builder().size("huge"));
    let stack = app.stack("main");
    let (strict, lax) = (stack.scope("strict"), stack.scope("lax"));
    stack.add("plain", wrong.clone());
    stack.add("plain", data(1)).allow("not-allowed");
    // It has the path of a scope, whose elements it must not speak for.
    stack.add("strict", wrong.clone()).allow("not-allowed");
    strict.add("denied", wrong.clone());
    strict.add("spared", wrong.clone()).allow("not-allowed");
    strict
        .scope("inner")
        .allow("not-allowed")
        .add("a", wrong.clone());
    lax.allow("not-allowed").add("a", wrong.clone().cores(0));
    assert_eq!(
        outcome(&stack),
        ["main/plain", "main/strict/denied", "main/lax/a"]
    );
    strict.deny("not-allowed");
    assert_eq!(
        outcome(&stack),
        ["!main/strict/denied", "main/plain", "main/lax/a"]
    );
    app.deny_warnings();
    assert_eq!(
        outcome(&stack),
        ["!main/plain", "!main/strict/denied", "!main/lax/a"]
    );
}

#[test]
fn a_denied_warning_writes_nothing_and_says_how_to_allow_it() {
    let root = tempfile::tempdir().unwrap();
    let app = App::new().root(root.path()).deny_warnings();
    app.stack("main").add("web", Server::builder().cores(0));
    let error = app.synth().unwrap_err().to_string();
    assert!(error.contains("`allow(\"out-of-range\")`"), "{error}");
    assert!(!root.path().join("iac.out").exists());
}

#[test]
fn an_error_cannot_be_allowed() {
    let stack = App::new().stack("main");
    stack.allow("duplicate-id").add("a", data(1));
    stack.add("a", data(2));
    let error = stack.to_json().unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "duplicate-id");
}

#[test]
fn a_misspelt_code_is_reported() {
    warns("misspelt-level", "did you mean `not-allowed`?", |stack| {
        stack.add("a", data(1)).allow("not_allowed").allow("my-own");
        preceding_line()
    });
}

#[test]
fn a_validation_has_a_code_a_remedy_and_the_line_of_an_argument() {
    warns("too-small", "= help: use 4", |stack| {
        stack.add_validation(|node| {
            let finding = Finding::warning("too-small", "it is too small");
            node.report(finding.remedy("use 4").argument("cores"));
        });
        stack.add("spared", Server::builder()).allow("too-small");
        let server = stack.add("web", Server::builder());
        server.set_cores(2);
        preceding_line()
    });
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let manual = include_str!("../../../../docs/checks.md");
    let (_, tables) = manual.split_once("\n## Codes").unwrap();
    let rows = tables.lines().filter_map(|it| it.strip_prefix("| `"));
    let cells = rows.filter_map(|it| it.split_once("` |"));
    let listed = BTreeSet::from_iter(cells.flat_map(|it| it.0.split("`, `")));
    assert_eq!(
        listed,
        BTreeSet::from_iter(iac_core::__private::CODES.iter().copied())
    );
}
