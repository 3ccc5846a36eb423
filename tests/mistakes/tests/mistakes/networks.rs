//! Subnets and their networks.

use iac_aws::{Subnet, Vpc, VpcIpv4CidrBlockAssociation};
use iac_core::prelude::*;

use crate::{is_quiet, preceding_line, warns};

fn vpc(stack: &Stack, id: &str) -> iac_aws::VpcHandle {
    stack.add(id, Vpc::builder().cidr_block("10.0.0.0/16"))
}

#[test]
fn a_subnet_outside_its_vpc() {
    for range in ["10.1.0.0/24", "10.0.0.0/15"] {
        warns("subnet-outside-network", "10.0.0.0/16", |stack| {
            let subnet = Subnet::builder().vpc_id(vpc(stack, "main").id());
            stack.add("a", subnet.cidr_block(range));
            preceding_line()
        });
    }
}

#[test]
fn a_subnet_over_another() {
    warns("subnet-overlap", "10.0.1.0/24 of `main/a`", |stack| {
        let vpc = vpc(stack, "main");
        let subnet = || Subnet::builder().vpc_id(vpc.id());
        stack.add_count("a", 2, |it| {
            subnet().cidr_block(func::cidrsubnet(vpc.cidr_block(), 8, it))
        });
        stack.add("b", subnet().cidr_block("10.0.1.128/25"));
        preceding_line()
    });
}

#[test]
fn a_secret_range_is_not_shown() {
    let said = warns("subnet-outside-network", "secret", |stack| {
        let subnet = Subnet::builder().vpc_id(vpc(stack, "main").id());
        stack.add("a", subnet.cidr_block(func::sensitive("10.77.0.0/24")));
        preceding_line()
    });
    assert!(!said.contains("10.77"), "{said}");
}

#[test]
fn other_networks_added_ranges_and_alternatives_are_no_mistake() {
    is_quiet(|stack| {
        let subnet =
            |vpc: Expr<String>, range: &str| Subnet::builder().vpc_id(vpc).cidr_block(range);
        let (one, two) = (vpc(stack, "one"), vpc(stack, "two"));
        stack.add("a", subnet(one.id(), "10.0.0.0/24"));
        stack.add("b", subnet(two.id(), "10.0.0.0/24"));
        stack.add(
            "more",
            VpcIpv4CidrBlockAssociation::builder()
                .vpc_id(one.id())
                .cidr_block("10.1.0.0/16"),
        );
        stack.add("c", subnet(one.id(), "10.1.0.0/24"));
        stack.add_if(
            "d",
            stack.variable::<bool>("on").value(),
            subnet(one.id(), "10.0.0.0/24"),
        );
        let many = stack.add_count("many", 2, |it| {
            Vpc::builder().cidr_block(template!("10.{}.0.0/16", it))
        });
        stack.add_count("e", 2, |it| {
            Subnet::builder()
                .vpc_id(many.get(&it).id())
                .cidr_block(template!("10.{}.0.0/24", it))
        });
    });
}

#[test]
fn a_subnet_outside_its_virtual_network() {
    warns("subnet-outside-network", "10.2.0.0/24", |stack| {
        let network = iac_azurerm::VirtualNetwork::builder()
            .name("main")
            .location("westeurope")
            .resource_group_name("main");
        let network = stack.add(
            "main",
            network.address_space(["10.0.0.0/16", "10.1.0.0/16"]),
        );
        let subnet = iac_azurerm::Subnet::builder()
            .name("a")
            .resource_group_name("main")
            .virtual_network_name(network.name());
        stack.add("a", subnet.address_prefixes(["10.1.0.0/24", "10.2.0.0/24"]));
        preceding_line()
    });
}
