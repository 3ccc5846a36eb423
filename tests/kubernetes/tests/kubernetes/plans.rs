//! Plans of manifests, adoption, and kinds that another stack defines.

use iac_core::kubernetes::Yaml;
use iac_core::prelude::*;
use iac_engine::{Action, Options, Outcome, Planned, Report, StackReport};
use iac_kubernetes::api::apps::v1::Deployment;
use iac_test_support::{Cluster, Engine};

use crate::include::{BACKUP, WEB};
use crate::{BACKUP_CRD, get, kubectl, project};

pub fn plan(app: &App, cluster: &Cluster) -> Vec<StackReport> {
    let project = project(app, cluster);
    project
        .plan(&project.stacks(), &Options::new(), |_| Ok(()))
        .stacks
}

pub fn deploy(app: &App, cluster: &Cluster) -> Report {
    let project = project(app, cluster);
    project.deploy(&project.stacks(), &Options::new(), |_| Ok(true))
}

pub fn paths(report: &StackReport) -> Vec<&str> {
    let changes = report
        .changes
        .iter()
        .filter(|it| it.action != Action::Import);
    changes
        .flat_map(|it| &it.attributes)
        .map(|it| it.path.as_str())
        .collect()
}

#[test]
fn a_definition_and_its_object_take_one_command_and_plans_are_short() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let program = |image: &str| {
        let app = App::new().root(root.path()).deny_warnings();
        let (main, setup) = (app.stack("main"), app.stack("setup"));
        let yaml = [BACKUP_CRD, BACKUP, &WEB.replace("web:1", image)].join("---");
        main.include(Yaml::text(yaml).definitions_in(&setup));
        (app, main)
    };
    let (app, main) = program("web:1");
    let first = plan(&app, &cluster);
    let outcomes = Vec::from_iter(first.iter().map(|it| (&*it.stack, it.outcome)));
    assert_eq!(
        outcomes,
        [("setup", Outcome::Planned), ("main", Outcome::Waiting)]
    );
    assert_eq!(first[1].blocked_by, ["setup"]);

    let created = deploy(&app, &cluster).into_result().unwrap();
    assert!(paths(&created[1]).len() <= main.to_yaml().unwrap().lines().count());
    let mut attributes = created[1].changes.iter().flat_map(|it| &it.attributes);
    assert!(attributes.all(|it| it.after != Planned::Unknown));
    assert!(
        plan(&app, &cluster)
            .iter()
            .all(|it| it.outcome == Outcome::Unchanged)
    );

    kubectl(
        &cluster,
        r#"-n team patch configmap web.conf -p {"data":{"a":"drifted"}}"#,
    )
    .success();
    let second = plan(&program("web:2").0, &cluster);
    assert_eq!(
        paths(&second[1]),
        [
            "object.data.a",
            "manifest.spec.template.spec.containers[0].image"
        ]
    );
}

#[test]
fn one_call_adopts_what_kubectl_made() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let namespace = WEB.rsplit("---").next().unwrap();
    std::fs::write(root.path().join("web.yaml"), WEB).unwrap();
    std::fs::write(root.path().join("team.yaml"), namespace).unwrap();
    for file in ["team", "web"] {
        kubectl(
            &cluster,
            &format!("apply -f {}/{file}.yaml", root.path().display()),
        )
        .success();
    }
    let uid = get(&cluster, "-n team deployment web")["metadata"]["uid"].clone();
    let program = |yaml: Yaml, image: &str| {
        let app = App::new().root(root.path());
        let web = app
            .stack("main")
            .include(yaml)
            .get::<Deployment>("web")
            .unwrap();
        web.spec()
            .template()
            .spec()
            .containers()
            .get(0)
            .set_image(image);
        app
    };
    let refused = deploy(&program(Yaml::path("web.yaml"), "web:1"), &cluster);
    let message = refused.into_result().unwrap_err().to_string();
    assert!(message.contains("call `.adopt()`"), "{message}");

    let adopting = |image| program(Yaml::path("web.yaml").adopt(), image);
    let taken = deploy(&adopting("web:2"), &cluster).into_result().unwrap();
    let mut changed = paths(&taken[0]);
    changed.retain(|it| !it.starts_with("field_manager"));
    assert_eq!(changed, ["object.spec.template.spec.containers[0].image"]);
    assert_eq!(
        plan(&adopting("web:2"), &cluster)[0].outcome,
        Outcome::Unchanged
    );
    deploy(&adopting("web:3"), &cluster).into_result().unwrap();
    let web = get(&cluster, "-n team deployment web");
    assert_eq!(web["metadata"]["uid"], uid);
    assert_eq!(
        web["spec"]["template"]["spec"]["containers"][0]["image"],
        "web:3"
    );
}

#[test]
fn a_loop_of_a_kind_adopts_each_instance() {
    use iac_kubernetes::api::core::v1::Namespace;
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let app = App::new().root(root.path());
    let names = ["default", "kube-public"];
    let make = |name, _| Namespace::builder().metadata(|m| m.name(name));
    app.stack("main").add_each("own", names, make).adopt();
    let taken = deploy(&app, &cluster).into_result().unwrap();
    assert_eq!(
        taken[0]
            .changes
            .iter()
            .filter(|it| it.action == Action::Import)
            .count(),
        2
    );
    assert_eq!(plan(&app, &cluster)[0].outcome, Outcome::Unchanged);
}

#[test]
fn the_providers_own_types_are_imported_by_identity() {
    use iac_kubernetes::NamespaceV1;
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let app = App::new().root(root.path());
    let make = |name, _| NamespaceV1::builder().metadata(|m| m.name(name));
    let each = app.stack("main").add_each("own", ["default", "new"], make);
    each.import_by(|it| {
        let identity = it.api_version("v1").kind("Namespace").name(each.key());
        each.key().equals("default").then(identity)
    });
    app.synth().unwrap();
    crate::apply(&cluster, Engine::Terraform, root.path(), "main");
    let refusal = plan(&app, &cluster)[0].error.clone().unwrap().to_string();
    assert!(
        refusal.contains("OpenTofu 1.12 or Terraform 1.12"),
        "{refusal}"
    );
}
