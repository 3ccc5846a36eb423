//! Planning in one job and deploying in another.

use std::process::Command;

use iac_core::prelude::*;
use iac_test_support::{Engine, run};

use crate::site::{Site, holder};

fn program(version: &'static str) -> impl Fn(&App) {
    move |app| {
        let base = app.stack("base");
        let size = base.variable::<String>("size");
        let disk = holder(&base, "disk", template!("{version}-{}", size.value()));
        base.output("size", size.value());
        holder(&app.stack("user"), "mount", disk.id());
    }
}

#[test]
fn a_saved_plan_is_applied_elsewhere_without_rust_and_only_while_it_is_true() {
    for engine in Engine::ALL {
        let (first_job, site) = (Site::new(engine), Site::new(engine));
        first_job.synth(program("1"));
        first_job
            .iac("plan --all --brief --out plans --var size=small")
            .success();
        let mut hand_over = Command::new("cp");
        hand_over
            .arg("-R")
            .args(["iac.out", "plans"].map(|name| first_job.path(name)));
        run(hand_over.arg(site.root())).success();
        std::fs::remove_dir_all(site.path("iac.out/stacks/base/.terraform")).unwrap();

        site.destroy("base --plans plans")
            .failure()
            .says("is a plan to deploy it");
        site.deploy("base --plans plans --workspace dev")
            .failure()
            .says("is for the workspace `default`");
        let mut deploy = site.prepared("deploy --all --auto-approve --plans plans");
        run(deploy.env("PATH", "").env_remove("CARGO"))
            .failure()
            .says("base deployed 1 created")
            .says("size = \"small\"")
            .says("the saved plan of `user` in plans does not exist")
            .never_says("planning");
        site.deploy("base --plans plans")
            .failure()
            .says("nothing was applied; plan again");

        // The consumer's plan holds the id that the producer's plan is about to replace.
        site.iac("plan --all --brief --out plans --var size=large")
            .success()
            .says("Preview for `user`, as it will be after the deployment of `base`")
            .says("Plan for `user`");
        site.deploy("base --plans plans --var size=other")
            .failure()
            .says("size");
        site.deploy("--all --plans plans")
            .failure()
            .says("1 replaced")
            .says("exports that it reads have changed");
        assert!(site.deployed("user").is_empty());

        site.iac("plan base --brief --out plans --var size=huge")
            .success();
        site.synth(program("2"));
        site.deploy("base --plans plans")
            .failure()
            .says("the program has changed");

        site.iac("plan --all --destroy --brief --out plans --var size=large")
            .success();
        site.deploy("base --plans plans")
            .failure()
            .says("is a plan to destroy it");
        site.destroy("--all --plans plans")
            .success()
            .says("1 destroyed");
    }
}
