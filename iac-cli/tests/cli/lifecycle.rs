//! From an empty folder to deployed and back, with the program built by Cargo.

use std::fs;

use iac_test_support::{Engine, run};
use serde_json::json;

use crate::site::Site;

fn new_deploy_edit_destroy(engine: Engine) {
    let site = Site::new(engine);
    site.create(&format!("lifecycle-{engine}"), "local");
    let iac = |words: &str| run(&mut site.command(words));
    let original = site.read("src/main.rs");
    let edit = |from: &str, to: &str| {
        assert!(original.contains(from));
        site.write("src/main.rs", original.replace(from, to));
    };

    iac("deploy --auto-approve").success().says("2 created");
    let pet = iac("output main pet").success().stdout;
    assert_eq!(site.read("hello.txt"), format!("Hello, {}!\n", pet.trim()));
    iac("plan --detailed-exitcode").success().says("no changes");

    edit("\"Hello\"", "\"Goodbye\"");
    let plan = run(site
        .command("plan --detailed-exitcode")
        .current_dir(site.path("src")));
    assert_eq!(plan.code, Some(2), "{plan}");
    plan.says("REPLACE local_file.hello main.rs:")
        .says("Goodbye")
        .never_says("\x1b");
    iac("deploy --auto-approve --hcl")
        .success()
        .says("1 replaced");
    assert_eq!(
        site.read("hello.txt"),
        format!("Goodbye, {}!\n", pet.trim())
    );
    assert_eq!(
        iac("output --json").success().json(),
        json!({ "pet": pet.trim() })
    );

    edit("stack.output(\"pet\"", "stack.output(\"a pet\"");
    let refused = iac("plan --json").failure().json();
    let mistake = &refused["error"]["diagnostics"][1];
    let place = json!({ "file": "src/main.rs", "line": 19, "column": 11 });
    assert_eq!(mistake["location"], place, "{refused}");

    edit("File::builder()", "File::builder().file_permission(\"rw\")");
    let line = original
        .lines()
        .position(|line| line.contains("File::builder()"))
        .unwrap()
        + 1;
    for words in ["validate", "plan --hcl"] {
        iac(words)
            .failure()
            .says(&format!("--> src/main.rs:{line}:25"))
            .says("^^^^^^^^^^^^^^^ local_file.hello")
            .says(&format!(
                "local_file.hello is added at src/main.rs:{}",
                line - 2
            ))
            .says("bad mode permission")
            .says("`file_permission`")
            .never_says("main.tf");
    }

    // What the last good program wrote must not be deployed in a broken one's place.
    for (to, message) in [
        ("app.synth(1)?;", "the program did not build"),
        ("assert!(app.synth().is_err());", "the program failed"),
        ("", "the program ended without synthesizing"),
    ] {
        edit("app.synth()?;", to);
        iac("deploy --auto-approve")
            .failure()
            .says(message)
            .never_says("planning");
    }

    edit("app.synth()?;", "println!(\"chatter\"); app.synth()?;");
    let report = iac("destroy --auto-approve --json")
        .success()
        .says("chatter")
        .json();
    assert_eq!(report["stacks"][0]["outcome"], "destroyed");
    assert!(!site.path("hello.txt").exists());
    assert!(site.deployed("main").is_empty());
}

#[test]
fn with_tofu() {
    new_deploy_edit_destroy(Engine::Tofu);
}

#[test]
fn with_terraform() {
    new_deploy_edit_destroy(Engine::Terraform);
}

#[test]
#[ignore = "builds six providers; .ci/checks/templates runs it"]
fn every_template_builds_and_is_valid() {
    for template in ["aws", "azurerm", "google", "helm", "kubernetes", "nomad"] {
        let site = Site::new(Engine::Tofu);
        site.create(&format!("template-{template}"), template);
        run(&mut site.command("synth"))
            .success()
            .never_says("warning");
        // No build of the Nomad provider can be installed for tests.
        if template == "nomad" {
            assert!(
                site.read("iac.out/stacks/main/main.tf.json")
                    .contains("nomad_job")
            );
        } else {
            run(site.command("validate").envs(site.engine.env(&[template]))).success();
        }
    }
}

#[test]
fn a_new_project_denies_warnings_and_a_flag_does_for_any_other() {
    let site = Site::new(Engine::Tofu);
    site.create("denying", "local");
    let slip = "stack.output(\"slip\", format!(\"{:?}\", Expr::from(true)));\napp.synth()";
    let program = site.read("src/main.rs").replace("app.synth()", slip);
    site.write("src/main.rs", &program);
    let failed = run(&mut site.command("plan --json")).failure().json();
    assert_eq!(failed["error"]["diagnostics"][1]["code"], "debug-text");

    site.write("src/main.rs", program.replace(".deny_warnings()", ""));
    run(&mut site.command("synth"))
        .success()
        .says("code: debug-text");
    run(&mut site.command("synth --deny-warnings"))
        .failure()
        .says("is denied");
}

#[test]
fn new_keeps_what_exists_and_refuses_bad_names() {
    let site = Site::new(Engine::Tofu);
    site.write("taken/src/main.rs", "mine");
    run(&mut site.command("new taken"))
        .failure()
        .says("already exists");
    assert_eq!(site.read("taken/src/main.rs"), "mine");
    assert!(!site.path("taken/Cargo.toml").exists());
    run(&mut site.command("new 1st")).failure().says("--name");
    assert!(!site.path("1st").exists());
}

#[test]
fn new_takes_the_crates_from_where_the_tool_was_installed() {
    let site = Site::new(Engine::Tofu);
    fs::create_dir(site.path("bin")).unwrap();
    let binary = site.path("bin/cargo-iac");
    run(std::process::Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_cargo-iac"))
        .arg(&binary))
    .success();
    let version = env!("CARGO_PKG_VERSION");
    for (name, source, expected) in [
        (
            "a",
            "registry+https://example.com/index",
            format!("version = \"{version}\""),
        ),
        (
            "b",
            "git+https://example.com/iac?branch=x#0a1b",
            r#"git = "https://example.com/iac", rev = "0a1b""#.into(),
        ),
        ("c", "path+file:///elsewhere/iac-cli", "path = ".into()),
    ] {
        site.write(
            ".crates.toml",
            format!("[v1]\n\"iac-cli {version} ({source})\" = [\"cargo-iac\"]\n"),
        );
        run(std::process::Command::new(&binary)
            .arg("new")
            .arg(site.path(name)))
        .success();
        let manifest = site.read(&format!("{name}/Cargo.toml"));
        assert!(
            manifest.contains(&format!("iac-local = {{ {expected}")),
            "{manifest}"
        );
    }
}
