//! What a plan says: attributes, imports, actions and exports.

use iac_core::prelude::*;
use iac_test_support::Engine;
use serde_json::{Value, json};

use crate::site::{File, Site, datum, holder};

fn listed(changes: &Value) -> Vec<String> {
    let line =
        |change: &Value| format!("{} {}", change["action"], change["address"]).replace('"', "");
    changes.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn only_what_changes_is_shown_unless_more_is_asked_for() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |version: &str, ports: &[u16]| {
            site.synth(|app| {
                let stack = app.stack("main");
                let replaced = holder(&stack, "replaced", version);
                let policy = format!(r#"{{"a":1,"b":2,"c":3,"d":4,"version":{version}}}"#);
                let input =
                    value!({ "ports": ports.to_vec(), "same": "steady", "a policy": policy });
                stack.add("updated", TerraformData::builder().input(input));
                datum(&stack, "follower", replaced.id());
                let text = format!("one\ntwo\nthree\nfour\n{version}\u{1b}[2J\n");
                stack.add("note", File::builder().filename("note").content(text));
                stack.output("version", version);
                let steady = datum(&stack, "steady", "1");
                datum(
                    &app.stack("reader"),
                    "a",
                    template!("{}{}", replaced.id(), steady.id()),
                );
            })
        };
        synth("1", &[80, 443]);
        site.iac("deploy main --auto-approve")
            .success()
            .says("+ input.same = \"steady\"")
            .never_says("content_md5");
        synth("2", &[22, 80, 443]);
        let plan = site.iac("plan main --json").success();
        let plan = plan
            .says("~ triggers.value = \"1\" -> \"2\" # forces replacement")
            .says("\"d\": 4, - \"version\": 1 + \"version\": 2 }")
            .says("+ input.ports[0] = 22 update export.null_resource.replaced.id")
            .says("-> (known after apply)")
            .says("content = # forces replacement three four - 1\\u{1b}[2J + 2\\u{1b}[2J")
            .never_says("input.same")
            .never_says("content_md5");
        let report = &plan.json()["stacks"][0];
        let replaced = &report["changes"][1];
        assert_eq!(
            replaced["attributes"],
            json!([{
                "path": "triggers.value",
                "before": { "kind": "known", "value": "1" },
                "after": { "kind": "known", "value": "2" },
                "changes": true,
                "forces_replacement": true,
            }])
        );
        assert!(
            replaced["location"]["file"]
                .as_str()
                .unwrap()
                .ends_with("plans.rs")
        );
        assert_eq!(
            listed(&report["output_changes"]),
            [
                "update export.null_resource.replaced.id",
                "update output.version"
            ]
        );

        site.iac("plan main --all-attributes")
            .success()
            .says("input.same = \"steady\"")
            .says("~ content_md5 =");
        site.iac("plan main --brief")
            .success()
            .never_says("triggers");
        site.iac("plan main --engine-text")
            .success()
            .says("# null_resource.replaced must be replaced");
        site.iac("plan main --out plans").success();
        assert!(!site.read("plans/main.tfplan.json").contains("triggers"));
        site.iac("deploy main --auto-approve --plans plans")
            .success()
            .says("triggers.value = \"1\" -> \"2\"");
    }
}

#[derive(Resource)]
#[tf(resource = "random_integer", provider = "hashicorp/random")]
struct Dice {
    min: u8,
    max: u8,
}

#[test]
fn an_import_is_listed_beside_what_follows_it() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let stack = app.stack("main");
            datum(&stack, "updated", "1").import_from("some-id");
            stack
                .add("replaced", Dice::builder().min(1).max(9))
                .import_from("3,1,6");
        });
        let deployed = site
            .deploy("main --json")
            .success()
            .says("1 updated, 1 replaced, 2 imported");
        assert_eq!(
            listed(&deployed.json()["stacks"][0]["changes"]),
            [
                "import random_integer.replaced",
                "replace random_integer.replaced",
                "import terraform_data.updated",
                "update terraform_data.updated"
            ]
        );
    }
}

#[test]
fn terraforms_actions_are_listed() {
    let site = Site::new(Engine::Terraform);
    site.synth(|app| {
        let stack = app.stack("main");
        stack.add("note", File::builder().filename("note").content("hi"));
    });
    let action = r#"
        action "local_command" "greet" {
          config {
            command   = "touch"
            arguments = ["greeted"]
          }
        }
        resource "terraform_data" "caller" {
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.local_command.greet]
            }
          }
        }"#;
    site.write("iac.out/stacks/main/action.tf", action);
    site.iac("deploy --auto-approve")
        .success()
        .says("invoke action.local_command.greet + arguments[0] = \"greeted\"")
        .says("2 created, 1 invoked");
    assert_eq!(site.files("greeted").len(), 1);
}

/// The pinned engines cannot be made to plan this, so the actions in a real plan are rewritten.
#[test]
fn forgetting_and_creating_are_both_listed_and_destroy_nothing() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(datum(&app.stack("main"), "a", "1")));
    site.deploy("main").success();
    let rewrite = r#""$REAL_ENGINE" "$@" | sed 's/"delete","create"/"forget","create"/'; exit"#;
    let words = "plan --json --no-destroy --replace terraform_data.a";
    let plan = iac_test_support::run(&mut site.sabotaged(words, "show", rewrite)).success();
    assert_eq!(
        listed(&plan.json()["stacks"][0]["changes"]),
        ["forget terraform_data.a", "create terraform_data.a"]
    );
}
