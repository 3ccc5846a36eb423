//! Code that users generate for themselves, built in a crate of their own.

use std::fs;

use iac_codegen::{Files, ModuleGenerator, ProviderGenerator};
use iac_test_support::{Engine, Program, Runner, provider_schema, provider_version, run};
use serde_json::{Value, json};

use crate::{FORMATS, normalized};

const FIXTURES: &str = "../../iac-codegen/tests/terraform/fixtures";

pub fn with_module(program: Program, name: &str, files: &Files) -> Program {
    files.iter().fold(program, |program, (path, text)| {
        program.file(&format!("src/{name}/{path}"), text)
    })
}

pub fn provider(name: &str, types: &[&str]) -> Files {
    let generator = ProviderGenerator::from_schema(&provider_schema(name)).unwrap();
    let generator = generator.version(provider_version(name));
    generator.types(types.iter().copied()).generate().unwrap()
}

fn program() -> Program {
    let main = include_str!("../../programs/generated.rs");
    let mut program = Program::new("generated", main).project_crate("iac-core", &[]);
    for (name, types) in [
        (
            "google",
            &["google_container_cluster", "google_storage_bucket"][..],
        ),
        ("helm", &[]),
        ("time", &[]),
        ("tls", &[]),
    ] {
        program = with_module(program, name, &provider(name, types));
    }

    let odd = fs::read(format!("{FIXTURES}/odd.schema.json")).unwrap();
    let odd = ProviderGenerator::from_schema(&odd).unwrap();
    program = with_module(program, "odd", &odd.generate().unwrap());

    for entry in fs::read_dir(format!("{FIXTURES}/network")).unwrap() {
        let entry = entry.unwrap();
        let path = format!("modules/network/{}", entry.file_name().display());
        program = program.file(&path, fs::read_to_string(entry.path()).unwrap());
    }
    let network = ModuleGenerator::from_folder(format!("{FIXTURES}/network")).unwrap();
    let network = network.source("./modules/network").generate().unwrap();
    with_module(program, "network", &network)
}

#[test]
fn unbundled_providers_and_a_module_compile_cleanly_and_work() {
    let program = program();
    let mut command = program.command();
    let stack = |name| program.root().join("iac.out/stacks").join(name);
    for format in FORMATS {
        run(command.env("IAC_FORMAT", format)).success();
        let runner = Runner::new(Engine::Tofu, stack("applied"), &["time", "tls"]);
        let expected = json!({
            "common_name": "example.test",
            "next_year": 2031,
            "network": "main-private-250",
            "public": ["web"],
            "second": "second-[\"web\"]-10",
        });
        assert_eq!(runner.init().apply().outputs(), expected);
        let runner = Runner::new(Engine::Tofu, stack("validated"), &["google", "helm"]);
        runner.init().validate();
    }

    run(command.env("IAC_FORMAT", "json")).success();
    let odd = fs::read(stack("odd").join("main.tf.json")).unwrap();
    odd_names_and_nesting_are_written(&serde_json::from_slice(&odd).unwrap());
}

#[test]
fn rustc_names_a_feature_that_is_off() {
    let main = "use iac_aws::{Vpc, data::IamRole};\nfn main() {}";
    let program = Program::new("feature-off", main).project_crate("providers/aws", &[]);
    let errors = program.cargo(&["build"]).failure();
    errors.says("the `ec2` feature").says("the `iam` feature");
}

fn odd_names_and_nesting_are_written(document: &Value) {
    let document = normalized(document);
    assert_eq!(
        document["resource"]["odd_names"]["it"],
        json!({
            "type": "1", "self": "2", "a_b": "3", "a-b": "4", "camelCase": "5", "set_name": "6",
            "set": { "of_set": "7" },
            "image_builder": { "of_image_builder": "8" },
            "match": { "of_match": "9" },
        })
    );
    assert_eq!(
        document["resource"]["odd_nesting"]["it"],
        json!({
            "first": {},
            "many": { "key": "a" },
            "ordered": [{ "value": "1" }, { "value": "2" }],
            "labelled": { "Label": { "value": "3" } },
            "by_name": { "b": { "key": "b" } },
            "points": { "origin": { "x": 0 } },
            "grid": [{ "y": 1 }],
            "pair": ["c", 4],
        })
    );
    assert_eq!(
        document["output"]["moved"]["value"],
        r#"${provider::odd::move({ x = 1, y = null }, "walk", 1, 2)[0].y}"#
    );
}
