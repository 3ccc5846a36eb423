//! A chart in the project, on a real API server.

use std::fs;

use iac_core::prelude::*;
use iac_engine::{Action, Options};
use iac_helm::{HelmProvider, Release};
use iac_test_support::Cluster;

use crate::{assert_errors, get, project, stack};

#[test]
fn a_local_chart_is_found_from_the_root_and_an_edit_is_planned() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let chart = root.path().join("charts/web");
    fs::create_dir_all(chart.join("templates")).unwrap();
    fs::write(
        chart.join("Chart.yaml"),
        "apiVersion: v2\nname: web\nversion: 0.1.0\n",
    )
    .unwrap();
    let deploy = |path: &str, greeting: &str| {
        let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  text: GREETING {{ .Values.who }}\n";
        fs::write(
            chart.join("templates/web.yaml"),
            template.replace("GREETING", greeting),
        )
        .unwrap();
        let app = App::new().root(root.path()).deny_warnings();
        let stack = app.stack("main");
        let config = cluster.kubeconfig().display().to_string();
        stack.provider(HelmProvider::builder().kubernetes(|k| k.config_path(config)));
        stack.add(
            "web",
            Release::builder()
                .name("web")
                .chart(path)
                .values(["who: you"]),
        );
        let project = project(&app, &cluster).envs([("HOME", root.path())]);
        let report = project.deploy(&project.stacks(), &Options::new(), |_| Ok(true));
        Vec::from_iter(
            report.into_result().unwrap()[0]
                .changes
                .iter()
                .map(|it| it.action),
        )
    };
    assert_eq!(deploy("./charts/web", "Hello"), [Action::Create]);
    assert_eq!(deploy("charts/web", "Hello"), []);
    assert_eq!(deploy("charts/web", "Goodbye"), [Action::Update]);
    assert_eq!(
        get(&cluster, "configmap web")["data"]["text"],
        "Goodbye you"
    );
}

#[test]
fn a_repositorys_chart_is_left_alone_and_a_missing_folder_is_reported() {
    let stack = stack();
    stack.add("a", Release::builder().name("a").chart("stable/web"));
    stack.add(
        "b",
        Release::builder()
            .name("b")
            .chart("tests")
            .repository("oci://a.example"),
    );
    let written = stack.to_json().unwrap();
    assert!(
        written.contains("\"stable/web\"") && written.contains("\"tests\""),
        "{written}"
    );
    let (release, line) = (Release::builder().name("c").chart("./charts/none"), line!());
    stack.add("c", release);
    assert_errors(stack.to_json(), &[(line, "cannot read")]);
}
