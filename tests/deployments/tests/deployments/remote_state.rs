//! Reading a configuration that is not in the app.

use iac_core::prelude::*;
use serde_json::json;

use crate::project::{Project, datum, json_of, refused};

#[derive(Block)]
struct Network {
    ports: Vec<u16>,
    place: String,
    note: Option<String>,
    region: String,
    #[tf(sensitive)]
    key: String,
}

#[test]
fn outputs_are_typed_defaulted_and_kept_secret() {
    for project in Project::all() {
        let other = project.app();
        let network = other.stack("network");
        network.export("ports", [80, 443]);
        network.output("place", terraform::workspace());
        network.output("note", Expr::<String>::null());
        network.output("key", "correct-horse").sensitive();
        other.synth().unwrap();
        project.deploy("network");
        project
            .runner("network")
            .raw(&["workspace", "new", "staging"])
            .success();
        project.deploy("network");

        let app = project.app();
        let stack = app.stack("web");
        let file = || backend::Local::builder().path("iac.state/network.tfstate");
        let network = stack.remote_state::<Network>("network", file());
        network
            .set_default("region", "eu")
            .override_logical_id("renamed");
        let staging = stack.remote_state::<Any>("staging", file());
        staging.set_workspace("staging").depends_on(&network);
        stack.output(
            "read",
            value!([
                network.ports().get(1) + 1,
                network.outputs().place(),
                network.note(),
                network.region(),
                staging.get("place")
            ]),
        );
        stack.add("uses", datum(network.key()));
        app.synth().unwrap();
        let runner = project.runner("web");
        runner
            .init()
            .raw(&["apply", "-auto-approve", "-no-color"])
            .success()
            .never_says("correct-horse");
        assert_eq!(
            runner.outputs()["read"],
            json!([444, "default", null, "eu", "staging"])
        );
    }
}

#[test]
fn settings_may_be_references_and_nested() {
    let stack = App::new().stack("web");
    let bucket = stack.variable::<String>("bucket");
    stack.remote_state::<Any>(
        "s3",
        backend::S3::builder()
            .bucket(&bucket)
            .key("k")
            .assume_role(|role| role.role_arn("arn"))
            .option("x", 1),
    );
    stack.remote_state::<Any>(
        "cloud",
        backend::Cloud::builder()
            .organization("o")
            .workspaces(|w| w.name("n").project("p")),
    );
    let expected = json!({
        "s3": { "backend": "s3", "config": { "bucket": "${var.bucket}", "key": "k", "assume_role": { "role_arn": "arn" }, "x": 1 } },
        "cloud": { "backend": "remote", "config": { "organization": "o", "workspaces": { "name": "n" } } },
    });
    assert_eq!(json_of(&stack)["data"]["terraform_remote_state"], expected);
    stack.remote_state::<Any>(
        "secret",
        backend::Kubernetes::builder()
            .secret_suffix("s")
            .exec(|e| e.api_version("v").command("c")),
    );
    refused(&stack, "OpenTofu wants `exec` as a list");
}

#[test]
fn a_state_that_cannot_be_found_and_a_misspelt_default_are_refused() {
    let stack = App::new().stack("web");
    stack.remote_state::<Any>("a", backend::Local::builder());
    refused(&stack, "has no `path`");
    let stack = App::new().stack("web");
    stack
        .remote_state::<Network>("a", backend::Local::builder().path("a"))
        .set_default("regoin", "eu");
    refused(&stack, "`Network` has no field `regoin`");
}
