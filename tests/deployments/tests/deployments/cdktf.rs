//! Ports from the real cdktf of npm.

use std::process::Command;

use iac_core::prelude::*;
use iac_local::File;
use iac_test_support::{Runner, node_with, run};

use crate::project::{Project, changes, datum, refused};

fn cdktf(project: &Project, script: &str) -> Command {
    let mut node = node_with(&[
        "cdktf@0.21.0",
        "constructs@10.4.2",
        "@cdktf/provider-local@11.1.1",
        "@cdktf/provider-tls@11.0.1",
    ]);
    node.arg(format!(
        "{}/fixtures/cdktf/{script}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .current_dir(project.root());
    node
}

#[derive(Resource)]
#[tf(resource = "tls_private_key", provider = "hashicorp/tls")]
struct PrivateKey {
    algorithm: String,
    #[tf(computed, sensitive)]
    private_key_pem: String,
    #[tf(computed)]
    public_key_fingerprint_sha256: String,
}

#[derive(Resource)]
#[tf(resource = "tls_cert_request", provider = "hashicorp/tls")]
struct CertRequest {
    #[tf(sensitive)]
    private_key_pem: String,
    #[tf(block, list)]
    subject: Option<Subject>,
}

#[derive(Block)]
struct Subject {
    common_name: Option<String>,
}

/// fixtures/cdktf/main.js, line for line.
fn port(app: &App) {
    let base = app.stack("base");
    let identity = base.scope("security").scope("web identity");
    let key = identity.add("Resource", PrivateKey::builder().algorithm("ED25519"));
    let domain = identity.variable::<String>("domain");
    domain.default("example.com");
    let request = CertRequest::builder()
        .private_key_pem(key.private_key_pem())
        .subject(|subject| subject.common_name(&domain));
    let request = identity.add("request", request);
    let banner = identity.local("banner", template!("Welcome to {}", domain.value()));
    identity.output("algorithm", key.algorithm());

    let site = app.stack("site");
    let pages = site.scope("pages");
    pages
        .scope("static")
        .add_each("Default", func::toset(["home", "about"]), |_, name| {
            File::builder()
                .filename(project_path(template!("public/{name}.txt")))
                .content(template!(
                    "{banner}: {}",
                    key.public_key_fingerprint_sha256()
                ))
        });
    let logo = pages.asset("logo", Asset::file("web/logo.svg"));
    let folder = pages.asset("folder", Asset::directory("web"));
    let bundle = pages.asset("bundle", Asset::archive("web"));
    pages.add(
        "copy",
        File::builder()
            .filename(project_path("public/logo.svg"))
            .source(logo.path()),
    );
    let lines = [
        folder.path(),
        bundle.path(),
        bundle.hash(),
        request.subject().common_name(),
    ];
    site.add(
        "index",
        File::builder()
            .filename(project_path("public/index.txt"))
            .content(func::join("\n", lines)),
    );
}

#[test]
fn a_port_plans_no_changes_against_the_state_of_cdktf() {
    const PROVIDERS: &[&str] = &["local", "tls"];
    for project in Project::pair().map(|project| project.using(PROVIDERS)) {
        project.write("cdktf.json", "{}");
        for name in ["logo.svg", "Zebra", "a/z", "a.b", "a-b/é"] {
            project.write(&format!("web/{name}"), name);
        }
        run(&mut cdktf(&project, "main.js")).success();
        for stack in ["base", "site"] {
            Runner::new(
                project.engine,
                project.path("cdktf.out/stacks").join(stack),
                PROVIDERS,
            )
            .init()
            .apply();
        }
        assert!(
            project
                .read("public/home.txt")
                .starts_with("Welcome to example.com: SHA256:")
        );
        project.remove("cdktf.out");

        for format in [Format::Json, Format::Hcl] {
            let app = project.app().naming(Naming::Cdktf).format(format);
            port(&app);
            app.synth().unwrap();
            for stack in ["base", "site"] {
                project.runner(stack).init().assert_empty_plan();
            }
        }
    }
}

#[test]
fn logical_ids_are_those_of_cdktf() {
    let long = "a".repeat(256);
    let words = [
        "vpc", "my-vpc", "Default", "Resource", "a.b", "c d", "x/y", "é_1", &long,
    ];
    let mut paths: Vec<Vec<&str>> = vec![vec![]];
    for length in 0..3 {
        let shorter: Vec<_> = paths
            .iter()
            .filter(|path| path.len() == length)
            .cloned()
            .collect();
        paths.extend(
            shorter
                .iter()
                .flat_map(|path| words.map(|word| [path, &[word][..]].concat())),
        );
    }
    paths.retain(|path| path.iter().any(|id| *id != "Default"));
    let expected =
        run(cdktf(&Project::any(), "names.js").arg(serde_json::to_string(&paths).unwrap()))
            .success()
            .json();
    for (position, path) in paths.iter().enumerate() {
        let (id, scopes) = path.split_last().unwrap();
        let stack = App::new().naming(Naming::Cdktf).stack("stack");
        let scope = scopes
            .iter()
            .fold(Scope::clone(&stack), |scope, id| scope.scope(id));
        assert_eq!(
            scope.add(id, datum(1)).node().logical_id(),
            expected[position],
            "{path:?}"
        );
    }
}

#[test]
fn leaving_cdktfs_names_only_moves() {
    for project in Project::pair() {
        let synth = |naming| {
            let app = project.app().naming(naming);
            let [source, reader] = ["source", "reader"].map(|id| {
                let stack = app.stack(id);
                stack.backend(backend::Local::builder().path(format!("terraform.{id}.tfstate")));
                stack.moved_from_naming(Naming::Cdktf);
                stack
            });
            reader.add(
                "uses",
                datum(source.scope("vpc").add("subnet", datum(1)).id()),
            );
            app.synth().unwrap().manifest().stacks[0].exports.clone()
        };
        let old_exports = synth(Naming::Cdktf);
        project.deploy("source");
        project.deploy("reader");
        let exports = synth(Naming::Joined);
        assert!(
            old_exports.iter().all(|name| exports.contains(name)),
            "{exports:?}"
        );
        let source = project.runner("source");
        assert_eq!(
            changes(&source.plan()),
            ["move terraform_data.vpc_subnet_376FC355 terraform_data.vpc_subnet"]
        );
        source.apply();
        project.runner("reader").assert_empty_plan();
    }
}

#[test]
fn two_references_with_one_cleaned_name_are_refused() {
    let app = App::new().naming(Naming::Cdktf);
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    reader.output(
        "first",
        source.add("a", datum(1)).get_attribute::<String>("bc"),
    );
    reader.output(
        "second",
        source.add("ab", datum(1)).get_attribute::<String>("c"),
    );
    refused(
        &reader,
        "would both cross stacks as `cross-stack-output-terraform_dataabc`",
    );
}

#[test]
fn workspaces_that_are_still_in_cdktf_out_stop_synthesis() {
    let project = Project::any();
    project.write(
        "cdktf.out/stacks/main/terraform.tfstate.d/staging/terraform.tfstate",
        "{}",
    );
    let stack = project.app().naming(Naming::Cdktf).stack("main");
    assert!(
        refused(&stack, "still in cdktf.out")
            .remedy()
            .contains("iac.state/main.workspaces")
    );
    project.write("iac.state/main.workspaces/staging/terraform.tfstate", "{}");
    assert!(stack.to_json().is_ok());
}
