#![deny(warnings)]

use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_rule", provider = "example/example")]
struct Rule {
    name: Option<String>,
    name_input: Option<String>,
    set_name: Option<String>,
    reset_name: Option<String>,
    #[tf(block)]
    limit: Option<shadowed::Limit>,
    put_limit: Option<bool>,
    builder: Option<bool>,
    clone: Option<bool>,
    node: Option<String>,
}

/// Generated code must not depend on what these names mean here.
#[allow(dead_code, non_camel_case_types)]
mod shadowed {
    struct Some;
    struct None;
    struct Clone;
    struct Expr;
    struct Result;
    struct FnOnce;
    struct V;
    struct str;

    #[derive(iac_core::Block)]
    pub struct Limit {
        value: u8,
        source: Option<u8>,
        build: Option<u8>,
    }
}

fn main() {
    let stack = App::new().stack("example");
    let builder = Rule::builder().name_input("field").put_limit(true).builder(true).clone(true);
    let rule = stack.add("a", builder.put_limit_(shadowed::Limit::builder().value(1)));
    rule.set_name_("generated");
    assert_eq!(rule.name_input_().and_then(|name| name.literal()).as_deref(), Some("generated"));
    assert_eq!(rule.name_input_input().and_then(|name| name.literal()).as_deref(), Some("field"));
    assert!(rule.reset_name_().name_input_().is_none());
    let _: [Expr<String>; 4] = [rule.name_input(), rule.set_name(), rule.reset_name(), rule.node()];
    assert_eq!(Element::node(&rule).address(), "example_rule.a");
}
