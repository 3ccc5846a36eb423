//! Debug builds with cargo's default profile, with every download done before.

use std::fmt::Write;

use iac_test_support::{run, workspace_root};

use crate::measure::{Cost, Report, median};
use crate::projects::{self, Project};

/// The library alone, from nothing. Cargo builds a dependency without incremental state, and so does this.
fn library(project: &Project, runs: usize) -> Cost {
    let mut build = project.cargo("build --lib");
    run(build.env("CARGO_INCREMENTAL", "0")).success();
    median(runs, &build, || {
        drop(run(&mut project.cargo("clean -p bench")).success())
    })
}

pub fn beside_terrars(report: &mut Report) {
    let [ours, theirs] =
        [("iac", projects::iac()), ("terrars", projects::terrars())].map(|(name, project)| {
            run(&mut project.cargo("fetch")).success();
            let cold = median(
                1,
                project.cargo("build").env("CARGO_INCREMENTAL", "0"),
                || project.remove("target/debug"),
            );
            report.cost(&format!("cold build, {name}"), cold);
            let bindings = library(&project, 3);
            report.cost(&format!("bindings for 197 AWS types, {name}"), bindings);
            (bindings.seconds, cold.seconds)
        });
    report.at_most("bindings, share of terrars", ours.0 / theirs.0, 0.25);
    report.at_most("cold build, share of terrars", ours.1 / theirs.1, 0.5);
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
    let cost = library(&project, 3);
    report.cost("2,800 derived fields", cost);
    report.at_most("seconds for them", cost.seconds, 4.5);
}
