//! Updates after which the server has other defaults than before.

use std::sync::mpsc;

use iac_core::kubernetes::Yaml;
use iac_core::prelude::*;
use iac_engine::{Event, Options, Outcome};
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
#[ignore = "takes minutes; .ci/checks/kubernetes runs it"]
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
    assert_eq!(paths(&drifted[0]), [image]);
    let refused = deploy(&program(root.path(), PLAIN, "NodePort"), &cluster);
    let message = refused.into_result().unwrap_err().to_string();
    assert!(message.contains("m.force_conflicts(true)"), "{message}");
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

#[test]
fn a_field_that_kubectl_still_owns_is_reported_until_it_is_handed_over() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let job = |name: &str, more: &str| {
        let pod = "{restartPolicy: Never, containers: [{name: a, image: a}]}";
        let spec = format!(
            "{{{more} schedule: '@daily', jobTemplate: {{spec: {{template: {{spec: {pod}}}}}}}}}"
        );
        let file = root.path().join(format!("{name}.yaml"));
        let text = format!(
            "apiVersion: batch/v1\nkind: CronJob\nmetadata: {{name: {name}}}\nspec: {spec}"
        );
        std::fs::write(&file, text).unwrap();
        file.display().to_string()
    };
    let warnings = || {
        let app = App::new().root(root.path());
        let stack = app.stack("main");
        stack.include(Yaml::path("shared.yaml").adopt());
        stack.include(Yaml::path("given.yaml").adopt());
        let (sender, heard) = mpsc::channel();
        let project = project(&app, &cluster).observe(move |_, event| {
            if let Event::Warning(warning) = event {
                sender.send(warning.summary.clone()).unwrap();
            }
        });
        let report = project.deploy(&project.stacks(), &Options::new(), |_| Ok(true));
        report.into_result().unwrap();
        Vec::from_iter(heard.try_iter().filter(|it| it.starts_with("the cluster")))
    };
    let files = ["shared", "given"].map(|name| job(name, "suspend: true,"));
    kubectl(&cluster, &format!("apply -f {}", files.join(","))).success();
    let hand_over = "apply --server-side --field-manager=Terraform -f";
    kubectl(&cluster, &format!("{hand_over} {}", files[1])).success();
    assert_eq!(warnings(), [""; 0]);

    job("shared", "");
    job("given", "");
    assert_eq!(
        warnings(),
        [
            "the cluster still has the old `spec.suspend` of `kubernetes_manifest.cronjob_default_shared`"
        ]
    );
    assert_eq!(get(&cluster, "cronjob given")["spec"]["suspend"], false);
}

#[test]
fn the_servers_refusals_come_with_a_remedy() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let run = |strategy: &str, image: &str| {
        let app = program(
            root.path(),
            &format!("\n  strategy: {{{strategy}}}{PLAIN}"),
            "ClusterIP",
        );
        let pod = format!("{{restartPolicy: Never, containers: [{{name: a, image: {image}}}]}}");
        let job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}";
        app.stack("job").include(Yaml::text(format!(
            "{job}\nspec: {{template: {{spec: {pod}}}}}"
        )));
        let errors = deploy(&app, &cluster)
            .stacks
            .into_iter()
            .filter_map(|it| it.error);
        String::from_iter(errors.map(|it| it.to_string()))
    };
    assert_eq!(run("", "a"), "");
    let said = run("type: Recreate", "b");
    assert!(
        said.contains("written out") && said.contains("--replace"),
        "{said}"
    );
    assert_eq!(
        run("rollingUpdate: {maxSurge: 1, maxUnavailable: 1}", "a"),
        ""
    );
    assert_eq!(run("type: Recreate", "a"), "");
}
