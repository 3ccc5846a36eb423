//! The other ways to call `convert`, and what it refuses.

use std::fs::File;

use iac_test_support::{Engine, Finished, run};

use crate::trial::{Trial, copy, fixture};

fn snippet(trial: &Trial, text: &str) -> Finished {
    trial.write("snippet.txt", text);
    let mut command = trial.command(env!("CARGO_BIN_EXE_cargo-iac"), "convert -");
    run(command.stdin(File::open(trial.root.join("snippet.txt")).unwrap()))
}

#[test]
fn a_snippet_compiles_beside_what_it_only_mentions() {
    let trial = Trial::new("snippet", Engine::Tofu, &["local", "null", "random"]);
    let said = snippet(
        &trial,
        "resource \"local_file\" \"note\" {\n  filename = var.name\n  content  = random_pet.server[0].id\n}\n",
    );
    let said = said.success().says("It needs the crate iac-random");
    trial.iac("new .").success();
    trial.write("src/pasted.rs", said.stdout);
    let main = "mod pasted;\nuse iac_core::prelude::*;\nfn main() -> iac_core::Result<()> {\n let app = App::new();\n let stack = app.stack(\"main\");\n\
        pasted::define(&stack);\n stack.add_count(\"server\", 1, |_| iac_random::Pet::builder());\n app.synth().map(drop)\n}\n";
    trial.write("src/main.rs", main);
    trial
        .iac("deploy --auto-approve --var name=../../../note.txt")
        .success();
    assert!(trial.read("note.txt").contains('-'));
    snippet(&trial, "```hcl\nresource \"null_resource\" \"a\" {}\n```\n")
        .success()
        .says("It needs the crate iac-null");
    let unbundled =
        "terraform {\n  required_providers {\n    null = { source = \"example/null\" }\n  }\n}\n";
    snippet(
        &trial,
        &format!("{unbundled}resource \"null_resource\" \"a\" {{}}\n"),
    )
    .success()
    .says("cargo iac generate provider example/null@3.3.0 --type resource.null_resource");
}

#[test]
#[ignore = "slow"]
fn a_copy_has_no_state_and_leaves_the_project_alone() {
    let trial = Trial::new("copied", Engine::Tofu, &[]);
    trial.write("main.tf", "module \"own\" {\n  source = \"./own\"\n  first  = 1\n  second = 2\n}\n\nmodule \"shared\" {\n  source = \"../shared\"\n  rules  = { a = { port = 1 } }\n}\n");
    copy(
        &fixture("modules/root/modules/relay"),
        &trial.root.join("own"),
    );
    copy(
        &fixture("modules/shared"),
        &trial.root.with_file_name("shared"),
    );
    trial.apply(".");
    trial
        .iac("convert --out ../try --keep-modules")
        .success()
        .says("the module in own stays HCL");
    assert!(trial.has("main.tf") && !trial.has("Cargo.toml"));
    let inside = |name: &str| trial.has(&format!("../try/copied-tofu/{name}"));
    assert!(
        inside("own/main.tf")
            && inside("src/modules/own/mod.rs")
            && !inside("terraform.tfstate")
            && !inside("main.tf")
    );
    trial
        .iac("plan --manifest-path ../try/copied-tofu/Cargo.toml")
        .success()
        .says("module.shared.terraform_data.rule");
    trial
        .iac("convert --out ../try")
        .failure()
        .says("is not empty");
}

#[test]
fn what_cannot_be_converted_is_refused_with_its_line_and_nothing_is_written() {
    let trial = Trial::new("refused", Engine::Tofu, &["null"]);
    let deep = format!(
        "\nlocals {{\n  a = {}1{}\n}}\n",
        "[".repeat(150),
        "]".repeat(150)
    );
    for (source, message) in [
        (
            "\nresource \"terraform_data\" \"a\" {\n  input = var.missing\n}\n",
            "main.tf:3: `var.missing` is not declared",
        ),
        (
            "locals {\n  a = local.b\n  b = local.a\n}\n",
            "this local is made from itself",
        ),
        (
            "\n\naction \"a\" \"b\" {}\n",
            "main.tf:3: iac has no `action` block",
        ),
        (
            "terraform {\n  encryption {}\n}\n",
            "main.tf:2: iac cannot convert this `encryption`",
        ),
        ("# All\rlocals {}\r", "main.tf: its lines end in CR alone"),
        ("locals {\n  a = \n}\n", "main.tf:2: expected"),
        (
            "output \"a\" {\n  value = 1\n}\noutput \"a\" {\n  value = 2\n}\n",
            "main.tf:4: `output.a` is already declared at main.tf:1",
        ),
        (
            "module \"a\" {\n  source = \"./\"\n}\n",
            "main.tf:1: this module calls itself",
        ),
        (
            "\nresource \"absent_thing\" \"a\" {}\n",
            "main.tf:2: cannot fetch hashicorp/absent",
        ),
        (
            "\nresource \"terraform_data\" \"é\" {}\n",
            "main.tf:2: \"é\" is no name for iac",
        ),
        (
            "terraform {\n  required_providers {\n    null = { configuration_aliases = [null.east] }\n  }\n}\n",
            "main.tf:3: only a caller can supply `null.east`",
        ),
        (&deep, "main.tf:3: this is nested more than 100 levels deep"),
        (
            &" ".repeat((16 << 20) + 1),
            "main.tf: this is larger than 16 MiB",
        ),
    ] {
        trial.write("main.tf", source);
        trial.iac("convert").failure().says(message);
        assert!(!trial.has("Cargo.toml") && !trial.has("iac.original") && trial.has("main.tf"));
    }
    trial.write("main.tf", "");
    trial.write("src/handler.py", "");
    trial.iac("convert").failure().says("src already exists");
    trial.write("src/main.rs", "mine");
    trial
        .iac("convert")
        .failure()
        .says("src/main.rs already exists");
    trial
        .iac("convert ..")
        .failure()
        .says("is not inside this folder");
    trial
        .iac("convert --check")
        .failure()
        .says("there is no iac.original");
}
