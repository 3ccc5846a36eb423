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

const CRD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Note}
  versions:
    - name: v1
      schema:
        openAPIV3Schema: {type: object}
";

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
    iac(".", "generate provider HashiCorp/Random -t random_pet").success();
    iac(".", provider).success().never_says("removed");
    assert!(site.path("src/random/pet.rs").is_file());
    iac(".", &format!("{provider} --replace"))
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

    iac("modules", "generate --check").success();
    site.write(
        "modules/greeter/more.tf",
        "variable \"more\" { default = 1 }",
    );
    iac(".", "generate --check")
        .failure()
        .says("src/greeter is not up to date");
    std::fs::remove_dir_all(site.path("src/random")).unwrap();
    iac("schemas", "generate").success();
    assert!(site.read("src/greeter/mod.rs").contains("pub more"));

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
    let site = Site::new(Engine::Tofu);
    let iac = |words: &str| run(site.command(words).current_dir(site.path("notes")));
    site.write("notes/crds/note.yaml", CRD);
    iac("generate crd crds --out kinds")
        .success()
        .says("`mod kinds;`");
    let module = std::fs::read_to_string(site.path("notes/kinds/example_com/v1.rs")).unwrap();
    assert!(module.contains("pub struct Note {"), "{module}");

    site.write("notes/crds/note.yaml", CRD.replace("object", "objet"));
    iac("generate crd crds --out kinds")
        .failure()
        .says("crds/note.yaml:9: `objet` is not a type");
}

#[test]
fn a_second_run_adds_to_the_first_and_folders_are_read_at_any_depth() {
    let site = Site::new(Engine::Tofu);
    let iac = |words: &str| run(&mut site.command(words));
    let has = |kind: &str| {
        site.read("src/crds/example_com/v1.rs")
            .contains(&format!("struct {kind} {{"))
    };
    site.write("Cargo.toml", "");
    iac("generate").failure().says("lists nothing to generate");

    site.write("config/crd/bases/note.yaml", CRD);
    site.write(
        "config/crd/kustomization.yaml",
        "resources: [bases/note.yaml]",
    );
    let (head, _) = CRD.split_once("  group").unwrap();
    site.write(
        "config/crd/patches/hook.yaml",
        format!("{head}  conversion: {{strategy: Webhook}}"),
    );
    site.write("memo.yaml", CRD.replace("Note", "Memo"));
    iac("generate crd config/crd").success();
    iac("generate crd memo.yaml").success();
    assert!(has("Note") && has("Memo"));
    iac("generate crd config/crd --check").success();

    site.write(
        "newer.yaml",
        CRD.replace("object}", "object, properties: {a: {type: string}}}"),
    );
    iac("generate crd newer.yaml")
        .failure()
        .says("differs from its definition")
        .says("--replace");
    std::fs::remove_file(site.path("memo.yaml")).unwrap();
    iac("generate")
        .failure()
        .says("cannot generate src/crds: memo.yaml: cannot read it");
    iac("generate crd newer.yaml --replace").success();
    assert!(has("Note") && !has("Memo"));

    let record = site.read("iac-generate.json");
    site.write(
        "iac-generate.json",
        format!("\u{feff}{}", record.replace('\n', "\r\n")),
    );
    iac("generate --check").success();
    site.write("iac-generate.json", record.replace("src/crds", "../crds"));
    iac("generate")
        .failure()
        .says("not a folder in the package");
    site.write(
        "iac-generate.json",
        record.replace("\"format\": 1", "\"format\": 2"),
    );
    iac("generate").failure().says("a newer iac wrote");
}

#[test]
fn a_helm_template_is_named_as_one() {
    let site = Site::new(Engine::Tofu);
    let starts = [
        "{{- if .Values.crds.install }}\n",
        "# A comment\n{{- if .Values.a }}\n",
    ];
    for start in starts {
        site.write("note.yaml", format!("{start}{CRD}{{{{- end }}}}\n"));
        run(&mut site.command("generate crd note.yaml --out kinds"))
            .failure()
            .says("a Helm template, so render it with `helm template`");
    }
}

#[test]
fn a_providers_host_is_kept_if_it_is_given() {
    let site = Site::new(Engine::Tofu);
    for (given, written) in [
        (
            "registry.terraform.io/hashicorp/null",
            "registry.terraform.io/hashicorp/null",
        ),
        ("HashiCorp/Null", "hashicorp/null"),
    ] {
        let out = given.len();
        run(&mut site.command(&format!("generate provider {given} --out p{out}"))).success();
        let module = site.read(&format!("p{out}/provider.rs"));
        assert!(
            module.contains(&format!("source = {written:?}")),
            "{module}"
        );
    }
}
