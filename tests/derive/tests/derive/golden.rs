//! What users have stored depends on these values. Never renew them: a change needs a migration.

use iac_core::manifest::Manifest;
use iac_core::prelude::*;
use serde_json::{Value, json};

use crate::schema::{Service, service};

#[derive(Resource)]
#[tf(data = "example_zone", provider = "example/example")]
struct Zone {}

#[derive(Module)]
#[tf(source = "./modules/db")]
struct Database {}

fn app() -> App {
    let app = App::new();
    let network = app.stack("network");
    let inner = network.scope("outer").scope("in-ner");
    let main = inner.add("main", service());
    let each: Each<Service> = network.add_each("each", ["a"], |_, _| service());
    inner.add("zone", Zone::builder());
    inner.add("db", Database::builder());
    let size = inner.variable::<u8>("size");
    inner.output("id", inner.local("id", main.id()));
    network.export("pinned", 1);

    let sites = app.stack("sites");
    sites.output(
        "read",
        value!([main.id(), each.map(|_, one| one.name()), size]),
    );
    app
}

#[test]
fn addresses() {
    let nodes = app().stacks()[0].nodes();
    let expected = [
        "example_service.outer_in-ner_main",
        "example_service.each",
        "data.example_zone.outer_in-ner_zone",
        "module.outer_in-ner_db",
        "var.outer_in-ner_size",
        "local.outer_in-ner_id",
        "output.outer_in-ner_id",
        "output.pinned",
    ];
    assert_eq!(
        nodes.iter().map(Node::address).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn state_locations_and_export_names() {
    let root = tempfile::tempdir().unwrap();
    app()
        .root(root.path())
        .format(Format::Json)
        .synth()
        .unwrap();
    let read = |id: &str| -> Value {
        let path = root
            .path()
            .join(format!("iac.out/stacks/{id}/main.tf.json"));
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    };
    let (network, sites) = (read("network"), read("sites"));
    let location = json!({ "path": "../../../iac.state/network.tfstate", "workspace_dir": "../../../iac.state/network.workspaces" });
    assert_eq!(
        network["terraform"]["backend"],
        json!({ "local": location })
    );
    assert_eq!(
        sites["data"]["terraform_remote_state"]["iac_network"]["config"],
        location
    );

    let exports = network["output"]["iac_exports"]["value"]
        .as_object()
        .unwrap();
    let expected = [
        "example_service.each[*].name",
        "example_service.outer_in-ner_main.id",
        "keys(example_service.each)",
        "pinned",
        "var.outer_in-ner_size",
    ];
    assert_eq!(exports.keys().collect::<Vec<_>>(), expected);
    assert_eq!(
        exports["pinned"],
        json!({ "value": 1, "sensitive": "${issensitive(jsonencode(1))}" })
    );
}

/// Format 1, with every field that it was released with.
fn first_format() -> Value {
    json!({ "format_version": 1, "stacks": [{
        "id": "sites", "directory": "stacks/sites", "file": "main.tf.json", "assets": ["assets/site"], "removed": true,
        "depends_on": ["network"], "exports": ["pinned"], "imports": { "network": ["example_service.main.id"] },
        "variables": [{ "name": "size", "type": "number", "required": true, "sensitive": true, "ephemeral": true }],
        "sources": [{ "address": "var.size", "file": "src/main.rs", "line": 7, "column": 9, "written_at": [12, 15] }],
    }] })
}

#[test]
fn a_manifest_of_the_first_format_opens_whole() {
    let manifest: Manifest = serde_json::from_value(first_format()).unwrap();
    let again = serde_json::to_value(manifest).unwrap();
    assert_eq!(again["format_version"], 1);
    for (field, value) in first_format()["stacks"][0].as_object().unwrap() {
        assert_eq!(again["stacks"][0][field], *value, "{field}");
    }
}

#[test]
fn the_manifest_is_written_in_that_format() {
    let root = tempfile::tempdir().unwrap();
    app()
        .root(root.path())
        .format(Format::Json)
        .synth()
        .unwrap();
    let written: Value =
        serde_json::from_slice(&std::fs::read(root.path().join("iac.out/manifest.json")).unwrap())
            .unwrap();
    let (network, sites) = (&written["stacks"][0], &written["stacks"][1]);
    assert_eq!(written["format_version"], 1);
    assert_eq!(
        [&network["directory"], &network["file"]],
        ["stacks/network", "main.tf.json"]
    );
    assert_eq!(sites["depends_on"], json!(["network"]));
    assert_eq!(sites["imports"]["network"].as_array().unwrap().len(), 4);
    assert_eq!(network["variables"][0]["name"], "outer_in-ner_size");
}
