//! `Node::to_json` writes one element without the rest of the app, and agrees with its stack.

use iac_core::prelude::*;
use serde_json::Value;

use crate::schema::*;

fn alone(element: &impl Element) -> Value {
    serde_json::from_str(&element.node().to_json().unwrap()).unwrap()
}

#[test]
fn it_follows_changes_and_renames_between_calls() {
    let stack = stack();
    let scope = stack.scope("web");
    let first = scope.add("first", service());
    let second = stack.add("a", service().hosts([first.id()]));
    let host = || alone(&second)["resource"]["example_service"]["a"]["hosts"][0].take();
    assert_eq!(host(), "${example_service.web_first.id}");
    first.override_logical_id("renamed");
    assert_eq!(host(), "${example_service.renamed.id}");
    first.reset_override_logical_id();
    assert_eq!(host(), "${example_service.web_first.id}");
    second.set_hosts([stack.add("later", service()).id()]);
    assert_eq!(host(), "${example_service.later.id}");
}

#[test]
fn an_output_is_sensitive_through_what_it_reads() {
    let stack = stack();
    let token = stack.variable::<String>("token");
    let kept = stack.add("kept", service().hosts([stack.local("copy", &token)]));
    let output = stack.output("hosts", kept.hosts());
    assert_eq!(alone(&output)["output"]["hosts"].get("sensitive"), None);
    token.sensitive();
    assert_eq!(alone(&output)["output"]["hosts"]["sensitive"], true);
}

#[test]
fn it_has_the_overrides_of_its_stack_and_the_moves_of_its_scope() {
    let stack = stack();
    let overridden = stack.add("a", service());
    stack.add_override("resource.example_service.a.port", 80);
    let moved = stack.scope("new").moved_from("old").add("b", service());
    assert_eq!(
        alone(&overridden)["resource"]["example_service"]["a"],
        body(&stack)
    );
    assert_eq!(body(&stack)["port"], 80);
    assert_eq!(alone(&moved)["moved"], json(&stack)["moved"]);
    assert_eq!(alone(&moved)["moved"][1]["from"], "example_service.old_b");
}

#[test]
fn it_reports_its_own_mistakes_and_no_others() {
    let stack = stack();
    let token = stack.variable::<String>("token");
    let fine = stack.add("fine", service());
    let leaking = stack.add("leaking", service().hosts([&token]));
    assert!(leaking.node().to_json().is_ok());
    token.ephemeral();
    let each = stack.add_each("each", ["a"], |_, _| service());
    for (element, mistake) in [
        (leaking, "would be kept in state"),
        (stack.add("fine", service()), "is already the address"),
        (stack.add("nan", service().weight(f64::NAN)), "NaN"),
        (
            stack.add("reader", service().hosts([each.get("b").id()])),
            "has no instance",
        ),
    ] {
        let error = element.node().to_json().unwrap_err();
        assert_eq!(error.diagnostics().len(), 1, "{error}");
        assert!(error.to_string().contains(mistake), "{error}");
    }
    assert!(fine.node().to_json().is_ok());
}
