//! The helpers work on a fresh machine and fail when they should.

use std::process::Command;

use iac_test_support::{Engine, Program, Runner, Server, free_port};

#[test]
fn both_engines_apply_with_a_mirrored_provider() {
    for engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        let config = r#"
            variable "length" {}
            resource "random_password" "a" { length = var.length }
            output "length" { value = random_password.a.length }
        "#;
        std::fs::write(folder.path().join("main.tf"), config).unwrap();
        let bare = Runner::new(engine, folder.path(), &[]);
        bare.raw(&["init"]).failure().says("hashicorp/random");

        let runner = Runner::new(engine, folder.path(), &["random"]).env("TF_VAR_length", "7");
        let plan = runner.init().plan();
        assert_eq!(plan["resource_changes"][0]["address"], "random_password.a");
        runner.apply().assert_empty_plan();
        assert_eq!(runner.outputs()["length"], 7);
        runner.destroy();
        assert!(std::panic::catch_unwind(|| runner.assert_empty_plan()).is_err());
    }
}

#[test]
fn programs_of_one_name_do_not_mix() {
    let programs = ["1", "2"].map(|text| {
        let main = format!("fn main() {{ print!({text:?}) }}");
        (text, Program::new("same-name", main))
    });
    for (text, program) in programs {
        assert_eq!(program.run().success().stdout, text);
    }
}

#[test]
#[should_panic(expected = "ended early")]
fn a_server_that_dies_fails_the_test() {
    Server::start(&mut Command::new("true")).wait_for_port(free_port());
}
