//! Security groups, in each form of rule.

use iac_aws::{
    SecurityGroup, SecurityGroupBuilder, SecurityGroupRule, VpcSecurityGroupEgressRule,
    VpcSecurityGroupIngressRule,
};
use iac_core::prelude::*;

use crate::{findings, fires, passes, stack, unknown};

const V4: &str = "0.0.0.0/0";
const V6: &str = "::/0";

fn group(protocol: &str, from: i32, to: i32, range: impl IntoExpr<String>) -> SecurityGroupBuilder {
    let range = range.into_expr();
    SecurityGroup::builder().ingress(|it| {
        it.protocol(protocol)
            .from_port(from)
            .to_port(to)
            .cidr_blocks([range])
    })
}

#[test]
fn each_form_of_rule_is_read() {
    for (code, protocol, from, to) in [
        ("open-admin-port", "tcp", 22, 22),
        ("open-admin-port", "6", 3380, 3390),
        ("open-database-port", "TCP", 5432, 5432),
        ("open-all-ports", "-1", 0, 0),
        ("open-all-ports", "tcp", 0, 65535),
        ("open-all-ports", "udp", 1, 65535),
    ] {
        fires(code, "ingress", group(protocol, from, to, V4));
        let inline = SecurityGroup::builder().ingress(|it| {
            it.protocol(protocol)
                .from_port(from)
                .to_port(to)
                .ipv6_cidr_blocks([V6])
        });
        fires(code, "ingress", inline);

        let rule = |direction| {
            let rule = SecurityGroupRule::builder()
                .security_group_id("sg-1")
                .r#type(direction);
            rule.protocol(protocol).from_port(from).to_port(to)
        };
        fires(
            code,
            "cidr_blocks",
            rule("ingress").cidr_blocks(["10.0.0.0/8", V4]),
        );
        fires(
            code,
            "ipv6_cidr_blocks",
            rule("ingress").ipv6_cidr_blocks([V6]),
        );
        passes(rule("egress").cidr_blocks([V4]));

        let rule = || {
            let rule = VpcSecurityGroupIngressRule::builder().security_group_id("sg-1");
            rule.ip_protocol(protocol).from_port(from).to_port(to)
        };
        fires(code, "cidr_ipv4", rule().cidr_ipv4(V4));
        fires(code, "cidr_ipv6", rule().cidr_ipv6(V6));
        passes(rule().cidr_ipv4("10.0.0.0/20"));
    }
}

#[test]
fn all_protocols_need_no_ports() {
    let rule = VpcSecurityGroupIngressRule::builder().security_group_id("sg-1");
    fires(
        "open-all-ports",
        "cidr_ipv4",
        rule.ip_protocol("-1").cidr_ipv4(V4),
    );
}

#[test]
fn a_wide_range_names_a_port_of_each_kind() {
    let stack = stack();
    stack.add("it", group("tcp", 3000, 4000, V4));
    let found = findings(&stack);
    let mut said = Vec::from_iter(found.iter().map(|it| it.message()));
    said.sort_unstable();
    assert_eq!(
        said,
        [
            "port 3306 (MySQL) is open to the whole internet",
            "port 3389 (RDP) is open to the whole internet",
        ]
    );
}

#[test]
fn web_ports_private_ranges_and_egress_pass() {
    passes(group("tcp", 80, 80, V4));
    passes(group("tcp", 443, 443, V4));
    passes(group("tcp", 23, 22, V4));
    passes(group("icmp", -1, -1, V4));
    passes(group("udp", 22, 22, V4));
    passes(group("-1", 0, 0, "10.0.0.0/8"));
    passes(group("tcp", 22, 22, "10.0.0.0/8").ingress(|it| {
        it.protocol("tcp")
            .from_port(443)
            .to_port(443)
            .cidr_blocks([V4])
    }));
    passes(
        SecurityGroup::builder()
            .egress(|it| it.protocol("-1").from_port(0).to_port(0).cidr_blocks([V4])),
    );
    passes(
        VpcSecurityGroupEgressRule::builder()
            .security_group_id("sg-1")
            .ip_protocol("-1")
            .cidr_ipv4(V4),
    );
}

#[test]
fn unknown_parts_pass() {
    let rule = || {
        VpcSecurityGroupIngressRule::builder()
            .security_group_id("sg-1")
            .cidr_ipv4(V4)
            .from_port(22)
    };
    passes(group("tcp", 22, 22, unknown::<String>()));
    passes(rule().ip_protocol(unknown::<String>()).to_port(22));
    passes(rule().ip_protocol("tcp").to_port(unknown::<Number>()));
}
