//! A backend's settings, as the engines read them.

use std::net::TcpListener;

use iac_core::backend::*;
use iac_core::prelude::*;

use crate::project::{Project, datum, refused};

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
                fill(&node, include_str!(concat!("../../../../../iac-core/src/backend/", $id, ".rs")), &url);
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
