//! Modules that are written in Rust.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{everywhere, preceding_line, refused};
use crate::schemas::{Integer, Random, Site, data, sites};

#[derive(Module)]
#[tf(define = relay, outputs = Relayed)]
struct Relay {
    name: String,
    heard: Option<String>,
    #[tf(object)]
    sites: Vec<Site>,
}

#[derive(Block)]
struct Relayed {
    name: String,
    heard: String,
    ports: Vec<u16>,
}

fn relay(module: &Stack, var: &RelayHandle) {
    let name = module.add("name", data(var.name()));
    module.output("name", name.output());
    module.output("heard", module.add("heard", data(var.heard())).output());
    module.output("ports", var.sites().map(|site| site.port()));
}

#[derive(Module)]
#[tf(define = table, source = "./modules/game table", outputs = Played)]
struct Table {
    #[tf(default = 6)]
    sides: u8,
}

#[derive(Block)]
struct Played {
    result: Any,
}

fn table(module: &Stack, var: &TableHandle) {
    let roll = || Integer::builder().min(var.sides()).max(var.sides());
    module.add("plain", roll());
    let other = module.inherited_provider_alias::<Random>("other");
    let roll = module.add("passed", roll()).use_provider(&other).result();
    let inner = module.add("inner", Relay::builder().name(func::file("label.txt")));
    for id in ["first", "second"] {
        let inherited = module.inherited_provider::<Random>();
        module.scope(id).use_provider(&inherited);
    }
    module.output("result", value!([roll, inner.outputs().name()]));
}

#[test]
fn modules_nest_loop_feed_each_other_and_get_providers() {
    everywhere(&["random"], |project| {
        project.write("label.txt", "label");
        let runner = project.synth(|stack| {
            let right = stack.ahead::<Each<Relay>>("right").get("r").outputs();
            let left = Relay::builder().name(stack.local_ahead::<String>("name"));
            let left = stack.add("left", left.heard(right.name())).outputs();
            stack.add_each("right", ["r"], |key, _| {
                Relay::builder()
                    .name(key)
                    .heard(left.name())
                    .put_sites(sites())
            });
            _ = stack.local("name", "l");

            let eu = stack.provider_alias("eu", Random::builder());
            let table = stack.add("table", Table::builder());
            table.pass_provider("random.other", &eu);
            table.use_provider(&stack.inherited_provider::<Random>());
            let relayed = value!([left.heard(), left.ports(), right.heard(), right.ports()]);
            stack.output("all", value!([relayed, table.outputs().result()]));
        });
        runner.apply();
        let state: Json = serde_json::from_str(&project.read("iac.state/main.tfstate")).unwrap();
        assert_eq!(
            state["outputs"]["all"]["value"],
            json!([["r", [], "l", [8080, 8081]], [6, "label"]])
        );
        let resources = state["resources"].as_array().unwrap().iter();
        let aliased = resources.filter(|it| it["provider"].as_str().unwrap().ends_with(".eu"));
        assert_eq!(Vec::from_iter(aliased.map(|it| &it["name"])), ["passed"]);
    });
}

#[derive(Module)]
#[tf(define = ping)]
struct Ping {}

fn ping(module: &Stack, _: &PingHandle) {
    module.add("pong", Pong::builder());
}

#[derive(Module)]
#[tf(define = pong)]
struct Pong {}

fn pong(module: &Stack, _: &PongHandle) {
    module.add("ping", Ping::builder());
}

#[test]
fn mistakes_in_definitions() {
    #[derive(Module)]
    #[tf(define = mute, outputs = Played)]
    struct Mute {}
    fn mute(_: &Stack, _: &MuteHandle) {}

    let stack = App::new().stack("main");
    stack.add("mute", Mute::builder());
    stack.add("ping", Ping::builder());
    let error = stack.to_hcl().unwrap_err();
    assert_eq!(error.diagnostics().len(), 2, "{error}");
    let error = error.to_string();
    assert!(error.contains("`Mute` has no output `result`"), "{error}");
    assert!(
        error.contains("calls itself: Ping -> Pong -> Ping"),
        "{error}"
    );
}

#[test]
fn mistakes_in_calls() {
    refused("input cannot be read", |stack| {
        let relay = stack.add("relay", Relay::builder().name("a"));
        stack.output("name", relay.name());
        preceding_line()
    });
    refused(
        "are both written to iac.out/modules/module-Relay",
        |stack| {
            #[derive(Module)]
            #[tf(define = empty)]
            struct Relay {}
            fn empty(_: &Stack, _: &RelayHandle) {}
            stack.add("first", self::Relay::builder().name("a"));
            stack.add("second", Relay::builder());
            preceding_line()
        },
    );
    refused("only a module", |stack| {
        stack.inherited_provider_alias::<Random>("other");
        preceding_line()
    });
}

#[test]
fn a_module_that_threads_add_at_once_is_defined_once() {
    let app = App::new();
    let stacks = Vec::from_iter((0..8).map(|number| app.stack(format!("s{number}"))));
    std::thread::scope(|threads| {
        for stack in &stacks {
            threads.spawn(|| drop(stack.add("relay", Relay::builder().name("a"))));
        }
    });
    assert_eq!(app.stacks().len(), stacks.len() + 1);
}
