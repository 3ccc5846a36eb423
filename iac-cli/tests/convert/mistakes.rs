//! What the proof must notice, and what a failure must leave.

use iac_test_support::Engine;

use crate::trial::Trial;

const SOURCE: &str = r#"
terraform {
  required_version = ">= 1.5"
}

variable "size" {
  type    = number
  default = 3
}

resource "terraform_data" "first" {
  input = var.size > 100 ? "huge" : "small"
}

resource "terraform_data" "second" {
  count = 2
  input = [terraform_data.first.id, count.index]

  lifecycle {
    ignore_changes = [input]
  }
}

moved {
  from = terraform_data.old
  to   = terraform_data.first
}

module "inner" {
  source = "./inner"
  ids    = terraform_data.second[*].id
}
"#;

const INNER: &str =
    "variable \"ids\" {\n  type = list(string)\n}\n\noutput \"last\" {\n  value = var.ids[1]\n}\n";

fn trial(name: &str) -> Trial {
    let trial = Trial::new(name, Engine::Tofu, &[]);
    trial.write("main.tf", SOURCE);
    trial.write("inner/main.tf", INNER);
    trial
}

#[test]
fn each_planted_mistake_fails_the_proof() {
    let trial = trial("planted");
    trial.iac("convert").success().says("iac.original");
    assert!(!trial.has("main.tf") && trial.read("iac.original/main.tf") == SOURCE);
    trial.iac("convert").failure().says("converted already");
    trial.iac("convert --check").success();

    let mistakes = [
        (
            "src/main.rs",
            "first.id()",
            "first.output()",
            "main.tf:17: terraform_data.second: input",
        ),
        (
            "src/main.rs",
            "\"huge\"",
            "\"large\"",
            "main.tf:12: terraform_data.first: input",
        ),
        (
            "src/main.rs",
            "\"second\"",
            "\"other\"",
            "main.tf:15: terraform_data.second",
        ),
        (
            "src/main.rs",
            ".ignore_changes(|it| it.input())",
            ".node()",
            "main.tf:20: terraform_data.second: lifecycle[0].ignore_changes",
        ),
        (
            "src/main.rs",
            "stack.moved(",
            "let _ = (",
            "main.tf:24: moved terraform_data.old",
        ),
        (
            "src/main.rs",
            ".splat(",
            ".map(",
            "main.tf:31: module.inner: ids",
        ),
        (
            "src/main.rs",
            "size: Number",
            "size: u8",
            "var.size: validation[0]",
        ),
        (
            "src/main.rs",
            "\">= 1.5\"",
            "\">= 1.6\"",
            "main.tf:3: terraform.required_version",
        ),
        (
            "src/modules/inner.rs",
            "get(1)",
            "get(0)",
            "inner/main.tf:6: output.last: value",
        ),
    ];
    let files = ["src/main.rs", "src/modules/inner.rs"].map(|name| (name, trial.read(name)));
    for (file, right, wrong, _) in mistakes {
        assert!(
            trial.read(file).contains(right),
            "{right} is not in:\n{}",
            trial.read(file)
        );
        trial.write(file, trial.read(file).replace(right, wrong));
    }
    // The renamed resource would hide the mistakes in it, so it comes in a run of its own.
    trial.iac("convert --check").failure().says(mistakes[2].3);
    trial.write(
        "src/main.rs",
        trial.read("src/main.rs").replace("\"other\"", "\"second\""),
    );
    let others = mistakes.iter().filter(|it| it.1 != "\"second\"");
    others.fold(trial.iac("convert --check").failure(), |said, mistake| {
        said.says(mistake.3)
    });

    files
        .iter()
        .for_each(|(name, text)| trial.write(name, text));
    trial.write("src/main.rs", files[0].1.replace(".in_folder(\".\")", ""));
    trial
        .iac("convert --check")
        .failure()
        .says("no longer writes a configuration to ./");
}

#[test]
fn a_failure_leaves_hcl_that_works_and_a_second_run_goes_on() {
    let trial = trial("resumed");
    trial.apply(".");
    let mut broken = trial.command(env!("CARGO_BIN_EXE_cargo-iac"), "convert");
    iac_test_support::run(broken.env("CARGO", "false"))
        .failure()
        .says("the project is still HCL");
    trial.bare("plan -detailed-exitcode");
    trial
        .iac("synth")
        .failure()
        .says("finish with `cargo iac convert`");
    trial.bare("plan -detailed-exitcode");

    // The source has changed since the Rust was written.
    trial.write("main.tf", SOURCE.replace("huge", "vast"));
    trial
        .iac("convert")
        .failure()
        .says("vast")
        .says("differs from the originals in 1 place");
    assert!(trial.has("main.tf") && !trial.has("main.tf.json"));
    trial.write(
        "src/main.rs",
        trial.read("src/main.rs").replace("huge", "vast"),
    );
    trial.iac("convert").success();

    // As after a kill between placing the configuration and removing the last original.
    trial.write("main.tf", trial.read("iac.original/main.tf"));
    trial.write(
        "iac.original/conversion.json",
        trial
            .read("iac.original/conversion.json")
            .replace("done", "copied"),
    );
    iac_test_support::run(&mut trial.command(trial.engine.binary(), "plan -no-color"))
        .failure()
        .says("Duplicate");
    trial.iac("convert").success();
    trial.assert_no_changes("");
}
