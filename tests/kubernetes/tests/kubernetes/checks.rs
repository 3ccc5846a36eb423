//! What synthesis writes for a kind, and what it refuses.

use iac_core::Severity;
use iac_core::prelude::*;
use iac_kubernetes::api::core::v1::*;
use iac_kubernetes::{KubernetesProvider, SecretV1};
use serde_json::{Value, json};

use crate::{assert_errors, stack};

/// Both ends of each range that the provider cannot send, and the one that it would change.
pub const UNSENDABLE: [char; 5] = ['\u{7f}', '\u{85}', '\u{9f}', '\u{fffe}', '\u{ffff}'];

pub fn config_map(name: &str) -> ConfigMapBuilder {
    ConfigMap::builder().metadata(|m| m.name(name))
}

#[test]
fn unset_fields_are_absent_and_an_empty_object_stays() {
    let stack = stack();
    let pod = Pod::builder().metadata(|m| m.name("a")).spec(|s| {
        s.containers(|c| c.name("c").image(None::<&str>))
            .volumes(|v| v.name("v").empty_dir(|e| e))
    });
    stack.add("a", pod).computed_fields(|it| {
        (
            it.spec().containers().get(0).image(),
            it.spec().node_selector().get("a.b/c"),
            "spec.os",
        )
    });
    let json: Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    let expected = json!({
        "manifest": {
            "apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"},
            "spec": {"containers": [{"name": "c"}], "volumes": [{"name": "v", "emptyDir": {}}]},
        },
        "computed_fields": [
            "metadata.annotations", "metadata.labels",
            "spec.containers[0].image", "spec.nodeSelector[\"a.b/c\"]", "spec.os",
        ],
    });
    assert_eq!(json["resource"]["kubernetes_manifest"]["a"], expected);
}

#[test]
fn a_secret_is_refused_until_it_is_allowed() {
    let stack = stack();
    let password = stack.variable::<String>("password");
    password.sensitive();
    let url = stack.local("url", template!("db://{}", password.value()));
    let found = stack.add("found", Secret::lookup("db"));
    let secret = Secret::builder().metadata(|m| m.name("c"));
    let line = line!();
    let a = stack.add("a", config_map("a").data([("url", url)]));
    let b = stack.add("b", config_map("b").data(found.data()));
    let c = stack.add("c", secret.string_data([("a", "b")]));
    let d = stack.add("d", config_map("d"));
    d.add_override("manifest.data.a", password.value());
    let f = stack.add("f", Secret::builder().metadata(|m| m.name("f")));
    f.add_override(r#"manifest["data"]"#, [("a", "Yg==")]);
    let expected = [1, 2, 3, 5, 7].map(|offset| (line + offset, "kubernetes_secret_v1"));
    assert_errors(stack.to_json(), &expected);

    for map in [a, b, d] {
        map.allow_secrets();
    }
    c.allow_secrets();
    f.allow_secrets();
    // The name of a secret is none.
    let typed = SecretV1::builder().metadata(|m| m.name("e"));
    let typed = stack.add("e", typed.data([("a", password.value())]));
    let names = [("c", c.metadata().name()), ("e", typed.metadata().name())];
    stack.add("names", config_map("names").data(names));
    stack.to_json().unwrap();
}

#[test]
fn mistakes_in_an_object_are_found_at_their_lines() {
    let stack = stack();
    let quota = |amount| ResourceQuotaSpec::builder().hard([("cpu", amount)]);
    let quota_line = line!() - 1;
    for (id, amount) in ["1GB", "", "1 Gi", "0.1n", "9Ei", "1.2.3"]
        .into_iter()
        .enumerate()
    {
        let named = ResourceQuota::builder().metadata(|m| m.name("a"));
        stack.add(format!("q{id}"), named.put_spec(quota(amount)));
    }
    let service = Service::builder().metadata(|m| m.name("a"));
    let line = line!();
    let port = ServicePort::builder().port(80).target_port(1.5);
    stack.add("a", service.spec(|s| s.put_ports([port])));
    stack.add("b", ConfigMap::builder().metadata(|m| m.namespace("a")));
    stack.add("c", ConfigMap::lookup("c")).set_immutable(true);
    stack.add("d", config_map("d")).computed_fields(|_| 1);
    let mut expected = vec![(quota_line, "not a quantity"); 6];
    expected.extend([
        (line + 1, "a whole number or a string"),
        (line + 3, "no `metadata.name`"),
        (line + 4, "cannot be changed"),
        (line + 5, "not a field of the object"),
    ]);
    assert_errors(stack.to_json(), &expected);
}

#[test]
fn a_character_that_the_provider_cannot_send_is_refused_except_in_yaml() {
    for character in UNSENDABLE {
        let (stack, text) = (stack(), format!("a{character}b"));
        let line = line!();
        let local = stack.local("text", &text);
        stack.add("a", config_map("a").data([("a", template!("{local}!"))]));
        stack.add("b", config_map("b").data([("a", &text)]));
        let c = stack.add("c", config_map("c"));
        c.add_override("manifest.data.a", &text);
        let outcome = if character == '\u{85}' {
            "store"
        } else {
            "refuse"
        };
        let expected = format!("U+{:04X}: the server would {outcome}", u32::from(character));
        assert_errors(stack.to_json(), &[1, 3, 5].map(|n| (line + n, &*expected)));
        assert_eq!(stack.to_yaml().unwrap().matches("kind: ").count(), 3);
    }
}

#[test]
fn a_provider_that_is_configured_from_its_own_stack_gets_a_warning() {
    for (cluster_stack, has_manifest, warnings) in [(0, true, 1), (1, true, 0), (0, false, 0)] {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path());
        let stacks = [app.stack("objects"), app.stack("cluster")];
        let cluster = stacks[cluster_stack].add("cluster", TerraformData::builder());
        let host = stacks[0].local("host", template!("https://{}", cluster.id()));
        stacks[0].provider(KubernetesProvider::builder().host(host));
        let line = line!() - 1;
        for id in ["a", "b"].into_iter().filter(|_| has_manifest) {
            stacks[0].add(id, config_map(id));
        }
        let synthesis = app.synth().unwrap();
        assert_eq!(synthesis.warnings().len(), warnings);
        for warning in synthesis.warnings() {
            assert_eq!(
                (warning.severity(), warning.location().line()),
                (Severity::Warning, line)
            );
            assert!(
                warning.message().contains("`terraform_data.cluster`"),
                "{warning}"
            );
        }
    }
}

#[test]
fn labels_that_are_unknown_at_plan_get_a_warning() {
    let root = tempfile::tempdir().unwrap();
    let app = App::new().root(root.path());
    let (stack, later) = (app.stack("main"), app.stack("later"));
    let first = ConfigMap::builder().metadata(|m| m.name("a").labels([("a", "b")]));
    let first = stack.add("a", first).metadata();
    stack.add("b", config_map("b").data(first.labels()));
    let line = line!() - 1;
    stack.add("c", config_map("c").data(first.labels_input()));
    later.add("d", config_map("d").data(first.labels()));
    let synthesis = app.synth().unwrap();
    let [warning] = synthesis.warnings() else {
        panic!("{:?}", synthesis.warnings());
    };
    assert_eq!(warning.location().line(), line);
    assert!(warning.remedy().contains("`labels_input()`"), "{warning}");
}

#[test]
fn testing_a_nested_object_for_null_gets_a_warning() {
    let stack = stack();
    let pod = Pod::builder().metadata(|m| m.name("a"));
    let spec = stack
        .add("a", pod.spec(|s| s.containers(|c| c.name("c"))))
        .spec();
    let found = stack.add("found", Pod::lookup("b")).spec();
    let listed = stack.add("listed", PodList::lookup()).items();
    let line = line!();
    stack.output("a", spec.affinity().is_null());
    stack.output("b", found.os().if_set(|os| os.name()));
    stack.output("c", spec.volumes().filter(|it| it.empty_dir().is_null()));
    stack.output("d", listed.get(0).spec().os().or_else(spec.os()));
    stack.output("field", spec.os().name().is_null());
    stack.output("list", spec.volumes().is_null());
    let warnings = iac_core::testing::inspect(&stack, |tree| tree.warnings().to_vec());
    let lines: Vec<_> = warnings.iter().map(|it| it.location().line()).collect();
    assert_eq!(lines, [1, 2, 3, 4].map(|offset| line + offset));
    assert!(warnings[2].message().contains("`emptyDir` is never null"));
}
