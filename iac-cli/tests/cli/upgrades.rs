//! Moving to a newer provider.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use iac_core::prelude::*;
use iac_test_support::{Engine, provider_version, run};

use crate::site::{Site, holder};

#[derive(Provider)]
#[tf(source = "hashicorp/null")]
struct Null {}

/// Offers the pinned provider as `version`, in a mirror of the site's own.
fn release(site: &Site, version: &str) {
    let mut variables = site.engine.env(&["null"]).into_iter();
    let config = variables.find(|(name, _)| name == "TF_CLI_CONFIG_FILE");
    let pinned = PathBuf::from(config.unwrap().1).with_file_name("plugins");
    for host in fs::read_dir(pinned).unwrap() {
        let host = host.unwrap();
        let from = host
            .path()
            .join("hashicorp/null")
            .join(provider_version("null"));
        let to = site
            .path("mirror")
            .join(host.file_name())
            .join("hashicorp/null")
            .join(version);
        fs::create_dir_all(&to).unwrap();
        for platform in fs::read_dir(from).unwrap() {
            let platform = platform.unwrap();
            symlink(
                fs::read_link(platform.path()).unwrap(),
                to.join(platform.file_name()),
            )
            .unwrap();
        }
    }
    let mirror = format!("filesystem_mirror {{\npath = {:?}\n}}", site.path("mirror"));
    site.write(
        "cli.tfrc",
        format!("provider_installation {{\n{mirror}\n}}\n"),
    );
}

#[test]
fn providers_move_only_when_asked_and_can_move_with_the_backend() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let iac = |words: &str| {
            run(site
                .prepared(words)
                .env("TF_CLI_CONFIG_FILE", site.path("cli.tfrc")))
        };
        let is_locked_at = |version: &str| {
            let lock = site.read("iac.out/stacks/main/.terraform.lock.hcl");
            lock.contains(&format!("\"{version}\""))
        };
        let synth = |versions: &str, state: Option<&str>| {
            site.synth(|app| {
                let stack = app.stack("main");
                stack.require_provider::<Null>(versions);
                stack.backend(backend::Local::builder().path(state));
                holder(&stack, "a", "1");
            })
        };
        release(&site, "3.0.0");
        synth("~> 3.0", None);
        iac("deploy --auto-approve --brief").success();
        release(&site, "3.1.0");
        release(&site, "4.0.0");
        iac("plan --brief").success();
        assert!(is_locked_at("3.0.0"));
        iac("plan --brief --upgrade").success().says("no changes");
        assert!(is_locked_at("3.1.0"));

        synth("~> 4.0", None);
        iac("plan --brief")
            .failure()
            .says("cargo iac plan main --upgrade");
        synth("~> 4.0", Some("moved.tfstate"));
        iac("plan --brief --upgrade --migrate-state --lock-timeout 5s")
            .success()
            .says("no changes");
        assert!(is_locked_at("4.0.0"));
        assert!(site.read("moved.tfstate").contains("null_resource"));
    }
}
