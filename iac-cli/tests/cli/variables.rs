//! Variables, outputs and secrets.

use std::os::unix::fs::PermissionsExt;

use iac_core::prelude::*;
use iac_test_support::{Engine, run};
use serde_json::json;

use crate::site::{Site, holder, step};

const SECRET: &str = "hunter2-secret";

#[test]
fn values_arrive_as_typed_in_the_stacks_that_declare_them() {
    const TEXT: &str = "$(touch x) `y` ${z} %{w} \"q\" a=b\\n\né";
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let (a, b) = (app.stack("a"), app.stack("b"));
            for name in ["text", "note", "layered"] {
                a.output(name, a.variable::<String>(name).value());
            }
            b.output("zones", b.variable::<Vec<String>>("zones").value());
            b.output("small", b.variable::<u8>("small").value());
            b.output("loose", b.variable::<Any>("loose").value());
            b.output("big", b.variable::<u64>("big").value());
        });
        let hcl = "\u{feff}# As Windows saves it.\r\nnote = <<-END\r\n  one\r\n  two\r\n  END\r\n\
                   layered = { for k in [1] : k => k == 1 ? 2 :\r\n { a = 1, a = 2 }.a }[1] # replaced\r\ntext = \"replaced too\"";
        site.write(
            "env/a.tfvars",
            hcl.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
        site.write(
            "env/b.json",
            "\u{feff}{ \"layered\": \"second\", \"big\": 9007199254740993 }",
        );
        let words = "deploy --all --auto-approve --brief --var-file a.tfvars --var-file b.json --outputs-file out.json --var small=7 --var loose=word";
        let mut deploy = site.prepared(words);
        deploy.args([
            "--var",
            &format!("text={TEXT}"),
            "--var",
            r#"zones=["x", "y"]"#,
        ]);
        run(deploy
            .current_dir(site.path("env"))
            .envs([("TF_VAR_layered", "inherited"), ("TF_VAR_big", "1")]))
        .success()
        .never_says("warning");
        assert_eq!(
            site.read("env/out.json")
                .parse::<serde_json::Value>()
                .unwrap(),
            json!({
                "a": { "text": TEXT, "note": "one\r\ntwo\r\n", "layered": "second" },
                "b": { "zones": ["x", "y"], "big": 9007199254740993_u64, "small": 7, "loose": "word" },
            })
        );

        site.iac("plan a --var txet=1")
            .failure()
            .says("no stack declares the variable `txet`")
            .says("`text`?");
        site.iac("plan b --var zones=x")
            .failure()
            .says("the value of `zones` is not a list(string)");
        site.iac("plan b --var zones=[]\nbig=1")
            .failure()
            .says("is not a list(string)");
        site.iac("plan b --var zones=[]")
            .failure()
            .says("pass --var big=VALUE")
            .says("variables.rs:");
        site.iac("plan b --var zones=[] --var big=many --var small=1 --var loose=1")
            .failure()
            .says("var.big of stack `b`");
    }
}

#[test]
fn secrets_show_only_when_asked_for() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let stack = app.stack("main");
            let password = stack.variable::<String>("password");
            password.sensitive();
            let token = stack.variable::<String>("token");
            token.ephemeral();
            holder(&stack, "user", password.value());
            // The engine cannot know that this output and this error hold the secret.
            step(&stack, "chatty", "cat secret.tfvars; test -e fixed");
            stack.output("password", password.value());
            stack.output("user", "admin");
        });
        site.write(
            "secret.tfvars",
            format!("password = \"{SECRET}\"\ntoken = \"{SECRET}-2\"\n"),
        );
        let iac = |words: &str| run(&mut site.spied(words)).never_says(SECRET);
        let deploy =
            "deploy --auto-approve --json --var-file secret.tfvars --outputs-file out.json";
        iac(deploy)
            .failure()
            .says("Output: password = \"(sensitive value)\"");
        assert!(!site.path("out.json").exists());
        site.write("fixed", "");
        iac(deploy).success().says("password = (sensitive value)");
        assert!(!site.read("out.json").contains(SECRET));

        iac("output")
            .success()
            .says("password = (sensitive value) user = \"admin\"");
        assert_eq!(
            iac("output --json").success().json(),
            json!({ "user": "admin" })
        );
        iac("output main password").failure().says("--show-secrets");
        assert_eq!(
            site.iac("output main password --show-secrets").stdout,
            format!("{SECRET}\n")
        );
        iac(&format!("{deploy} --show-secrets --var password={SECRET}"))
            .success()
            .says("can see --var");
        assert!(site.read("out.json").contains(SECRET));
        assert_eq!(
            site.path("out.json")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o077,
            0
        );

        iac(&format!("plan --var {SECRET}"))
            .failure()
            .says("NAME=VALUE");
        site.write("secret.tfvars", format!("\npassword = \"{SECRET}\" oops\n"));
        iac("plan --var-file secret.tfvars")
            .failure()
            .says("secret.tfvars: line 2");
        assert!(!site.read("spy.log").contains(SECRET));
    }
}
