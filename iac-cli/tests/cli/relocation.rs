//! State that a change of backend or id, or a stack's removal, would leave behind.

use iac_core::prelude::*;
use iac_test_support::{Engine, Moto, Server, run};

use crate::site::{Site, datum, step};
use crate::state_server::{Mood, PASSWORD, StateServer};

fn database(app: &App, id: &str) -> Stack {
    let stack = app.stack(id);
    let db = datum(&stack, "db", "orders");
    db.prevent_destroy();
    stack.output("id", db.id());
    stack
}

#[test]
fn state_follows_a_stack_between_backends_in_fresh_clones() {
    for (engine, format) in [
        (Engine::Tofu, Format::Hcl),
        (Engine::Terraform, Format::Json),
    ] {
        let (site, server) = (Site::new(engine), StateServer::start());
        server.be(Mood::Guarded);
        let synth = |name: Option<&str>| {
            let app = App::new().root(site.root()).format(format);
            let stack = database(&app, "main");
            name.inspect(|name| server.hold(&stack, name));
            app.synth().unwrap();
        };
        synth(None);
        site.deploy("main").success();
        let id = site.iac("output main id").success().stdout;
        // The second move needs the first place's password, which only the program has.
        for (name, old) in [("first", "iac.state/main.tfstate"), ("second", "/first")] {
            site.clone_afresh();
            synth(Some(name));
            for words in ["plan", "deploy --auto-approve", "destroy --auto-approve"] {
                site.iac(words)
                    .failure()
                    .says("the backend of stack `main` has changed")
                    .says(old)
                    .says("records `terraform_data.db`");
            }
            assert_eq!(server.state(name), "");
            for _ in 0..2 {
                site.iac("plan --migrate-state")
                    .success()
                    .says("no changes");
            }
            assert_eq!(site.iac("output main id").success().stdout, id);
        }
        assert!(!site.read("iac.lock").contains(PASSWORD));
        assert!(site.files("backend.tf").is_empty());

        // The old copies do not come back to life once the stack is empty.
        site.synth(|app| {
            let stack = app.stack("main");
            server.hold(stack.removed("terraform_data.db"), "second");
        });
        site.deploy("main").success();
        site.iac("plan").success().says("no changes");
    }
}

#[test]
fn every_workspace_reaches_s3_and_comes_back() {
    let moto = Moto::start();
    moto.create_bucket("state");
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let iac = |words: &str| run(site.prepared(words).envs(moto.env()));
        let synth = |is_remote: bool| {
            site.synth(|app| {
                let s3 = backend::S3::builder()
                    .bucket("state")
                    .key(engine.to_string())
                    .region("us-east-1")
                    .use_lockfile(true)
                    .use_path_style(true)
                    .endpoints(|e| e.s3(moto.url()).sts(moto.url()).iam(moto.url()))
                    .skip_metadata_api_check(true);
                let stack = database(app, "main");
                is_remote.then(|| stack.backend(s3));
                datum(&stack, "scratch", "1");
            })
        };
        let id = |workspace: &str| {
            iac(&format!("output main id --workspace {workspace}"))
                .success()
                .stdout
        };
        synth(false);
        iac("deploy --auto-approve").success();
        iac("deploy --auto-approve --workspace dev").success();
        let before = ["default", "dev"].map(id);
        site.clone_afresh();
        synth(true);
        iac("plan --workspace dev")
            .failure()
            .says("main.workspaces/dev");
        iac("plan --migrate-state").success().says("no changes");
        assert_eq!(["default", "dev"].map(id), before);
        iac("destroy --auto-approve --workspace prdo")
            .success()
            .says("there is no workspace `prdo`")
            .says("choose from `default`, `dev`");
        iac("exec main -- workspace list")
            .success()
            .never_says("prdo");

        iac("deploy --auto-approve --workspace dev --replace terraform_data.scratch").success();
        site.clone_afresh();
        synth(false);
        iac("plan --workspace dev")
            .failure()
            .says("the backend `s3`");
        iac("plan --workspace dev --migrate-state")
            .success()
            .says("no changes");
    }
}

#[test]
fn encrypted_state_is_seen_and_copied_encrypted() {
    let (site, server) = (Site::new(Engine::Tofu), StateServer::start());
    for (format, name) in [
        (Format::Json, None),
        (Format::Hcl, Some("a")),
        (Format::Json, Some("b")),
    ] {
        let app = App::new().root(site.root()).format(format);
        let stack = database(&app, "main");
        let passphrase = stack.variable::<String>("passphrase");
        stack.encryption(Encryption::passphrase("main", passphrase.sensitive()));
        name.inspect(|name| server.hold(&stack, name));
        app.synth().unwrap();
        let iac = |words: &str| {
            run(site
                .prepared(words)
                .env("TF_VAR_passphrase", "sixteen letters or more"))
        };
        if let Some(name) = name {
            iac("plan").failure().says("records `terraform_data.db`");
            iac("plan --migrate-state").success().says("no changes");
            assert!(server.state(name).contains("encrypted_data"));
        } else {
            iac("deploy --auto-approve").success();
        }
        site.clone_afresh();
    }
}

#[test]
fn a_place_that_cannot_be_read_is_not_taken_for_empty_and_can_be_left() {
    let (site, old, new) = (
        Site::new(Engine::Tofu),
        StateServer::start(),
        StateServer::start(),
    );
    site.synth(|app| old.hold(&database(app, "main"), "main"));
    site.deploy("main").success();
    let before = old.state("main");
    old.be(Mood::RefusingAll);
    site.synth(|app| new.hold(&database(app, "main"), "main"));
    site.iac("plan --migrate-state")
        .failure()
        .says("cannot tell whether `main` still has resources");
    site.iac("plan").failure().says("--fresh-state");
    site.iac("plan --fresh-state").success().says("1 to create");
    site.iac("plan")
        .failure()
        .says("cannot tell whether `main` still has resources");
    site.deploy("main --fresh-state").success();
    site.iac("plan --migrate-state")
        .success()
        .says("no changes");
    assert_eq!(old.state("main"), before);
}

#[test]
fn a_state_in_use_is_not_copied() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let hold =
            "touch held; for i in $(seq 1200); do [ -e go ] && exit; sleep 0.1; done; exit 1";
        site.synth(|app| drop(database(app, "main")));
        site.deploy("main").success();
        site.synth(|app| drop(step(&database(app, "main"), "hold", hold)));
        let mut holder = Server::start(&mut site.prepared("deploy --auto-approve"));
        holder.wait_until(|| site.path("held").exists());
        site.synth(|app| drop(database(app, "next")));
        site.iac("plan --renamed-from main")
            .failure()
            .says("holds the lock");
        site.write("go", "");
        holder.finish().success();
    }
}

#[test]
fn a_renamed_stack_gets_its_own_state_and_no_other() {
    let site = Site::new(Engine::Tofu);
    let synth = |ids: &[&str]| site.synth(|app| ids.iter().for_each(|id| drop(database(app, id))));
    let id = |stack: &str| site.iac(&format!("output {stack} id")).success().stdout;
    synth(&["dev", "prod"]);
    site.deploy("--all").success();
    let before = ["dev", "prod"].map(id);

    site.clone_afresh();
    synth(&["dev", "staging", "production"]);
    site.deploy("production")
        .failure()
        .says("stack `production` looks like `prod`, which left the program")
        .says("cargo iac plan production --renamed-from prod")
        .never_says("cargo iac destroy");
    site.iac("plan --all --migrate-state")
        .failure()
        .says("cannot tell whose state is whose");
    site.iac("plan production --renamed-from prdo")
        .failure()
        .says("did you mean `prod`?");
    site.iac("plan dev --renamed-from prod")
        .failure()
        .says("already holds state");
    site.iac("plan production --renamed-from prod")
        .success()
        .says("no changes")
        .never_says("has left");
    site.deploy("staging").success().says("1 created");

    synth(&["development", "staging", "production"]);
    site.iac("plan development --migrate-state")
        .success()
        .says("no changes");
    assert_eq!(["development", "production"].map(id), before);
    // A new stack of the old id must not get hold of the same objects.
    synth(&["development", "staging", "production", "prod"]);
    site.iac("plan prod").success().says("1 to create");
}

#[test]
fn protection_follows_the_state_to_a_new_id() {
    let (site, server) = (Site::new(Engine::Tofu), StateServer::start());
    site.synth(|app| {
        let stack = database(app, "old");
        datum(&stack, "web", "1");
        server.hold(&stack, "old");
    });
    site.deploy("old").success();
    site.clone_afresh();
    site.synth(|app| {
        let stack = app.stack("new");
        datum(&stack, "web", "1");
        server.hold(&stack, "new");
    });
    site.deploy("new").failure().says("looks like `old`");
    site.deploy("new --migrate-state")
        .failure()
        .says("refusing to destroy `terraform_data.db`, which had `prevent_destroy`");
}

#[test]
fn a_stack_that_left_is_reported_from_the_ledger_until_it_is_empty() {
    for engine in Engine::ALL {
        let (site, server) = (Site::new(engine), StateServer::start());
        server.be(Mood::Guarded);
        let synth = |has_web: bool| {
            site.synth(|app| {
                let network = app.stack("network");
                server.hold(&network, "network");
                let vpc = datum(&network, "vpc", "1");
                if has_web {
                    let web = app.stack("web");
                    server.hold(&web, "web");
                    datum(&web, "server", vpc.id());
                }
            })
        };
        // A reader never gets the producer's credentials from the program.
        let credentials = [("TF_HTTP_USERNAME", "iac"), ("TF_HTTP_PASSWORD", PASSWORD)];
        let with_credentials = |words: &str| run(site.prepared(words).envs(credentials));
        synth(true);
        with_credentials("deploy --all --auto-approve").success();
        site.clone_afresh();
        synth(false);
        let listed = site.iac("list --json").success();
        let listed = listed
            .says("stack `web` has left the program but still has `terraform_data.server`")
            .says("put the stack back with its backend and providers, then run `cargo iac destroy web`");
        assert_eq!(listed.json()["leftovers"][0]["stack"], "web");
        site.destroy("network").failure().says("`web` still reads");
        server.be(Mood::RefusingAll);
        site.iac("list")
            .success()
            .says("stack `web` has left the program, and may still have resources");
        server.be(Mood::Guarded);

        synth(true);
        with_credentials("destroy web --auto-approve")
            .success()
            .says("1 destroyed");
        site.clone_afresh();
        synth(false);
        site.deploy("network").success().never_says("has left");
    }
}

#[test]
fn a_state_at_the_new_place_does_not_hide_what_only_the_old_one_records() {
    let (site, other, server) = (
        Site::new(Engine::Tofu),
        Site::new(Engine::Tofu),
        StateServer::start(),
    );
    let synth = |site: &Site, place: &str, ids: &[&str]| {
        site.synth(|app| {
            let stack = app.stack("main");
            server.hold(&stack, place);
            ids.iter().for_each(|id| drop(datum(&stack, id, *id)));
        })
    };
    synth(&other, "taken", &["x"]);
    other.deploy("main").success();
    synth(&site, "old", &["x", "db"]);
    site.deploy("main").success();
    site.clone_afresh();
    synth(&site, "taken", &["x", "db"]);
    for words in ["plan", "plan --migrate-state"] {
        site.iac(words)
            .failure()
            .says("creates `terraform_data.db`, which the backend `http`");
    }
    site.iac("plan --fresh-state").success().says("1 to create");

    // A colleague deploys from a commit that is older than the migration.
    let (site, other) = (Site::new(Engine::Terraform), Site::new(Engine::Terraform));
    synth(&site, "first", &["a"]);
    site.deploy("main").success();
    synth(&site, "second", &["a"]);
    site.iac("plan --migrate-state").success();
    synth(&other, "first", &["a", "late"]);
    other.deploy("main").success();
    synth(&site, "second", &["a", "late"]);
    site.iac("plan")
        .failure()
        .says("creates `terraform_data.late`");
}

#[test]
fn new_credentials_for_the_same_place_need_no_migration() {
    for engine in Engine::ALL {
        let (site, server) = (Site::new(engine), StateServer::start());
        site.synth(|app| server.hold(&database(app, "main"), "main"));
        site.deploy("main").success();
        server.be(Mood::Guarded);
        site.synth(|app| server.hold(&database(app, "main"), "main"));
        site.iac("plan").success().says("no changes");
    }
}

#[test]
fn nothing_is_copied_to_a_backend_that_cannot_take_every_workspace() {
    let (site, server) = (Site::new(Engine::Tofu), StateServer::start());
    site.synth(|app| drop(database(app, "main")));
    site.deploy("main").success();
    site.deploy("main --workspace dev").success();
    site.synth(|app| server.hold(&database(app, "main"), "main"));
    site.iac("plan --migrate-state")
        .failure()
        .says("has no workspaces, and there are resources in `dev`");
    assert_eq!(server.state("main"), "");
}
