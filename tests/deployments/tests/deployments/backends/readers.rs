//! A backend as the stacks that read its state get it.

use iac_core::backend::*;
use iac_core::prelude::*;
use iac_core::{Complete, Value};
use serde_json::json;

use crate::project::{Project, json_of, refused};

/// `validate` holds a reader's settings against the backend's schema, and does not connect.
#[test]
fn both_engines_take_nested_blocks_from_a_reader() {
    for project in Project::pair() {
        let app = project.app();
        let [reader, cluster, service] = ["reader", "cluster", "service"].map(|id| app.stack(id));
        let secret = Kubernetes::builder()
            .secret_suffix("s")
            .exec(|e| e.api_version("v").command("c"));
        let cloud = Cloud::builder()
            .hostname("localhost")
            .organization("o")
            .workspaces(|w| w.name("n").project("p"));
        cluster.backend(secret);
        service.backend(cloud.clone());
        reader.output("sum", cluster.local("n", 1) + service.local("n", 2));
        reader.remote_state::<Any>("cloud", cloud);
        let direct = reader.remote_state::<Any>("secret", Kubernetes::builder().secret_suffix("s"));
        app.synth().unwrap();
        let runner = project.runner("reader");
        runner.init().validate();
        direct.add_override("config.unknown", 1);
        app.synth().unwrap();
        runner
            .raw(&["validate"])
            .failure()
            .says("Invalid backend configuration");
    }
}

/// The data source through which another stack reads one with this backend.
#[track_caller]
fn as_read(configure: impl FnOnce(&Stack)) -> serde_json::Value {
    let app = App::new();
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    configure(&source);
    reader.output("value", source.local("value", 1));
    assert!(
        !reader.to_hcl().unwrap().contains("SECRET"),
        "{}",
        reader.to_hcl().unwrap()
    );
    json_of(&reader)["data"]["terraform_remote_state"]["iac_source"].take()
}

#[track_caller]
fn config(backend: impl Value<Type: iac_core::Backend, State: Complete>) -> serde_json::Value {
    as_read(|stack| drop(stack.backend(backend)))["config"].take()
}

#[test]
fn no_credential_reaches_a_reader() {
    let s3 = S3::builder()
        .bucket("b")
        .key("k")
        .access_key("SECRET")
        .secret_key("SECRET")
        .token("SECRET")
        .sse_customer_key("SECRET")
        .skip_credentials_validation(true)
        .https_proxy("http://user:SECRET@proxy:3128")
        .assume_role_with_web_identity(|role| role.role_arn("arn").web_identity_token("SECRET"))
        .option("retry_mode", "adaptive")
        .option("vendor_api_key", "SECRET")
        .option(
            "vendor",
            value!({ "zone": "a", "login": { "user": "u", "Password": "SECRET" } }),
        )
        .secret_option("innocent", "SECRET");
    let expected = json!({
        "bucket": "b", "key": "k", "skip_credentials_validation": true, "https_proxy": "http://proxy:3128",
        "assume_role_with_web_identity": { "role_arn": "arn" }, "retry_mode": "adaptive", "vendor": { "zone": "a", "login": { "user": "u" } },
    });
    assert_eq!(config(s3), expected);

    let azurerm = Azurerm::builder()
        .storage_account_name("a")
        .container_name("c")
        .key("k")
        .access_key("SECRET")
        .sas_token("SECRET")
        .client_secret("SECRET")
        .client_certificate_password("SECRET")
        .oidc_token("SECRET")
        .oidc_request_token("SECRET")
        .option("client_certificate", "SECRET");
    assert_eq!(
        config(azurerm),
        json!({ "storage_account_name": "a", "container_name": "c", "key": "k" })
    );
    let gcs = Gcs::builder()
        .bucket("b")
        .credentials("SECRET")
        .access_token("SECRET")
        .encryption_key("SECRET")
        .kms_encryption_key("ring");
    assert_eq!(
        config(gcs),
        json!({ "bucket": "b", "kms_encryption_key": "ring" })
    );
    let http = Http::builder()
        .address("https://SECRET@host/a@b?name=x&private_token=SECRET&sig=SECRET")
        .username("SECRET")
        .password("SECRET")
        .client_private_key_pem("SECRET")
        .option("headers", [("X-Auth", "SECRET")]);
    assert_eq!(
        config(http),
        json!({ "address": "https://host/a@b?name=x" })
    );
    assert_eq!(
        config(
            Consul::builder()
                .path("p")
                .access_token("SECRET")
                .http_auth("SECRET")
        ),
        json!({ "path": "p" })
    );
    let kubernetes = Kubernetes::builder()
        .secret_suffix("s")
        .token("SECRET")
        .client_key("SECRET")
        .password("SECRET")
        .exec(|exec| {
            exec.api_version("v1")
                .command("login")
                .args(["get-token"])
                .env([("KEY", "SECRET")])
        });
    let kubernetes = kubernetes
        .option("flags", ["--client-secret", "SECRET"])
        .option("words", ["get-token"]);
    assert_eq!(
        config(kubernetes),
        json!({ "secret_suffix": "s", "words": ["get-token"] })
    );
}

#[test]
fn a_connection_string_loses_only_its_passwords() {
    for (given, expected) in [
        (
            "postgres://app:SECRET@db:5432/state?sslmode=require&password=SECRET",
            json!("postgres://app@db:5432/state?sslmode=require"),
        ),
        (
            "postgresql://app:SECRET@SECRET@db/state",
            json!("postgresql://app@db/state"),
        ),
        (
            "postgres://db/state?user=a@b",
            json!("postgres://db/state?user=a@b"),
        ),
        (
            r"host=db password = 'SECRET \' SECRET' dbname='a b' sslpassword=SECRET\ SECRET",
            json!("host=db dbname='a b'"),
        ),
        ("postgres://app:SECRET/SECRET@db/state", json!(null)),
        ("host=db password='SECRET", json!(null)),
        ("host=db password=SECRET SECRET user=a", json!(null)),
    ] {
        assert_eq!(
            config(Pg::builder().conn_str(given))["conn_str"],
            expected,
            "{given}"
        );
    }
}

#[test]
fn a_derived_backend_is_read_like_the_others() {
    #[derive(Backend)]
    #[tf(name = "oss")]
    struct Oss {
        bucket: String,
        #[tf(sensitive)]
        pin: Option<String>,
        #[tf(block, list)]
        role: Option<Role>,
    }
    #[derive(Block)]
    struct Role {
        name: String,
        #[tf(sensitive)]
        pin: String,
    }
    let read = as_read(|stack| {
        drop(
            stack.backend(
                Oss::builder()
                    .bucket("b")
                    .pin("SECRET")
                    .role(|role| role.name("n").pin("SECRET"))
                    .option("prefix", "p"),
            ),
        )
    });
    assert_eq!(
        (&read["backend"], &read["config"]),
        (
            &json!("oss"),
            &json!({ "bucket": "b", "role": [{ "name": "n" }], "prefix": "p" })
        )
    );
}

#[test]
fn overrides_reach_readers() {
    let read = as_read(|stack| {
        let backend = stack.backend(S3::builder().bucket("old").key("old").region("gone"));
        backend
            .add_override("key", "new")
            .add_override("secret_key", "SECRET")
            .add_override("endpoints.s3", "http://s3");
        stack
            .add_override("terraform.backend.s3.bucket", "new")
            .add_override("terraform.backend.s3.region", Expr::null());
    });
    assert_eq!(
        read["config"],
        json!({ "bucket": "new", "key": "new", "endpoints": { "s3": "http://s3" } })
    );
}

#[test]
fn only_backends_with_workspaces_are_read_in_the_readers() {
    let cloud = || Cloud::builder().organization("acme").token("SECRET");
    let read = as_read(|stack| {
        drop(stack.backend(cloud().workspaces(|w| w.name("network").project("p"))))
    });
    assert_eq!(
        (&read["backend"], read.get("workspace")),
        (&json!("remote"), None)
    );
    assert_eq!(
        read["config"],
        json!({ "organization": "acme", "workspaces": { "name": "network" } })
    );
    assert_eq!(
        as_read(|stack| drop(stack.backend(Http::builder().address("http://state"))))
            .get("workspace"),
        None
    );
    assert_eq!(
        as_read(|stack| drop(stack.backend(Gcs::builder().bucket("b"))))["workspace"],
        "${terraform.workspace}"
    );

    let app = App::new();
    let tagged = app.stack("tagged");
    tagged.backend(cloud().workspaces(|w| w.tags(["network"])));
    app.stack("reader")
        .output("value", tagged.local("value", 1));
    refused(&tagged, "does not name its workspace");
}

#[test]
fn a_newer_option_raises_the_required_version_of_readers_too() {
    let app = App::new();
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    source.backend(S3::builder().bucket("b").key("k").use_lockfile(true));
    reader.output("value", source.local("value", 1));
    for stack in [source, reader] {
        assert_eq!(
            json_of(&stack)["terraform"]["required_version"],
            ">= 1.10.0"
        );
    }
}
