//! Existing YAML in a stack.

use std::fs;

use iac_core::kubernetes::{self, Yaml};
use iac_core::prelude::*;
use iac_kubernetes::api::apps::v1::Deployment;
use iac_kubernetes::api::core::v1::ConfigMap;
use serde_json::{Value, json};

use crate::{BACKUP_CRD, assert_errors, stack};

pub const WEB: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team, creationTimestamp: null}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: no
      volumes: [{name: a, configMap: {name: web.conf, defaultMode: 0644}}]
      containers: [{name: web, image: 'web:1', args: ['${HOME}', '%{a}']}]
status: {}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web.conf, namespace: team}
data: {a: b}
---
apiVersion: v1
kind: Namespace
metadata: {name: team}
";

pub const BACKUP: &str = "
apiVersion: storage.example.com/v1
kind: Backup
metadata: {name: 'nightly'}
spec: {schedule: a, targets: [{name: a}]}
";

fn manifests(stack: &Stack) -> Value {
    let mut written: Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    written["resource"]["kubernetes_manifest"].take()
}

/// These are in users' state.
#[test]
fn an_address_is_the_kind_the_namespace_and_the_name() {
    let stack = stack();
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: 'system:a-b', namespace: x}";
    let text = [WEB, role, BACKUP_CRD, BACKUP].join("\n---\n");
    let all = stack
        .scope("app")
        .include(Yaml::text(text).namespace("own"));
    let addresses = Vec::from_iter(all.nodes().iter().map(Node::logical_id));
    let expected = [
        "app_deployment_team_web",
        "app_configmap_team_web_conf",
        "app_namespace_team",
        "app_clusterrole_system_a-b",
        "app_customresourcedefinition_backups_storage_example_com",
        "app_backup_storage_example_com_own_nightly",
    ];
    assert_eq!(addresses, expected);
}

#[test]
fn values_are_read_as_kubectl_reads_them_and_text_stays_text() {
    let stack = stack();
    stack.include(Yaml::text(WEB));
    let web = &manifests(&stack)["deployment_team_web"];
    let pod = &web["manifest"]["spec"]["template"]["spec"];
    assert_eq!(pod["volumes"][0]["configMap"]["defaultMode"], 0o644);
    assert_eq!(
        (&pod["hostNetwork"], &pod["containers"][0]["args"]),
        (&json!(false), &json!(["$${HOME}", "%%{a}"]))
    );
    assert_eq!(
        web["depends_on"],
        json!(["kubernetes_manifest.namespace_team"])
    );
    let yaml = stack.to_yaml().unwrap();
    assert!(
        yaml.contains("defaultMode: 420") && !yaml.contains("status"),
        "{yaml}"
    );

    let again = crate::stack();
    again.include(Yaml::text(&yaml));
    assert_eq!(again.to_yaml().unwrap(), yaml);
}

#[test]
fn aspects_and_handles_change_it_and_a_type_alone_changes_nothing() {
    let stack = stack();
    let included = stack.include(Yaml::text(WEB));
    let untyped = manifests(&stack);
    assert!(included.get::<Deployment>("web.conf").is_none());
    let settings = included.get::<ConfigMap>("web.conf").unwrap();
    stack.add_aspect(|node| drop(node.downcast::<Deployment>()));
    assert_eq!(manifests(&stack), untyped);

    settings.set_data([("c", "d")]);
    stack.add_aspect(|node| {
        let metadata = kubernetes::metadata(node).unwrap();
        if let Some(web) = node.downcast::<Deployment>() {
            web.spec()
                .template()
                .spec()
                .containers()
                .get(0)
                .set_image("web:2");
        }
        metadata.set_annotations([("kind", kubernetes::kind_of(node).unwrap().1)]);
    });
    stack.add_aspect(aspects::labels([("team", "a")]));
    let written = manifests(&stack);
    let web = &written["deployment_team_web"]["manifest"];
    assert_eq!(
        web["spec"]["template"]["spec"]["containers"][0]["image"],
        "web:2"
    );
    assert_eq!(
        web["metadata"]["annotations"],
        json!({"kind": "Deployment"})
    );
    assert_eq!(
        written["configmap_team_web_conf"]["manifest"]["data"],
        json!({"c": "d"})
    );
    assert_eq!(stack.to_yaml().unwrap().matches("team: a").count(), 3);
}

#[test]
fn a_folder_is_read_at_any_depth_however_its_files_were_saved() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("k8s/deep")).unwrap();
    fs::write(root.path().join("k8s/README.md"), "notes").unwrap();
    let clean = stack();
    clean.include(Yaml::text(WEB));
    let windows = format!("\u{feff}{}", WEB.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [windows.into_bytes(), wide] {
        fs::write(root.path().join("k8s/deep/web.yml"), bytes).unwrap();
        let stack = App::new().root(root.path()).stack("main");
        stack.include(Yaml::path("k8s"));
        assert_eq!(manifests(&stack), manifests(&clean));
    }
}

#[test]
fn a_mistake_names_its_place_in_the_yaml_and_in_the_program() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: b}";
    for (yaml, text) in [
        (Yaml::path("no/such.yaml"), "no/such.yaml: cannot read it"),
        (Yaml::text("a: b"), "the text:1: this has no `apiVersion`"),
        (
            Yaml::text([WEB, WEB].join("---")),
            "Deployment team/web is at the text:2 too",
        ),
        (
            Yaml::text("# nothing"),
            "there is no Kubernetes object here",
        ),
        (Yaml::text(secret), "call `allow_secrets()` on the `Yaml`"),
        (
            Yaml::text([BACKUP_CRD, BACKUP].join("---")),
            "call `definitions_in(",
        ),
    ] {
        let stack = App::new().deny_warnings().stack("main");
        let (_, line) = (stack.include(yaml), line!());
        assert_errors(stack.to_json(), &[(line, text)]);
    }
}
