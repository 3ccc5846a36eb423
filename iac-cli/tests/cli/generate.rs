//! `generate`, from each kind of input to a deployed program.

use iac_test_support::{Engine, Runner, run};

use crate::site::Site;

const MODULE: &str = r#"
variable "name" { type = string }
resource "terraform_data" "checked" {
  lifecycle {
    precondition {
      condition     = var.name != "bad"
      error_message = "That name is bad."
    }
  }
}
output "text" { value = "Hello, ${var.name}" }
"#;

const PROGRAM: &str = r#"
mod greeter;
mod null;
mod random;

use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let stack = app.stack("main");
    let name = stack.variable::<String>("name");
    let greeter = stack.add("greeter", greeter::Greeter::builder().name(name.value()));
    let number = stack.add("number", random::Integer::builder().min(7).max(7));
    stack.output("text", greeter.outputs().text());
    stack.output("number", number.result());
    app.synth()?;
    Ok(())
}
"#;

#[test]
fn generated_types_build_and_deploy() {
    let site = Site::new(Engine::Tofu);
    site.create("generated-types", "local");
    let iac = |folder: &str, words: &str| run(site.command(words).current_dir(site.path(folder)));

    site.write("schemas/main.tf", "resource \"null_resource\" \"a\" {}");
    let runner = Runner::new(site.engine, site.path("schemas"), &["null"]);
    site.write(
        "schemas/null.json",
        runner
            .init()
            .raw(&["providers", "schema", "-json"])
            .success()
            .stdout,
    );
    iac("schemas", "generate schema null.json")
        .success()
        .says("`mod null;`");

    let provider = "generate provider hashicorp/random@3.9.0 --type random_integer";
    iac(".", &format!("{provider} --check"))
        .failure()
        .says("src/random is not up to date");
    iac(".", &format!("{provider},random_pet")).success();
    iac(".", provider)
        .success()
        .says("removed from src/random: pet.rs");
    iac(
        ".",
        &format!(
            "{provider} --check --engine {}",
            site.engine.binary().display()
        ),
    )
    .success();
    iac(".", "generate provider hashicorp/random@0.0.1")
        .failure()
        .says("cannot fetch hashicorp/random");

    site.write("modules/greeter/main.tf", MODULE);
    iac("modules", "generate module greeter").success();

    site.write("src/main.rs", PROGRAM);
    iac(".", "deploy --auto-approve --var name=you")
        .success()
        .says("number = 7 text = \"Hello, you\"");
    iac(".", "plan --var name=bad")
        .failure()
        .says("--> src/main.rs:12:25")
        .says("That name is bad.")
        .says("modules/greeter/main.tf:6");

    // The engine downloads a source that is a URL.
    let plain = tempfile::tempdir().unwrap();
    std::fs::write(plain.path().join("main.tf"), MODULE).unwrap();
    iac(
        ".",
        &format!(
            "generate module file://{} --name fetched",
            plain.path().display()
        ),
    )
    .success();
    assert!(
        site.read("src/fetched/mod.rs")
            .contains("pub struct FetchedOutputs")
    );
}

#[test]
fn a_providers_rules_are_learnt_on_request() {
    let site = Site::new(Engine::Tofu);
    site.write("app/notes.txt", "");
    let iac = |flags: &str| {
        let words =
            format!("generate provider hashicorp/random -t random_password --out random {flags}");
        run(site.command(words.trim()).current_dir(site.path("app")))
    };
    iac("--rules").success().says("fields have a rule");
    let module = std::fs::read_to_string(site.path("app/random/password.rs")).unwrap();
    assert!(
        module.contains("#[tf(required, range = 1.., whole)]"),
        "{module}"
    );
    iac("--rules --check").success();
    iac("--check").failure().says("is not up to date");
}

#[test]
fn custom_resources_are_generated_and_a_broken_file_is_named() {
    let crd = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Note}
  versions:
    - name: v1
      schema:
        openAPIV3Schema: {type: object}
";
    let site = Site::new(Engine::Tofu);
    let iac = |words: &str| run(site.command(words).current_dir(site.path("notes")));
    site.write("notes/crds/note.yaml", crd);
    iac("generate crd crds --out kinds")
        .success()
        .says("`mod kinds;`");
    let module = std::fs::read_to_string(site.path("notes/kinds/example_com/v1.rs")).unwrap();
    assert!(module.contains("pub struct Note {"), "{module}");

    site.write("notes/crds/note.yaml", crd.replace("object", "objet"));
    iac("generate crd crds --out kinds")
        .failure()
        .says("crds/note.yaml:9: `objet` is not a type");
}
