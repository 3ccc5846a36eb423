//! What holds for all checks: levels, what they see through, and their names.

use std::collections::BTreeSet;

use iac_aws::{Instance, SecurityGroup, VpcSecurityGroupIngressRule, data};
use iac_aws_components::security;
use iac_core::Severity;
use iac_core::prelude::*;

use crate::types::{Database, FileSystem};
use crate::{checked, findings, finds, finds_nothing, passes, schema, stack, unknown};

fn codes() -> BTreeSet<&'static str> {
    security::coverage().map(|(code, ..)| code).collect()
}

#[test]
fn an_allowance_is_for_one_code_on_one_element() {
    let stack = stack();
    let database = || {
        Database::builder()
            .storage_encrypted(true)
            .publicly_accessible(true)
    };
    stack.add("demo", database()).allow("public-database");
    stack.add("shop", database()).allow("no-backups");
    let found = findings(&stack);
    let found = BTreeSet::from_iter(found.iter().map(|it| (it.path(), it.code())));
    assert_eq!(
        found,
        [
            ("main/demo", "no-backups"),
            ("main/shop", "public-database")
        ]
        .into()
    );
}

#[test]
fn denied_warnings_stop_synthesis() {
    let stack = checked(&App::new().deny_warnings());
    stack.add("files", FileSystem::builder());
    let error = stack.to_json().unwrap_err();
    let found = Vec::from_iter(
        error
            .diagnostics()
            .iter()
            .map(|it| (it.code(), it.severity())),
    );
    assert_eq!(found, [("unencrypted-volume", Severity::Error)]);
}

#[test]
fn a_loop_gives_one_finding() {
    let stack = stack();
    let anywhere = stack.local("anywhere", "0.0.0.0/0");
    stack.add_count("rule", 4, |index| {
        let rule = VpcSecurityGroupIngressRule::builder().security_group_id("sg-1");
        let port = index + 20;
        rule.ip_protocol("tcp")
            .from_port(&port)
            .to_port(&port)
            .cidr_ipv4(&anywhere)
    });
    finds(&stack, "open-admin-port", "cidr_ipv4");
}

#[test]
fn blocks_from_a_loop_are_seen() {
    let with_rules = stack();
    let ports = with_rules.local("ports", [443, 6379]);
    let group = SecurityGroup::builder().ingress(|rule| {
        let rule = rule.protocol("tcp").cidr_blocks(["0.0.0.0/0"]);
        ports
            .map(|port| rule.from_port(&port).to_port(&port))
            .blocks()
    });
    with_rules.add("group", group);
    finds(&with_rules, "open-database-port", "ingress");

    let with_statements = stack();
    let actions = with_statements.local("actions", ["s3:ListBucket", "sqs:*"]);
    let document = data::IamPolicyDocument::builder()
        .statement(|it| actions.map(|action| it.actions([action])).blocks());
    with_statements.add("document", document);
    assert!(
        with_statements
            .to_hcl()
            .unwrap()
            .contains("dynamic \"statement\"")
    );
    finds(&with_statements, "wildcard-service", "statement");
}

#[test]
fn a_known_rule_is_seen_beside_others() {
    let stack = stack();
    let ports = stack.local("ports", [80, 443]);
    let group = SecurityGroup::builder()
        .ingress(|it| {
            it.protocol("-1")
                .from_port(0)
                .to_port(0)
                .security_groups([unknown::<String>()])
        })
        .ingress(|it| {
            ports
                .map(|port| it.protocol("tcp").from_port(&port).to_port(&port))
                .blocks()
        })
        .ingress(|it| {
            it.protocol("tcp")
                .from_port(22)
                .to_port(22)
                .cidr_blocks(["0.0.0.0/0"])
        });
    stack.add("group", group);
    finds(&stack, "open-admin-port", "ingress");
}

#[test]
fn a_known_statement_is_seen_beside_others() {
    let stack = stack();
    let arns = stack.local("arns", [unknown::<String>()]);
    let document = data::IamPolicyDocument::builder()
        .statement(|it| {
            arns.map(|arn| it.actions(["s3:GetObject"]).resources([arn]))
                .blocks()
        })
        .statement(|it| it.actions(["*"]));
    stack.add("document", document);
    assert_eq!(
        finds(&stack, "wildcard-action", "statement"),
        "statement 2 allows every action"
    );
}

#[test]
fn what_the_program_does_not_decide_passes() {
    let stack = stack();
    let switch = stack.variable::<bool>("switch");
    stack.add("variable", FileSystem::builder().encrypted(switch.value()));
    stack
        .add("overridden", FileSystem::builder())
        .add_override("encrypted", true);
    stack
        .add("imported", FileSystem::builder())
        .import_from("fs-1");
    stack.add_if("absent", false, FileSystem::builder());

    let instance = Instance::builder().ami("ami-1").instance_type("t3.micro");
    let names = stack.local("names", ["b"]);
    let instance = instance.ebs_block_device(|it| {
        names
            .map(|name| it.device_name(name).encrypted(false))
            .blocks()
    });
    stack
        .add("instance", instance)
        .add_override("dynamic.ebs_block_device.content.encrypted", true);
    finds_nothing(&stack);
}

#[test]
fn a_data_source_is_not_taken_for_its_resource() {
    passes(data::EbsVolume::builder());
}

#[test]
fn the_provider_has_every_type_and_argument_that_is_checked() {
    for (code, name, argument) in security::coverage() {
        let block = schema::block_of(name);
        assert!(
            schema::accepts(block, argument),
            "{code}: `{name}` has no `{argument}`"
        );
    }
}

#[test]
fn no_code_is_one_of_iacs_or_taken_for_a_slip() {
    let stack = stack();
    for code in codes() {
        assert!(!iac_core::__private::CODES.contains(&code), "{code}");
        stack.allow(code);
    }
    finds_nothing(&stack);
}

#[test]
fn the_manual_lists_exactly_the_codes() {
    let path = iac_test_support::workspace_root().join("docs/security.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let rows = manual
        .lines()
        .filter_map(|it| it.strip_prefix("| `")?.split_once('`'));
    assert_eq!(BTreeSet::from_iter(rows.map(|it| it.0)), codes());
    assert!(manual.contains(&format!("{} checks", codes().len())));
}
