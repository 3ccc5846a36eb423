//! Whole programs, each run into an empty folder.

use std::process::Command;

use iac_test_support::run;

use crate::agreement::assert_same_resources;
use crate::measure::{Cost, Report, median, middle};
use crate::projects::{self, Project};

const RESOURCES: usize = 10_000;

/// Installs and builds all three.
pub fn prepare() {
    let iac = projects::iac();
    cdk_terrain(&iac);
    terrars(&iac);
}

fn cdk_terrain(iac: &Project) -> Project {
    let peer = projects::cdk_terrain();
    let command = peer.command("node", "main.js 50");
    agreeing(iac, peer, command, "out/stacks/bench/cdk.tf.json")
}

fn terrars(iac: &Project) -> Project {
    let peer = projects::terrars();
    let command = peer.release("50");
    agreeing(iac, peer, command, "out.tf.json")
}

/// Checks that a peer configures the same resources as iac.
fn agreeing(iac: &Project, peer: Project, mut command: Command, output: &str) -> Project {
    run(&mut command).success();
    run(&mut iac.release("resources 50")).success();
    let ours = iac.0.join("iac.out/stacks/bench/main.tf.json");
    assert_same_resources(&ours, &peer.0.join(output));
    peer
}

fn ours(iac: &Project, runs: usize, shape: &str, size: usize) -> Cost {
    median(runs, &iac.release(&format!("{shape} {size}")), || {
        iac.remove("iac.out")
    })
}

pub fn beside_cdk_terrain(report: &mut Report) {
    let (iac, fresh) = (projects::iac(), projects::iac_as_new());
    let cdk_terrain = cdk_terrain(&iac);
    let node = cdk_terrain.command("node", &format!("main.js {RESOURCES}"));
    run(&mut fresh.cargo("build")).success();
    let debug = fresh.command(
        fresh.0.join("target/debug/bench"),
        &format!("resources {RESOURCES}"),
    );
    // They take turns, so that a slow second on the machine does not decide the ratio.
    let mut costs = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..5 {
        costs[0].push(median(5, &debug, || fresh.remove("iac.out")));
        costs[1].push(ours(&iac, 5, "resources", RESOURCES));
        costs[2].push(median(1, &node, || cdk_terrain.remove("out")));
    }
    let [debug, release, peer] = costs.map(middle);
    report.cost("10,000 resources, CDK Terrain", peer);
    for (build, cost, target) in [
        ("as `cargo iac` runs it", debug, 30.0),
        ("release", release, 100.0),
    ] {
        report.cost(&format!("10,000 resources, iac, {build}"), cost);
        report.at_least(
            "times faster than CDK Terrain",
            peer.seconds / cost.seconds,
            target,
        );
        report.at_most("share of its memory", cost.megabytes / peer.megabytes, 0.2);
    }
}

pub fn of_terrars(report: &mut Report) {
    let terrars = terrars(&projects::iac());
    let cost = median(1, &terrars.release(&RESOURCES.to_string()), || ());
    report.cost("10,000 resources, terrars", cost);
}

pub fn scaling(report: &mut Report) {
    let iac = projects::iac();
    for (shape, size) in [("resources", 100_000), ("stacks", 1_000), ("chain", 10_000)] {
        let [tenth, whole] = [size / 10, size].map(|size| {
            let cost = ours(&iac, 7, shape, size);
            report.cost(&format!("{shape}: {size}"), cost);
            cost
        });
        report.at_most(
            "times as long for ten times the work",
            whole.seconds / tenth.seconds,
            13.0,
        );
    }
}
