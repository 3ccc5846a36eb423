//! Stacks that a service plans and applies.

use std::process::Command;
use std::sync::Arc;

use iac_core::prelude::*;
use iac_test_support::{Engine, Finished, Server, run};

use crate::run_service::{HOST, RunService};
use crate::site::{Site, datum};

const DEPLOY: &str = "deploy --all --auto-approve --brief";

struct Team {
    site: Site,
    service: Arc<RunService>,
}

impl Team {
    fn each() -> [Self; 2] {
        Engine::ALL.map(|engine| Self {
            site: Site::new(engine),
            service: RunService::start(engine),
        })
    }

    /// One stack, `main`, in the service.
    fn synth(&self, program: impl FnOnce(&Stack)) {
        self.site.synth(|app| {
            let stack = app.stack("main");
            self.service.hold(&stack, "main");
            program(&stack);
        });
    }

    #[track_caller]
    fn iac(&self, words: &str) -> Finished {
        run(&mut self.service.command(&self.site, words))
    }

    fn has(&self, text: &str) -> bool {
        self.service.state("main").contains(text)
    }
}

#[test]
fn every_change_is_shown_before_it_is_applied() {
    for team in Team::each() {
        team.synth(|main| drop(datum(main, "db", "orders")));
        team.iac(DEPLOY).success().says("created terraform_data.db");
        team.iac(DEPLOY).success().says("no changes");

        team.synth(|_| {});
        team.service.settings().hides_plans = true;
        team.iac(DEPLOY)
            .failure()
            .says("admin permissions")
            .never_says("-->");
        team.service.settings().hides_plans = false;
        team.iac("deploy --auto-approve --no-destroy")
            .failure()
            .says("terraform_data.db")
            .says("discard it at https://");
        assert!(team.has("orders"));
        team.iac("destroy --auto-approve")
            .success()
            .says("1 destroyed");
        assert!(!team.has("orders"));
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn a_saved_plan_is_applied_once_from_another_clone() {
    for team in Team::each() {
        let program =
            |main: &Stack| drop(datum(main, "db", main.variable::<String>("name").value()));
        team.synth(program);
        team.iac("validate").success();
        team.iac("output").failure().says("not deployed");
        team.iac("plan --out plans --var name=orders").success();
        team.site.clone_afresh();
        team.synth(program);
        let deploy = "deploy --plans plans --auto-approve --json";
        team.iac(deploy).success();
        assert!(team.has("orders"));
        team.iac(deploy).failure().says("stale_plan");
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn a_failed_run_says_why_and_how_far_it_got() {
    for team in Team::each() {
        team.synth(|main| {
            let first = datum(main, "first", "1");
            datum(main, "second", first.id())
                .provisioner(|_| provisioner::LocalExec::builder().command("exit 7"));
        });
        team.iac(DEPLOY)
            .failure()
            .says("exit status 7")
            .says("remote_runs.rs")
            .says("applied: create terraform_data.first")
            .says(&format!("https://{HOST}/app/org/main/runs/"));
        team.iac("plan --parallelism 2")
            .failure()
            .says("not supported");
        team.iac("plan --exclude terraform_data.first")
            .failure()
            .says("exclude");
        team.iac("plan --backend-config organization=other")
            .failure()
            .says("-backend-config");
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn a_workspace_that_follows_a_repository_is_planned_and_never_applied() {
    for team in Team::each() {
        team.service.settings().follows_repository = true;
        team.synth(|main| drop(datum(main, "db", "orders")));
        team.iac("plan").success().says("create terraform_data.db");
        team.iac(DEPLOY).failure().says(match team.site.engine {
            Engine::Tofu => "VCS connection",
            Engine::Terraform => "connected to a repository",
        });
        assert!(!team.has("orders"));
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn the_backend_remote_is_refused_unless_it_runs_locally() {
    #[derive(Backend, Clone)]
    #[tf(name = "remote")]
    struct Remote {
        hostname: String,
        organization: String,
        #[tf(block)]
        workspaces: backend::CloudWorkspaces,
    }
    for team in Team::each() {
        team.site.synth(|app| {
            let (main, remote) = (app.stack("main"), Remote::builder().hostname(HOST));
            main.backend(remote.organization("org").workspaces(|it| it.name("main")));
            datum(&main, "db", "orders");
        });
        team.iac(DEPLOY).failure().says("Use `backend::Cloud`");
        team.service.settings().runs_locally = true;
        team.iac(DEPLOY).success();
        assert!(team.has("orders"));
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn files_outside_the_stack_are_uploaded_or_the_run_is_refused() {
    #[derive(Module)]
    #[tf(source = "./modules/db")]
    struct Database {}

    for team in Team::each() {
        let module = r#"resource "terraform_data" "db" { input = "orders" }"#;
        team.site.write("modules/db/main.tf", module);
        team.site.write("pages/index.html", "");
        team.synth(|main| {
            main.add("db", Database::builder());
            main.output("pages", func::fileset(project_path("pages"), "*"));
        });
        team.iac(DEPLOY)
            .failure()
            .says("is not sent `modules/db`, `pages`")
            .says("`iac.out/stacks/main`")
            .says("discard it at https://");
        team.service.settings().working_directory = "iac.out/stacks/main";
        team.iac(DEPLOY).success();
        assert!(team.has("orders") && team.has("index.html"));
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn state_moves_into_the_service_within_it_and_out_again() {
    for team in Team::each() {
        let synth = |workspace: Option<&str>| {
            team.site.synth(|app| {
                let main = app.stack("main");
                workspace.inspect(|name| team.service.hold(&main, name));
                datum(&main, "db", "orders");
                datum(&main, "where", workspace.unwrap_or("here"));
            });
        };
        synth(None);
        team.iac(DEPLOY).success();
        for workspace in [Some("main"), Some("renamed"), None] {
            synth(workspace);
            team.iac(DEPLOY).failure().says("--migrate-state");
            team.iac(&format!("{DEPLOY} --migrate-state"))
                .success()
                .says("1 updated")
                .never_says("created");
        }
        assert!(team.service.state("renamed").contains("orders"));
        assert!(
            team.site
                .read("iac.state/main.tfstate")
                .contains("\"serial\"")
        );
        team.iac("plan").success().says("no changes");
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn a_preview_cannot_be_applied_in_the_service_either() {
    for team in Team::each() {
        team.site.synth(|app| {
            let (net, main) = (app.stack("net"), app.stack("main"));
            team.service.hold(&net, "net");
            team.service.hold(&main, "main");
            datum(&main, "vm", datum(&net, "vpc", "10.0.0.0/8").id());
        });
        team.iac("plan --all").says("create terraform_data.vm");
        let confirmable = ["net", "main"].map(|it| team.service.confirmable_runs(it));
        assert_eq!(confirmable, [1, 0]);
        team.service.settings().runs_locally = true;
        team.iac("plan --all").says("create terraform_data.vm");
        team.service.settings().runs_locally = false;
        team.iac(DEPLOY).success();
        assert!(team.has("\"vm\""));
        team.iac("destroy net --auto-approve")
            .failure()
            .says("`main` still reads");
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn a_workspace_is_chosen_among_those_with_a_tag() {
    for team in Team::each() {
        team.site.synth(|app| {
            let (main, cloud) = (app.stack("main"), backend::Cloud::builder().hostname(HOST));
            main.backend(cloud.organization("org").workspaces(|it| it.tags(["app"])));
            datum(&main, "db", "orders");
        });
        team.iac(&format!("{DEPLOY} --workspace dev")).success();
        assert!(team.service.state("dev").contains("orders"));

        team.iac("exec main -- workspace select dev").success();
        team.site
            .synth(|app| drop(datum(&app.stack("main"), "db", "orders")));
        team.iac(&format!("{DEPLOY} --migrate-state"))
            .success()
            .says("no changes");
    }
}

#[test]
#[ignore = "slow; .ci/checks/engines runs it"]
fn ctrl_c_says_that_the_run_goes_on() {
    for team in Team::each() {
        let hold = "touch held; for i in $(seq 1200); do [ -e go ] && exit; sleep 0.1; done";
        let hold = provisioner::LocalExec::builder()
            .command(hold)
            .working_dir(team.site.root().to_str().unwrap());
        team.synth(|main| _ = datum(main, "db", "orders").provisioner(|_| hold));
        let mut deploy = Server::start(&mut team.service.command(&team.site, DEPLOY));
        deploy.wait_until(|| team.site.path("held").exists());
        run(Command::new("sh").args(["-c", &format!("kill -INT {}", deploy.id())])).success();
        let ended = deploy.finish();
        team.site.write("go", "");
        ended
            .failure()
            .says("goes on in the service")
            .never_says("nothing applied");
        team.service.finish_runs();
        assert!(team.has("orders"));
    }
}
