//! What a reviewer gets: the summary for a pull request, drift, and the manual's workflow.

use std::fs;
use std::process::Command;

use iac_core::prelude::*;
use iac_test_support::{Engine, install, run, workspace_root};
use serde_json::json;

use crate::site::{File, Site, datum, holder};

#[test]
fn the_summary_has_destroys_first_policies_by_statement_and_text_as_text() {
    let site = Site::new(Engine::Tofu);
    let synth = |version: &str, actions: &[&str]| {
        site.synth(|app| {
            let stack = app.stack("main");
            let kept = json!({ "Effect": "Deny", "Action": "iam:*", "Resource": "*" });
            let changed = json!({ "Effect": "Allow", "Action": actions, "Resource": "bucket" });
            datum(
                &stack,
                "access",
                json!({ "Statement": [kept, changed] }).to_string(),
            );
            datum(&stack, "note", format!("{version}\n````\n</details> @team"));
            datum(
                &stack,
                "password",
                func::sensitive(format!("hidden-{version}")),
            );
            datum(
                &app.stack("web"),
                "reader",
                holder(&stack, "server", version).id(),
            );
        })
    };
    synth("1", &["s3:GetObject"]);
    site.deploy("--all").success();
    synth("2", &["s3:PutObject", "s3:GetObject"]);
    site.iac("plan --all --markdown plan.md").success();
    let text = site.read("plan.md");
    let parts = [
        "## Plan: 4 to update, 1 to REPLACE",
        "- main: REPLACE null_resource.server  iac-cli/tests/cli/review.rs:",
        "- Allow Action \"s3:GetObject\" Resource \"bucket\"\n",
        "+ Allow Action \"s3:GetObject\", \"s3:PutObject\" Resource \"bucket\"\n```",
        "<details><summary><code>main</code></summary>\n\n`````diff",
        "<code>web</code> (preview)",
    ];
    let places = parts.map(|part| text.find(part).unwrap_or_else(|| panic!("{part}: {text}")));
    assert!(places.is_sorted() && !text.contains("hidden-"), "{text}");

    site.deploy("--all --no-destroy --markdown plan.md")
        .failure();
    assert!(
        site.read("plan.md")
            .contains("refusing to destroy or replace")
    );
    site.deploy("--all --markdown missing/plan.md")
        .failure()
        .never_says("planning");
}

#[test]
fn a_long_summary_is_cut_and_still_names_each_stack() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        for id in ["a", "b"] {
            datum(&app.stack(id), "text", "a line of é\n".repeat(8000));
        }
    });
    site.iac("plan --all --markdown plan.md").success();
    let text = site.read("plan.md");
    assert!(text.len() <= 65_536, "{}", text.len());
    assert_eq!(
        text.matches("the log has the rest\n```\n\n</details>")
            .count(),
        2
    );
}

#[test]
fn drift_is_what_changed_outside_and_not_what_the_program_would_change() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |text: &str| {
            site.synth(|app| {
                let stack = app.stack("main");
                stack.add(
                    "note",
                    File::builder().filename(project_path("note")).content(text),
                );
                stack.output("text", text);
            })
        };
        synth("one");
        site.deploy("main").success();
        synth("two");
        site.iac("drift").success().says("no changes");
        let state = site.read("iac.state/main.tfstate");
        fs::remove_file(site.path("note")).unwrap();
        let drift = site.iac("drift --json").says("refresh local_file.note");
        assert_eq!(
            (drift.code, &drift.json()["drift"]),
            (Some(2), &json!(true))
        );
        assert_eq!(site.read("iac.state/main.tfstate"), state);
    }
}

#[test]
fn the_workflow_in_the_manual_passes_actionlint() {
    let page = fs::read_to_string(workspace_root().join("docs/review.md")).unwrap();
    let workflow = page
        .split("```yaml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let site = Site::new(Engine::Tofu);
    let lint = |text: &str| {
        site.write("workflow.yml", text);
        let actionlint = install(&["actionlint=1.7.12"]).join("bin/actionlint");
        run(Command::new(actionlint).arg(site.path("workflow.yml")))
    };
    lint(workflow).success();
    lint(&workflow.replace("runs-on", "run-on")).failure();
}

#[test]
fn the_summary_names_a_stack_that_left_with_resources() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(datum(&app.stack("gone"), "db", "1")));
    site.deploy("gone").success();
    site.synth(|app| drop(app.stack("main")));
    site.iac("plan --all --markdown plan.md").success();
    assert!(site.read("plan.md").contains("! gone: terraform_data.db"));
}
