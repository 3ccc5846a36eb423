//! Imports of some instances, into modules and through a provider, and removals that destroy.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::{actions, change, everywhere, preceding_line, refused};

#[derive(Resource)]
#[tf(resource = "random_integer", provider = "HashiCorp/Random")]
struct Integer {
    min: u32,
    max: u32,
}

#[derive(Provider)]
#[tf(source = "registry.terraform.io/hashicorp/random")]
struct Random {}

#[derive(Module)]
#[tf(source = "./numbers")]
struct Numbers {}

const NUMBERS: &str = r#"
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

resource "random_integer" "this" {
  min = 1
  max = 9
}
"#;

fn digit() -> Integer {
    Integer { min: 1, max: 9 }
}

#[test]
fn only_what_has_an_id_is_imported() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| {
            let ids = stack.variable::<Map<Option<String>>>("ids");
            ids.default(value!({ "old": "5,1,9", "new": null }).cast::<Map<String>>());
            let each = stack.add_each("each", ids.value(), |_, _| digit());
            each.import_from(each.value());
            let counted = stack.add_count("counted", 2, |_| digit());
            counted.import_from(counted.index().equals(1).then("6,1,9"));
            let none = stack.variable::<Option<String>>("none");
            stack.add("fresh", digit()).import_from(none.value());
            let some = stack.variable::<Option<String>>("some");
            stack
                .add("known", digit())
                .import_from(some.default("7,1,9").value());
        });
        let create = json!(["create"]);
        let expected = json!({
            "random_integer.each[\"new\"]": create, "random_integer.counted[0]": create, "random_integer.fresh": create,
        });
        let plan = runner.plan();
        assert_eq!(actions(&plan), expected);
        assert_eq!(
            change(&plan, "random_integer.counted[1]")["after"]["result"],
            6
        );
        runner.apply().assert_empty_plan();
    });
}

#[test]
fn into_modules_through_a_provider_and_once_the_resource_is_written() {
    everywhere(&["random"], |project| {
        project.write("numbers/main.tf", NUMBERS);
        let runner = project.synth(|stack| {
            // One provider, with and without its host.
            let other = stack.provider_alias("other", Random::builder());
            stack.add("written", digit()).use_provider(&other);
            stack.import_with::<Integer>("written", "2,1,9", &other);
            stack.add("plain", digit());
            stack.import::<Integer>("plain", "3,1,9");
            stack
                .add("one", Numbers::builder())
                .import_into::<Integer>("this", "4,1,9");
            stack.add("two", Numbers::builder());
            stack.import::<Integer>("module.two.this", "5,1,9");
            let many = stack.add_each("many", [("a.b", 6), ("c", 7)], |_, _| Numbers::builder());
            many.import_into::<Integer>("random_integer.this", template!("{},1,9", many.value()));
            stack.add_each("keyed", ["a.b"], |_, _| Numbers::builder());
            stack.import::<Integer>("module.keyed[\"a.b\"].this", "8,1,9");
        });
        let plan = runner.plan();
        assert_eq!(actions(&plan), json!({}));
        assert_eq!(plan["resource_changes"].as_array().unwrap().len(), 7);
    });
}

#[test]
fn a_provider_is_named_for_a_configuration_that_is_yet_to_be_generated() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| {
            let other = stack.provider_alias("other", Random::builder());
            stack.import_with::<Integer>("found", "2,1,9", &other);
        });
        runner
            .raw(&["plan", "-generate-config-out=found.tf"])
            .success();
        assert!(
            project
                .read("iac.out/stacks/main/found.tf")
                .contains("random.other")
        );
    });
}

#[test]
fn a_removal_destroys_if_it_says_so() {
    everywhere(&[], |project| {
        let both = |stack: &Stack| {
            stack.add("kept", TerraformData::builder());
            stack
                .add("gone", TerraformData::builder())
                .prevent_destroy();
        };
        project.synth(both).apply();
        let runner = project.synth(|stack| {
            stack
                .removed("terraform_data.kept")
                .removed_and_destroyed("terraform_data.gone");
        });
        let expected =
            json!({ "terraform_data.kept": ["forget"], "terraform_data.gone": ["delete"] });
        assert_eq!(actions(&runner.plan()), expected);
    });
    refused("cannot be destroyed", |stack| {
        stack.add("a", TerraformData::builder());
        stack.removed_and_destroyed("terraform_data.a");
        preceding_line()
    });
}
