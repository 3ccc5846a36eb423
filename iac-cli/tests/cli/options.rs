//! Targets, refreshes, workspaces, backends and `init`.

use iac_core::prelude::*;
use iac_test_support::{Engine, run};

use crate::site::{File, Site, holder};

#[derive(Backend)]
#[tf(name = "local")]
struct Local {
    path: String,
    workspace_dir: String,
}

#[test]
fn targets_refreshes_and_replacements_touch_only_what_is_asked() {
    let site = Site::new(Engine::Terraform);
    site.synth(|app| {
        let main = app.stack("main");
        main.add(
            "note",
            File::builder().filename(project_path("note")).content("hi"),
        );
        holder(&main, "rest", "1");
        holder(&app.stack("other"), "a", "1");
    });
    site.deploy("--all --target local_file.nose")
        .failure()
        .says("there is no `local_file.nose`");
    site.deploy("--all --target local_file.note")
        .success()
        .never_says("other deployed");
    assert_eq!(site.deployed("main"), ["note"]);

    std::fs::remove_file(site.path("note")).unwrap();
    site.deploy("main --refresh-only")
        .success()
        .says("refresh local_file.note");
    assert!(site.deployed("main").is_empty());
    assert!(!site.path("note").exists());

    site.deploy("main").success();
    site.deploy("main --replace null_resource.rest")
        .success()
        .says("deployed 1 replaced");
    site.destroy("main --target null_resource.rest")
        .success()
        .says("DESTROY null_resource.rest");
    assert_eq!(
        site.iac("exec main -- state list").success().stdout,
        "local_file.note\n"
    );
    site.iac("exec main -- state show absent.one").failure();
}

#[test]
fn workspaces_are_apart_and_state_moves_without_overwriting() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |place: Option<&str>| {
            site.synth(|app| {
                let stack = app.stack("main");
                stack.output("id", holder(&stack, "a", "1").id());
                if let Some(place) = place {
                    let (path, workspaces) = (
                        format!("{place}/main.tfstate"),
                        format!("{place}/workspaces"),
                    );
                    stack.backend(Local::builder().path(path).workspace_dir(workspaces));
                }
            })
        };
        let ids = || {
            ["default", "dev"].map(|w| {
                site.iac(&format!("output main id --workspace {w}"))
                    .success()
                    .stdout
            })
        };
        synth(None);
        site.deploy("--workspace dev")
            .success()
            .says("in workspace `dev`");
        site.iac("output")
            .failure()
            .says("is not deployed in workspace `default`");
        site.deploy("main").success().says("1 created");
        let before = ids();
        assert_ne!(before[0], before[1]);

        synth(Some("moved"));
        site.iac("plan")
            .failure()
            .says("the backend of stack `main` has changed")
            .says("--migrate-state");
        site.iac("plan --migrate-state")
            .success()
            .says("no changes");
        assert_eq!(ids(), before);

        // The copy that stayed at the first place is outdated by the time that the stack returns.
        site.deploy("main --replace null_resource.a").success();
        let latest = ids();
        site.clone_afresh();
        synth(None);
        site.iac("plan").failure().says("has changed");
        site.iac("plan --migrate-state").success();
        assert_eq!(ids(), latest);

        site.synth(|app| {
            let other = app.stack("other");
            other.backend(
                Local::builder()
                    .path("taken/main.tfstate")
                    .workspace_dir("taken/workspaces"),
            );
            other.output("a", 1);
        });
        site.deploy("other").success();
        let taken = site.read("taken/main.tfstate");
        synth(Some("taken"));
        site.iac("plan --migrate-state")
            .failure()
            .says("already holds state");
        assert_eq!(site.read("taken/main.tfstate"), taken);
        assert!(!site.path("taken/workspaces/dev").exists());
    }
}

#[test]
fn init_runs_only_when_needed() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let calls = |words: &str| {
            site.write("spy.log", "");
            run(&mut site.spied(words)).success();
            let log = site.read("spy.log");
            log.lines()
                .map(|line| line.split(' ').next().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        };
        site.synth(|app| drop(holder(&app.stack("main"), "a", "1")));
        assert_eq!(calls("validate"), "version init validate");
        assert_eq!(calls("plan --brief"), "version init plan show");
        site.synth(|app| drop(holder(&app.stack("main"), "b", "2")));
        assert_eq!(calls("plan"), "plan show");
        calls("deploy --auto-approve");
        assert_eq!(calls("plan"), "plan");
        for words in ["plan --brief", "validate", "destroy --auto-approve"] {
            std::fs::remove_dir_all(site.path("iac.out/stacks/main/.terraform/providers")).unwrap();
            assert!(calls(words).contains("init"));
        }
        site.synth(|app| {
            drop(
                app.stack("main")
                    .add("c", File::builder().filename("c").content("")),
            )
        });
        assert_eq!(calls("plan --brief"), "version init plan show");
    }
}

#[test]
fn completions_know_the_options() {
    run(&mut Site::new(Engine::Tofu).command("completions bash"))
        .success()
        .says("--auto-approve");
}
