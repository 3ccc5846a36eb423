//! Today's tree beside an earlier commit, on the bundled AWS crate, whose fields have rules.

use std::path::Path;
use std::process::Command;

use iac_test_support::{run, workspace_root};

use crate::measure::{Report, median, middle, once};
use crate::projects::Project;

/// Names the commit. The default is the last release.
const BASE: &str = "IAC_BENCH_BASE";

pub fn since_base(report: &mut Report) {
    let releases = include_str!("../../tests/compatibility/releases.txt");
    let release = releases.lines().next_back().expect("a release");
    let commit = std::env::var(BASE).unwrap_or_else(|_| release.to_owned());
    let tree = Project::new(&format!("tree-{commit}")).0;
    if !tree.exists() {
        let mut clone = Command::new("git");
        run(clone
            .args(["clone", "--no-checkout"])
            .arg(workspace_root())
            .arg(&tree))
        .success();
    }
    run(Command::new("git")
        .args(["checkout", &commit])
        .current_dir(&tree))
    .success();
    let projects = [
        on_bundled("then", &tree),
        on_bundled("now", workspace_root()),
    ];

    let mut costs = [const { [Vec::new(), Vec::new()] }; 2];
    for round in 0..=5 {
        for (side, project) in projects.iter().enumerate() {
            run(&mut project.cargo("clean -p iac-aws")).success();
            let build = once(
                project
                    .cargo("build -p iac-aws")
                    .env("CARGO_INCREMENTAL", "0"),
            );
            // The first round also builds the dependencies.
            costs[0][side].extend((round > 0).then_some(build));
        }
    }
    for _ in 0..5 {
        for (side, project) in projects.iter().enumerate() {
            run(project.cargo("build").env("CARGO_INCREMENTAL", "0")).success();
            let program = project.command(project.0.join("target/debug/bench"), "resources 10000");
            costs[1][side].push(median(3, &program, || project.remove("iac.out")));
        }
    }
    for (what, costs) in ["building five AWS services", "10,000 resources"]
        .iter()
        .zip(costs)
    {
        let [then, now] = costs.map(middle);
        report.cost(&format!("{what}, at {commit:.8}"), then);
        report.cost(&format!("{what}, now"), now);
        report.at_most("times as long", now.seconds / then.seconds, 1.1);
    }
}

/// The benchmark's program as a new project would have it.
fn on_bundled(name: &str, tree: &Path) -> Project {
    let project = Project::new(name);
    let (core, aws) = (tree.join("iac-core"), tree.join("providers/aws"));
    let features = ["dynamodb", "ec2", "iam", "s3", "sqs"];
    let dependencies = format!(
        "iac-core = {{ path = {core:?} }}\niac-aws = {{ path = {aws:?}, features = {features:?} }}"
    );
    project.package("bindings", "2024", &dependencies);
    project.add_profile_of_new();
    project.write("src/lib.rs", "pub use iac_aws as aws;\n");
    project.write("src/main.rs", include_str!("../programs/iac.rs"));
    std::fs::copy(tree.join("Cargo.lock"), project.0.join("Cargo.lock")).expect("copy Cargo.lock");
    project
}
