//! The platform example, the Lambda template and a bucket for state, against moto.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use iac_aws::AwsProvider;
use iac_aws_components::{
    Bucket, Key, Principal, Secret, StateBucket, Statement, Table, policy_document,
};
use iac_test_support::{
    Bootstrap, Engine, Moto, path_with_cargo_lambda, run, target_directory, workspace_root,
};
use serde_json::{Value, json};

use crate::site::{Site, datum};

/// What Amazon Linux 2023 has.
const LAMBDAS_GLIBC: [u32; 2] = [2, 34];

fn on_moto(site: &Site, moto: &Moto, words: &str) -> Command {
    let mut command = site.command(words);
    command.envs(site.engine.env(&["aws"])).envs(moto.env());
    command.env("PATH", path_with_cargo_lambda());
    command
}

/// The zip of the stack's function, and the variables that moto has for it.
fn deployed(site: &Site, stack: &str) -> (PathBuf, Value) {
    let state: Value =
        serde_json::from_str(&site.read(&format!("iac.state/{stack}.tfstate"))).unwrap();
    let mut resources = state["resources"].as_array().unwrap().iter();
    let function = resources.find(|it| it["type"] == "aws_lambda_function");
    let function = &function.unwrap()["instances"][0]["attributes"];
    let zip = format!(
        "iac.out/stacks/{stack}/{}",
        function["filename"].as_str().unwrap()
    );
    (
        site.path(&zip),
        function["environment"][0]["variables"].clone(),
    )
}

fn body_of(answer: &Value) -> Value {
    assert_eq!(answer["statusCode"], 200, "{answer}");
    serde_json::from_str(answer["body"].as_str().unwrap()).unwrap()
}

#[test]
fn the_platform_example_fits_a_page() {
    let program = include_str!("../../../examples/platform/src/main.rs");
    assert!(program.lines().count() <= 100);
}

#[test]
#[ignore = "slow; .ci/checks/components runs it"]
fn the_platform_example_applies_answers_plans_empty_and_is_destroyed() {
    let (site, moto) = (Site::new(Engine::Tofu), Moto::start());
    let iac = |words: &str| run(on_moto(&site, &moto, words).env("IAC_ROOT", site.root()));
    let mut synth = on_moto(
        &site,
        &moto,
        "synth --locked --package iac-example-platform",
    );
    let synth = synth
        .current_dir(workspace_root())
        .env("IAC_ROOT", site.root());
    run(synth).success().never_says("warning");

    iac("deploy --skip-synth --all --auto-approve").success();
    let (zip, variables) = deployed(&site, "prod-app");
    let bootstrap = Bootstrap::of(&zip);
    assert!(
        bootstrap.glibc()[..] <= LAMBDAS_GLIBC[..],
        "{:?}",
        bootstrap.glibc()
    );
    let body = body_of(&bootstrap.get("/orders/7", &json!({ "id": "7" }), &variables));
    assert_eq!(
        (&body["order"], &body["table"]),
        (&json!("7"), &json!("prod-data-orders-e5107d"))
    );

    run(synth).success().never_says("Compiling");
    iac("plan --skip-synth --all --detailed-exitcode").success();
    iac("destroy --skip-synth dev-* prod-app prod-network --auto-approve").success();
    iac("destroy --skip-synth prod-data --auto-approve")
        .failure()
        .says("prevent_destroy");

    let data = |bucket: &str, secret: &str, is_disposable| {
        site.synth(|app| {
            let data = app.stack("prod-data");
            data.provider(AwsProvider::builder().region("eu-west-1"));
            let orders = Table::builder(&data, "orders", Key::text("id"));
            orders
                .index("by-customer", Key::text("customer"), None)
                .disposable(is_disposable)
                .build();
            Bucket::builder(&data, bucket)
                .disposable(is_disposable)
                .build();
            Secret::builder(&data, secret)
                .generated(48)
                .disposable(is_disposable)
                .build();
        })
    };
    data("bills", "seal", false);
    iac("plan --skip-synth prod-data")
        .failure()
        .says("`.moved_from(\"invoices\")` on the scope `bills`")
        .says("`.moved_from(\"signing_key\")` on the scope `seal`");

    data("invoices", "signing_key", true);
    iac("deploy --skip-synth prod-data --auto-approve --no-destroy").success();
    iac("destroy --skip-synth prod-data --auto-approve").success();

    let lists = json!([
        ["dynamodb", "list_tables", {}],
        ["s3", "list_buckets", {}],
        ["lambda", "list_functions", {}]
    ]);
    let left = moto.call(None, &lists);
    assert_eq!(
        [
            &left[0]["TableNames"],
            &left[1]["Buckets"],
            &left[2]["Functions"]
        ],
        [&json!([]); 3]
    );
    for stack in [
        "dev-network",
        "dev-data",
        "dev-app",
        "prod-network",
        "prod-data",
        "prod-app",
    ] {
        assert_eq!(site.deployed(stack), [""; 0]);
    }
}

#[test]
#[ignore = "slow; .ci/checks/components runs it"]
fn the_lambda_template_deploys_and_says_why_it_cannot_be_built() {
    let (site, moto) = (Site::new(Engine::Tofu), Moto::start());
    site.create("greeter", "aws-lambda");
    let iac = |words: &str| run(&mut on_moto(&site, &moto, words));
    let greeting = || {
        let (zip, variables) = deployed(&site, "greeter");
        let answer = Bootstrap::of(&zip).get("/hello/Rust", &json!({ "name": "Rust" }), &variables);
        (body_of(&answer)["greeting"].clone(), fs::read(zip).unwrap())
    };
    let edit = |file: &str, old: &str, new: &str| {
        assert!(site.read(file).contains(old), "{old}");
        site.write(file, site.read(file).replace(old, new));
    };

    iac("deploy --auto-approve").success();
    let (first, first_zip) = greeting();
    assert_eq!(first, "Hello, Rust");
    let cargo_home = std::env::var("CARGO_HOME").unwrap();
    let binary = fs::read(Bootstrap::of(&deployed(&site, "greeter").0).path()).unwrap();
    assert!(!String::from_utf8_lossy(&binary).contains(&cargo_home));
    iac("plan --detailed-exitcode")
        .success()
        .never_says("Compiling");

    let handler = "handler/src/main.rs";
    edit(handler, "Ok(json!", "Okay(json!");
    iac("list").success();
    let failed = iac("plan")
        .failure()
        .says("cannot find function")
        .says(handler);
    failed.says("code: build-failed").says("--> src/main.rs");

    edit(handler, "Okay(json!", "Ok(json!");
    edit(handler, "Hello,", "Welcome,");
    iac("deploy --auto-approve").success().says("1 to update");
    assert_eq!(greeting().0, "Welcome, Rust");

    // Built again from the first source, in a clone that has no earlier zip.
    edit(handler, "Welcome,", "Hello,");
    site.clone_afresh();
    iac("deploy --auto-approve --replace aws_lambda_function.api_this")
        .success()
        .says("aws_lambda_permission");
    assert!(greeting().1 == first_zip);

    assert_missing_things_are_named(&site);
}

fn assert_missing_things_are_named(site: &Site) {
    let synth = |program: &str, variables: &[(&str, &str)]| {
        site.write("src/main.rs", program);
        let mut command = site.command("synth");
        command.env("PATH", path_with_cargo_lambda());
        run(command.envs(variables.iter().copied())).failure()
    };
    let program = site.read("src/main.rs");
    let no_zig = [
        ("CARGO_ZIGBUILD_PYTHON_PATH", "false"),
        ("CARGO_ZIGBUILD_ZIG_PATH", "false"),
    ];
    synth(&program, &no_zig).says("finds no Zig");

    // Whatever this machine has, a stand-in says that it lacks one thing.
    let with_stand_in = |variable: &str, script: &str| {
        site.write("script.txt", format!("#!/bin/sh\n{script}\n"));
        let mut install = Command::new("install");
        run(install
            .args(["script.txt", variable])
            .current_dir(site.root()))
        .success();
        let mut program = Command::new(target_directory().join("debug/greeter"));
        program
            .env("PATH", path_with_cargo_lambda())
            .env("CARGO_MANIFEST_DIR", site.root());
        run(program.env(variable, site.path(variable))).failure()
    };
    with_stand_in("CARGO", r#"[ "$1" != lambda ] && exec cargo "$@""#)
        .says("pip install cargo-lambda");
    with_stand_in(
        "RUSTC",
        r#"[ "$1" = --print=target-libdir ] && echo absent"#,
    )
    .says("rustup target add x86_64-unknown-linux-gnu");

    synth(&program.replace("\"handler\"", "\"hanlder\""), &[])
        .says("no binary `hanlder`")
        .says("handler, greeter");
}

#[test]
#[ignore = "slow; .ci/checks/components runs it"]
fn a_bucket_for_state_starts_from_nothing_and_then_holds_its_own() {
    let (site, moto) = (Site::new(Engine::Tofu), Moto::start());
    let iac = |words: &str| run(&mut on_moto(&site, &moto, &format!("{words} --skip-synth")));
    let synth = |keeps_its_own: bool| {
        site.synth(|app| {
            let (bootstrap, shop) = (app.stack("bootstrap"), app.stack("shop"));
            bootstrap.provider(AwsProvider::builder().region("us-east-1"));
            let state = StateBucket::new(&bootstrap, "state", "acme-state", "eu-west-1");
            // The bucket's own refuses all but TLS, which moto does not serve.
            let list = Statement::allow(["s3:ListBucket"]).on(state.bucket.arn());
            let owner = Principal::aws("123456789012");
            state
                .bucket
                .policy
                .set_policy(policy_document([list.by(owner)]));
            state.keep(&shop);
            datum(&shop, "it", "1");
            if keeps_its_own {
                state.keep(&bootstrap);
            }
        })
    };
    synth(false);
    iac("deploy --all --auto-approve").success();
    synth(true);
    iac("plan bootstrap --migrate-state").success();

    site.clone_afresh();
    fs::remove_dir_all(site.path("iac.state")).unwrap();
    synth(true);
    iac("plan --all --detailed-exitcode").success();
    let listed = &moto.call(
        None,
        &json!([["s3", "list_objects_v2", { "Bucket": "acme-state" }]]),
    )[0];
    let keys = Vec::from_iter(
        listed["Contents"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["Key"]),
    );
    assert_eq!(keys, ["bootstrap.tfstate", "shop.tfstate"]);
}
