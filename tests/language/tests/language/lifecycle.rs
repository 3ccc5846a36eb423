//! `depends_on`, `lifecycle`, conditions and checks.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::{actions, everywhere, try_plan};
use crate::schemas::{Integer, ReadFile, data};

#[test]
fn a_change_replaces_or_is_ignored_as_declared() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| {
            let version = stack.variable::<String>("release").default("1").value();
            let a = stack.add("a", data(&version));
            let steady = stack.add("steady", data("same"));
            stack.add("b", data("b")).replace_triggered_by(&a);
            stack
                .add("c", data("c"))
                .replace_triggered_by((steady.id(), a.input()))
                .create_before_destroy();
            stack
                .add("unaffected", data("d"))
                .replace_triggered_by(&steady);

            let each = stack.add_each(
                "each",
                map! { "x" => version, "y" => "same" },
                |_, value| data(value),
            );
            let followers = stack.add_each("follower", ["x", "y"], |key, _| data(key));
            followers.replace_triggered_by(each.get(followers.key()));

            let number = || {
                Integer::builder()
                    .min(1)
                    .max(func::tonumber(&version) + 9)
                    .keepers([("a.b", &version)])
            };
            stack.add("all", number()).ignore_changes(|it| it);
            stack
                .add("both", number())
                .ignore_changes(|it| (it.max(), it.keepers().get("a.b")));
            stack.add("half", number()).ignore_changes(|it| it.max());
            stack
                .add_count("counted", 1, |_| data(&version))
                .ignore_changes(|it| it.input())
                .prevent_destroy();
        });
        runner.apply();
        let replace = ["delete", "create"];
        let expected = json!({
            "terraform_data.a": ["update"],
            "terraform_data.b": replace,
            "terraform_data.c": ["create", "delete"],
            "terraform_data.each[\"x\"]": ["update"],
            "terraform_data.follower[\"x\"]": replace,
            "random_integer.half": replace,
        });
        assert_eq!(
            actions(&runner.clone().env("TF_VAR_release", "2").plan()),
            expected
        );
        runner
            .raw(&["plan", "-destroy", "-no-color"])
            .failure()
            .says("terraform_data.counted[0] has")
            .says("prevent_destroy");
    });
}

#[test]
fn depending_on_a_scope_depends_on_all_in_it() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            let network = stack.scope("network");
            let each = stack.add_each("each", ["a"], |key, _| data(key));
            let last = stack.add("last", data(0));
            last.depends_on(&network).depends_on(&each.get("a"));
            network.add("first", data(1));
            network.scope("inner").add_count("second", 2, data);
            network.output("unrelated", 1).depends_on(&last);
            stack.add("apart", data(2));
        });
        let state = runner.apply().state();
        let mut resources = state["values"]["root_module"]["resources"]
            .as_array()
            .unwrap()
            .iter();
        let last = resources
            .find(|resource| resource["name"] == "last")
            .unwrap();
        let expected = [
            "terraform_data.each",
            "terraform_data.network_first",
            "terraform_data.network_inner_second",
        ];
        assert_eq!(last["depends_on"], json!(expected));
    });
}

#[test]
fn conditions_stop_a_run_and_checks_warn() {
    everywhere(&["local"], |project| {
        project.write("health.txt", "down");
        let runner = project.synth(|stack| {
            let broken = stack.variable::<String>("broken").default("").value();
            let first = stack.add("first", data(1));
            first.precondition(
                broken.not_equals("before"),
                template!("Broken {broken}, ${{here}}."),
            );
            first.precondition(func::fileexists("health.txt"), "The file is missing.");
            let each = stack.add_each("each", ["a", "b"], |key, _| {
                data(template!("{key}{broken}"))
            });
            each.postcondition(
                |it| it.input().not_equals("bbefore"),
                template!("Instance {} is wrong.", each.key()),
            );
            stack
                .output("late", 1)
                .precondition(broken.not_equals("before"), "The output is wrong.");

            stack
                .check("simple", first.output().equals(2), "It is not two.")
                .assert(first.id().not_equals(""), "It has no id.");
            let check = stack.empty_check("health");
            let file = check.data(
                "health",
                ReadFile::builder().filename(project_path("health.txt")),
            );
            check.assert(
                file.content().equals("up"),
                template!("The service is {}.", file.content()),
            );
        });
        runner
            .raw(&["apply", "-auto-approve", "-no-color"])
            .success()
            .says("It is not two.")
            .says("The service is down.")
            .never_says("It has no id.");
        try_plan(&runner, &["broken=before"])
            .failure()
            .says("Broken before, ${here}.")
            .says("Instance b is wrong.")
            .never_says("Instance a is wrong.")
            .says("The output is wrong.");
    });
}
