//! The provider's schema, since a check on a misspelt name would never fire.

use std::sync::LazyLock;

use serde_json::Value;

static PROVIDER: LazyLock<Value> = LazyLock::new(|| {
    let mut all: Value = serde_json::from_slice(&iac_test_support::provider_schema("aws")).unwrap();
    let providers = all["provider_schemas"].as_object_mut().unwrap();
    providers.values_mut().next().unwrap().take()
});

/// The body of a type, with `data.` before that of a data source.
#[track_caller]
pub fn block_of(name: &str) -> &'static Value {
    let block = match name.strip_prefix("data.") {
        Some(name) => &PROVIDER["data_source_schemas"][name]["block"],
        None => &PROVIDER["resource_schemas"][name]["block"],
    };
    assert!(block.is_object(), "the provider has no `{name}`");
    block
}

pub fn accepts(block: &Value, name: &str) -> bool {
    let attribute = &block["attributes"][name];
    attribute["optional"] == true
        || attribute["required"] == true
        || block["block_types"][name].is_object()
}

/// Asserts that the provider has every type, block and argument in a stack's JSON.
#[track_caller]
pub fn assert_fits(configuration: &str) {
    let configuration: Value = serde_json::from_str(configuration).unwrap();
    for (section, prefix) in [("resource", ""), ("data", "data.")] {
        for (name, elements) in entries(&configuration[section]) {
            let block = block_of(&format!("{prefix}{name}"));
            entries(elements).for_each(|(_, body)| assert_body_fits(block, body, name));
        }
    }
}

fn assert_body_fits(block: &Value, body: &Value, path: &str) {
    for body in body.as_array().into_iter().flatten() {
        assert_body_fits(block, body, path);
    }
    for (name, value) in entries(body) {
        match name.as_str() {
            "//" | "count" | "for_each" | "iterator" | "lifecycle" => {}
            "content" | "dynamic" => assert_body_fits(block, value, path),
            name => {
                assert!(accepts(block, name), "`{path}` has no argument `{name}`");
                if let Some(nested) = block["block_types"][name].get("block") {
                    assert_body_fits(nested, value, &format!("{path}.{name}"));
                }
            }
        }
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

#[test]
#[should_panic(expected = "`aws_eks_cluster.vpc_config` has no argument `public_cidrs`")]
fn a_misspelt_argument_is_noticed() {
    let body = serde_json::json!({ "vpc_config": [{ "public_cidrs": [] }] });
    assert_fits(
        &serde_json::json!({ "resource": { "aws_eks_cluster": { "it": body } } }).to_string(),
    );
}
