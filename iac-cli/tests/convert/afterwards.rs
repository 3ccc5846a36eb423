//! What a team meets in the days after a conversion.

use std::env;

use iac_test_support::{Engine, run};

use crate::trial::Trial;

#[test]
fn an_edit_to_an_original_is_pointed_out_until_the_program_has_it() {
    let trial = Trial::new("merged", Engine::Tofu, &[]);
    let source = "resource \"terraform_data\" \"a\" {\n  input = \"old\"\n}\n";
    trial.write("main.tf", source);
    trial.write("my_override.tf", "");
    trial
        .iac("convert")
        .success()
        .says("my_override.tf is merged into the program");
    let warning = "iac.original/main.tf has changed, and is not deployed";
    trial.write("iac.original/main.tf", source.replace('\n', "\r\n"));
    trial.iac("plan").success().never_says(warning);

    trial.write("iac.original/main.tf", source.replace("old", "new"));
    trial.iac("convert --check").failure();
    trial.iac("plan").success().says(warning);
    trial.write(
        "src/main.rs",
        trial.read("src/main.rs").replace("\"old\"", "\"new\""),
    );
    trial.iac("convert --check").success();
    trial.iac("plan").success().never_says(warning);

    trial.write("later/main.tf", source);
    trial
        .iac("convert later")
        .failure()
        .says("./later cannot join it");
}

#[test]
fn a_project_stays_with_terraform_where_both_engines_are_installed() {
    let trial = Trial::new("stays", Engine::Terraform, &["random"]);
    trial.write("a/main.tf", "resource \"random_pet\" \"a\" {}\n");
    trial.write("b/main.tf", "data \"terraform_remote_state\" \"a\" {\n  backend = \"local\"\n  config  = { path = \"../a/terraform.tfstate\" }\n}\n");
    trial.apply("a");
    let lock = trial.read("a/.terraform.lock.hcl");
    let engines = Engine::ALL.map(|it| it.binary().parent().unwrap().to_owned());
    let others = env::var_os("PATH").unwrap();
    let path = env::join_paths(engines.into_iter().chain(env::split_paths(&others))).unwrap();
    let iac = |words| {
        let mut command = trial.command(env!("CARGO_BIN_EXE_cargo-iac"), words);
        run(command.env_remove("IAC_ENGINE").env("PATH", &path)).success()
    };
    iac("convert a b").says("b/main.tf:1: reading a state does not order the stacks");
    iac("plan a --detailed-exitcode");
    assert_eq!(trial.read("a/.terraform.lock.hcl"), lock);
}
