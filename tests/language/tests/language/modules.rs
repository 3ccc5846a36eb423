//! Calling modules, writing one, and choosing providers.

use iac_core::prelude::*;
use iac_test_support::free_port;
use serde_json::json;

use crate::harness::{evaluate, everywhere};
use crate::schemas::{Integer, Random, Site, sites};

const ECHO: &str = r#"variable "names" {
  type = list(string)
}

variable "site" {
  default = null
}

variable "token" {
  default = ""
}

output "names" {
  value = [for name in var.names : "${name}!"]
}

output "site" {
  value = var.site
}

output "token" {
  value     = var.token
  sensitive = true
}
"#;

#[derive(Module)]
#[tf(source = "./modules/echo", outputs = EchoOutputs)]
struct Echo {
    #[tf(required)]
    names: Vec<String>,
    #[tf(object)]
    site: Option<Site>,
    token: Option<String>,
}

#[derive(Block)]
struct EchoOutputs {
    names: Vec<String>,
    #[tf(object)]
    site: Option<Site>,
    #[tf(sensitive)]
    token: String,
}

#[test]
fn modules_take_and_give_typed_values_and_can_be_looped_over() {
    evaluate(&[], |cases| {
        cases.project.write("modules/echo/main.tf", ECHO);
        let stack = cases.stack.clone();
        let [_, img] = sites();
        let first = stack.add(
            "first",
            Echo::builder().names(["${a}"]).put_site(img).token("t"),
        );
        let second = stack.add("second", Echo::builder().names(first.outputs().names()));
        second.depends_on(&first);
        cases.is(second.outputs().names(), ["${a}!!"]);
        cases.is(
            first.outputs().site(),
            json!({"name": "img", "port": 8081, "public": null}),
        );
        cases.is(second.outputs().site().is_null(), true);
        cases.is(first.outputs().token(), "t");
        cases.is(first.fqn().get("names"), ["${a}!"]);

        let each = stack.add_each("each", ["x", "y"], |key, _| Echo::builder().names([key]));
        cases.is(
            each.map(|_, it| it.outputs().names()),
            json!({"x": ["x!"], "y": ["y!"]}),
        );
        let counted = stack.add_count("counted", 2, |index| {
            Echo::builder().names([template!("{index}")])
        });
        cases.is(counted.get(1).outputs().names().get(0), "1!");
        let absent = stack.add_if("absent", false, Echo::builder().names(list![]));
        cases.is(
            absent.map(|it| it.outputs().names()).or_else(["none"]),
            ["none"],
        );
    });
}

#[derive(Module)]
#[tf(source = "./iac.out/modules/dice", outputs = DiceOutputs)]
struct Dice {
    sides: Option<u8>,
    salt: Option<String>,
}

#[derive(Block)]
struct DiceOutputs {
    highest: u8,
    label: String,
    salt: String,
}

#[test]
fn a_stack_emitted_as_a_module_is_called_with_passed_providers() {
    everywhere(&["random"], |project| {
        project.write("label.txt", "from the root");
        let app = project.app();
        let dice = app.stack("dice");
        dice.emit_as_module().provider(Random::builder());
        let sides = dice.variable::<u8>("sides").default(6).value();
        let alternate = dice.provider_alias("alternate", Random::builder());
        dice.add("plain", Integer::builder().min(1).max(1));
        let roll = dice.add("roll", Integer::builder().min(&sides).max(&sides));
        dice.output("highest", roll.use_provider(&alternate).result());
        dice.output("label", func::file("label.txt"));
        dice.output(
            "salt",
            dice.variable::<String>("salt").default("").ephemeral(),
        );

        let stack = app.stack("main");
        let (eu, us) = (
            stack.provider_alias("eu", Random::builder()),
            stack.provider_alias("us", Random::builder()),
        );
        let scope = stack.scope("west");
        scope.use_provider(&us);
        let each = scope.add_each("dice", [("big", 20)], |_, sides| {
            Dice::builder().sides(sides)
        });
        each.pass_provider("random.alternate", &eu);
        scope.add("inherits", Integer::builder().min(1).max(1));
        scope
            .add("chooses", Integer::builder().min(1).max(1))
            .use_provider(&eu);
        stack.add("default", Integer::builder().min(1).max(1));
        let outputs = each.get("big").outputs();
        stack.output("result", list![outputs.highest(), outputs.label()]);

        assert_eq!(
            project.synth_app(&app).apply().outputs()["result"],
            json!([20, "from the root"])
        );
        assert!(!dice.to_hcl().unwrap().contains("backend"));
        let state: serde_json::Value =
            serde_json::from_str(&project.read("iac.state/main.tfstate")).unwrap();
        let aliases: serde_json::Value = (state["resources"].as_array().unwrap().iter())
            .map(|resource| {
                (
                    resource["name"].as_str().unwrap(),
                    resource["provider"].as_str().unwrap().rsplit(']').next(),
                )
            })
            .collect();
        assert_eq!(
            aliases,
            json!({"default": "", "west_inherits": ".us", "west_chooses": ".eu", "plain": ".us", "roll": ".eu"})
        );
    });
}

#[derive(Module)]
#[tf(source = "terraform-aws-modules/vpc/aws", version = "~> 5.0")]
struct Vpc {
    name: String,
}

#[test]
fn a_registry_source_and_its_version_are_written_as_given() {
    let stack = App::new().stack("main");
    stack.add("vpc", Vpc::builder().name("main"));
    let written: serde_json::Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    assert_eq!(
        written["module"]["vpc"],
        json!({"source": "terraform-aws-modules/vpc/aws", "version": "~> 5.0", "name": "main"})
    );
}

#[derive(Provider)]
#[tf(source = "hashicorp/tls")]
struct Tls {
    #[tf(block, list)]
    proxy: Option<Proxy>,
}

#[derive(Block)]
struct Proxy {
    url: String,
    username: Option<String>,
    #[tf(sensitive)]
    password: Option<String>,
}

#[derive(Resource)]
#[tf(resource = "tls_private_key", provider = Tls)]
struct PrivateKey {
    algorithm: String,
}

/// Making a key uses no proxy.
#[test]
fn a_secret_in_a_providers_block_is_a_reference() {
    let url = format!("http://127.0.0.1:{}", free_port());
    everywhere(&["tls"], |project| {
        let runner = project.synth(|stack| {
            let password = stack.variable::<String>("password");
            password.sensitive();
            stack.provider(
                Tls::builder().proxy(|proxy| proxy.url(&url).username("u").password(&password)),
            );
            stack.add("key", PrivateKey::builder().algorithm("ED25519"));
        });
        let plan = runner.env("TF_VAR_password", "hunter2").plan();
        let proxy = &plan["configuration"]["provider_config"]["tls"]["expressions"]["proxy"][0];
        assert_eq!(proxy["password"]["references"], json!(["var.password"]));
    });
}
