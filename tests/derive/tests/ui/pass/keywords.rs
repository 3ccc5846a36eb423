#![deny(warnings)]

use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_rule", provider = "example/example")]
struct Rule {
    r#type: String,
    r#match: Option<String>,
    self_: Option<bool>,
    crate_: Option<bool>,
    super_: Option<bool>,
    count: Option<u8>,
}

fn main() {
    let stack = App::new().stack("example");
    let rule = stack.add("a", Rule::builder().r#type("t").self_(true).crate_(false).count(2));
    rule.set_match(rule.type_input()).set_super(true).reset_crate();
    assert_eq!(rule.self_input().and_then(|value| value.literal()), Some(true));
    stack.output("both", template!("{} {}", rule.r#type(), rule.self_()));

    let json: serde_json::Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    let expected = serde_json::json!({ "type": "t", "match": "t", "self": true, "super": true, "_": { "count": 2 } });
    assert_eq!(json["resource"]["example_rule"]["a"], expected);
}
