//! One program, through the provider and as YAML: the server must end up with the same objects.

use iac_core::prelude::*;
use iac_kubernetes::api::apps::v1::Deployment;
use iac_kubernetes::api::core::v1::*;
use iac_test_support::{Cluster, Engine};
use serde_json::{Value, json};

use crate::{apply, get, kubectl};

/// Text that YAML or Terraform could take for something else.
const TEXTS: &[&str] = &[
    "no",
    "on",
    "1e3",
    "010",
    "Y",
    "null",
    "~",
    "",
    " a ",
    "0x1F",
    "1_000",
    "1:20",
    ".inf",
    "-",
    "=",
    "2001-12-14",
    "<<",
    "a: b",
    "a #b",
    "*a",
    "!a",
    "---",
    "${a}",
    "%{a}",
    "\"'\\",
    "a\tb",
    "a\r\nb",
    "a\nb",
    "a\n\n  b\n",
    "a\n\n",
    "\na",
    " a\nb",
    "a \nb",
    "a\n---\n...\n# b",
    "a\u{2028}b\u{1b}\u{feff}",
    "é🗄",
    "~\u{a0}\u{fffd}\u{10000}",
];

/// How a quantity is given, and how the server stores it.
const QUANTITIES: &[(&str, &str)] = &[
    ("0.5", "500m"),
    ("1000m", "1"),
    ("1500", "1500"),
    ("2000", "2k"),
    ("1.5Gi", "1536Mi"),
    ("1024Mi", "1Gi"),
    ("0.5Ki", "512"),
    ("1.1Ki", "1126400m"),
    ("1000Ki", "1000Ki"),
    ("+.25", "250m"),
    ("1e3", "1e3"),
    ("12E2", "1200"),
    ("15e-2", "150e-3"),
    ("0Gi", "0"),
    ("1E", "1E"),
    ("007M", "7M"),
];

fn objects(stack: &Stack) -> ServiceHandle {
    let labels = stack.local("labels", [("app", "web")]);
    let is_durable = stack.local("is_durable", false);
    let volume = is_durable.select(
        Volume::builder()
            .name("data")
            .host_path(|h| h.path("/data")),
        Volume::builder().name("data").empty_dir(|e| e),
    );
    let container = Container::builder()
        .name("web")
        .image("example.com/web:1")
        .ports(|p| p.name("http").container_port(8080))
        .resources(|r| {
            r.limits(map! { "cpu" => 0.5, "memory" => "1024Mi" })
                .requests([("cpu", 0.25)])
        });
    let deployment = Deployment::builder()
        .metadata(|m| m.name("web").namespace("default"))
        .spec(|s| {
            s.replicas(2)
                .selector(|s| s.match_labels(&labels))
                .strategy(|s| s.rolling_update(|r| r.max_surge(1).max_unavailable("25%")))
                .template(|t| {
                    t.metadata(|m| m.labels(&labels))
                        .spec(|p| p.put_containers([container]).put_volumes([volume]))
                })
        });
    let deployment = stack.add("web", deployment);
    deployment
        .field_manager(|m| m.name("iac-test").force_conflicts(true))
        .computed_fields(|it| it.spec().replicas())
        .add_override("manifest.spec.minReadySeconds", 5);

    let port = deployment
        .spec()
        .template()
        .spec()
        .containers()
        .get(0)
        .ports()
        .get(0);
    let service = Service::builder()
        .metadata(|m| {
            m.name(template!("{}-front", deployment.metadata().name()))
                .namespace("default")
        })
        .spec(|s| {
            s.selector(deployment.spec().selector().match_labels())
                .ports(|p| p.name("a").port(80).target_port(port.container_port()))
                .ports(|p| p.name("b").port(81).target_port(port.name()))
        });

    stack.add_each("texts", [("texts", "no")], |name, key| {
        let data: Vec<_> = numbered(TEXTS.iter().copied(), "t").collect();
        let data = func::merge((data, map! { key => "on", "010" => "1" }));
        ConfigMap::builder()
            .metadata(|m| m.name(name).namespace("default"))
            .data(data)
    });
    let amounts: Vec<_> =
        numbered(QUANTITIES.iter().map(|it| it.0), "requests.hugepages-").collect();
    let quota = ResourceQuota::builder().metadata(|m| m.name("amounts").namespace("kube-public"));
    stack.add("amounts", quota.spec(|s| s.hard(amounts)));
    stack.add("front", service)
}

fn numbered<'a>(
    values: impl Iterator<Item = &'a str>,
    prefix: &str,
) -> impl Iterator<Item = (String, &'a str)> {
    values
        .enumerate()
        .map(move |(at, value)| (format!("{prefix}{at}"), value))
}

/// `objects` has them in any order.
#[track_caller]
fn assert_stored(objects: &Value) {
    let of_kind = |kind: &str| {
        let mut items = objects["items"].as_array().unwrap().iter();
        items.find(|item| item["kind"] == kind).unwrap()
    };
    let spec = &of_kind("Deployment")["spec"];
    let pod = &spec["template"]["spec"];
    assert_eq!(spec["minReadySeconds"], 5);
    assert_eq!(
        spec["strategy"]["rollingUpdate"],
        json!({"maxSurge": 1, "maxUnavailable": "25%"})
    );
    assert_eq!(pod["volumes"], json!([{"name": "data", "emptyDir": {}}]));
    let resources =
        json!({"limits": {"cpu": "500m", "memory": "1Gi"}, "requests": {"cpu": "250m"}});
    assert_eq!(pod["containers"][0]["resources"], resources);

    let service = of_kind("Service");
    assert_eq!(service["metadata"]["name"], "web-front");
    assert_eq!(service["spec"]["selector"], json!({"app": "web"}));
    assert_eq!(service["spec"]["ports"][0]["targetPort"], 8080);
    assert_eq!(service["spec"]["ports"][1]["targetPort"], "http");

    let mut texts: Value = numbered(TEXTS.iter().copied(), "t").collect();
    (texts["no"], texts["010"]) = ("on".into(), "1".into());
    assert_eq!(of_kind("ConfigMap")["data"], texts);
    let amounts: Value =
        numbered(QUANTITIES.iter().map(|it| it.1), "requests.hugepages-").collect();
    assert_eq!(of_kind("ResourceQuota")["spec"]["hard"], amounts);
}

#[test]
fn the_provider_and_kubectl_store_the_same_objects() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let app = App::new().root(root.path());
    let stack = app.stack("web");
    let service = objects(&stack);
    let file = root.path().join("objects.yaml");
    std::fs::write(&file, stack.to_yaml().unwrap()).unwrap();
    let from_file = format!("-f {}", file.display());
    let dry_run = kubectl(
        &cluster,
        &format!("apply --dry-run=server -o json {from_file}"),
    );
    assert_stored(&dry_run.success().json());
    let (odd, odd_file) = (crate::stack(), root.path().join("odd.yaml"));
    let only_for_kubectl = String::from_iter(crate::checks::UNSENDABLE);
    odd.add(
        "odd",
        crate::checks::config_map("odd").data([("a", &only_for_kubectl)]),
    );
    std::fs::write(&odd_file, odd.to_yaml().unwrap()).unwrap();
    let create = format!("create --dry-run=server -o json -f {}", odd_file.display());
    assert_eq!(
        kubectl(&cluster, &create).success().json()["data"]["a"],
        only_for_kubectl
    );

    let namespace = stack.add("team", Namespace::builder().metadata(|m| m.name("team")));
    namespace
        .wait(|w| w.fields([("status.phase", "^Active$")]))
        .timeouts(|t| t.create("2m"));
    let secret = Secret::builder()
        .metadata(|m| m.name("key").namespace(namespace.metadata().name()))
        .string_data([("key", "open")]);
    stack
        .add("key", secret)
        .allow_secrets()
        .computed_fields(|it| it.string_data());
    let found = stack.add("team", Namespace::lookup("team"));
    found.depends_on(&namespace);
    stack.output("phase", found.status().phase());
    stack.output("address", service.spec().cluster_ip());
    stack.output("port", service.spec().ports().get(0).target_port());
    app.synth().unwrap();
    let runner = apply(&cluster, Engine::Tofu, root.path(), "web");
    assert_stored(&get(&cluster, &from_file));

    let outputs = runner.outputs();
    assert_eq!(outputs["phase"], "Active");
    assert_eq!(
        outputs["address"],
        get(&cluster, "service web-front")["spec"]["clusterIP"]
    );
    let port: iac_core::kubernetes::IntOrString = iac_core::from_json(&outputs["port"]).unwrap();
    assert_eq!(port, 8080.into());
    assert_eq!(
        get(&cluster, "secret key -n team")["data"]["key"],
        "b3Blbg=="
    );
    let managed = get(&cluster, "deployment web --show-managed-fields");
    assert_eq!(
        managed["metadata"]["managedFields"][0]["manager"],
        "iac-test"
    );

    // The replicas are among the computed fields, so an autoscaler's change is no drift.
    kubectl(&cluster, "scale deployment web --replicas=7").success();
    runner.assert_empty_plan();
}
