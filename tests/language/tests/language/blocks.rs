//! Nested blocks, plain and dynamic, as the Kubernetes provider receives them.

use std::process::Command;

use iac_core::prelude::*;
use iac_test_support::run;
use serde_json::{Value as Json, json};

use crate::harness::{change, everywhere};
use crate::schemas::Metadata;

#[test]
fn the_volume_example_prints_its_blocks() {
    let stack = run(&mut Command::new(env!("CARGO_BIN_EXE_blocks")))
        .success()
        .json();
    let volumes = &stack["resource"]["nomad_volume"];
    let expected = json!({
        "name": "mysql",
        "plugin_id": "aws-ebs0",
        "type": "csi",
        "capability": [
            {"access_mode": "single-node-writer", "attachment_mode": "file-system"},
            {"access_mode": "single-node-reader-only", "attachment_mode": "block-device"},
        ],
        "mount_options": {"fs_type": "xfs", "mount_flags": ["noatime"]},
    });
    assert_eq!(volumes["mysql"], expected);
    let expected = json!({
        "name": "${nomad_volume.mysql.name}-replica",
        "plugin_id": "${nomad_volume.mysql.plugin_id}",
        "dynamic": {"capability": {
            "for_each": "${var.modes}",
            "content": {"access_mode": "${capability.value}", "attachment_mode": "file-system"},
        }},
    });
    assert_eq!(volumes["replica"], expected);
    for (name, value) in [
        (
            "mode",
            "${tolist(nomad_volume.mysql.capability)[0].access_mode}",
        ),
        ("fs", "${nomad_volume.mysql.mount_options[0].fs_type}"),
        (
            "zone",
            "${nomad_volume.mysql.topologies[0].segments[\"zone\"]}",
        ),
        ("spare", "${nomad_volume.mysql.nodes_healthy - 1}"),
        ("provider", "${nomad_volume.mysql.plugin_provider}"),
    ] {
        assert_eq!(stack["output"][name]["value"], value);
    }
}

#[derive(Resource)]
#[tf(
    resource = "kubernetes_network_policy_v1",
    provider = "hashicorp/kubernetes"
)]
struct Policy {
    #[tf(block, list)]
    metadata: Metadata,
    #[tf(block, list)]
    spec: Spec,
}

#[derive(Block)]
struct Spec {
    #[tf(required)]
    policy_types: Vec<String>,
    #[tf(block, list)]
    pod_selector: Selector,
    #[tf(block)]
    ingress: Vec<Ingress>,
}

#[derive(Block)]
struct Selector {}

#[derive(Block)]
struct Ingress {
    #[tf(block)]
    ports: Vec<Port>,
    #[tf(block)]
    from: Vec<Peer>,
}

#[derive(Block)]
struct Port {
    port: String,
    protocol: Option<String>,
}

#[derive(Block)]
struct Peer {
    #[tf(block, list)]
    ip_block: Option<IpBlock>,
}

#[derive(Block)]
struct IpBlock {
    cidr: String,
    except: Option<Vec<String>>,
}

fn policy(rules: impl IntoExpr<Vec<Ingress>>) -> Expr<Policy> {
    let policy = Policy::builder()
        .metadata(|metadata| metadata.name("policy"))
        .spec(|spec| {
            spec.policy_types(["Ingress"])
                .pod_selector(|all| all)
                .put_ingress(rules.into_expr())
        });
    Expr::new(policy)
}

fn port(name: impl IntoExpr<String>) -> Expr<Port> {
    Expr::new(Port::builder().port(name))
}

fn peer(cidr: impl IntoExpr<String>) -> Expr<Peer> {
    Expr::new(Peer::builder().ip_block(|block| block.cidr(cidr)))
}

/// Each rule as its ports and then its networks: `["a b | 10.0.0.0/8"]`.
fn rules(plan: &Json, name: &str) -> Vec<String> {
    let each = |list: &Json, path: &str| -> Vec<String> {
        let found = list
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item.pointer(path));
        found
            .map(|text| text.and_then(Json::as_str).unwrap_or("none").to_owned())
            .collect()
    };
    let policy = &change(plan, &format!("kubernetes_network_policy_v1.{name}"))["after"];
    let rules = policy["spec"][0]["ingress"].as_array().unwrap().iter();
    rules
        .map(|rule| {
            [
                each(&rule["ports"], "/port"),
                vec!["|".into()],
                each(&rule["from"], "/ip_block/0/cidr"),
            ]
            .concat()
            .join(" ")
        })
        .collect()
}

fn dynamic_blocks(stack: &Stack) {
    let names = stack
        .variable::<Vec<String>>("names")
        .default(["b", "a"])
        .value();
    let set = stack
        .variable::<Set<String>>("set")
        .default(["y", "x"])
        .value();
    let networks = stack
        .variable::<Map<u8>>("networks")
        .default([("m", 1), ("n", 2)])
        .value();
    let yes = stack.variable::<bool>("yes").default(true).value();
    let no = !&yes;
    let unset = stack.variable::<Option<String>>("unset").value();
    let no_list = stack.variable::<Option<Vec<String>>>("no_list").value();
    let rule = Ingress::builder;

    stack.add_each("nested", ["e"], |outer, _| {
        policy(names.map_indexed(|index, name| {
            rule()
                .put_ports(set.map(|item| port(template!("{outer}{name}{item}"))))
                .put_from(networks.map(|key, number| {
                    let block = IpBlock::builder().cidr(template!("10.{index}.{number}.0/24"));
                    Peer::builder().put_ip_block(key.equals("m").or(name.equals("a")).then(block))
                }))
        }))
    });
    stack.add(
        "conditional",
        policy([
            rule()
                .put_ports(yes.then(port("a")))
                .put_from(no.then(peer("10.0.0.0/8"))),
            rule().put_ports(no.select(port("a"), port("b"))),
            rule().put_ports(yes.select(names.map(port), [port("c")])),
            rule().put_ports(unset.if_set(port)),
            rule().put_ports(no_list.if_set(|list| list.map(port))),
            rule().put_ports([
                port("a"),
                no.then(port("b")).expr(),
                yes.then(port("c")).expr(),
                port("d"),
            ]),
            rule().put_ports(names.map(|name| name.equals("a").then(port(&name)))),
            rule().put_ports(names.filter(|name| name.not_equals("a")).map(port)),
            rule().put_ports(names.map(|name| name.equals("a").select(port("c"), port(&name)))),
        ]),
    );
    stack.add(
        "mixed",
        policy([
            rule()
                .put_ports(names.map(port))
                .ports(|last| last.port("z")),
            rule().put_ports(func::concat((
                [port("first")],
                names.map(port),
                [port("last")],
            ))),
            rule().put_ports(func::flatten(
                names.map(|name| set.map(|item| port(template!("{name}{item}")))),
            )),
        ]),
    );

    let network =
        |name: Expr<String>| IpBlock::builder().cidr(template!("10.0.0.0/{}", func::length(name)));
    let named = |wanted: &str| names.entries().filter(|_, name| name.equals(wanted));
    stack.add(
        "closures",
        policy([
            rule()
                .ports(|_| names.map(port).blocks())
                .ports(|last| last.port("z")),
            rule().ports(|it| networks.entries().to_list(|key, _| it.port(key)).blocks()),
            rule().ports(|_| named("a").to_list(|_, name| port(name)).blocks()),
            rule().ports(|_| no.then(names.map(port)).blocks()),
            rule().from(|it| it.ip_block(|_| named("a").to_list(|_, name| network(name)).blocks())),
            rule().from(|it| it.ip_block(|_| named("c").to_list(|_, name| network(name)).blocks())),
            rule().from(|it| it.ip_block(|_| func::slice(&names, 0, 1).map(network).blocks())),
        ]),
    );

    let sample = [
        rule()
            .put_ports([port("a"), port("b")])
            .put_from([peer("10.0.0.0/8")]),
        rule().from(|anyone| anyone),
        rule().ports(|udp| udp.port("c").protocol("UDP")),
    ];
    let source = stack.add("source", policy(&sample));
    source.ignore_changes(|it| {
        (
            it.metadata().name(),
            it.spec().ingress().get(0).ports(),
            it.spec().pod_selector(),
        )
    });
    let typed = stack
        .variable::<Vec<Ingress>>("typed")
        .default(&sample)
        .value();
    let untyped = stack.local("untyped", &sample);
    stack.add("from_resource", policy(source.spec().ingress()));
    stack.add("from_variable", policy(yes.select(&typed, list![])));
    stack.add("from_local", policy(yes.then(&untyped)));
    stack.add(
        "whole",
        Policy::builder()
            .metadata(|it| it.name("whole"))
            .put_spec(source.spec()),
    );
    stack
        .add("one", policy([typed.get(2)]))
        .replace_triggered_by((source.metadata(), source.spec().policy_types()));

    let secret = stack
        .variable::<String>("secret")
        .default("s")
        .sensitive()
        .value();
    let secrets = stack
        .variable::<Vec<String>>("secrets")
        .default(["t"])
        .sensitive()
        .value();
    stack.add(
        "secret",
        policy([
            rule().put_ports(secret.if_set(port)),
            rule().put_ports(secrets.map(port)),
        ]),
    );

    let changed = stack.add(
        "overridden",
        policy([
            rule().put_ports([port("a"), port("b")]),
            rule().put_ports(names.map(port)),
            rule(),
        ]),
    );
    changed
        .add_override("spec.ingress[0].ports[1].port", "c")
        .add_override("spec[0].ingress[0].ports[0]", Expr::null())
        .add_override(
            "spec.ingress[0].ports[1]",
            value!({ "port": "d", "protocol": "UDP" }),
        )
        .add_override("spec.ingress[0].from[0].ip_block.cidr", "10.0.0.0/8")
        .add_override("spec.ingress[1].dynamic.ports.content.port", "e")
        .add_override("spec.ingress[2].ports", set.map(port))
        .add_override("spec.egress.ports.port", "unknown-to-rust");
}

/// Planning a new policy needs no cluster.
#[test]
fn dynamic_blocks_nest_mix_and_copy() {
    everywhere(&["kubernetes"], |project| {
        let plan = project.synth(dynamic_blocks).plan();
        assert_eq!(
            rules(&plan, "nested[\"e\"]"),
            [
                "ebx eby | 10.0.1.0/24 none",
                "eax eay | 10.1.1.0/24 10.1.2.0/24"
            ]
        );
        assert_eq!(
            rules(&plan, "conditional"),
            [
                "a |", "b |", "b a |", "|", "|", "a c d |", "a |", "b |", "b c |"
            ]
        );
        assert_eq!(
            rules(&plan, "mixed"),
            ["b a z |", "first b a last |", "bx by ax ay |"]
        );
        assert_eq!(
            rules(&plan, "closures"),
            [
                "b a z |",
                "m n |",
                "a |",
                "|",
                "| 10.0.0.0/1",
                "| none",
                "| 10.0.0.0/1"
            ]
        );
        for copy in [
            "source",
            "from_resource",
            "from_variable",
            "from_local",
            "whole",
        ] {
            assert_eq!(
                rules(&plan, copy),
                ["a b | 10.0.0.0/8", "| none", "c |"],
                "{copy}"
            );
        }
        assert_eq!(rules(&plan, "one"), ["c |"]);
        assert_eq!(rules(&plan, "secret"), ["s |", "t |"]);
        assert_eq!(
            rules(&plan, "overridden"),
            ["c d | 10.0.0.0/8", "e e |", "x y |"]
        );
        let spec = &change(&plan, "kubernetes_network_policy_v1.overridden")["after"]["spec"][0];
        assert_eq!(spec["egress"][0]["ports"][0]["port"], "unknown-to-rust");
    });
}

#[test]
fn blocks_that_depend_on_a_secret_need_a_newer_engine() {
    for is_secret in [false, true] {
        let stack = App::new().stack("main");
        let name = stack.variable::<Option<String>>("name");
        let hidden = stack.variable::<String>("hidden").sensitive().value();
        if is_secret {
            name.sensitive();
        }
        stack.add(
            "policy",
            policy([Ingress::builder().put_ports(name.value().if_set(|_| port(hidden)))]),
        );
        assert_eq!(stack.to_hcl().unwrap().contains(">= 1.10.0"), is_secret);
    }
}
