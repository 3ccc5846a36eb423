//! Projects that are applied as HCL, converted, and planned, on both engines.

use iac_test_support::{Engine, Moto, node_with, run, workspace_root};

use crate::trial::{Trial, copy, fixture};

const PROVIDERS: &[&str] = &["local", "null", "random"];

/// Converts in place, and checks that the state was not written and that nothing would change.
#[track_caller]
fn convert(trial: &Trial, folders: &str, state: &str) {
    let before = trial.read(state);
    trial.iac(&format!("convert {folders}")).success();
    trial.assert_no_changes("");
    assert_eq!(trial.read(state), before);
    if trial.engine == Engine::Tofu {
        trial.assert_tidy();
    }
}

fn on_both(project: &str, state: &str, inspect: impl Fn(&Trial)) {
    for engine in Engine::ALL {
        let trial = Trial::of(project, engine, PROVIDERS);
        trial.apply(".");
        convert(&trial, ".", state);
        inspect(&trial);
    }
}

#[test]
#[ignore = "slow"]
fn variables_keep_their_types_and_their_files() {
    on_both("variables", "terraform.tfstate", |trial| {
        let changed = trial.iac("plan --detailed-exitcode --var untyped=other");
        assert_eq!(
            changed
                .never_says("is not read")
                .never_says("correct horse")
                .code,
            Some(2)
        );
        trial
            .iac("plan --var services={a={port=0}}")
            .failure()
            .says("A port must be positive.");
    });
}

#[test]
#[ignore = "slow"]
fn expressions_keep_their_values_and_types() {
    on_both("expressions", "terraform.tfstate", |trial| {
        trial.assert_no_changes("--hcl")
    });
}

#[test]
#[ignore = "slow"]
fn loops_keep_their_addresses() {
    on_both("loops", "terraform.tfstate", |trial| {
        assert!(!trial.read("src/main.rs").contains("raw!"))
    });
}

#[test]
#[ignore = "slow"]
fn text_stays_text_and_comments_stay_in_order() {
    on_both("text", "terraform.tfstate", |trial| {
        let (rust, mut from) = (trial.read("src/main.rs"), 0);
        let comments = "A comment at the top.|A block comment|of two lines.|/ Not a doc comment.|After a value.|Before a key.|\
            After an entry.|Before an item.|After an item.|After the last.|Before an argument.|In a line.|At the end of a block.|At the end of the file.";
        for comment in comments.split('|') {
            from += rust[from..]
                .find(&format!("// {comment}\n"))
                .unwrap_or_else(|| panic!("{comment} is out of place:\n{rust}"));
        }
    });
}

#[test]
#[ignore = "slow"]
fn a_file_saved_on_windows_keeps_what_it_deployed() {
    for engine in Engine::ALL {
        let trial = Trial::new("windows", engine, &[]);
        let source = "\u{feff}resource \"terraform_data\" \"note\" {\n  # Why.\n  input = <<-TEXT\n    one\n    two\n  TEXT\n}\n";
        trial.write("main.tf", source.replace('\n', "\r\n"));
        trial.apply(".");
        convert(&trial, ".", "terraform.tfstate");
    }
}

#[test]
#[ignore = "slow"]
fn a_provider_called_null_keeps_its_aliases() {
    for engine in Engine::ALL {
        let trial = Trial::new("keyword", engine, &["null"]);
        trial.write(
            "main.tf",
            r#"provider "null" { alias = "east" }
resource "null_resource" "a" { provider = null.east }
resource "null_resource" "b" { provider = null }
module "inner" {
  source    = "./inner"
  providers = { null = null.east, null.far = null.east }
}
"#,
        );
        trial.write(
            "inner/main.tf",
            r#"terraform {
  required_providers {
    null = { source = "hashicorp/null", configuration_aliases = [null.far] }
  }
}
resource "null_resource" "c" { provider = null.far }
"#,
        );
        trial.apply(".");
        convert(&trial, ".", "terraform.tfstate");
        assert!(
            trial
                .read("main.tf.json")
                .contains(r#""provider": "null.east""#)
        );
    }
}

#[test]
#[ignore = "slow"]
fn paths_workspaces_and_the_lock_file_stay_as_they_are() {
    for engine in Engine::ALL {
        let trial = Trial::of("paths", engine, PROVIDERS);
        trial.apply(".");
        run(&mut trial.command(engine.binary(), "workspace new staging")).success();
        trial.apply(".");
        let lock = trial.read(".terraform.lock.hcl");
        convert(&trial, ".", "terraform.tfstate.d/staging/terraform.tfstate");
        trial.assert_no_changes("--workspace default");
        assert_eq!(trial.read(".terraform.lock.hcl"), lock);
        trial.bare("plan -detailed-exitcode");
    }
}

#[test]
#[ignore = "slow"]
fn modules_become_rust_or_get_bindings() {
    for engine in Engine::ALL {
        let trial = Trial::new("modules", engine, PROVIDERS);
        let (shared, repository) = (
            trial.root.with_file_name("shared"),
            tempfile::tempdir().unwrap(),
        );
        copy(&fixture("modules/root"), &trial.root);
        copy(&fixture("modules/shared"), &shared);
        copy(&shared, repository.path());
        for words in [
            "init -q",
            "add .",
            "-c user.name=test -c user.email=test@example.com commit -qm module",
        ] {
            run(trial.command("git", words).current_dir(&repository)).success();
        }
        trial.write(
            "main.tf",
            trial
                .read("main.tf")
                .replace("REPOSITORY", &repository.path().to_string_lossy()),
        );
        trial.apply(".");
        convert(&trial, ".", "terraform.tfstate");
        assert!(trial.has("iac.original/modules/site/main.tf") && trial.has("src/modules/site.rs"));
        assert!(shared.join("main.tf").exists() && trial.has("src/modules/shared/mod.rs"));
        assert!(
            trial
                .read("iac.lock")
                .contains("module.site.module.page.terraform_data.page")
        );
    }
}

#[test]
#[ignore = "slow"]
fn names_that_clash_and_files_that_need_each_other_compile() {
    on_both("names", "terraform.tfstate", |trial| {
        assert!(trial.read("src/main.rs").contains("ahead::<"))
    });
}

#[test]
#[ignore = "slow"]
fn lifecycles_overrides_and_json_are_read_as_the_engine_does() {
    on_both("lifecycle", "state/own.tfstate", |trial| {
        let own = if trial.engine == Engine::Tofu {
            "OpenTofu"
        } else {
            "Terraform"
        };
        assert!(
            trial
                .read("src/main.rs")
                .contains(&format!("input({own:?})"))
        );
        assert!(trial.has("iac.original/engine.tf") && trial.has("iac.original/engine.tofu"));
    });
}

#[test]
#[ignore = "slow"]
fn several_roots_become_the_stacks_of_one_program() {
    for engine in Engine::ALL {
        let trial = Trial::of("stacks", engine, &["tls"]);
        trial.apply("envs/keys");
        trial.apply("envs/site");
        convert(&trial, "envs/keys envs/site", "envs/keys/terraform.tfstate");
        trial.iac("list").success().says("keys").says("site");
        assert!(
            trial.has("src/providers/tls/private_key.rs")
                && !trial.has("src/providers/tls/self_signed_cert.rs")
        );
    }
}

#[test]
#[ignore = "slow"]
fn aws_keeps_a_rule_that_another_resource_owns() {
    for engine in Engine::ALL {
        let (mut trial, moto) = (Trial::of("aws", engine, &["aws"]), Moto::start());
        trial.env.extend(
            moto.env()
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.into())),
        );
        moto.create_bucket("state");
        trial.bare("init -input=false -backend-config=bucket=state -backend-config=key=aws");
        trial.bare("apply -auto-approve");
        // The group learns of its rule only when it is read again.
        trial.bare("apply -auto-approve");
        trial.iac("convert").success();
        trial.assert_no_changes("--backend-config bucket=state --backend-config key=aws");
        assert!(trial.read("Cargo.toml").contains(r#"features = ["ec2"]"#));
    }
}

#[test]
#[ignore = "slow"]
fn what_cdktf_wrote_and_deployed_plans_no_change() {
    for engine in Engine::ALL {
        let trial = Trial::new("cdktf", engine, &["local", "tls"]);
        trial.write("cdktf.json", "{}");
        trial.write("web/logo.svg", "logo");
        let mut node = node_with(&[
            "cdktf@0.21.0",
            "constructs@10.4.2",
            "@cdktf/provider-local@11.1.1",
            "@cdktf/provider-tls@11.0.1",
        ]);
        run(node
            .arg(workspace_root().join("tests/deployments/fixtures/cdktf/main.js"))
            .current_dir(&trial.root))
        .success();
        trial.apply("cdktf.out/stacks/base");
        trial.apply("cdktf.out/stacks/site");
        convert(
            &trial,
            "cdktf.out/stacks/base/cdk.tf.json cdktf.out/stacks/site",
            "terraform.site.tfstate",
        );
    }
}

/// The engine reads such a data source in every run, so no plan is empty.
#[test]
#[ignore = "slow"]
fn a_check_keeps_its_own_data_source() {
    let trial = Trial::new("checked", Engine::Tofu, PROVIDERS);
    trial.write("note.txt", "");
    trial.write(
        "main.tf",
        r#"check "file" {
  data "local_file" "own" {
    filename = "note.txt"
  }

  assert {
    condition     = data.local_file.own.content != ""
    error_message = "The note is empty."
  }
}
"#,
    );
    trial.iac("convert").success();
    trial
        .iac("deploy --auto-approve")
        .success()
        .says("The note is empty.");
}
