//! `required_version` follows from the features in use.

use iac_core::ProviderCall;
use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::everywhere;
use crate::schemas::{EphemeralPassword, Random, data};

fn required(build: impl FnOnce(&Stack)) -> Json {
    let stack = App::new().stack("main");
    build(&stack);
    serde_json::from_str::<Json>(&stack.to_json().unwrap()).unwrap()["terraform"]["required_version"].take()
}

#[test]
fn each_newer_feature_raises_the_required_version() {
    type Build = fn(&Stack);
    let features: [(Option<u8>, Build); 10] = [
        (None, |stack| {
            _ = stack.add("a", data(func::upper("a"))).import_from("id")
        }),
        (Some(6), |stack| {
            _ = stack
                .add("a", data(1))
                .import_from(stack.variable::<String>("id"))
        }),
        (Some(7), |stack| {
            _ = stack.add_count("a", 1, data).import_from("id")
        }),
        (Some(8), |stack| _ = stack.output("a", func::issensitive(1))),
        (Some(8), |stack| {
            _ = stack.output("a", ProviderCall::new::<Random>("f").returns::<bool>())
        }),
        (Some(9), |stack| {
            _ = stack.output("a", func::templatestring("", map! {}))
        }),
        (Some(9), |stack| {
            let low = stack.variable::<f64>("low");
            stack
                .variable::<f64>("high")
                .validate(|high| high.at_least(&low), "Too low.");
        }),
        (Some(10), |stack| _ = stack.removed("terraform_data.a")),
        (Some(11), |stack| {
            _ = stack.variable::<String>("a").ephemeral()
        }),
        (Some(11), |stack| {
            _ = stack.add("a", EphemeralPassword::builder().length(8))
        }),
    ];
    for (position, (minor, build)) in features.into_iter().enumerate() {
        assert_eq!(
            required(build),
            json!(minor.map(|minor| format!(">= 1.{minor}.0"))),
            "feature {position}"
        );
    }
    assert_eq!(
        required(|stack| _ = stack.required_version("< 2").removed("terraform_data.a")),
        "< 2, >= 1.10.0"
    );
}

#[test]
fn the_engine_enforces_the_required_version() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            _ = stack
                .required_version("~> 1.5")
                .output("a", func::issensitive(1))
        });
        let app = project.app();
        app.stack("main").required_version(">= 99");
        app.synth().unwrap();
        runner
            .raw(&["validate", "-no-color"])
            .failure()
            .says("does not support");
    });
}
