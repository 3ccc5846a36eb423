//! What a program's own validations can know of an element.

use iac_aws::{IamPolicy, SecurityGroup, Vpc, data};
use iac_core::prelude::*;

#[test]
fn unset_and_unknown_are_told_apart() {
    let stack = App::new().stack("main");
    let vpc = stack.add("vpc", Vpc::builder().cidr_block("10.0.0.0/16"));
    let name = stack.variable::<String>("name");
    let ports = stack.local("ports", [22, 443]);
    let group = SecurityGroup::builder()
        .name(&name)
        .description("overridden")
        .vpc_id(vpc.id())
        .ingress(|rule| {
            let rule = rule.cidr_blocks([vpc.cidr_block()]);
            ports.map(|port| rule.from_port(port)).blocks()
        });
    let group = stack.add("group", group);
    group.add_override("description", "other");

    let [known] = &group.node().known()[..] else {
        panic!("not one instance");
    };
    let rules = known.get("ingress").items();
    assert_eq!(rules[0].get("from_port").number(), Some(22.into()));
    let range = rules[1].get("cidr_blocks").items()[0].text();
    assert_eq!(range.as_deref(), Some("10.0.0.0/16"));
    assert!(known.get("name_prefix").is_unset() && known.get("egress").items().is_empty());
    for name in ["name", "description", "vpc_id"] {
        let value = known.get(name);
        assert!(
            value.is_unknown() && value.get("part").is_unknown(),
            "{name}"
        );
        assert!(!value.is_unset() && value.text().is_none(), "{name}");
    }
    assert_eq!(known.get("vpc_id").resource().unwrap().path(), "main/vpc");
    assert!(known.get("name").resource().is_none());
}

#[test]
fn a_loop_has_the_instances_that_are_known() {
    let stack = App::new().stack("main");
    let vpc = |range| Vpc::builder().cidr_block(range).enable_dns_support(false);
    let count = |node: Node| node.known().len();
    let ranges = stack.variable::<Set<String>>("ranges");
    let any = Expr::new("10.0.0.0/16");

    assert_eq!(count(stack.add_if("no", false, vpc(any.clone())).node()), 0);
    let disabled = stack.add("disabled", vpc(any.clone()));
    assert_eq!(count(disabled.enabled_if(false).node()), 0);
    assert_eq!(
        count(stack.add_count("many", 5_000, |_| vpc(any)).node()),
        1_000
    );
    let unknown = stack.add_each("each", &ranges, |range, _| vpc(range));
    let [instance] = &unknown.node().known()[..] else {
        panic!("not one instance");
    };
    assert!(instance.get("cidr_block").is_unknown());
    assert_eq!(instance.get("enable_dns_support").bool(), Some(false));
}

#[test]
fn documents_and_data_sources_are_read() {
    let root = tempfile::tempdir().unwrap();
    let text = r#"{ "Action": "*", "Resource": "${arn}/*" }"#;
    std::fs::write(root.path().join("policy.json"), text).unwrap();
    let stack = App::new().root(root.path()).stack("main");
    let arn = stack.variable::<String>("arn").value();
    let texts = [
        func::jsonencode(value!({ "Action": "*", "Resource": arn })),
        template!(r#"{{ "Action": "*", "Resource": "{arn}" }}"#),
        func::templatefile("policy.json", map! { "arn" => &arn }),
    ];
    for (index, text) in texts.iter().enumerate() {
        let policy = stack.add(format!("p{index}"), IamPolicy::builder().policy(text));
        let document = policy.node().known()[0].get("policy").document().unwrap();
        assert_eq!(document.get("Action").text().as_deref(), Some("*"));
        assert!(document.get("Resource").is_unknown(), "{index}");
        assert_eq!(document.entries().len(), 2);
    }

    let source = data::IamPolicyDocument::builder().statement(|it| it.actions(["s3:*"]));
    let known = &stack.add("source", source).node().known()[0];
    let action = known.get("statement").items()[0].get("actions").items()[0].text();
    assert_eq!(action.as_deref(), Some("s3:*"));
}
