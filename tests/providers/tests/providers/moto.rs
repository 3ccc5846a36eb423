//! The program in examples/providers/aws.rs, against moto.

use std::fs;

use iac_aws::Vpc;
use iac_core::prelude::*;
use iac_test_support::{Engine, Moto, Runner};
use serde_json::{Value, json};

use crate::Synthesized;
use crate::examples::AWS;

/// What moto needs of the two providers. It also forgets a stack set's capabilities.
const FOR_MOTO: &str = r#"
provider "aws" {
  skip_metadata_api_check = "true"
}
provider "aws" {
  alias                   = "eu"
  skip_metadata_api_check = "true"
  s3_use_path_style       = true
}
resource "aws_cloudformation_stack_set" "baseline" {
  lifecycle {
    ignore_changes = [capabilities]
  }
}
"#;

/// What the example lacks: odd keys in tags, and a function of the provider.
fn additions() -> String {
    let stack = App::new().stack("additions");
    let tags = crate::shape::KEYS.map(|key| (key, "kept"));
    let vpc = stack.add(
        "tagged",
        Vpc::builder().cidr_block("10.1.0.0/16").tags(tags),
    );
    stack.output("tags", vpc.tags_all());
    stack.output("service", iac_aws::func::arn_parse(vpc.arn()).service());
    let document: Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    json!({ "resource": document["resource"], "output": document["output"] }).to_string()
}

#[test]
fn the_example_applies_plans_empty_and_is_destroyed() {
    let example = Synthesized::new(AWS, "platform", "json");
    let folder = &example.folder;
    fs::write(folder.join("moto_override.tf"), FOR_MOTO).unwrap();
    fs::write(folder.join("additions.tf.json"), additions()).unwrap();

    let moto = Moto::start();
    let runner = moto.attach(Runner::new(Engine::Tofu, folder, &["aws"]));
    let state = runner.init().apply().state();
    let stored = |address: &str| {
        let resources = state["values"]["root_module"]["resources"].as_array();
        let found = resources
            .unwrap()
            .iter()
            .find(|it| it["address"] == address);
        &found.expect(address)["values"]
    };
    let output = |name: &str| &state["values"]["outputs"][name]["value"];

    let ingress = &stored("aws_security_group.network_web")["ingress"];
    assert_eq!(ingress[0]["cidr_blocks"], json!(["10.0.0.0/16"]));
    let subnet = stored("aws_subnet.network_private_2");
    assert_eq!(subnet["cidr_block"], "10.0.2.0/24");
    assert_eq!(subnet["id"], output("subnets")[2]);
    assert_eq!(stored("aws_s3_bucket.logs")["region"], "eu-west-1");
    assert_eq!(
        stored("aws_cloudformation_stack_set.baseline")["administration_role_arn"],
        stored("aws_iam_role.admin")["arn"]
    );
    assert_eq!(
        *output("tags"),
        json!({
            "BusinessOwner": "kept", "_IMAGE_URL": "kept", "x.dev/maxScale": "kept", "Team": "core",
        })
    );
    assert_eq!(*output("service"), "ec2");

    // Planning from the other format also shows that both say the same.
    let hcl = Synthesized::new(AWS, "platform", "hcl");
    fs::remove_file(folder.join("main.tf.json")).unwrap();
    fs::copy(hcl.folder.join("main.tf"), folder.join("main.tf")).unwrap();
    runner.assert_empty_plan().destroy();
    assert_eq!(runner.raw(&["state", "list"]).success().stdout, "");
}
