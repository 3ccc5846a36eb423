//! Deploying kinds through iac-engine, and reading them back as their structs.

use iac_core::kubernetes::Quantity;
use iac_core::prelude::*;
use iac_engine::Options;
use iac_kubernetes::ConfigMapV1;
use iac_kubernetes::api::apps::v1::{Deployment, DeploymentHandle};
use iac_kubernetes::api::core::v1::*;
use iac_test_support::Cluster;

use crate::checks::UNSENDABLE;

fn deploy(app: &App, cluster: &Cluster) -> iac_engine::Result<iac_engine::Snapshot> {
    let project = crate::project(app, cluster);
    let main = project.stack("main")?;
    let report = project.deploy(&[main], &Options::new(), |_| Ok(true));
    report.into_result()?;
    main.snapshot()
}

fn config_map(name: impl IntoExpr<String>) -> ConfigMapBuilder {
    ConfigMap::builder().metadata(|m| m.name(name).namespace("default"))
}

fn deployment(stack: &Stack) -> DeploymentHandle {
    let labels = [("app", "web")];
    let container = Container::builder()
        .name("web")
        .image("example.com/web:1")
        .resources(|r| r.limits([("cpu", 0.5)]));
    let volume = Volume::builder().name("data").empty_dir(|e| e);
    let deployment = Deployment::builder()
        .metadata(|m| m.name("web").namespace("default"))
        .spec(|s| {
            s.selector(|s| s.match_labels(labels)).template(|t| {
                t.metadata(|m| m.labels(labels))
                    .spec(|p| p.put_containers([container]).put_volumes([volume]))
            })
        });
    stack.add("web", deployment)
}

#[test]
fn kinds_and_lookups_come_back_as_their_structs() -> iac_engine::Result<()> {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let app = App::new().root(root.path());
    let stack = app.stack("main");
    let web = deployment(&stack);
    let pod = web.spec().template().spec();
    let tests = [pod.os().is_null(), pod.os().name().is_null()];
    let tests = stack.output("null_tests", tests);
    let front = Service::builder()
        .metadata(|m| m.name("front").namespace("default"))
        .spec(|s| s.ports(|p| p.port(80).target_port("http")));
    let front = stack.add("front", front);
    let keyed = stack.add_each("keyed", ["a", "b"], |name, _| config_map(name));
    let counted = stack.add_count("counted", 2, |n| config_map(template!("n{n}")));
    let found = stack.add("found", Namespace::lookup("default"));
    let listed = NamespaceList::lookup().field_selector("metadata.name=kube-system");
    let object = stack.output("object", found.object());
    let items = stack.output("items", stack.add("listed", listed).items());

    // What synthesis refuses in a literal, and the two remedies that it gives.
    let hidden = stack
        .variable::<String>("hidden")
        .default("a\u{85}b")
        .value();
    let odd = ConfigMap::builder()
        .metadata(|m| {
            m.name("odd")
                .namespace("default")
                .annotations([("a", hidden)])
        })
        .binary_data([("a", func::base64encode("\u{85}"))]);
    let odd = stack.add("odd", odd);
    let text = String::from_iter(UNSENDABLE);
    let typed = ConfigMapV1::builder().metadata(|m| m.name("typed"));
    stack.add("typed", typed.data([("a", &text)]));

    let deployed = deploy(&app, &cluster)?;
    // Synthesis warns of the first, and gives the second as the remedy.
    assert_eq!(deployed.output(&tests)?, [false, true]);

    let web = deployed.read(&web)?;
    assert!(web.status.is_none());
    let pod = web.spec.unwrap().template.spec.unwrap();
    assert_eq!(pod.restart_policy.as_deref(), Some("Always"));
    let volume = &pod.volumes.unwrap()[0];
    assert!(volume.empty_dir.is_some() && volume.host_path.is_none());
    let resources = pod.containers[0].resources.as_ref().unwrap();
    let cpu: &Quantity = &resources.limits.as_ref().unwrap()["cpu"];
    assert_eq!(cpu.to_string(), "500m");

    let front = deployed.read(&front)?.spec.unwrap();
    assert!(front.session_affinity_config.is_none());
    let stored = crate::get(&cluster, "service front");
    assert_eq!(stored["spec"]["clusterIP"], front.cluster_ip.unwrap());
    assert_eq!(front.ports.unwrap()[0].target_port, Some("http".into()));

    let name = |map: &ConfigMap| map.metadata.name.clone().unwrap();
    assert_eq!(name(&deployed.read(&keyed)?["b"]), "b");
    assert_eq!(name(&deployed.read(&counted)?[1]), "n1");

    let status = deployed.output(&object)?.status.unwrap();
    assert_eq!(status.phase.as_deref(), Some("Active"));
    let names = deployed
        .output(&items)?
        .into_iter()
        .map(|it| it.metadata.name);
    assert!(names.eq([Some("kube-system".to_owned())]));

    let odd = deployed.read(&odd)?;
    assert_eq!(odd.metadata.annotations.unwrap()["a"], "a b");
    assert_eq!(odd.binary_data.unwrap()["a"], "woU=");
    assert_eq!(crate::get(&cluster, "configmap typed")["data"]["a"], text);
    Ok(())
}
