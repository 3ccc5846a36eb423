//! Interrupts, locks, and mistakes on the command line.

use std::os::unix::process::CommandExt;

use iac_core::prelude::*;
use iac_test_support::{Engine, Server, run};
use rustix::process::{Pid, Signal, getpgid, kill_process_group};

use crate::site::{Site, holder, step};

#[test]
fn ctrl_c_reaches_the_engine_once_and_leaves_state_saved_and_unlocked() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let slow = app.stack("slow");
            let first = holder(&slow, "first", "1");
            step(&slow, "long", "touch started; exec sleep 120").depends_on(&first);
            holder(&app.stack("after"), "a", first.id());
        });
        let mut deploy = Server::start(
            site.spied("deploy --all --auto-approve --brief")
                .process_group(0),
        );
        deploy.wait_until(|| site.path("started").exists());
        site.iac("plan slow")
            .failure()
            .says("another operation holds the lock of `slow`");

        // A terminal signals its foreground group, which the engine must be outside of.
        let group = Pid::from_raw(deploy.id() as i32).unwrap();
        let log = site.read("spy.log");
        let applying = log
            .trim_end_matches([')', '\n'])
            .rsplit(' ')
            .next()
            .unwrap();
        assert_ne!(
            getpgid(Pid::from_raw(applying.parse().unwrap())).unwrap(),
            group
        );
        kill_process_group(group, Signal::INT).unwrap();
        deploy.wait_until(|| site.read("spy.log").contains("SIGINT"));
        kill_process_group(group, Signal::INT).unwrap();

        let finished = deploy.finish();
        assert_eq!(finished.code, Some(130), "{finished}");
        finished
            .says("Still stopping")
            .says("slow interrupted 1 of 2 changes applied")
            .says("after skipped");
        assert_eq!(site.read("spy.log").matches("SIGINT").count(), 1);
        assert!(site.deployed("slow").contains(&"first".to_owned()));
        site.iac("plan slow --brief")
            .success()
            .never_says("null_resource.first");
    }
}

#[test]
fn mistakes_are_named_before_anything_runs() {
    let site = Site::new(Engine::Tofu);
    run(&mut site.command("plan"))
        .failure()
        .says("there is no Cargo.toml here or above");
    site.iac("plan")
        .failure()
        .says("there is no iac.out/manifest.json");
    site.synth(|app| {
        holder(&app.stack("network"), "a", "1");
        holder(&app.stack("web"), "a", "1");
    });
    for (words, message) in [
        (
            "plan netwrok",
            "no stack matches `netwrok` | = help: did you mean `network`?",
        ),
        (
            "plan web z*",
            "no stack matches `z*` | = help: choose from `network`, `web`",
        ),
        ("output nope", "no stack matches `nope`"),
        ("plan", "several stacks"),
        ("deploy web", "no terminal"),
        ("destroy web", "no terminal"),
        ("plan web --detailed-exitcode --nonsense", "--nonsense"),
        (
            "plan web --workspace ../x",
            "cannot be the name of a workspace",
        ),
        (
            "plan web --var-file absent.tfvars",
            "cannot read absent.tfvars",
        ),
        (
            "plan web --engine ./absent",
            "cannot find the engine `./absent`",
        ),
        (
            "deploy web --auto-approve --outputs-file absent/out.json",
            "cannot write absent/out.json",
        ),
        (
            "deploy web --auto-approve --plans p --refresh-only",
            "cannot be used with",
        ),
    ] {
        let refused = run(&mut site.spied(words)).says(message);
        assert_eq!(refused.code, Some(1), "{refused}");
    }
    let no_engine = run(site
        .prepared("plan web --json")
        .env_remove("IAC_ENGINE")
        .env("PATH", site.root()));
    let no_engine = no_engine
        .failure()
        .says("neither `tofu` nor `terraform` is on the PATH");
    assert_eq!(no_engine.json()["error"]["kind"], "unusable_engine");
    for (version, message) in [
        ("OpenTofu v1.6.3", "is too old"),
        ("Terraform v1.7.5", "is too old"),
        ("something else", "does not answer as OpenTofu or Terraform"),
    ] {
        run(site.spied("plan web").env("SPY_VERSION", version))
            .failure()
            .says(message);
    }
    assert!(!site.path("spy.log").exists());

    site.write(
        "iac.out/manifest.json",
        r#"{ "format_version": 99, "stacks": [] }"#,
    );
    site.iac("list").failure().says("written by a newer iac");
    site.write("iac.out/manifest.json", "{");
    site.iac("list").failure().says("is damaged");
}
