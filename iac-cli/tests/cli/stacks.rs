//! Several stacks: order, failure, and values that cross between them.

use iac_core::prelude::*;
use iac_test_support::Engine;
use serde_json::Value;

use crate::site::{Site, holder, step};

pub fn outcomes(report: &Value) -> Vec<String> {
    let stacks = report["stacks"].as_array().unwrap().iter();
    let text = |stack: &Value, key: &str| stack[key].as_str().unwrap().to_owned();
    stacks
        .map(|s| format!("{} {}", text(s, "stack"), text(s, "outcome")))
        .collect()
}

/// `web` reads from `network` if `linked`.
fn pair(app: &App, linked: bool) {
    let vpc = holder(&app.stack("network"), "vpc", "1");
    let web = app.stack("web");
    match linked {
        true => holder(&web, "server", vpc.id()),
        false => holder(&web, "server", "alone"),
    };
}

#[test]
fn independent_stacks_run_at_once_and_a_failure_stops_only_its_dependents() {
    let site = Site::new(Engine::Tofu);
    // Each of the two succeeds only if it sees the other running.
    let meet = |me: &str, other: &str| {
        format!(
            "touch {me}; for i in $(seq 600); do [ -e {other} ] && exit; sleep 0.1; done; exit 1"
        )
    };
    site.synth(|app| {
        step(&app.stack("free"), "meet", meet("free", "base"));
        let base = app.stack("base");
        let met = step(&base, "meet", meet("base", "free"));
        let broken = step(&base, "broken", "exit 3");
        broken.depends_on(&met);
        holder(&base, "never", broken.id());
        let middle = app.stack("middle");
        middle.depends_on(&base);
        holder(&middle, "a", "1");
        let top = app.stack("top");
        top.depends_on(&middle);
        holder(&top, "a", "1");
    });
    let run = site
        .deploy("free b?se t* --json")
        .failure()
        .says("1 of 3 changes applied")
        .says("incomplete: create null_resource.broken applied: create null_resource.meet")
        .says("not applied: create null_resource.never")
        .says("not started because of `base`");
    let mut outcomes = outcomes(&run.json());
    outcomes.sort();
    assert_eq!(outcomes, ["base failed", "free deployed", "top skipped"]);
    assert_eq!(site.deployed("free"), ["meet"]);
    assert!(site.deployed("top").is_empty());
}

#[test]
fn exports_are_waited_for_and_protected() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| pair(app, true));
        site.iac("list").success().says("network web after network");
        let plan = site.iac("plan --all --brief --json --detailed-exitcode");
        assert_eq!(plan.code, Some(2), "{plan}");
        assert_eq!(outcomes(&plan.json()), ["network planned", "web waiting"]);
        site.deploy("web")
            .failure()
            .says("is waiting for `network`")
            .never_says("remote state");
        site.destroy("web").success().says("no changes");

        site.deploy("--all").success();
        site.destroy("network")
            .failure()
            .says("the deployed stack `web` still reads");

        // The program no longer links them, but the deployed `web` still reads.
        site.synth(|app| pair(app, false));
        site.deploy("network")
            .failure()
            .says("refusing to drop exports of `network`");
        site.destroy("network")
            .failure()
            .says("refusing to destroy `network`");
        assert_eq!(site.deployed("network"), ["vpc"]);
        site.deploy("--all --jobs 1")
            .success()
            .never_says("refusing");

        // The producer has state now, and lacks the export.
        site.synth(|app| pair(app, true));
        site.deploy("web")
            .failure()
            .says("is waiting for `network`");
        site.deploy("--all").success();
        let report = site.destroy("--all --json").success().json();
        assert_eq!(outcomes(&report), ["web destroyed", "network destroyed"]);
    }
}

#[test]
fn readers_can_be_ignored() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| pair(app, true));
    site.deploy("--all").success();
    site.iac("plan network --destroy --brief --out plans")
        .failure()
        .says("`web` still reads");
    site.iac("plan network --destroy --brief --out plans --ignore-readers")
        .success();
    // The plan does not carry the permission with it.
    site.destroy("network --plans plans")
        .failure()
        .says("`web` still reads");

    site.synth(|app| pair(app, false));
    site.write("iac.state/web.tfstate", "{");
    site.deploy("network")
        .failure()
        .says("cannot tell whether `web` reads from `network`");
    site.deploy("network --ignore-readers").success();
    assert!(
        !site
            .read("iac.state/network.tfstate")
            .contains("iac_exports")
    );
}

#[test]
fn a_stack_that_left_the_program_is_reported_and_can_be_destroyed() {
    let site = Site::new(Engine::Terraform);
    site.synth(|app| pair(app, true));
    site.deploy("--all").success();
    let only_network = |app: &App| drop(holder(&app.stack("network"), "vpc", "1"));
    site.synth(only_network);
    let notice = "stack `web` has left the program but still has `null_resource.server`";
    site.iac("list")
        .success()
        .says(notice)
        .says("cargo iac destroy web");
    site.deploy("--all")
        .failure()
        .says(notice)
        .says("`web` still reads");
    site.deploy("web").failure().says("has left the program");
    site.destroy("web")
        .success()
        .says("1 destroyed")
        .never_says(notice);
    assert!(site.deployed("web").is_empty());
    site.deploy("--all").success().never_says("web");

    std::fs::remove_dir_all(site.path("iac.out")).unwrap();
    site.synth(|app| drop(holder(&app.stack("other"), "a", "1")));
    site.iac("list")
        .success()
        .says("stack `network` has left")
        .says("network.tfstate records them");
}

#[test]
fn the_old_name_of_a_renamed_stack_cannot_destroy_it() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(holder(&app.stack("old"), "data", "1")));
    site.deploy("old").success();
    let state = |name: &str| site.path(&format!("iac.state/{name}.tfstate"));
    std::fs::copy(state("old"), state("new")).unwrap();
    site.synth(|app| drop(holder(&app.stack("new"), "data", "1")));
    site.iac("plan")
        .success()
        .says("no changes")
        .never_says("has left");
    site.destroy("old")
        .failure()
        .says("its state now belongs to `new`");
    assert_eq!(site.deployed("old"), ["data"]);
}

#[test]
fn exports_are_protected_under_cdktf_naming_too() {
    let site = Site::new(Engine::Tofu);
    let synth = |by_reference: bool, by_name: bool| {
        let app = App::new().root(site.root()).naming(Naming::Cdktf);
        let (network, web) = (app.stack("network"), app.stack("web"));
        let vpc = holder(&network, "vpc", "1");
        if by_reference {
            holder(&web, "a", vpc.id());
        }
        if by_name {
            holder(&web, "b", network.output("zone", "z").value());
        }
        app.synth().unwrap();
    };
    synth(true, true);
    site.deploy("web")
        .failure()
        .says("is waiting for `network`");
    site.deploy("--all")
        .success()
        .never_says("cross-stack-output-null_resourcevpcid =");
    synth(false, true);
    site.deploy("network").failure().says("`web` still reads");
    synth(true, false);
    site.deploy("network")
        .failure()
        .says("`web` still reads `zone`");
}
