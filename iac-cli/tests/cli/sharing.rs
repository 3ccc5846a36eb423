//! What stacks that run at the same time have in common: providers, and a database for their state.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use iac_core::prelude::*;
use iac_test_support::{Engine, Postgres, Server, install, provider_version, run};

use crate::site::{Site, datum, holder, step};

/// A site whose engine unpacks the provider `null` from an archive, as it does a registry's.
fn site_with_archive(engine: Engine) -> Site {
    let (site, version) = (Site::new(engine), provider_version("null"));
    let prefix = install(&[&format!("terraform-provider-null={version}")]);
    let release = prefix.join("plugins/registry.terraform.io/hashicorp/null");
    let mut platforms = fs::read_dir(release.join(version)).unwrap();
    let platform = platforms.next().unwrap().unwrap();
    let host = match engine {
        Engine::Tofu => "registry.opentofu.org",
        Engine::Terraform => "registry.terraform.io",
    };
    let folder = site.path(&format!("mirror/{host}/hashicorp/null"));
    fs::create_dir_all(&folder).unwrap();
    let name = format!(
        "terraform-provider-null_{version}_{}.zip",
        platform.file_name().display()
    );
    let zip = "import os, sys, zipfile\n\
               with zipfile.ZipFile(sys.argv[1], 'w') as z: [z.write(f) for f in os.listdir()]";
    let mut python = Command::new("python3");
    run(python
        .args(["-c", zip])
        .arg(folder.join(name))
        .current_dir(platform.path()))
    .success();
    site.write("cli.tfrc", mirror_of(&site));
    site
}

fn mirror_of(site: &Site) -> String {
    let path = site.path("mirror");
    format!("provider_installation {{\n  filesystem_mirror {{\n    path = {path:?}\n  }}\n}}\n")
}

fn iac(site: &Site, words: &str) -> Command {
    let mut command = site.prepared(words);
    command.env("TF_CLI_CONFIG_FILE", "cli.tfrc");
    command
}

/// The folders at the root, or in `iac.out`, that each copy of the provider is in.
fn copies(site: &Site) -> Vec<String> {
    let files = site.files("terraform-provider-null").into_iter();
    let files = files.filter(|it| it.extension().is_none_or(|ending| ending != "zip"));
    let place = |file: PathBuf| {
        let path = file
            .strip_prefix(site.root())
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        path[..path.find("/registry.").unwrap()].to_owned()
    };
    Vec::from_iter(BTreeSet::from_iter(files.map(place)))
}

#[test]
fn six_new_stacks_share_one_copy_of_a_provider() {
    let six = |app: &App| (0..6).for_each(|n| drop(holder(&app.stack(format!("s{n}")), "a", "1")));
    for (engine, cache) in [(Engine::Tofu, None), (Engine::Terraform, Some("cache"))] {
        let site = site_with_archive(engine);
        site.synth(six);
        let mut deploy = iac(&site, "deploy --all --auto-approve --brief");
        run(deploy.envs(cache.map(|it| ("TF_PLUGIN_CACHE_DIR", it)))).success();
        site.synth(six);
        assert_eq!(copies(&site), [cache.unwrap_or("iac.out/providers")]);
        assert_eq!(site.deployed("s5"), ["a"]);

        fs::remove_dir_all(site.path(&copies(&site)[0])).unwrap();
        run(&mut iac(&site, "plan s0")).success().says("no changes");
    }
}

#[test]
fn a_new_stack_neither_waits_for_another_run_nor_disturbs_it() {
    let site = site_with_archive(Engine::Terraform);
    let hold = "touch held; for i in $(seq 1200); do [ -e go ] && exit; sleep 0.1; done; exit 1";
    site.synth(|app| {
        step(&app.stack("slow"), "hold", hold);
        holder(&app.stack("new"), "a", "1");
    });
    let mut slow = Server::start(&mut iac(&site, "deploy slow --auto-approve"));
    slow.wait_until(|| site.path("held").exists());
    run(&mut iac(&site, "deploy new --auto-approve")).success();
    site.write("go", "");
    slow.finish().success();
    let own = "iac.out/stacks/new/.terraform/iac-providers";
    assert_eq!(copies(&site), ["iac.out/providers", own]);
}

#[test]
fn a_cache_in_the_engines_configuration_is_kept() {
    let site = site_with_archive(Engine::Tofu);
    let cache = tempfile::tempdir().unwrap();
    let setting = format!("plugin_cache_dir = {:?}\n", cache.path());
    site.write("cli.tfrc", setting + &mirror_of(&site));
    site.synth(|app| drop(holder(&app.stack("main"), "a", "1")));
    run(&mut iac(&site, "validate")).success();
    assert_eq!(copies(&site), [""; 0]);
    assert!(cache.path().join("registry.opentofu.org").is_dir());
}

#[test]
fn eight_stacks_create_their_workspaces_in_one_database() {
    let postgres = Postgres::start("sesame-in-a-database");
    let site = Site::new(Engine::Terraform);
    site.synth(|app| {
        for id in (0..8).map(|n| format!("s{n}")) {
            let url = format!(
                "postgres://iac@127.0.0.1:{}/postgres?sslmode=disable",
                postgres.port
            );
            let stack = app.stack(&id);
            stack.backend(backend::Pg::builder().conn_str(url).schema_name(id));
            datum(&stack, "a", "1");
        }
    });
    let deploy = "deploy --all --auto-approve --brief --jobs 8 --workspace dev";
    run(site
        .prepared(deploy)
        .env("PGPASSWORD", "sesame-in-a-database"))
    .success();
    let plan = "plan --all --detailed-exitcode --jobs 8 --workspace dev";
    run(site
        .prepared(plan)
        .env("PGPASSWORD", "sesame-in-a-database"))
    .success();
}

#[test]
fn a_command_that_met_the_lock_for_creating_workspaces_is_started_again() {
    let site = Site::new(Engine::Terraform);
    site.synth(|app| drop(datum(&app.stack("main"), "a", "1")));
    let once = r#"[ -e "$SITE/met" ] || { touch "$SITE/met"; echo "Error: Error loading state: failed to lock state in Postgres: Already locked for workspace creation: dev" >&2; exit 1; }"#;
    run(&mut site.sabotaged("deploy --auto-approve", "apply", once)).success();
    assert!(site.path("met").exists());
    assert_eq!(site.deployed("main"), ["a"]);
}
