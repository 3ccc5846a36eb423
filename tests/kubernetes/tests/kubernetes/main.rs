//! Kubernetes kinds, from their schemas to a real API server.

mod checks;
// `cargo iac generate crd fixtures/backup.yaml --out crds`, in this folder.
mod crds;
mod custom;
mod generate;
mod helm;
mod include;
mod library;
mod plans;
mod roles;
mod stored;
mod updates;
mod workload;
mod yaml;
mod zeros;

use std::path::Path;
use std::time::{Duration, Instant};

use iac_core::prelude::*;
use iac_core::{Diagnostic, Result};
use iac_test_support::{Cluster, Engine, Runner};
use serde_json::Value;

const BACKUP_CRD: &str = include_str!("fixtures/backup.yaml");

/// Applies the stack `id` that was written under `root`, and checks that nothing is left to do.
fn apply(cluster: &Cluster, engine: Engine, root: &Path, id: &str) -> Runner {
    let folder = root.join("iac.out/stacks").join(id);
    let runner = cluster.attach(Runner::new(engine, folder, &["kubernetes"]));
    runner.init().apply().assert_empty_plan();
    runner
}

/// What the app writes, for iac-engine to run on this cluster.
#[track_caller]
fn project(app: &App, cluster: &Cluster) -> iac_engine::Project {
    let (engine, written) = (Engine::Tofu, app.synth().unwrap());
    let project = iac_engine::Project::open(written.root()).unwrap();
    project
        .engine(iac_engine::Engine::new(engine.binary()).unwrap())
        .envs(engine.env(&["helm", "kubernetes"]))
        .envs([("KUBE_CONFIG_PATH", cluster.kubeconfig())])
}

fn kubectl(cluster: &Cluster, words: &str) -> iac_test_support::Finished {
    cluster.kubectl(&words.split(' ').collect::<Vec<_>>())
}

fn get(cluster: &Cluster, what: &str) -> Value {
    kubectl(cluster, &format!("get {what} -o json"))
        .success()
        .json()
}

/// Controllers and admission follow the store a moment later.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        assert!(Instant::now() < deadline, "the cluster did not get there");
        std::thread::sleep(Duration::from_millis(200));
    }
}

fn stack() -> Stack {
    App::new().stack("main")
}

/// Asserts that the errors are at these lines, in order, and that each has its text.
#[track_caller]
fn assert_errors(result: Result<String>, expected: &[(u32, &str)]) {
    let error = result.unwrap_err();
    let line = |diagnostic: &Diagnostic| diagnostic.location().line();
    let mut found = error.diagnostics().to_vec();
    found.sort_by_key(line);
    assert_eq!(found.len(), expected.len(), "{error}");
    for (diagnostic, (at, text)) in found.iter().zip(expected) {
        assert!(diagnostic.to_string().contains(text), "`{text}`: {error}");
        assert_eq!(line(diagnostic), *at, "{error}");
    }
}
