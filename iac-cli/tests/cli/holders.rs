//! An object stays for as long as one in another stack holds its id, however the run went.

use iac_core::prelude::*;
use iac_test_support::Engine;

use crate::site::{Site, datum};

/// `web` gets the id of a disk of `data`, directly or through `relay`. Before it does, it needs a
/// step that fails until the file `go` exists.
fn synth(site: &Site, disk: &str, is_relayed: bool) {
    site.synth(|app| {
        let mut id = datum(&app.stack("data"), disk, "1").id();
        if is_relayed {
            id = datum(&app.stack("relay"), "pointer", id)
                .output()
                .cast::<String>();
        }
        let web = app.stack("web");
        let server = datum(&web, "server", template!("disks/{id}"));
        if disk == "new" {
            let test = provisioner::LocalExec::builder().command("test -e go");
            let step = datum(&web, "step", "1");
            step.provisioner(|_| test.working_dir(project_path(".")));
            server.depends_on(&step);
        }
    });
}

#[test]
fn it_outlasts_a_reader_that_fails_again_and_again() {
    for (engine, is_relayed) in [(Engine::Tofu, true), (Engine::Terraform, false)] {
        let site = Site::new(engine);
        synth(&site, "old", is_relayed);
        site.deploy("--all").success();
        synth(&site, "new", is_relayed);
        for _ in 0..2 {
            site.deploy("--all").failure();
            assert_eq!(site.deployed("data"), ["new", "old"]);
        }
        site.deploy("data")
            .failure()
            .says("`web` still uses `terraform_data.old` in `terraform_data.server`");
        site.write("go", "");
        site.deploy("--all").success();
        assert_eq!(site.deployed("data"), ["new"]);
    }
}

#[test]
fn saved_plans_carry_a_swap_through_in_three_rounds() {
    for (engine, keeps_export) in [(Engine::Tofu, true), (Engine::Terraform, false)] {
        let site = Site::new(engine);
        let synth = |disk: &str| {
            site.synth(|app| {
                let data = app.stack("data");
                let id = datum(&data, disk, "1").id();
                let id = if keeps_export {
                    data.local("disk", id)
                } else {
                    id
                };
                datum(&app.stack("web"), "server", id);
            });
        };
        synth("old");
        site.deploy("--all").success();
        synth("new");
        site.deploy("data").failure().says("--ignore-readers");
        for left in [&["new", "old"][..], &["new", "old"], &["new"]] {
            let planned = site.iac("plan --all --out plans").success();
            assert_eq!(
                planned.stderr.contains("leaves out its deletions"),
                left.len() == 2
            );
            site.deploy("--all --plans plans");
            assert_eq!(site.deployed("data"), left);
        }
        site.iac("plan --all --detailed-exitcode").success();
    }
}

#[test]
fn an_object_that_shares_the_id_of_one_that_stays_can_go() {
    #[derive(Resource)]
    #[tf(resource = "random_integer", provider = "hashicorp/random")]
    struct Named {
        min: u32,
        max: u32,
        #[tf(computed)]
        id: String,
    }
    let site = Site::new(Engine::Tofu);
    for ids in [&["bucket", "policy"][..], &["bucket"]] {
        site.synth(|app| {
            let data = app.stack("data");
            let add = |id: &&str| data.add(*id, Named::builder().min(12345).max(12345));
            let objects: Vec<_> = ids.iter().map(add).collect();
            datum(&app.stack("web"), "server", objects[0].id());
        });
        site.deploy(if ids.len() == 2 { "--all" } else { "data" })
            .success();
        assert_eq!(site.deployed("data"), ids);
    }
}

#[test]
fn a_reader_whose_state_cannot_be_read_is_named() {
    let site = Site::new(Engine::Tofu);
    synth(&site, "old", true);
    site.deploy("--all").success();
    synth(&site, "new", true);
    site.write("iac.state/web.tfstate", "{");
    site.iac("plan data relay")
        .success()
        .says("cannot tell whether `web` still uses what this plan destroys");
}
