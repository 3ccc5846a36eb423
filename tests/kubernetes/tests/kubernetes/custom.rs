//! Custom kinds, generated and by hand, and the bundled kinds against the server's own account.

use iac_codegen::KubernetesGenerator;
use iac_core::kubernetes::ObjectMeta;
use iac_core::prelude::*;
use iac_kubernetes::api::apiextensions::v1::{CustomResourceDefinition, JSONSchemaProps};
use iac_test_support::{Cluster, Engine, workspace_root};
use serde_json::json;

use crate::crds::storage_example_com::v1::Backup;
use crate::{BACKUP_CRD, apply, eventually, get, kubectl};

#[derive(Resource)]
#[tf(api_version = "example.com/v1", kind = "Note")]
struct Note {
    #[tf(object)]
    metadata: ObjectMeta,
    text: String,
}

fn note_definition(stack: &Stack) {
    let text = JSONSchemaProps::builder().r#type("string");
    let schema = JSONSchemaProps::builder()
        .r#type("object")
        .properties([("text", text)]);
    let definition = CustomResourceDefinition::builder()
        .metadata(|m| m.name("notes.example.com"))
        .spec(|s| {
            s.group("example.com")
                .scope("Cluster")
                .names(|n| n.kind("Note").plural("notes"))
                .versions(|v| {
                    v.name("v1")
                        .served(true)
                        .storage(true)
                        .schema(|s| s.put_open_apiv3_schema(schema))
                })
        });
    let definition = stack.add("notes", definition);
    definition.wait(|w| w.condition(|c| c.r#type("Established").status("True")));
}

#[test]
fn a_definition_beside_its_object_is_warned_of() {
    let stack = App::new().deny_warnings().stack("main");
    note_definition(&stack);
    stack.add("a", Note::builder().metadata(|m| m.name("a")).text("a"));
    let error = stack.to_json().unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "unknown-at-plan");
}

#[test]
fn an_enum_value_in_the_wrong_case_is_warned_of() {
    let stack = App::new().deny_warnings().stack("main");
    let backup = Backup::builder().metadata(|m| m.name("a").namespace("default"));
    let backup = backup.spec(|s| s.schedule("@daily").targets(|t| t.name("a")).r#type("full"));
    let line = line!() - 1;
    stack.add("a", backup);
    let error = stack.to_json().unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "not-allowed");
    let text = error.to_string();
    assert!(text.contains("did you mean \"Full\"?"), "{text}");
    assert!(text.contains(&format!("custom.rs:{line}:")), "{text}");
}

#[test]
fn custom_kinds_apply_and_the_bundled_ones_match_the_server() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    every_served_kind_is_bundled(&cluster);
    let file = root.path().join("crd.yaml");
    std::fs::write(&file, BACKUP_CRD).unwrap();
    kubectl(&cluster, &format!("apply -f {}", file.display())).success();

    let app = App::new().root(root.path());
    note_definition(&app.stack("definitions"));
    let stack = app.stack("objects");
    let backup = Backup::builder()
        .metadata(|m| m.name("nightly").namespace("default"))
        .spec(|s| {
            s.schedule("0 3 * * *")
                .port(8443)
                .keep_days(7)
                .ca_urls(["a"])
                .self_(true)
                .ratio(0.5)
                .tags([("Team", "a")])
                .options(value!({ "deep": { "list": [1, "two"] } }))
                .source(|s| s.name("db"))
                .targets(|t| t.name("cold"))
        });
    let backup = stack.add("nightly", backup);
    let note = Note::builder()
        .metadata(|m| m.name("when"))
        .text(backup.spec().schedule());
    stack.add("note", note);
    stack.output("type", backup.spec().r#type());
    app.synth().unwrap();
    apply(&cluster, Engine::Tofu, root.path(), "definitions");
    let runner = apply(&cluster, Engine::Tofu, root.path(), "objects");

    let spec = json!({
        "schedule": "0 3 * * *", "type": "Full", "port": 8443, "keep-days": 7, "caURLs": ["a"],
        "self": true, "ratio": 0.5, "tags": {"Team": "a"}, "options": {"deep": {"list": [1, "two"]}},
        "source": {"name": "db"}, "targets": [{"name": "cold"}],
    });
    assert_eq!(get(&cluster, "backup nightly")["spec"], spec);
    assert_eq!(get(&cluster, "note when")["text"], "0 3 * * *");
    assert_eq!(runner.outputs()["type"], "Full");

    // The server's copy of the CRD, and its OpenAPI, are inputs too.
    let stored = kubectl(&cluster, "get crd backups.storage.example.com -o yaml").success();
    assert_eq!(
        crate::generate::files(stored.stdout).unwrap(),
        crate::generate::clean()
    );
    for path in ["/openapi/v3/apis/storage.example.com/v1", "/openapi/v2"] {
        let document = || kubectl(&cluster, &format!("get --raw {path}")).stdout;
        eventually(|| document().contains("keep-days"));
        let files = crate::generate::files(document()).unwrap();
        let module = files.get("storage_example_com/v1.rs").unwrap();
        assert!(module.contains("pub keep_days: Option<i32>"), "{module}");
    }
}

fn every_served_kind_is_bundled(cluster: &Cluster) {
    let table = kubectl(cluster, "api-resources --no-headers")
        .success()
        .stdout;
    let documents = cluster.openapi();
    assert_eq!(documents.len(), 22);
    let api = workspace_root().join("providers/kubernetes/src/api");
    for row in table.lines() {
        let [.., api_version, _, kind] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let (group, version) = api_version.split_once('/').unwrap_or(("core", api_version));
        let file = format!("{}/{version}.rs", group.split('.').next().unwrap());
        let module = std::fs::read_to_string(api.join(file)).unwrap();
        assert!(module.contains(&format!("kind = {kind:?}")), "{row}");
    }
    let read = |all: KubernetesGenerator, it: &String| all.source("OpenAPI", it.as_bytes());
    let generator = documents.iter().try_fold(KubernetesGenerator::new(), read);
    let files = generator.unwrap().generate().unwrap();
    let count = |mark: &str| -> usize { files.iter().map(|it| it.1.matches(mark).count()).sum() };
    assert_eq!(
        (count("iac_core::Resource"), count("kubernetes::List<")),
        (66, 59)
    );
}
