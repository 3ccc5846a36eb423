//! What users' state depends on, beyond the addresses and the manifest that the derive's tests pin.
//! Never renew these values: a change needs a migration.

use iac_core::kubernetes::ObjectMeta;
use iac_core::prelude::*;
use serde_json::{Value, json};

use crate::project::{Project, datum, json_of};

#[derive(Provider)]
#[tf(source = "example/example")]
struct Example {}

#[derive(Resource)]
#[tf(api_version = "v1", kind = "ConfigMap")]
struct ConfigMap {
    #[tf(object)]
    metadata: ObjectMeta,
}

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    keys.sort_unstable();
    keys
}

#[test]
fn addresses_of_the_other_elements() {
    let stack = App::new().stack("main");
    let scope = stack.scope("inner");
    scope.add(
        "map",
        ConfigMap::builder().metadata(|m| m.name("a").namespace("b")),
    );
    scope.add("found", ConfigMap::lookup("a"));
    scope.remote_state::<Any>("other", backend::Gcs::builder().bucket("b"));
    stack.provider_alias("eu", Example::builder());
    let expected = [
        "kubernetes_manifest.inner_map",
        "data.kubernetes_resource.inner_found",
        "data.terraform_remote_state.inner_other",
        "provider.example.eu",
    ];
    assert_eq!(
        Vec::from_iter(stack.nodes().iter().map(Node::address)),
        expected
    );
}

#[test]
fn instance_keys_and_the_files_of_default_state() {
    let project = Project::any();
    let app = project.app();
    let stack = app.stack("main");
    stack.add_each("set", ["b", "a"], |_, value| datum(value));
    stack.add_each("map", [("key", "value")], |_, value| datum(value));
    stack.add_count("count", 2, datum);
    stack.add_if("maybe", true, datum(1));
    app.synth().unwrap();
    let runner = project.runner("main");
    runner.init().apply();
    let expected = [
        "terraform_data.count[0]",
        "terraform_data.count[1]",
        r#"terraform_data.map["key"]"#,
        "terraform_data.maybe[0]",
        r#"terraform_data.set["a"]"#,
        r#"terraform_data.set["b"]"#,
    ];
    let listed = runner.raw(&["state", "list"]).success().stdout;
    assert_eq!(Vec::from_iter(listed.lines()), expected);

    runner.raw(&["workspace", "new", "dev"]).success();
    runner.apply();
    let mut files = project.files("iac.state");
    files.retain(|name, _| !name.ends_with(".backup"));
    let expected = [
        ".gitignore",
        "main.tfstate",
        "main.workspaces/dev/terraform.tfstate",
    ];
    assert_eq!(Vec::from_iter(files.into_keys()), expected);
}

#[test]
fn what_a_reader_records_and_a_moved_producer_still_offers() {
    let app = App::new();
    let (network, web) = (app.stack("network"), app.stack("web"));
    let vpc = network.add("vpc", datum(1));
    vpc.moved_from("old");
    web.add("server", datum(vpc.id()));
    assert_eq!(
        json_of(&web)["data"]["terraform_remote_state"]["iac_network"]["defaults"],
        json!({ "iac_reads": { "stack": "network", "exports": ["terraform_data.vpc.id"] } })
    );
    assert_eq!(
        keys(&json_of(&network)["output"]["iac_exports"]["value"]),
        ["terraform_data.old.id", "terraform_data.vpc.id"]
    );
}

/// Encrypted state finds its key by the key provider's type and name.
#[test]
fn names_of_encryption_keys() {
    let stack = App::new().stack("main");
    let old =
        Encryption::aws_kms("aws", "id", "eu-west-1").fallback(Encryption::gcp_kms("gcp", "id"));
    stack.encryption(
        Encryption::passphrase("main", stack.variable::<String>("secret")).fallback(old),
    );
    let providers = &json_of(&stack)["terraform"]["encryption"]["key_provider"];
    let expected = json!({
        "pbkdf2": { "main": { "passphrase": "${var.secret}" } },
        "aws_kms": { "aws": { "kms_key_id": "id", "region": "eu-west-1", "key_spec": "AES_256" } },
        "gcp_kms": { "gcp": { "kms_encryption_key": "id", "key_length": 32 } },
    });
    assert_eq!(*providers, expected);
}

/// Paths and hashes end up in arguments, where a change would update or replace every user of one.
#[test]
fn paths_and_hashes_of_assets() {
    let project = Project::any();
    project.write("site/index.html", "<h1>Hello</h1>\n".repeat(50));
    project.write("site/css/main.css", "h1 { color: red }\n");
    let stack = project.app().stack("main");
    for (id, asset) in [
        ("file", Asset::file("site/index.html")),
        ("folder", Asset::directory("site")),
        ("zip", Asset::archive("site")),
    ] {
        let asset = stack.asset(id, asset);
        stack.output(format!("{id}_path"), asset.path());
        if id == "zip" {
            stack.output("zip_sha256", asset.base64sha256());
        }
    }
    let outputs = &json_of(&stack)["output"];
    let found =
        ["file_path", "folder_path", "zip_path", "zip_sha256"].map(|name| &outputs[name]["value"]);
    let expected = [
        "assets/file/c0f898fd383b796f64dea32be70eadcc/index.html",
        "assets/folder/491fc0b2db2d2bad9acf03754a3a952f",
        "assets/zip/491fc0b2db2d2bad9acf03754a3a952f/archive.zip",
        "dL3xVljRAQrBYhZqpYaMiOjtcueo53MhKOls5D+afTM=",
    ];
    assert_eq!(found, expected);
}
