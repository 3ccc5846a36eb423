//! Debug builds, with every download done before.

use std::fmt::Write;

use iac_test_support::{run, workspace_root};

use crate::measure::{Cost, Report, median, middle, once};
use crate::projects::{self, Project};

/// Each library alone, from nothing. Cargo builds a dependency without incremental state, and so
/// does this. The projects take turns, so that a slow minute on the machine is slow for all.
fn libraries<const N: usize>(projects: [&Project; N]) -> [Cost; N] {
    let mut costs = projects.map(|_| Vec::new());
    for round in 0..=5 {
        for (project, costs) in projects.iter().zip(&mut costs) {
            run(&mut project.cargo("clean -p bench")).success();
            let cost = once(project.cargo("build --lib").env("CARGO_INCREMENTAL", "0"));
            // The first round may also build the dependencies.
            costs.extend((round > 0).then_some(cost));
        }
    }
    costs.map(middle)
}

pub fn beside_terrars(report: &mut Report) {
    let (ours, theirs) = (projects::iac(), projects::terrars());
    let cold = [&ours, &theirs].map(|project| {
        run(&mut project.cargo("fetch")).success();
        project.remove("target/debug");
        once(project.cargo("build").env("CARGO_INCREMENTAL", "0"))
    });
    let bindings = libraries([&ours, &theirs]);
    for (what, [ours, theirs], limit) in [("bindings", bindings, 0.25), ("cold build", cold, 0.5)] {
        report.cost(&format!("{what} for 197 AWS types, iac"), ours);
        report.cost(&format!("{what} for 197 AWS types, terrars"), theirs);
        let share = ours.seconds / theirs.seconds;
        report.at_most(&format!("{what}, share of terrars"), share, limit);
    }
}

/// What the profile of a new project costs a build from nothing.
pub fn profile(report: &mut Report) {
    let [plain, new] = [projects::iac(), projects::iac_as_new()].map(|project| {
        run(&mut project.cargo("fetch")).success();
        project.remove("target/debug");
        once(&project.cargo("build"))
    });
    report.cost("cold build, cargo's default profile", plain);
    report.cost("cold build, the profile of `cargo iac new`", new);
    report.at_most("times as long", new.seconds / plain.seconds, 1.1);
}

/// A program with 100 resources on lines of their own, on the bundled provider.
pub fn edit(report: &mut Report) {
    let project = Project::new("edit");
    let (core, aws) = (
        workspace_root().join("iac-core"),
        workspace_root().join("providers/aws"),
    );
    let dependencies = format!(
        "iac-core = {{ path = {core:?} }}\niac-aws = {{ path = {aws:?}, features = [\"s3\", \"sqs\"] }}"
    );
    project.package("unused", "2024", &dependencies);
    project.add_profile_of_new();
    project.write("src/lib.rs", "");
    let mut delay = 0;
    let mut edit = || {
        delay += 1;
        let mut main =
            "use iac_aws::*;\nuse iac_core::prelude::*;\nfn main() -> iac_core::Result<()> {\n"
                .to_owned();
        main.push_str("let app = App::new();\nlet stack = app.stack(\"bench\");\n");
        for i in 0..50 {
            let delay = if i == 25 { delay } else { 5 };
            let _ = writeln!(
                main,
                r#"let bucket = stack.add("bucket{i}", S3Bucket::builder().bucket("b{i}").tags([("Team", "t{i}")]));"#
            );
            let _ = writeln!(
                main,
                r#"stack.add("queue{i}", SqsQueue::builder().name(template!("{{}}-events", bucket.id())).delay_seconds({delay}));"#
            );
        }
        project.write("src/main.rs", &(main + "app.synth()?;\nOk(())\n}\n"));
    };
    edit();
    run(&mut project.cargo("run")).success();
    let cost = median(7, &project.cargo("run"), edit);
    report.at_most(
        "seconds to rebuild and synthesize after an edit",
        cost.seconds,
        1.0,
    );
}

/// 2,800 fields as users write them: 200 resources with a block each, and a mix of field kinds.
pub fn derive(report: &mut Report) {
    const FIELDS: &str = "
        pub name: String,
        pub region: Option<String>,
        pub size: Option<u32>,
        pub enabled: Option<bool>,
        pub tags: Option<Map<String>>,
        #[tf(set)] pub zones: Option<Vec<String>>,
        #[tf(block)] pub rule: Vec<Rule>,
        #[tf(computed)] pub id: String,
        #[tf(computed)] pub arn: String,
        #[tf(computed)] pub created: String,
        #[tf(computed)] pub members: Vec<String>,";
    const RULE: &str = "pub port: u16, pub protocol: Option<String>, pub note: Option<String>,";
    let module = |i: usize| {
        format!(
            "pub mod m{i} {{ use iac_core::prelude::*;\n#[derive(Resource)] #[tf(resource = \"example_t{i}\", provider = \"example/example\")]\n\
             pub struct Thing {{ {FIELDS} }}\n#[derive(Block)] pub struct Rule {{ {RULE} }} }}\n"
        )
    };
    let project = Project::new("derive");
    project.write("src/lib.rs", &(0..200).map(module).collect::<String>());
    project.iac_package();
    let [cost] = libraries([&project]);
    report.cost("2,800 derived fields", cost);
    report.at_most("seconds for them", cost.seconds, 4.5);
}
