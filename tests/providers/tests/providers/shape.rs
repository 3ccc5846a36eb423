//! Shapes that other tools get wrong.

use iac_aws::{AwsProvider, S3Bucket, S3BucketVersioning, SecurityGroup, s3_bucket};
use iac_azurerm::AzurermProvider;
use iac_core::prelude::*;
use iac_random::Id;
use iac_test_support::{Engine, Runner};
use serde_json::{Value, json};

use crate::{FORMATS, normalized, written};

pub const KEYS: [&str; 3] = ["BusinessOwner", "_IMAGE_URL", "x.dev/maxScale"];

fn document(stack: &Stack) -> Value {
    serde_json::from_str(&stack.to_json().unwrap()).unwrap()
}

#[test]
fn map_keys_are_kept_byte_for_byte() {
    let app = App::new();
    let stack = app.stack("keys");
    let map = || KEYS.map(|key| (key, key));
    let id = stack.add("id", Id::builder().byte_length(1).keepers(map()));
    let variable = stack.variable::<Map<String>>("map");
    variable.default(map());
    stack.output("attribute", id.keepers());
    stack.output("variable", variable.value());
    stack.output("call", func::jsondecode(func::jsonencode(map())));
    stack.output("looked_up", KEYS.map(|key| (key, id.keepers().get(key))));

    let expected: Value = map().into_iter().collect();
    for format in FORMATS {
        let folder = written(&stack, format);
        let runner = Runner::new(Engine::Tofu, folder.path(), &["random"]);
        let outputs = runner.init().apply().outputs();
        for name in ["attribute", "variable", "call", "looked_up"] {
            assert_eq!(outputs[name], expected, "{name} in {format}");
        }
    }
}

#[test]
#[allow(deprecated)]
fn a_sparse_ingress_rule_and_both_kinds_of_versioning_validate() {
    let app = App::new();
    let stack = app.stack("aws");
    stack.provider(AwsProvider::builder().region("us-east-1"));
    let group = SecurityGroup::builder().ingress(|rule| {
        rule.from_port(0)
            .to_port(0)
            .protocol("-1")
            .cidr_blocks(["10.0.0.0/8"])
    });
    stack.add("web", group);
    let block = s3_bucket::Versioning::builder().enabled(true);
    let bucket = stack.add("logs", S3Bucket::builder().put_versioning(block));
    let resource = S3BucketVersioning::builder()
        .bucket(bucket.id())
        .versioning_configuration(|c| c.status("Enabled"));
    stack.add("logs", resource);

    assert_eq!(
        normalized(&document(&stack))["resource"]["aws_security_group"]["web"]["ingress"],
        json!({ "from_port": 0, "to_port": 0, "protocol": "-1", "cidr_blocks": ["10.0.0.0/8"] })
    );
    for format in FORMATS {
        let folder = written(&stack, format);
        Runner::new(Engine::Tofu, folder.path(), &["aws"])
            .init()
            .validate();
    }
}

#[test]
fn azurerm_always_has_one_features_block() {
    let app = App::new();
    let stack = app.stack("azure");
    stack.provider(AzurermProvider::builder());
    stack.provider_alias("other", AzurermProvider::builder());

    assert_eq!(
        normalized(&document(&stack))["provider"]["azurerm"],
        json!([{ "features": {} }, { "alias": "other", "features": {} }])
    );
    assert_eq!(stack.to_hcl().unwrap().matches("features {}").count(), 2);
    for format in FORMATS {
        let folder = written(&stack, format);
        Runner::new(Engine::Tofu, folder.path(), &["azurerm"])
            .init()
            .validate();
    }
}
