//! The AWS provider against moto.

use iac_aws::{AwsProvider, CloudformationStackSet, IamRole, S3Bucket, SecurityGroup, Vpc};
use iac_core::prelude::*;
use iac_test_support::{Engine, Moto, Runner};
use serde_json::json;

use crate::written;

fn platform(stack: &Stack) {
    stack.provider(
        AwsProvider::builder()
            .region("us-east-1")
            .skip_metadata_api_check("true")
            .s3_use_path_style(true),
    );
    let vpc = stack.add(
        "main",
        Vpc::builder()
            .cidr_block("10.0.0.0/16")
            .tags(crate::shape::KEYS.map(|key| (key, "kept"))),
    );
    let web = stack.add(
        "web",
        SecurityGroup::builder().vpc_id(vpc.id()).ingress(|rule| {
            rule.from_port(443)
                .to_port(443)
                .protocol("tcp")
                .cidr_blocks([vpc.cidr_block()])
        }),
    );
    let logs = stack.add("logs", S3Bucket::builder().bucket("logs"));
    let role = stack.add(
        "admin",
        IamRole::builder().assume_role_policy(func::jsonencode(value!({
            "Version": "2012-10-17",
            "Statement": [{
                "Effect": "Allow",
                "Action": "sts:AssumeRole",
                "Principal": { "Service": "cloudformation.amazonaws.com" },
            }],
        }))),
    );
    let baseline = stack.add(
        "baseline",
        CloudformationStackSet::builder()
            .name("baseline")
            .administration_role_arn(role.arn())
            .template_body(r#"{"Resources":{"Topic":{"Type":"AWS::SNS::Topic"}}}"#),
    );

    stack.output("tags", vpc.tags_all());
    stack.output("ingress", web.ingress().get(0).cidr_blocks());
    stack.output("bucket", iac_aws::func::arn_parse(logs.arn()).resource());
    stack.output(
        "same_role",
        baseline.administration_role_arn().equals(role.arn()),
    );
}

#[test]
fn a_stack_applies_plans_empty_and_is_destroyed() {
    let app = App::new();
    let stack = app.stack("platform");
    platform(&stack);

    let moto = Moto::start();
    let folder = written(&stack, "json");
    let runner = moto.attach(Runner::new(Engine::Tofu, folder.path(), &["aws"]));
    runner.init().apply();
    assert_eq!(
        runner.outputs(),
        json!({
            "tags": { "BusinessOwner": "kept", "_IMAGE_URL": "kept", "x.dev/maxScale": "kept" },
            "ingress": ["10.0.0.0/16"],
            "bucket": "logs",
            "same_role": true,
        })
    );

    // Planning from the other format also shows that both say the same.
    std::fs::remove_file(folder.path().join("main.tf.json")).unwrap();
    std::fs::write(folder.path().join("main.tf"), stack.to_hcl().unwrap()).unwrap();
    runner.assert_empty_plan().destroy();
    assert_eq!(runner.raw(&["state", "list"]).success().stdout, "");
}
