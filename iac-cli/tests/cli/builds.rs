//! Which commands build assets.

use iac_test_support::{Engine, run};

use crate::site::Site;

const PROGRAM: &str = r#"
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    for id in std::env::var("STACKS").unwrap().split(' ') {
        let stack = app.stack(id);
        let code = stack.built_asset("code", "code", |root| {
            eprintln!("building the code");
            std::fs::write(root.join("code.txt"), "built").unwrap();
            Ok(Asset::file("code.txt"))
        });
        stack.add("it", TerraformData::builder().input(func::file(code.path())));
    }
    app.synth().map(drop)
}
"#;

#[test]
fn list_builds_nothing_and_leaves_the_last_synthesis_as_it_is() {
    let site = Site::new(Engine::Tofu);
    site.create("building", "local");
    site.write("src/main.rs", PROGRAM);
    let iac = |stacks: &str, words: &str| run(site.command(words).env("STACKS", stacks));

    let listed = iac("old kept", "list").success().never_says("building the");
    assert_eq!(listed.stdout, "old\nkept\n");
    site.deploy("--all").failure().says("iac.out");

    iac("old kept", "deploy --all --auto-approve")
        .success()
        .says("building the");
    let written = || {
        ["manifest.json", "stacks/kept/main.tf.json"].map(|it| site.read(&format!("iac.out/{it}")))
    };
    let before = written();
    let listed = iac("kept new", "list --json")
        .success()
        .never_says("building the")
        .json();
    assert_eq!(listed["stacks"][1]["stack"], "new");
    assert_eq!(listed["leftovers"][0]["stack"], "old");
    assert_eq!(written(), before);
    assert!(!site.path("iac.out/stacks/new").exists());
    site.iac("plan --all --detailed-exitcode").success();
}
