//! `diff`, `--since` and `watch`, on a program that Cargo builds.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use iac_core::manifest::RECEIPT_VARIABLE;
use iac_core::prelude::*;
use iac_test_support::{Engine, run};

use crate::site::{Site, datum};
use crate::stacks::outcomes;

#[derive(Module)]
#[tf(source = "./modules/outer")]
struct Outer {}

/// A repository whose program only copies what [`prepare`] synthesized, and so builds at once. It
/// has a dependency outside the repository.
fn repository() -> Site {
    let site = Site::new(Engine::Tofu);
    site.write(
        "outside/Cargo.toml",
        "[package]\nname = 'outside'\nedition = '2024'",
    );
    site.write("outside/src/lib.rs", "");
    let manifest =
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\noutside.path = '../outside'";
    site.write("repo/Cargo.toml", manifest);
    let program = format!(
        r#"fn main() {{
            let copy = ["-R", "prepared/iac.out", "."];
            assert!(std::process::Command::new("cp").args(copy).status().unwrap().success());
            let root = std::env::var("CARGO_MANIFEST_DIR").unwrap();
            std::fs::write(std::env::var("{RECEIPT_VARIABLE}").unwrap(), root).unwrap();
        }}"#
    );
    site.write("repo/src/main.rs", program);
    site.write("repo/.gitignore", "/iac.out\n/iac.state\n/Cargo.lock\n");
    site.write("repo/settings.txt", "1");
    site.write(
        "repo/modules/outer/main.tf",
        "module \"inner\" { source = \"../inner\" }",
    );
    site.write("repo/modules/inner/main.tf", "");
    git(&site, "init");
    site
}

fn prepare(site: &Site, format: Format, size: &str) {
    let app = App::new().root(site.path("repo/prepared")).format(format);
    for file in ["settings.txt", "modules/outer/main.tf"] {
        site.write(&format!("repo/prepared/{file}"), "");
    }
    let net = app.stack("net");
    let vpc = datum(&net, "vpc", size);
    datum(&net, "steady", "same");
    datum(&net, "password", func::sensitive(format!("hidden-{size}")));
    datum(&app.stack("web"), "server", vpc.id());
    datum(&app.stack("files"), "read", func::file("settings.txt"));
    app.stack("modules").add("outer", Outer::builder());
    app.synth().unwrap();
    let _ = fs::remove_file(site.path("repo/prepared/iac.out/.gitignore"));
}

fn git(site: &Site, words: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    run(git.args(words.split(' ')).current_dir(site.path("repo")))
        .success()
        .stdout
}

fn commit(site: &Site) {
    git(site, "add --all");
    git(site, "commit --no-gpg-sign -m change");
}

fn iac(site: &Site, words: &str) -> Command {
    let mut command = site.command(words);
    command
        .current_dir(site.path("repo"))
        .env("CARGO_TARGET_DIR", "../target");
    command
}

#[test]
fn diff_shows_the_blocks_that_differ_and_leaves_the_work_tree_alone() {
    for format in [Format::Json, Format::Hcl] {
        let site = repository();
        prepare(&site, format, "small");
        commit(&site);
        let diff = |words: &str| run(iac(&site, words).env("IAC_ENGINE", "none"));
        diff("diff --detailed-exitcode")
            .success()
            .says("No stack differs from `HEAD`");
        prepare(&site, format, "large");
        let status = git(&site, "status --porcelain");
        let found = diff("diff HEAD --detailed-exitcode --json")
            .says("changed terraform_data.vpc iac-cli/tests/cli/revisions.rs:")
            .says("changed terraform_data.password (a secret in it)")
            .says("1 stack differs")
            .never_says("hidden-")
            .never_says("steady");
        assert_eq!(found.code, Some(2), "{found}");
        let block = &found.json()["stacks"][0]["blocks"][1];
        assert!(
            block["before"].as_str().unwrap().contains("small"),
            "{block}"
        );
        assert!(
            block["after"].as_str().unwrap().contains("large"),
            "{block}"
        );
        assert_eq!(git(&site, "status --porcelain"), status);
        diff("diff mian")
            .failure()
            .says("git knows no revision `mian`");
    }
}

#[test]
fn since_chooses_the_stacks_that_differ_and_their_readers() {
    let site = repository();
    prepare(&site, Format::Json, "small");
    commit(&site);
    let chosen = || {
        let plan = run(&mut iac(&site, "plan --since HEAD --json")).success();
        commit(&site);
        outcomes(&plan.json())
    };
    run(&mut iac(&site, "deploy --since HEAD --auto-approve"))
        .success()
        .says("No stack is affected");
    prepare(&site, Format::Json, "large");
    assert_eq!(chosen(), ["net planned", "web waiting"]);
    assert!(!site.path("repo/iac.out/stacks/files/.terraform").exists());
    site.write("repo/settings.txt", "2");
    assert_eq!(chosen(), ["files planned"]);
    site.write("repo/modules/inner/new.tf", "");
    assert_eq!(chosen(), ["modules unchanged"]);
}

#[test]
fn watch_shows_each_save_and_outlives_a_mistake() {
    let site = repository();
    prepare(&site, Format::Json, "small");
    let (output, input) = std::io::pipe().unwrap();
    let mut command = iac(&site, "watch");
    command
        .stdout(Stdio::from(input.try_clone().unwrap()))
        .stderr(input);
    let mut watch = command.spawn().unwrap();
    drop(command);
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    let mut until = |text: &str| assert!(lines.any(|line| line.contains(text)), "{text}");
    until("Waiting for a change");
    let program = site.read("repo/src/main.rs");
    site.write("repo/src/main.rs", "fn main() { nonsense }");
    until("cannot find value `nonsense`");
    until("Waiting for a change");
    site.write("repo/src/main.rs", program);
    until("No stack differs");
    site.write("repo/settings.txt", "2");
    until("reads settings.txt, which has changed");
    watch.kill().unwrap();
    watch.wait().unwrap();
}
