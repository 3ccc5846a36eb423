//! The security checks. Every stack here is also held to the real provider's schema.

mod compute;
mod encryption;
mod exposure;
mod identity;
mod pack;
mod ports;
mod schema;
mod secrets;
mod transport;
mod trust;
mod types;

use iac_aws_components::security;
use iac_core::prelude::*;
use iac_core::{Complete, Diagnostic, Field, Ref, Value, testing};
use iac_test_support::workspace_root;

fn stack() -> Stack {
    checked(&App::new())
}

fn checked(app: &App) -> Stack {
    let stack = app.stack("main");
    stack.add_validation(security::check);
    stack
}

/// Every warning, also those of iac-core, which a case must not raise by accident.
#[track_caller]
fn findings(stack: &Stack) -> Vec<Diagnostic> {
    schema::assert_fits(&stack.to_json().unwrap());
    testing::inspect(stack, |tree| tree.warnings().to_vec())
}

/// Asserts one finding, with this code and a remedy, that points to a call of `blamed`. Gives its message.
#[track_caller]
fn finds(stack: &Stack, code: &str, blamed: &str) -> String {
    let found = findings(stack);
    let [finding] = &found[..] else {
        panic!("expected one finding: {found:#?}")
    };
    assert_eq!(finding.code(), code, "{finding}");
    assert!(!finding.remedy().is_empty(), "{finding}");

    let at = finding.location();
    let source = std::fs::read_to_string(workspace_root().join(at.file())).unwrap();
    let line = source.lines().nth(at.line() as usize - 1).unwrap();
    let call = &line[at.column() as usize - 1..];
    assert!(
        call.starts_with(&format!("{blamed}(")),
        "{finding}\nis at {call}"
    );
    finding.message().to_owned()
}

#[track_caller]
fn finds_nothing(stack: &Stack) {
    let found = findings(stack);
    assert!(found.is_empty(), "{found:#?}");
}

/// [`finds`] for one element, where the setter `blamed` gives the faulty value.
#[track_caller]
fn fires(code: &str, blamed: &str, element: impl Value<Type: Resource, State: Complete>) -> String {
    let stack = stack();
    stack.add("it", element);
    finds(&stack, code, blamed)
}

/// The same for a faulty default, which is blamed on the call that adds the element.
#[track_caller]
fn fires_by_default(code: &str, element: impl Value<Type: Resource, State: Complete>) -> String {
    fires(code, "fires_by_default", element)
}

#[track_caller]
fn passes(element: impl Value<Type: Resource, State: Complete>) {
    let stack = stack();
    stack.add("it", element);
    finds_nothing(&stack);
}

/// A value that only the engine knows.
fn unknown<T: Field>() -> Ref<T::Type> {
    raw!("terraform.workspace").cast::<T>()
}

fn policy(statement: Expr<Any>) -> Expr<String> {
    func::jsonencode(value!({ "Version": "2012-10-17", "Statement": [statement] }))
}
