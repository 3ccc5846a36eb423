//! Backends as they are written, and as their readers get them. Nothing here connects to one.

use std::net::TcpListener;

use iac_core::backend::*;
use iac_core::prelude::*;
use iac_core::{Complete, Value};
use serde_json::json;

use crate::project::{Project, datum, json_of, refused};

/// Sets every argument of `node` to a value of the right type.
fn fill(node: &Node, source: &str, text: &str) {
    let fields = source
        .split("\n}")
        .next()
        .unwrap()
        .lines()
        .filter_map(|line| line.trim().strip_prefix("pub ")?.split_once(": "));
    for (name, kind) in fields {
        match kind
            .trim_start_matches("Option<")
            .trim_end_matches(['>', ','])
        {
            "String" => node.set(name, text),
            "bool" => node.set(name, true),
            "u32" => node.set(name, 1),
            "Vec<String" => node.set(name, ["text"]),
            "Map<String" => node.set(name, [("key", "text")]),
            _ => {
                assert!(node.input(name).is_some(), "{name}");
                node
            }
        };
    }
}

/// An unknown option stops `init` after it has judged all names, and before it connects.
#[test]
fn both_engines_know_every_field_in_both_formats() {
    let trap = TcpListener::bind("127.0.0.1:0").unwrap();
    trap.set_nonblocking(true).unwrap();
    let url = format!("http://{}", trap.local_addr().unwrap());
    for project in Project::all() {
        let app = project.app();
        macro_rules! stacks {
            ($($id:literal => $backend:expr,)*) => {[$({
                let node = app.stack($id).backend($backend.option("stop_here", true)).node();
                fill(&node, include_str!(concat!("../../../../iac-core/src/backend/", $id, ".rs")), &url);
                $id
            }),*]};
        }
        let ids = stacks! {
            "s3" => S3::builder().bucket("b").key("k")
                .assume_role(|r| r.role_arn("a").tags([("a", "b")]))
                .assume_role_with_web_identity(|r| r.role_arn("a").web_identity_token("t"))
                .endpoints(|e| e.s3(&url)),
            "azurerm" => Azurerm::builder().storage_account_name("a").container_name("c").key("k"),
            "gcs" => Gcs::builder().bucket("b"),
            "http" => Http::builder().address("a"),
            "pg" => Pg::builder(),
            "consul" => Consul::builder().path("p"),
            "kubernetes" => Kubernetes::builder().secret_suffix("s").exec(|e| e.api_version("v").command("c").args(["a"]).env([("A", "b")])),
            "cloud" => Cloud::builder().workspaces(|w| w.name("n").project("p").tags(["t"])),
        };
        app.synth().unwrap();
        for id in ids {
            let runner = project
                .runner(id)
                .env("HTTP_PROXY", &url)
                .env("HTTPS_PROXY", &url);
            let answer = runner
                .raw(&["init", "-no-color", "-input=false"])
                .failure()
                .says("stop_here");
            assert_eq!(answer.stderr.matches("Error:").count(), 1, "{answer}");
        }
    }
    assert!(trap.accept().is_err(), "an engine connected");
}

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

#[test]
fn a_local_path_starts_from_the_root_however_it_is_set() {
    for project in Project::pair() {
        let app = project.app();
        let [field, changed, absolute] = ["field", "changed", "absolute"].map(|id| app.stack(id));
        field.backend(Local::builder().path("./state/field.tfstate"));
        changed
            .backend(Local::builder())
            .add_override("path", "state/changed.tfstate");
        absolute.backend(
            Local::builder().path(project.path("state/absolute.tfstate").to_str().unwrap()),
        );
        absolute.output("sum", field.local("n", 1) + changed.local("n", 2));
        app.synth().unwrap();
        let outputs = ["field", "changed", "absolute"].map(|id| project.deploy(id));
        assert_eq!(outputs[2]["sum"], 3);
        assert_eq!(
            Vec::from_iter(project.files("state").into_keys()),
            ["absolute.tfstate", "changed.tfstate", "field.tfstate"]
        );
    }
}

#[test]
fn settings_that_the_engines_would_misread_are_refused() {
    fn s3() -> S3Builder {
        S3::builder().bucket("b").key("k")
    }
    let check = |text: &str, build: fn(&Stack)| {
        let stack = App::new().stack("main");
        build(&stack);
        assert!(!refused(&stack, text).to_string().contains("SECRET"));
    };
    check("`key` must be a literal", |stack| {
        drop(stack.backend(s3().key(stack.add("a", datum(1)).id())))
    });
    check("`key` must be a literal", |stack| {
        drop(stack.backend(s3().key(terraform::workspace())))
    });
    check("`endpoints` must be a literal", |stack| {
        drop(stack.backend(s3().endpoints(|e| e.s3(stack.local("a", "a")))))
    });
    check("`x` must be a literal", |stack| {
        drop(stack.backend(s3().option("x", stack.local("a", 1).token())))
    });
    check("`exec` must be a literal", |stack| {
        let exec = stack.variable::<KubernetesExec>("exec").value();
        stack.backend(Kubernetes::builder().secret_suffix("s").put_exec(exec));
    });
    check("OpenTofu would evaluate", |stack| {
        drop(stack.backend(s3().secret_key("SECRET${a}")))
    });
    check("OpenTofu would evaluate", |stack| {
        _ = stack.backend(s3()).add_override("key", "%{a}")
    });
    check("OpenTofu would evaluate", |stack| {
        _ = stack.add_override("terraform.backend.local.path", "/${a}")
    });
    check("`bucket` is set twice", |stack| {
        drop(stack.backend(s3().option("bucket", "other")))
    });
    check("not the name of an option", |stack| {
        drop(stack.backend(s3().option("a b", 1)))
    });
    check("a second backend", |stack| {
        _ = stack.add_override("terraform.backend.s3.bucket", "b")
    });
    check("inside iac.out", |stack| {
        drop(stack.backend(Local::builder().path("iac.out/a").workspace_dir("b")))
    });
    check("inside iac.out", |stack| {
        _ = stack.add_override("terraform.backend.local.path", "a.tfstate")
    });
}

#[test]
fn two_stacks_cannot_share_a_state() {
    fn is_shared<V: Value<Type: iac_core::Backend, State: Complete>>(first: V, second: V) -> bool {
        let app = App::new().root("/project");
        app.stack("a").backend(first);
        let stack = app.stack("b");
        stack.backend(second);
        stack.to_json().is_err()
            && refused(&stack, "`b` would keep its state where `a` does")
                .path()
                .starts_with("b/")
    }
    let s3 = |key| S3::builder().bucket("b").key(key);
    assert!(is_shared(
        s3("k").region("eu-west-1"),
        s3("k").profile("other")
    ));
    assert!(!is_shared(s3("a"), s3("b")));
    assert!(!is_shared(
        s3("k"),
        s3("k").endpoints(|e| e.s3("http://other"))
    ));
    let local = |path| Local::builder().path(path);
    assert!(is_shared(
        local("state/x"),
        local("/project/other/../state/X")
    ));
    assert!(is_shared(Local::builder(), local("iac.state/a.tfstate")));
    assert!(is_shared(
        local("a").workspace_dir("w"),
        local("b").workspace_dir("w/")
    ));
    assert!(!is_shared(Local::builder(), Local::builder()));
    let gcs = || Gcs::builder().bucket("b");
    assert!(
        is_shared(gcs(), gcs())
            && is_shared(gcs().prefix("p"), gcs().prefix("p/"))
            && !is_shared(gcs(), gcs().prefix("p"))
    );
    let pg = |password: &str| Pg::builder().conn_str(format!("postgres://u:{password}@db/state"));
    assert!(
        is_shared(pg("a"), pg("b").schema_name("terraform_remote_state"))
            && !is_shared(pg("a"), pg("a").schema_name("b"))
    );
    assert!(is_shared(Pg::builder(), Pg::builder()));
    let azurerm = |key| {
        Azurerm::builder()
            .storage_account_name("a")
            .container_name("c")
            .key(key)
    };
    assert!(is_shared(azurerm("k"), azurerm("k")) && !is_shared(azurerm("a"), azurerm("b")));
    let http = |address| Http::builder().address(address);
    assert!(
        is_shared(http("http://h/a"), http("http://u:p@h/a"))
            && !is_shared(http("http://h/a"), http("http://h/b"))
    );
    let consul = |path| Consul::builder().path(path);
    assert!(is_shared(consul("p"), consul("p")) && !is_shared(consul("a"), consul("b")));
    let kubernetes = || Kubernetes::builder().secret_suffix("s");
    assert!(
        is_shared(kubernetes(), kubernetes().namespace("default"))
            && !is_shared(kubernetes(), kubernetes().namespace("n"))
    );
    let cloud = |name| {
        Cloud::builder()
            .organization("o")
            .workspaces(|w| w.name(name))
    };
    assert!(is_shared(cloud("w"), cloud("w")) && !is_shared(cloud("a"), cloud("b")));
}
