//! Subnets, gateways and routes.

use std::collections::BTreeMap;

use iac_aws_components::{Container, Nat, Network, NetworkBuilder, Service, Tier};
use iac_core::prelude::*;

use crate::{addresses, json_of, stack};

fn built(range: &str, change: impl FnOnce(NetworkBuilder) -> NetworkBuilder) -> (Stack, Network) {
    let stack = stack();
    let network = change(Network::builder(&stack, "net", range)).build();
    json_of(&stack);
    (stack, network)
}

/// By address.
fn ranges(network: &Network) -> BTreeMap<String, String> {
    let subnets = network.subnets.iter().map(|it| &it.subnet);
    let range = |it: &iac_aws::SubnetHandle| it.cidr_block_input().unwrap().literal().unwrap();
    subnets
        .map(|it| (it.node().logical_id(), range(it)))
        .collect()
}

#[test]
fn a_range_follows_from_the_zone_and_the_tier() {
    let found = ranges(&built("10.0.0.0/16", |it| it).1);
    let expected = [
        ("public_a", "10.0.0.0/21"),
        ("private_a", "10.0.8.0/21"),
        ("isolated_a", "10.0.16.0/21"),
        ("public_b", "10.0.24.0/21"),
        ("private_b", "10.0.32.0/21"),
        ("isolated_b", "10.0.40.0/21"),
    ];
    let expected = expected.map(|(id, range)| (format!("net_{id}_this"), range.to_owned()));
    assert_eq!(found, expected.into());

    let small = built("192.168.4.0/24", |it| it.zones(["e"])).1;
    assert_eq!(ranges(&small)["net_isolated_e_this"], "192.168.4.224/28");
    let large = built("10.0.0.0/16", |it| it.subnet_prefix(20)).1;
    assert_eq!(ranges(&large)["net_public_b_this"], "10.0.48.0/20");
}

#[test]
fn no_choice_of_zones_or_tiers_moves_a_subnet() {
    let zones = ["f", "a", "d", "us-east-1b", "c", "e"];
    let tiers = [Tier::Isolated, Tier::Public, Tier::Private];
    let all = ranges(&built("10.0.0.0/16", |it| it.zones(zones)).1);
    for choice in 1..1_usize << zones.len() {
        let chosen = (0..zones.len())
            .filter(|it| choice >> it & 1 == 1)
            .map(|it| zones[it]);
        let tiers = tiers.into_iter().skip(choice % 3);
        let some = ranges(&built("10.0.0.0/16", |it| it.zones(chosen).tiers(tiers)).1);
        assert!(!some.is_empty());
        assert!(some.iter().all(|(id, range)| all[id] == *range), "{some:?}");
    }
}

#[test]
fn private_subnets_leave_through_the_nat_gateways_that_there_are() {
    for (nat, expected) in [
        (Nat::None, [None, None]),
        (Nat::One, [Some('c'), Some('c')]),
        (Nat::PerZone, [Some('c'), Some('a')]),
    ] {
        let (stack, network) = built("10.0.0.0/16", |it| it.zones(["c", "a"]).nat(nat));
        let routes = &json_of(&stack)["resource"]["aws_route"];
        for (zone, gateway) in ['c', 'a'].into_iter().zip(expected) {
            let through = gateway.map(|it| format!("${{aws_nat_gateway.net_nat_{it}_this.id}}"));
            let private = &routes[format!("net_private_{zone}_out")];
            assert_eq!(private["nat_gateway_id"].as_str(), through.as_deref());
            assert!(routes[format!("net_public_{zone}_out")]["gateway_id"].is_string());
            assert!(routes[format!("net_isolated_{zone}_out")].is_null());
        }
        let gateways = addresses(&stack, "aws_nat_gateway");
        assert_eq!(gateways.len(), network.nat_gateways.len());
    }
}

#[test]
fn an_isolated_network_has_no_gateway() {
    let (stack, _) = built("10.0.0.0/16", |it| it.tiers([Tier::Isolated]));
    let all = addresses(&stack, "");
    assert!(
        all.iter()
            .all(|it| !it.contains("gateway") && !it.starts_with("aws_route."))
    );
    assert_eq!(addresses(&stack, "aws_subnet").len(), 2);
}

#[test]
fn a_service_runs_in_the_subnets_that_an_existing_network_is_told() {
    let stack = stack();
    let network = Network::existing(&stack, "net", "vpc-1")
        .with_subnets(Tier::Public, ["subnet-0"])
        .with_subnets(Tier::Private, ["subnet-1", "subnet-2"]);
    let container = Container::new("app", "nginx").port(8080);
    Service::builder(&stack, "web", &network)
        .container(container)
        .build();

    let resources = &json_of(&stack)["resource"];
    let placement = resources["aws_ecs_service"]["web_this"]["network_configuration"].to_string();
    assert!(
        placement.contains("subnet-2") && !placement.contains("subnet-0"),
        "{placement}"
    );
    assert_eq!(
        resources["aws_lb_target_group"]["web_this"]["vpc_id"],
        "vpc-1"
    );
}
