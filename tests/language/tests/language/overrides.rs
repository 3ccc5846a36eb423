//! Overrides of values, meta-arguments and the stack. Those of nested blocks are in `blocks`.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{actions, evaluate, everywhere};
use crate::schemas::data;

#[test]
fn any_path_is_set_replaced_or_removed_in_a_literal_and_in_a_reference() {
    let document = json!({"tags": {"a.b": 1, "c": 2}, "rules": [{"port": 1}, {"port": 2}]});
    let (tags, rules) = (&document["tags"], &document["rules"]);
    let changes = [
        ("input", json!("${all}"), json!("${all}")),
        ("input", Json::Null, Json::Null),
        (
            "input.tags[\"a.b\"]",
            json!("x"),
            json!({"tags": {"a.b": "x", "c": 2}, "rules": rules}),
        ),
        (
            "input.tags.c",
            Json::Null,
            json!({"tags": {"a.b": 1}, "rules": rules}),
        ),
        ("input.tags.absent", Json::Null, document.clone()),
        ("input.tags", Json::Null, json!({"rules": rules})),
        (
            "input.new.deep",
            json!([1]),
            json!({"tags": tags, "rules": rules, "new": {"deep": [1]}}),
        ),
        (
            "input.rules[1].port",
            json!(9),
            json!({"tags": tags, "rules": [{"port": 1}, {"port": 9}]}),
        ),
        (
            "input.rules[0]",
            Json::Null,
            json!({"tags": tags, "rules": [{"port": 2}]}),
        ),
        (
            "input.rules[2]",
            json!(3),
            json!({"tags": tags, "rules": [{"port": 1}, {"port": 2}, 3]}),
        ),
    ];
    evaluate(&[], |cases| {
        let reference = cases.later(&document);
        for (form, given) in [("literal", Expr::new(&document)), ("reference", reference)] {
            for (number, (path, value, expected)) in changes.iter().enumerate() {
                let resource = cases.stack.add(format!("{form}_{number}"), data(&given));
                cases.is(
                    resource.add_override(path, value).output(),
                    expected.clone(),
                );
            }
        }

        let unset = cases.stack.variable::<Option<Map<String>>>("unset");
        let tagged = cases.stack.add("tagged", data(&unset));
        cases.is(
            tagged
                .add_override("input.old", Expr::null())
                .add_override("input.new", "x")
                .output(),
            json!({"new": "x"}),
        );
        let each = cases.stack.add_each("each", ["k"], |_, _| data(1));
        cases.is(
            each.add_override("input", each.key()).get("k").output(),
            "k",
        );
    });
}

#[derive(Backend)]
#[tf(name = "local")]
struct PathOnly {
    path: Option<String>,
}

#[test]
fn meta_arguments_backends_and_the_stack_can_be_overridden() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            stack
                .backend(PathOnly::builder().path("own.tfstate"))
                .add_override("workspace_dir", "spaces");
            let release = stack.variable::<String>("release");
            release.add_override("default", "${1}");
            let first = stack.add("first", data(&release));
            first
                .add_override("lifecycle.ignore_changes", ["input"])
                .add_override("provisioner.local-exec.command", "echo ran > log")
                .override_logical_id("renamed");
            stack
                .add("second", data(first.output()))
                .add_override("count", 2)
                .add_override("depends_on", ["terraform_data.renamed"]);
            stack
                .add("back", data(1))
                .override_logical_id("away")
                .reset_override_logical_id();
            stack.add("dropped", data(1));
            stack
                .add_override("resource.terraform_data.dropped", Expr::null())
                .add_override("resource.terraform_data.added.input", first.output())
                .add_override("locals.answer", 42)
                .add_override(
                    "output.answer.value",
                    raw!("[local.answer, terraform_data.added.output]"),
                )
                .add_override("terraform.required_version", ">= 1.0");
        });
        runner.raw(&["workspace", "new", "other"]).success();
        assert_eq!(runner.apply().outputs(), json!({"answer": [42, "${1}"]}));
        let addresses = ["added", "back", "renamed", "second[0]", "second[1]"]
            .map(|name| format!("terraform_data.{name}\n"));
        assert_eq!(runner.raw(&["state", "list"]).stdout, addresses.concat());
        assert_eq!(project.read("iac.out/stacks/main/log"), "ran\n");
        assert!(
            project
                .root()
                .join("spaces/other/terraform.tfstate")
                .exists()
        );
        assert_eq!(
            actions(&runner.env("TF_VAR_release", "2").plan()),
            json!({})
        );
    });
}
