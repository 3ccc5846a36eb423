//! Each optional field of the workload, service, networking and RBAC kinds, at its zero value.

use std::collections::BTreeSet;

use iac_core::kubernetes::Yaml;
use iac_core::prelude::*;
use iac_test_support::zeros::{self, Api, Item, Trial};
use iac_test_support::{Cluster, Engine};
use serde_json::{Value, json};

use crate::{apply, get};

/// What no new object can hold: the first has an endpoint of its own, and the server's default
/// feature gates leave the others off.
const UNREACHABLE: [&str; 6] = [
    "EphemeralContainer",
    "ClusterTrustBundleProjection",
    "ContainerRestartRule",
    "FileKeySelector",
    "ImageVolumeSource",
    "PodCertificateProjection",
];

fn yaml<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Yaml {
    let items = Vec::from_iter(objects);
    Yaml::text(json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string())
}

#[test]
#[ignore = "takes minutes; .ci/checks/kubernetes runs it"]
fn each_applies_and_plans_empty_or_is_refused_at_synthesis() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let api = Api::of(&cluster);
    let mut trials = zeros::try_all(&cluster, &api);
    // While its feature is off, the server takes the whole volume out.
    trials.retain(|it| !(it.definition.ends_with(".Volume") && it.property == "image"));
    assert_eq!(untried(&api, &trials), [""; 0]);
    let (accepted, refused): (Vec<_>, Vec<_>) = trials.iter().partition(|it| it.stored.is_some());
    eprintln!("{} accepted, {} refused", accepted.len(), refused.len());

    // What synthesis lets through must apply, even where kubectl would have been refused.
    let mut sent = Vec::from_iter(accepted.iter().map(|it| &it.object));
    for trial in refused {
        let stack = App::new().deny_warnings().stack("main");
        stack.include(yaml([&trial.object]));
        match stack.to_json() {
            Ok(_) => sent.push(&trial.object),
            Err(error) => assert_eq!(error.diagnostics()[0].code(), "not-allowed", "{trial:?}"),
        }
    }
    eprintln!("{} are applied", sent.len());

    let app = App::new().root(root.path()).deny_warnings();
    app.stack("main").include(yaml(sent));
    app.synth().unwrap();
    apply(&cluster, Engine::Tofu, root.path(), "main");

    // A zero that means something has arrived, as it does from kubectl.
    let kinds = BTreeSet::from_iter(accepted.iter().filter_map(|it| it.object["kind"].as_str()));
    let live = get(&cluster, &Vec::from_iter(kinds).join(","));
    for Trial {
        object,
        pointer,
        stored,
        ..
    } in accepted
    {
        let mut all = live["items"].as_array().unwrap().iter();
        let own = all
            .find(|it| it["metadata"]["name"] == object["metadata"]["name"])
            .unwrap();
        let sent = object.pointer(pointer);
        if stored.as_ref().unwrap().pointer(pointer) == sent {
            assert_eq!(own.pointer(pointer), sent, "{pointer} of {object}");
        }
    }
}

/// The types in the samples' kinds that have a plain optional field which no trial sets.
fn untried<'a>(api: &'a Api, trials: &[Trial]) -> Vec<&'a str> {
    let kinds = trials
        .iter()
        .map(|it| api.kind_of(&it.object).definition.as_str());
    let (mut pending, mut seen, mut untried) = (Vec::from_iter(kinds), BTreeSet::new(), Vec::new());
    while let Some(definition) = pending.pop() {
        let name = definition.rsplit('.').next().unwrap();
        if UNREACHABLE.contains(&name) || !seen.insert(definition) {
            continue;
        }
        for property in api.properties(definition) {
            let is_tried = |it: &Trial| it.definition == definition && it.property == property.name;
            match property.item {
                Item::Struct(inner) => pending.push(inner),
                Item::Other => {}
                _ if property.is_required || trials.iter().any(is_tried) => {}
                _ => untried.push(definition),
            }
        }
    }
    untried
}
