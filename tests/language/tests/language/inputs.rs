//! Structs whose fields are variables.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::{everywhere, preceding_line, refused, try_plan};

#[derive(Variables)]
struct Inputs {
    /// Where to deploy.
    ///
    /// Not "${here}".
    #[tf(default = "eu", nullable = false)]
    region: String,
    #[tf(description = "How many", default = 2)]
    size: u8,
    #[tf(set)]
    zones: Option<Vec<String>>,
    #[tf(set)]
    no_zones: Option<Vec<String>>,
    tags: Map<String>,
    #[tf(object)]
    listener: Listener,
    #[tf(constraint = "list(any)", default = value!([1, "a"]))]
    mixed: Vec<Any>,
    #[tf(constraint = "", default = -1)]
    untyped: Any,
    #[tf(sensitive, ephemeral)]
    token: Option<String>,
}

#[derive(Block)]
struct Listener {
    #[tf(default = 443)]
    port: u16,
    #[tf(default = ["${h2}"])]
    protocols: Vec<String>,
    #[tf(constraint = "tuple([string, number])")]
    pair: Option<Any>,
}

#[test]
fn each_field_is_a_variable_as_its_attributes_say() {
    everywhere(&[], |project| {
        let values =
            r#"{"region": null, "zones": ["b", "a", "b"], "listener": {"pair": [1, "2"]}}"#;
        project.write("iac.out/stacks/main/terraform.tfvars.json", values);
        let runner = project.synth(|stack| {
            let var = stack.variables::<Inputs>();
            stack.validate(var.size(), var.size().at_most(3), "Three is enough.");
            stack.validate(var.zones(), var.zones().is_set(), "It needs zones.");
            let listener = var.listener();
            stack.validate(&listener, listener.port().not_equals(22), "Not SSH.");
            let given = value!([
                var.region(),
                var.size(),
                var.zones(),
                var.no_zones(),
                var.tags()
            ]);
            stack.output("all", value!([given, listener, var.mixed(), var.untyped()]));
        });
        let plan = runner.plan();
        let listener = json!({"port": 443, "protocols": ["${h2}"], "pair": ["1", 2]});
        assert_eq!(
            plan["planned_values"]["outputs"]["all"]["value"],
            json!([["eu", 2, ["a", "b"], null, {}], listener, ["1", "a"], -1])
        );
        let declared = &plan["configuration"]["root_module"]["variables"];
        let region = "Where to deploy.\n\nNot \"${here}\".";
        assert_eq!(declared["region"]["description"], region);
        assert_eq!(declared["size"]["description"], "How many");
        assert_eq!(declared["token"]["sensitive"], true);
        let wrong = try_plan(&runner, &["size=4", "listener={port=22}"]).failure();
        wrong.says("Three is enough.").says("Not SSH.");
    });
}

#[test]
fn mistakes_in_variables() {
    #[derive(Variables)]
    struct Wrong {
        #[tf(default = "many")]
        size: u8,
    }
    #[derive(Block)]
    struct Nested {
        #[tf(default = 300)]
        size: u8,
    }
    refused("must be a number", |stack| {
        stack.variables::<Wrong>();
        preceding_line()
    });
    refused("in `size`: the value must be a whole number", |stack| {
        stack.variable::<Nested>("nested");
        preceding_line()
    });
    refused("only a whole variable", |stack| {
        let port = stack.variables::<Inputs>().listener().port();
        stack.validate(&port, port.at_least(1), "No.");
        preceding_line()
    });
    refused("cannot be changed", |stack| {
        stack.variables::<Inputs>().set_region("us");
        preceding_line()
    });
    refused("ephemeral value", |stack| {
        stack.output("token", stack.variables::<Inputs>().token());
        preceding_line()
    });
}
