//! What synthesis writes to a folder of the user's, and what it refuses to.

use std::fs;

use iac_core::prelude::*;
use serde_json::Value;

fn written(root: &tempfile::TempDir, folder: &str) -> Value {
    let file = root.path().join(folder).join("main.tf.json");
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn a_folder_is_inside_the_project_and_has_one_configuration() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("taken")).unwrap();
    fs::write(root.path().join("taken/network.tf"), "").unwrap();
    for (folder, mistake) in [
        ("../beside", "not a folder inside the project"),
        ("/live", "not a folder inside the project"),
        ("IAC.out/mine", "belongs to iac"),
        ("./Live/", "already the folder of `first`"),
        ("taken", "network.tf was not written by iac"),
    ] {
        let app = App::new().root(root.path());
        app.stack("first").in_folder("live");
        app.stack("second").in_folder(folder);
        let error = app.synth().unwrap_err().to_string();
        assert!(error.contains(mistake), "{error}");
        assert!(!root.path().join("live").exists());
    }
}

#[test]
fn an_asset_of_a_stacks_own_folder_holds_neither_state_nor_itself() {
    let root = tempfile::tempdir().unwrap();
    let live = root.path().join("live");
    fs::create_dir_all(live.join("assets")).unwrap();
    let synth = |text: &str| {
        fs::write(live.join("assets/logo.txt"), text).unwrap();
        let app = App::new().root(root.path());
        let stack = app.stack("main");
        let asset = stack
            .in_folder("live")
            .asset("site", Asset::directory("live"));
        stack.output("path", asset.path());
        app.synth().unwrap();
        live.join(
            written(&root, "live")["output"]["path"]["value"]
                .as_str()
                .unwrap(),
        )
    };
    let first = synth("old");
    fs::write(live.join("terraform.tfstate"), "{}").unwrap();
    assert_eq!(synth("old"), first);
    let second = synth("new");
    assert!(!first.exists());
    assert_eq!(fs::read_dir(&second).unwrap().count(), 1);
    assert_eq!(
        fs::read_to_string(second.join("assets/logo.txt")).unwrap(),
        "new"
    );
}

#[test]
fn a_backends_file_is_found_from_every_folder() {
    let root = tempfile::tempdir().unwrap();
    let synth = |folder: Option<&str>| {
        let app = App::new().root(root.path());
        let base = app.stack("base");
        folder.map(|folder| base.in_folder(folder));
        let cluster = backend::Kubernetes::builder().secret_suffix("base");
        base.backend(cluster.config_path(project_path("envs/kubeconfig")));
        let id = base.add("vpc", TerraformData::builder()).id();
        app.stack("reader").in_folder(".").output("id", id);
        app.synth().unwrap()
    };
    synth(None);
    let warnings = synth(Some("envs/base")).warnings().len();
    assert_eq!(warnings, 0, "a new folder is no new place for this state");
    let own = &written(&root, "envs/base")["terraform"]["backend"]["kubernetes"];
    assert_eq!(own["config_path"], "../kubeconfig");
    let read = &written(&root, ".")["data"]["terraform_remote_state"]["iac_base"];
    assert_eq!(read["config"]["config_path"], "envs/kubeconfig");
}
