//! Backends that fail, and state files that are damaged.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use iac_core::prelude::*;
use iac_test_support::{Engine, run};

use crate::site::{Site, datum};
use crate::state_server::{Mood, StateServer};

fn remote_site(engine: Engine, mood: Mood) -> (Site, StateServer) {
    let (site, server) = (Site::new(engine), StateServer::start());
    site.synth(|app| {
        let stack = app.stack("main");
        server.hold(&stack, "main");
        datum(&stack, "db", "orders");
    });
    server.be(mood);
    (site, server)
}

#[test]
fn state_that_the_backend_refused_is_kept_and_blocks_the_next_plan() {
    for engine in Engine::ALL {
        let (site, server) = remote_site(engine, Mood::RefusingWrites);
        let failed = site.deploy("main --json").failure();
        let [kept] = &site.files("unstored")[..] else {
            panic!("{failed}")
        };
        let failed = failed
            .says(kept.to_str().unwrap())
            .never_says("errored.tfstate");
        assert_eq!(
            failed.json()["stacks"][0]["error"]["kind"],
            "unstored_state"
        );
        assert_eq!(kept.parent().unwrap(), site.path("iac.state"));
        assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(site.files("errored").is_empty());
        let state = fs::read_to_string(kept).unwrap();

        site.iac("plan --recover-state").failure().says("403");
        server.be(Mood::Working);
        for words in [
            "plan",
            "deploy --auto-approve",
            "destroy --auto-approve",
            "plan --fresh-state",
        ] {
            site.iac(words).failure().says("--recover-state");
        }
        assert_eq!(fs::read_to_string(kept).unwrap(), state);
        site.iac("plan --recover-state")
            .success()
            .says("no changes")
            .never_says("warning");
        assert!(!kept.exists() && server.state("main").contains("orders"));
    }
}

#[test]
fn what_the_bare_engine_left_is_found_and_can_be_set_aside_or_pushed_by_hand() {
    let (site, server) = remote_site(Engine::Tofu, Mood::RefusingWrites);
    site.iac("exec main -- apply -auto-approve").failure();
    server.be(Mood::Working);
    site.iac("plan")
        .failure()
        .says("the backend lacks the latest state");
    let kept = site.files("unstored").remove(0);
    fs::rename(&kept, site.path("aside.json")).unwrap();
    site.iac("plan").success().says("1 to create");
    fs::copy(site.path("aside.json"), &kept).unwrap();
    site.iac("exec main -- state push ../../../aside.json")
        .success();
    site.iac("plan").success().says("no changes");
}

#[test]
fn recovery_does_not_overwrite_what_a_colleague_has_deployed_since() {
    for engine in Engine::ALL {
        let (ours, theirs, server) = (Site::new(engine), Site::new(engine), StateServer::start());
        let synth = |site: &Site, ids: &[&str]| {
            site.synth(|app| {
                let stack = app.stack("main");
                server.hold(&stack, "main");
                ids.iter().for_each(|id| drop(datum(&stack, id, *id)));
            })
        };
        let fail_to_deploy = |ids: &[&str]| {
            synth(&ours, ids);
            server.be(Mood::RefusingWrites);
            ours.deploy("main").failure().says("--recover-state");
            server.be(Mood::Working);
        };
        synth(&ours, &["a", "gone"]);
        ours.deploy("main").success();
        // What the failed apply destroyed itself is no obstacle.
        fail_to_deploy(&["a"]);
        ours.iac("plan --recover-state")
            .success()
            .says("no changes");

        fail_to_deploy(&["a", "ours"]);
        synth(&theirs, &["a", "theirs"]);
        theirs.deploy("main").success();
        let before = server.state("main");
        ours.iac("plan --recover-state")
            .failure()
            .says("records `terraform_data.theirs`, which the kept state lacks")
            .says("records `terraform_data.ours`");
        assert_eq!(
            (server.state("main"), ours.files("unstored").len()),
            (before, 1)
        );
    }
}

#[test]
fn encrypted_state_is_recovered_too() {
    let (site, server) = (Site::new(Engine::Tofu), StateServer::start());
    site.synth(|app| {
        let stack = app.stack("main");
        server.hold(&stack, "main");
        stack.encryption(Encryption::passphrase("main", "sixteen letters or more"));
        datum(&stack, "db", "orders");
    });
    server.be(Mood::RefusingWrites);
    site.deploy("main").failure().says("--recover-state");
    server.be(Mood::Working);
    site.iac("plan --recover-state")
        .success()
        .says("no changes");
}

#[test]
fn on_a_full_disk_the_state_goes_wherever_there_is_room_or_else_is_printed() {
    // Nothing can be written to either place.
    let full = r#"mkdir errored.tfstate; rm -r "$SITE/iac.state"; touch "$SITE/iac.state""#;
    for engine in Engine::ALL {
        let (site, server) = remote_site(engine, Mood::RefusingWrites);
        let iac = |words: &str| run(&mut site.sabotaged(words, "apply", full));
        let failed = iac("deploy --auto-approve --brief").failure();
        let [kept] = &site.files("unstored")[..] else {
            panic!("{failed}")
        };
        assert_eq!(kept.parent().unwrap(), site.path("tmp"));
        failed.says(kept.to_str().unwrap()).never_says("lineage");
        server.be(Mood::Working);
        iac("plan").failure().says("--recover-state");
        iac("plan --recover-state").success().says("no changes");

        let (site, server) = remote_site(engine, Mood::RefusingWrites);
        let nowhere =
            format!(r#"{full}; "$REAL_ENGINE" "$@"; rm -r "$TMPDIR"; touch "$TMPDIR"; exit 1"#);
        let failed = run(&mut site.sabotaged("deploy --auto-approve", "apply", &nowhere));
        let failed = failed.failure().says("this is the only copy");
        let printed = failed.stderr.lines().find(|line| line.contains("lineage"));
        site.write("printed.json", printed.unwrap());
        server.be(Mood::Working);
        site.iac("exec main -- state push ../../../printed.json")
            .success();
        site.iac("plan").success().says("no changes");
    }
}

#[test]
fn an_apply_that_leaves_no_trace_in_the_state_is_no_success() {
    let (site, server) = remote_site(Engine::Tofu, Mood::Forgetful);
    site.deploy("main")
        .failure()
        .says("its state lacks `terraform_data.db`");
    server.be(Mood::Working);
    site.iac("plan")
        .success()
        .says("`terraform_data.db` may exist");
}

#[test]
fn a_damaged_state_is_named_for_what_it_is() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        for value in ["1", "2"] {
            site.synth(|app| drop(datum(&app.stack("main"), "db", value)));
            site.deploy("main").success();
        }
        let (file, backup) = ("iac.state/main.tfstate", "iac.state/main.tfstate.backup");
        let (whole, earlier) = (site.read(file), site.read(backup));
        site.write(file, "");
        site.deploy("main").failure().says("is empty").says(backup);
        assert_eq!(site.read(backup), earlier);
        site.iac("plan --fresh-state").success().says("1 to create");

        site.write(file, &whole[..whole.len() / 2]);
        site.iac("plan")
            .failure()
            .says("could not be parsed")
            .never_says("holds the lock");
        fs::remove_file(site.path(file)).unwrap();
        site.iac("plan").success().says("is missing").says(backup);

        // Permissions do not stop root, and a file in the folder's place stops everyone.
        fs::remove_dir_all(site.path("iac.state")).unwrap();
        site.write("iac.state", "");
        site.iac("plan")
            .failure()
            .says("not a directory")
            .never_says("holds the lock");
    }
}
