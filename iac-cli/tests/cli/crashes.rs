//! Engines that die, a cargo-iac that is killed, and folders that change under a run.

use std::fs;

use iac_core::prelude::*;
use iac_test_support::{Engine, Server, run};

use crate::site::{Site, datum};
use crate::state_server::StateServer;

const WAIT: &str =
    "touch waiting; for i in $(seq 600); do [ -e go ] && exit; sleep 0.1; done; exit 1";

/// An object whose existence shows as the file `made-<id>`.
fn object(stack: &Stack, id: &str, then: &str) -> iac_core::TerraformDataHandle {
    let (object, command) = (datum(stack, id, id), format!("touch made-{id}; {then}"));
    object.provisioner(|_| {
        provisioner::LocalExec::builder()
            .command(command)
            .working_dir(project_path("."))
    });
    object
}

#[test]
fn only_evidence_of_success_counts() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(datum(&app.stack("main"), "first", "1")));
    site.deploy("main").success();
    site.synth(|app| drop(datum(&app.stack("main"), "second", "2")));
    let crash = "echo 'fatal error: runtime: out of memory' >&2; exit 2";
    let torn = format!(r#"while [ "$1" != -out ]; do shift; done; echo PK > "$2"; {crash}"#);
    for verb in [
        "deploy --auto-approve --brief",
        "destroy --auto-approve --brief",
        "plan --detailed-exitcode",
    ] {
        for (at, sabotage, words) in [
            ("plan", crash, "out of memory"),
            ("plan", &torn, "out of memory"),
            ("plan", "exit 0", "the engine ended without a result"),
            ("show", crash, "out of memory"),
            ("show", "exit 0", "the engine gives no plan"),
            ("apply", crash, "out of memory"),
            ("apply", "exit 0", "the engine ended without a result"),
        ] {
            if at != "apply" || !verb.starts_with("plan") {
                let failed = run(&mut site.sabotaged(verb, at, sabotage)).says(words);
                assert_eq!(failed.says("main failed").code, Some(1));
            }
        }
    }
    assert_eq!(site.deployed("main"), ["first"]);
}

#[test]
fn nothing_is_lost_silently_whoever_is_killed_whenever() {
    // The engine is the saboteur's own process, and cargo-iac is its parent.
    let moments = |victim: &str| {
        let waiting = r#"for i in $(seq 600); do [ -e "$SITE/waiting" ] && break; sleep 0.1; done"#;
        let soon = format!("(sleep 0.03; kill -9 {victim}) >/dev/null 2>&1 &");
        let midway = format!("({waiting}; kill -9 {victim}) >/dev/null 2>&1 &");
        let at_once = format!("kill -9 {victim}");
        [
            ("init", &at_once),
            ("plan", &at_once),
            ("show", &at_once),
            ("apply", &soon),
            ("apply", &midway),
            ("state", &at_once),
        ]
        .map(|(at, kill)| (at, format!(r#"echo $$ > "$SITE/engine"; {kill}"#)))
    };
    for (engine, victim) in Engine::ALL
        .into_iter()
        .flat_map(|it| [(it, "$PPID"), (it, "$$")])
    {
        for (at, sabotage) in moments(victim) {
            let (site, server) = (Site::new(engine), StateServer::start());
            site.synth(|app| {
                let stack = app.stack("main");
                // Local state is read back without the engine.
                if at == "state" {
                    server.hold(&stack, "main");
                }
                stack.variable::<String>("word");
                let first = object(&stack, "first", "true");
                object(&stack, "slow", WAIT).depends_on(&first);
            });
            if at == "state" {
                site.write("go", "");
            }
            let deploy = "deploy --auto-approve --var word=hush";
            let killed = run(&mut site.sabotaged(deploy, at, &sabotage)).failure();
            let mut patience = Server::start(std::process::Command::new("sleep").arg("180"));
            let is_running = || {
                let state = run(std::process::Command::new("ps").args([
                    "-o",
                    "stat=",
                    "-p",
                    site.read("engine").trim(),
                ]));
                !matches!(state.stdout.trim().chars().next(), None | Some('Z'))
            };
            patience.wait_until(|| !is_running());
            site.write("go", "");
            let is_ours =
                |entry: &fs::DirEntry| entry.file_name().to_str().unwrap().starts_with("iac-");
            patience.wait_until(|| {
                !fs::read_dir(site.path("tmp"))
                    .unwrap()
                    .flatten()
                    .any(|it| is_ours(&it))
            });

            let next = site.iac("plan --var word=hush").success();
            for id in ["first", "slow"] {
                let address = format!("terraform_data.{id}");
                let exists = site.path(&format!("made-{id}")).exists()
                    || killed.stderr.contains(&format!("created {address}"));
                let is_recorded = site.deployed("main").iter().any(|it| it == id)
                    || server.state("main").contains(&format!("{id:?}"));
                let is_named = next
                    .stderr
                    .lines()
                    .any(|line| line.contains("may exist") && line.contains(&address));
                // The engine outlives cargo-iac, and so records everything.
                assert!(
                    !exists || is_recorded || (is_named && victim == "$$"),
                    "{id}, {at}: {sabotage}\n{killed}\n{next}"
                );
                assert!(!(is_recorded && is_named), "{next}");
            }
            site.iac(deploy).success();
            assert!(site.files("applying").is_empty());
        }
    }
}

#[test]
fn a_run_deploys_what_it_synthesized_or_stops() {
    let site = Site::new(Engine::Tofu);
    let synth = |value: &str| {
        site.synth(|app| {
            let (first, second) = (app.stack("first"), app.stack("second"));
            object(&first, "slow", WAIT);
            datum(second.depends_on(&first), "a", value);
            datum(app.stack("third").depends_on(&first), "a", "same");
        })
    };
    synth("reviewed");
    let mut deploy = Server::start(&mut site.prepared("deploy --all --auto-approve"));
    deploy.wait_until(|| site.path("waiting").exists());
    synth("edited");
    site.write("go", "");
    deploy
        .finish()
        .failure()
        .says("another synthesis has rewritten `second`")
        .says("third deployed");
    assert!(site.deployed("second").is_empty());
}

#[test]
fn a_foreign_file_and_a_mistyped_workspace_are_pointed_out() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| drop(datum(&app.stack("main"), "a", "1")));
        site.deploy("main --workspace prod")
            .success()
            .never_says("warning");
        site.destroy("main --workspace prdo")
            .success()
            .says("there is no workspace `prdo`")
            .says("choose from `default`, `prod`");
        site.iac("output --workspace prdo").failure();
        assert!(!site.path("iac.state/main.workspaces/prdo").exists());

        site.write(
            "iac.out/stacks/main/generated.tf",
            "resource \"terraform_data\" \"b\" {}",
        );
        site.iac("plan")
            .success()
            .says("warning: the program did not write")
            .says("generated.tf");
    }
}
