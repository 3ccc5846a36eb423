//! Stacks that hold only what the program says, and imports by address.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{everywhere, preceding_line, refused};
use crate::schemas::{Integer, data};

#[derive(Provider)]
#[tf(source = "example/cloud", version = "~> 1.0")]
struct Cloud {
    #[tf(block, always)]
    features: Features,
}

#[derive(Block)]
struct Features {}

#[derive(Resource)]
#[tf(resource = "cloud_disk", provider = Cloud)]
struct Disk {}

#[test]
fn a_verbatim_stack_gets_nothing_added() {
    let stack = App::new().stack("main");
    stack.verbatim().in_folder("live");
    let token = stack.variable::<String>("token").sensitive().value();
    let kept = stack.add("kept", data(&token));
    stack.add("copy", data(kept.output()));
    stack.add_count("disk", 1, |_| Disk::builder());
    stack.moved("cloud_disk.old", "cloud_disk.disk");
    stack.output("token", func::issensitive(&token).select(&token, ""));
    let written: Json = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    let required = json!({"required_providers": {"cloud": {"source": "example/cloud"}}});
    assert_eq!(written["terraform"], required);
    assert_eq!(written["provider"], json!(null));
    assert_eq!(written["output"]["token"]["sensitive"], json!(null));
    let copy = &written["resource"]["terraform_data"]["copy"];
    assert_eq!(copy["input"], "${terraform_data.kept.output}");
    let moved = json!({"from": "cloud_disk.old", "to": "cloud_disk.disk"});
    assert_eq!(written["moved"], moved);
}

#[derive(Module)]
#[tf(define = dice)]
struct Dice {}

fn dice(module: &Stack, _: &DiceHandle) {
    module.add("roll", Integer::builder().min(1).max(9));
}

#[test]
fn objects_are_imported_to_addresses() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| {
            let id = |number: Expr<Number>| template!("{},1,9", number);
            stack.add("one", Dice::builder());
            stack.import_to("module.one.random_integer.roll", "1,1,9");
            let map = stack.variable::<Map<u8>>("map").default([("a", 2)]).value();
            stack.add_each("map", &map, |_, _| Dice::builder());
            stack.import_each("module.map[each.key].random_integer.roll", &map, |_, it| {
                id(it)
            });
            let list = stack.variable::<Vec<u8>>("list").default([3]).value();
            stack.add_count("list", 1, |_| Integer::builder().min(1).max(9));
            stack.import_each("random_integer.list[each.key]", &list, |_, it| id(it));
        });
        let plan = runner.plan();
        let imported = |change: &Json| {
            let address = change["address"].as_str().unwrap().to_owned();
            (address, change["change"]["importing"]["id"].clone())
        };
        let changes = plan["resource_changes"].as_array().unwrap();
        let expected = json!({
            "module.one.random_integer.roll": "1,1,9",
            "module.map[\"a\"].random_integer.roll": "2,1,9",
            "random_integer.list[0]": "3,1,9",
        });
        assert_eq!(Json::from_iter(changes.iter().map(imported)), expected);
    });
}

#[test]
fn mistakes_in_addresses() {
    refused("is not an address", |stack| {
        stack.import_to("roll", "1");
        preceding_line()
    });
}
