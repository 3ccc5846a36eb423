//! Aspects, validations and tagging.

use iac_core::prelude::*;
use iac_core::{Severity, testing};
use serde_json::json;

use crate::project::{Project, datum, json_of, refused};

#[derive(Resource)]
#[tf(resource = "cloud_bucket", provider = "acme/cloud")]
struct Bucket {
    tags: Option<Map<String>>,
}

#[derive(Resource)]
#[tf(data = "cloud_bucket", provider = "acme/cloud")]
struct FoundBucket {
    tags: Option<Map<String>>,
}

#[derive(Resource)]
#[tf(resource = "cloud_server", provider = "acme/cloud")]
struct Server {
    tags: Option<Set<String>>,
}

#[test]
fn tags_merge_with_literals_references_and_null() {
    for project in Project::all() {
        // The engine has no such provider, so the merged tags become outputs and the resources go.
        let app = project.app();
        let stack = app.stack("main");
        let shared = stack.local("shared", [("A", "1"), ("B", "2")]);
        let absent = stack.variable::<Option<Map<String>>>("absent");
        absent.default(Expr::<Map<String>>::null());
        let (forced, offered) = (stack.scope("forced"), stack.scope("offered"));
        forced.add_aspect(aspects::tags([("B", "3")]));
        offered.add_aspect(aspects::default_tags([("B", "3"), ("C", "4")]));
        forced.add("reference", Bucket::builder().tags(&shared));
        forced.add("literal", Bucket::builder().tags([("A", "1"), ("B", "2")]));
        forced.add("null", Bucket::builder().tags(&absent));
        forced.add("unset", Bucket::builder());
        forced
            .scope("inner")
            .add_aspect(aspects::tags(&shared))
            .add("it", Bucket::builder());
        offered.add("reference", Bucket::builder().tags(&shared));
        let outputs = stack.clone();
        stack.add_validation(move |node| {
            if let Some(tags) = node.input("tags") {
                outputs.output(node.logical_id(), tags);
            }
        });
        stack
            .add_override("resource", Expr::null())
            .add_override("terraform.required_providers", Expr::null());
        app.synth().unwrap();
        let expected = json!({
            "forced_reference": { "A": "1", "B": "3" }, "forced_literal": { "A": "1", "B": "3" },
            "forced_null": { "B": "3" }, "forced_unset": { "B": "3" }, "forced_inner_it": { "A": "1", "B": "2" },
            "offered_reference": { "A": "1", "B": "2", "C": "4" },
        });
        assert_eq!(project.deploy("main"), expected);
    }
}

#[test]
fn tags_touch_only_resources_in_the_scope_whose_tags_are_a_map() {
    let stack = App::new().stack("main");
    let scope = stack.scope("in");
    scope.add_aspect(aspects::tags([("Team", "core")]));
    scope.add_count("many", 2, |_| Bucket::builder());
    scope.add("found", FoundBucket::builder());
    scope.add("server", Server::builder());
    scope.add("plain", datum(1));
    stack.add("out", Bucket::builder());
    let written = json_of(&stack);
    assert_eq!(
        written["resource"]["cloud_bucket"]["in_many"]["tags"],
        json!({ "Team": "core" })
    );
    assert_eq!(written.to_string().matches("Team").count(), 1);
}

#[test]
fn each_synthesis_starts_from_the_tree_as_it_was_built() {
    let stack = App::new().stack("main");
    let thing = stack.add("thing", datum(1));
    let scope = stack.clone();
    stack.add_aspect(move |node| {
        if let Some(input) = node.input("input") {
            node.set("input", list![input]).prevent_destroy();
            if node.id() == "thing" {
                scope.add("backup", datum(2));
            }
        }
    });
    let written = json_of(&stack);
    assert_eq!(
        written["resource"]["terraform_data"]["backup"],
        json!({ "input": [2], "lifecycle": { "prevent_destroy": true } })
    );
    assert_eq!(
        written["resource"]["terraform_data"]["thing"]["input"],
        json!([1])
    );
    assert_eq!(json_of(&stack), written);
    assert!(!thing.node().meta_arguments().prevent_destroy && stack.nodes().len() == 1);
}

#[test]
fn validations_see_what_aspects_did_and_report_at_the_elements_line() {
    let project = Project::any();
    let app = project.app();
    let stack = app.stack("main");
    stack.add_validation(|node| match node.input("tags") {
        None if node.resource_type() == Some("cloud_bucket") => node.error("a bucket needs tags"),
        Some(_) => node.warn(format!("{} is tagged", node.address())),
        None => {}
    });
    stack
        .scope("tagged")
        .add_aspect(aspects::tags([("A", "1")]))
        .add("logs", Bucket::builder());
    let synthesis = app.synth().unwrap();
    let [warning] = synthesis.warnings() else {
        panic!("{synthesis:?}")
    };
    assert_eq!(
        (warning.severity(), warning.message()),
        (Severity::Warning, "cloud_bucket.tagged_logs is tagged")
    );
    testing::inspect(&stack, |tree| {
        assert_eq!(tree.warnings(), synthesis.warnings())
    });

    let (_, line) = (stack.add("bare", Bucket::builder()), line!());
    let error = app.synth().unwrap_err();
    let mistake = &error.diagnostics()[0];
    assert_eq!(
        (mistake.message(), mistake.path(), mistake.location().line()),
        ("a bucket needs tags", "main/bare", line)
    );
}

#[test]
fn runaway_and_mistaken_aspects_are_refused() {
    let check = |text: &str, aspect: fn(&Stack, &Node)| {
        let stack = App::new().stack("main");
        stack.add("a", datum(1));
        let inner = stack.clone();
        stack.add_aspect(move |node| aspect(&inner, node));
        refused(&stack, text);
    };
    check("keep adding elements", |stack, node| {
        drop(stack.add(format!("{}a", node.id()), datum(1)))
    });
    check("has no argument `tags`", |_, node| _ = node.set("tags", 1));
    check("added during synthesis", |stack, _| {
        _ = stack.add_aspect(|_| {})
    });
    check("cannot synthesize its own app", |stack, node| {
        node.error(stack.to_json().unwrap_err().to_string())
    });
}
