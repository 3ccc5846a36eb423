//! Whole programs in release builds, each run into an empty folder.

use iac_test_support::run;

use crate::agreement::assert_same_resources;
use crate::measure::{Cost, Report, median, middle};
use crate::projects::{self, Project};

const RESOURCES: usize = 10_000;

/// Installs and builds all three, and checks that they agree.
pub fn prepare() -> [Project; 3] {
    let [iac, cdk_terrain, terrars] = [
        projects::iac(),
        projects::cdk_terrain(),
        projects::terrars(),
    ];
    for mut command in [
        cdk_terrain.command("node", "main.js 50"),
        terrars.release("50"),
        iac.release("resources 50"),
    ] {
        run(&mut command).success();
    }
    let ours = iac.0.join("iac.out/stacks/bench/main.tf.json");
    assert_same_resources(&ours, &cdk_terrain.0.join("out/stacks/bench/cdk.tf.json"));
    assert_same_resources(&ours, &terrars.0.join("out.tf.json"));
    [iac, cdk_terrain, terrars]
}

fn ours(iac: &Project, runs: usize, shape: &str, size: usize) -> Cost {
    median(runs, &iac.release(&format!("{shape} {size}")), || {
        iac.remove("iac.out")
    })
}

pub fn beside_peers(report: &mut Report) {
    let [iac, cdk_terrain, terrars] = prepare();
    let node = cdk_terrain.command("node", &format!("main.js {RESOURCES}"));
    // They take turns, so that a slow second on the machine does not decide the ratio.
    let turn = |_| {
        let peer = median(1, &node, || cdk_terrain.remove("out"));
        (ours(&iac, 5, "resources", RESOURCES), peer)
    };
    let (own_costs, peer_costs) = (0..5).map(turn).unzip();
    let (iac, peer) = (middle(own_costs), middle(peer_costs));
    report.cost("10,000 resources, iac", iac);
    report.cost("10,000 resources, CDK Terrain", peer);
    report.cost(
        "10,000 resources, terrars",
        median(1, &terrars.release(&RESOURCES.to_string()), || ()),
    );
    report.at_least(
        "times faster than CDK Terrain",
        peer.seconds / iac.seconds,
        100.0,
    );
    report.at_most("share of its memory", iac.megabytes / peer.megabytes, 0.2);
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
