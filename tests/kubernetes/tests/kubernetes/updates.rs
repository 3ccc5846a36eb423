//! Updates after which the server has other defaults than before.

use iac_core::kubernetes::Yaml;
use iac_core::prelude::*;
use iac_engine::{Options, Outcome};
use iac_kubernetes::api::core::v1::Service;
use iac_test_support::{Cluster, Engine, Runner};
use serde_json::json;

use crate::plans::{deploy, paths, plan};
use crate::{get, kubectl, project};

const PLAIN: &str = "
  template:
    metadata: {labels: {app: a}}
    spec:
      volumes: [{name: a, emptyDir: {}}]
      containers: [{name: a, image: a, env: [{name: A, value: a}]}]
";
const ELABORATE: &str = "
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: a}}
    spec:
      serviceAccountName: a
      volumes: [{name: a, secret: {secretName: a}}]
      containers: [{name: a, image: a, env: [{name: A, value: a}]}]
";
const PROBED: &str = "
  template:
    metadata: {labels: {app: a}}
    spec:
      volumes: [{name: a, configMap: {name: a}}]
      containers:
        - name: a
          image: a
          livenessProbe: {httpGet: {port: 80}}
          env: [{name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: A, value: a}]
";

fn program(root: &std::path::Path, spec: &str, service_type: &str) -> App {
    let app = App::new().root(root).deny_warnings();
    let stack = app.stack("main");
    stack.include(Yaml::text(format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  selector: {{matchLabels: {{app: a}}}}{spec}"
    )));
    let types = [("changing", service_type), ("steady", "ClusterIP")];
    stack.add_each("front", types, |name, kind| {
        Service::builder()
            .metadata(|m| m.name(name).namespace("default"))
            .spec(|s| s.r#type(kind).ports(|p| p.port(80)))
    });
    app
}

#[test]
fn parts_come_and_go_and_drift_is_still_seen() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let mut addresses = Vec::new();
    for (spec, service_type) in [
        (PLAIN, "ClusterIP"),
        (PROBED, "LoadBalancer"),
        (PLAIN, "ClusterIP"),
        (ELABORATE, "NodePort"),
        (PLAIN, "NodePort"),
    ] {
        let app = program(root.path(), spec, service_type);
        deploy(&app, &cluster).into_result().unwrap();
        assert_eq!(plan(&app, &cluster)[0].outcome, Outcome::Unchanged);

        let web = &get(&cluster, "deployment web")["spec"];
        let pod = &web["template"]["spec"];
        let probe = &pod["containers"][0]["livenessProbe"];
        assert_eq!(
            probe["periodSeconds"],
            json!((spec == PROBED).then_some(10))
        );
        assert!(spec != ELABORATE || pod["serviceAccountName"] == "a");
        assert_eq!(web["strategy"]["type"] == "Recreate", spec == ELABORATE);
        let service = &get(&cluster, "service changing")["spec"];
        assert_eq!(service["type"], service_type);
        addresses.push(service["clusterIP"].clone());
    }
    addresses.dedup();
    assert_eq!(addresses.len(), 1);

    kubectl(&cluster, "set image deployment/web a=drifted").success();
    let drifted = plan(&program(root.path(), PLAIN, "NodePort"), &cluster);
    let image = "object.spec.template.spec.containers[0].image";
    assert!(paths(&drifted[0]).contains(&image));
}

#[test]
fn a_saved_plan_applies_and_the_next_deploy_leaves_nothing_for_the_bare_engine() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let first = program(root.path(), PROBED, "ClusterIP");
    deploy(&first, &cluster).into_result().unwrap();

    let app = program(root.path(), PLAIN, "ClusterIP");
    let (project, plans) = (project(&app, &cluster), root.path().join("plans"));
    let stack = project.stack("main").unwrap();
    stack.plan(&Options::new()).unwrap().save(&plans).unwrap();
    let saved = Options::new().saved_plans(&plans);
    let applied = project.deploy(&project.stacks(), &saved, |_| Ok(true));
    applied.into_result().unwrap();

    let again = deploy(&app, &cluster).into_result().unwrap();
    assert_eq!(again[0].outcome, Outcome::Unchanged);
    let folder = root.path().join("iac.out/stacks/main");
    let bare = Runner::new(Engine::Tofu, folder, &["kubernetes"]);
    cluster.attach(bare).init().assert_empty_plan();
}
