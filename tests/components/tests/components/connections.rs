//! The rules of security groups.

use iac_aws::SecurityGroup;
use iac_aws_components::{Container, Firewall, Network, NetworkRef, Service, ServiceBuilder};
use iac_core::prelude::*;
use serde_json::json;

use crate::{CERTIFICATE, addresses, json_of, stack};

const EGRESS: &str = "aws_vpc_security_group_egress_rule";
const INGRESS: &str = "aws_vpc_security_group_ingress_rule";

fn service(scope: &Scope, id: &str, network: &NetworkRef) -> ServiceBuilder {
    Service::builder(scope, id, network).container(Container::new("app", "nginx").port(8080))
}

#[test]
fn a_service_is_reached_through_its_load_balancer() {
    let stack = stack();
    let network = Network::builder(&stack, "net", "10.0.0.0/16").build();
    let [web, billing] = ["web", "billing"].map(|id| service(&stack, id, &network).build());
    web.allow_to(&billing, 80);

    let resources = &json_of(&stack)["resource"];
    let rule = |own: &str, other: &str| {
        json!({
            "security_group_id": format!("${{aws_security_group.{own}_this.id}}"),
            "referenced_security_group_id": format!("${{aws_security_group.{other}_this.id}}"),
            "ip_protocol": "tcp", "from_port": 80, "to_port": 80,
        })
    };
    let name = "web_tasks_to_billing-balancer_80";
    assert_eq!(
        resources[EGRESS][format!("{name}_out")],
        rule("web_tasks", "billing_balancer")
    );
    assert_eq!(
        resources[INGRESS][format!("{name}_in")],
        rule("billing_balancer", "web_tasks")
    );
    let ingress = resources[INGRESS].as_object().unwrap();
    assert!(ingress.values().all(|it| it["cidr_ipv4"].is_null()));
}

#[test]
fn a_rule_that_is_there_is_not_added_again() {
    let stack = stack();
    let network = Network::builder(&stack, "net", "10.0.0.0/16").build();
    let web = service(&stack, "web", &network).build();
    let public = service(&stack, "site", &network)
        .public()
        .certificate("example.com", CERTIFICATE)
        .build();
    let before = addresses(&stack, "");
    web.allow_to(&public, 443);
    web.allow_to("0.0.0.0/0", 443);
    public.allow_from("0.0.0.0/0", 443);
    assert_eq!(addresses(&stack, ""), before);
}

#[test]
fn tasks_stay_open_to_their_load_balancer_when_their_port_changes() {
    let rules = |port| {
        let stack = stack();
        let network = Network::builder(&stack, "net", "10.0.0.0/16").build();
        let container = Container::new("app", "nginx").port(port);
        Service::builder(&stack, "web", &network)
            .container(container)
            .build();
        [EGRESS, INGRESS].map(|it| json_of(&stack)["resource"][it].clone())
    };
    assert_ne!(rules(8080)[1], json!(null));
    assert_eq!(rules(8080), rules(3000));
}

#[test]
fn with_a_certificate_a_service_answers_at_its_domain() {
    let stack = stack();
    let network = Network::builder(&stack, "net", "10.0.0.0/16").build();
    let web = service(&stack, "web", &network).certificate("shop.example.com", CERTIFICATE);
    stack.output("url", web.build().url());
    assert_eq!(
        json_of(&stack)["output"]["url"]["value"],
        "https://shop.example.com"
    );
}

#[test]
fn both_rules_are_in_the_callers_stack() {
    let app = App::new().deny_warnings();
    let (data, shop) = (app.stack("data"), app.stack("shop"));
    let network = Network::existing(&data, "net", "vpc-1");
    let database = data.add("database", SecurityGroup::builder().vpc_id("vpc-1"));
    let cache = Firewall::new(&data, "cache", &network);
    let workers = Firewall::new(&shop, "workers", &network);
    workers.allow_to(&database, 5432);
    workers.allow_from(&cache, 7000..=7001);
    workers.allow_to(&workers, 9000);

    assert_eq!(addresses(&data, "aws_vpc_security_group"), [""; 0]);
    let expected = ["from_cache_7000-7001", "to_database_5432", "to_self_9000"];
    assert_eq!(
        addresses(&shop, INGRESS),
        expected.map(|it| format!("{INGRESS}.workers_{it}_in"))
    );
    assert_eq!(
        addresses(&shop, EGRESS),
        expected.map(|it| format!("{EGRESS}.workers_{it}_out"))
    );
}

#[test]
fn rules_move_with_either_end() {
    let stack = stack();
    let network = Network::existing(&stack, "net", "vpc-1");
    let shop = stack.scope("shop");
    let web = Firewall::new(&shop, "web", &network);
    let database = Firewall::existing(&stack, "orders_db", "sg-1");
    let cache = stack.add("redis", SecurityGroup::builder());
    web.allow_to(&database, 5432);
    web.allow_to(&cache, 6379);
    web.scope.moved_from("/web");
    database.scope().moved_from("db");
    cache.moved_from("cache");

    let moves = json_of(&stack)["moved"].as_array().unwrap().clone();
    let next = |from: &String| {
        moves
            .iter()
            .find(|it| it["from"] == **from)
            .map(|it| it["to"].as_str().unwrap().to_owned())
    };
    for (old, new) in [("db_5432", "orders_db_5432"), ("cache_6379", "redis_6379")] {
        for (kind, id) in [(EGRESS, "out"), (INGRESS, "in")] {
            let chain = std::iter::successors(Some(format!("{kind}.web_to_{old}_{id}")), next);
            assert_eq!(
                chain.last().unwrap(),
                format!("{kind}.shop_web_to_{new}_{id}")
            );
        }
    }
}

#[test]
fn rules_keep_their_addresses_when_a_stack_is_renamed() {
    let rules = |data: &str, shop: &str| {
        let app = App::new().deny_warnings();
        let (data, shop) = (app.stack(data), app.stack(shop));
        let network = Network::existing(&data, "net", "vpc-1");
        let web = Firewall::new(&shop, "web", &network);
        web.allow_to(&Firewall::new(&data.scope("orders"), "db", &network), 5432);
        web.allow_to(&Firewall::new(&data, "web", &network), 80);
        addresses(&shop, INGRESS)
    };
    let expected = ["orders-db_5432", "web_80"].map(|it| format!("{INGRESS}.web_to_{it}_in"));
    assert_eq!(rules("data", "shop"), expected);
    assert_eq!(rules("storage", "store"), expected);
}
