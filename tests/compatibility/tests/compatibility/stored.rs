//! State, `iac.out` and saved plans that a release wrote open whole today.

use std::fs;

use iac_test_support::Engine;
use serde_json::{Value, json};

use crate::json::assert_covers;
use crate::site::Site;
use crate::tree::{RELEASES, TODAY, Tree, entries, remove};

const STACKS: [&str; 4] = ["network", "ported", "scratch", "web"];

// Each engine, format and workspace meets each of the others once.
#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn with_tofu_and_json() {
    upgrade(Engine::Tofu, "json", "default");
}

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn with_tofu_and_hcl_in_a_workspace() {
    upgrade(Engine::Tofu, "hcl", "staging");
}

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn with_terraform_and_json_in_a_workspace() {
    upgrade(Engine::Terraform, "json", "staging");
}

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn with_terraform_and_hcl() {
    upgrade(Engine::Terraform, "hcl", "default");
}

fn upgrade(engine: Engine, format: &'static str, workspace: &'static str) {
    for release in RELEASES.iter() {
        let mut site = Site::new("estate", &format!("{engine}-{format}"), release, engine);
        site.env = vec![("IAC_FORMAT", format), ("TF_WORKSPACE", workspace)];
        let stored = deploy(&site, release);
        // Each step starts from what the release left, so none can mend that for the next.
        let step = |label: &str, from: &str, check: fn(&Site, &Stored)| {
            eprintln!("{}: {label}", release.name);
            site.restore(from);
            check(&site, &stored);
        };
        step("today's CLI on its iac.out", "deployed", without_synthesis);
        step(
            "today's CLI on its crates",
            "deployed",
            with_released_crates,
        );
        step("today's crates", "deployed", with_todays_crates);
        step("today's crates, no iac.out", "deployed", in_a_fresh_clone);
        step("today's crates move its state", "before-moves", moving);
    }
}

/// What the release said about its own deployment.
struct Stored {
    moves: Value,
    outputs: Value,
}

fn deploy(site: &Site, release: &Tree) -> Stored {
    let iac = |arguments| site.iac(release, arguments).success();
    iac("generate module modules/note");
    fs::write(site.root().join("before-moves"), "").unwrap();
    iac("deploy --all --auto-approve --brief");
    fs::remove_file(site.root().join("before-moves")).unwrap();
    site.keep("before-moves");

    let moves = iac("plan network --json").json();
    let changes = moves["stacks"][0]["changes"].as_array().unwrap();
    let is_move = |change: &Value| change["moved_from"].is_string();
    assert!(changes.len() >= 4 && changes.iter().all(is_move), "{moves}");
    iac("deploy --all --auto-approve --brief");
    iac("plan --all --brief --var revision=2 --out plans");
    iac("plan scratch --brief --destroy --out destroy-plans");
    let outputs = iac("output web --json --show-secrets").json();
    site.keep("deployed");
    Stored { moves, outputs }
}

fn without_synthesis(site: &Site, stored: &Stored) {
    assert_empty_plan(site, "plan --skip-synth");
    assert_outputs(site, &stored.outputs);

    // As the manual has one job of CI hand them to the next.
    site.restore("deployed");
    for stack in entries(&site.root().join("iac.out/stacks")) {
        remove(&stack.join(".terraform"));
    }
    assert_plans_apply(site, "deploy --skip-synth", stored);
    let destroy = "destroy scratch --skip-synth --plans destroy-plans --auto-approve --json";
    let report = site.iac(&TODAY, destroy).success().json();
    assert_eq!(report["stacks"][0]["outcome"], "destroyed", "{report}");
    assert!(!site.root().join("written/scratch.txt").exists());
}

fn with_released_crates(site: &Site, _: &Stored) {
    assert_empty_plan(site, "plan");
}

fn with_todays_crates(site: &Site, stored: &Stored) {
    site.use_crates(&TODAY);
    assert_empty_plan(site, "plan");
    assert_plans_apply(site, "deploy", stored);
}

fn in_a_fresh_clone(site: &Site, stored: &Stored) {
    site.use_crates(&TODAY);
    remove(&site.root().join("iac.out"));
    assert_empty_plan(site, "plan");
    assert_outputs(site, &stored.outputs);
    // No plan shows this guard until it is needed.
    let destroy = site.iac(&TODAY, "plan web --destroy --skip-synth");
    destroy.failure().says("prevent_destroy");
}

fn moving(site: &Site, stored: &Stored) {
    site.use_crates(&TODAY);
    let moves = site.iac(&TODAY, "plan network --json").success().json();
    assert_covers("the plan of the moves", &stored.moves, &moves);
}

#[track_caller]
fn assert_empty_plan(site: &Site, plan: &str) {
    let arguments = format!("{plan} --all --detailed-exitcode --json");
    let report = site.iac(&TODAY, &arguments).success().json();
    let mut stacks = report["stacks"].as_array().unwrap().clone();
    stacks.sort_by_key(|stack| stack["stack"].to_string());
    let unchanged = STACKS.map(|id| json!({ "stack": id, "outcome": "unchanged", "changes": [] }));
    assert_covers("the plan", &json!(unchanged), &json!(stacks));
    assert_eq!(report["leftovers"], json!([]));
}

#[track_caller]
fn assert_plans_apply(site: &Site, deploy: &str, stored: &Stored) {
    let arguments = format!("{deploy} --all --plans plans --auto-approve");
    site.iac(&TODAY, &arguments).success();
    // Only the saved plans know this revision.
    let written = fs::read_to_string(site.root().join("written/revision.txt"));
    assert_eq!(written.unwrap(), "2");
    assert_outputs(site, &stored.outputs);
}

#[track_caller]
fn assert_outputs(site: &Site, expected: &Value) {
    let outputs = site.iac(&TODAY, "output web --skip-synth --json --show-secrets");
    assert_eq!(&outputs.success().json(), expected);
}
