//! OpenTofu's encryption of state.

use iac_core::prelude::*;
use iac_core::testing;
use iac_test_support::Engine;

use crate::project::{Project, datum, json_of, refused};

const PLAIN: &str = "a value in the state";

/// The default takes a second for each key and command.
fn passphrase(name: &str, passphrase: impl IntoExpr<String>) -> Encryption {
    Encryption::passphrase(name, passphrase)
        .option("iterations", 200_000)
        .option("hash_function", "sha256")
}

#[test]
fn state_is_encrypted_rotated_and_read_across_stacks() {
    for format in [Format::Json, Format::Hcl] {
        let project = Project::new(Engine::Tofu, format);
        let runner = |stack| {
            project
                .runner(stack)
                .env("TF_VAR_passphrase", "the second passphrase")
        };
        let first = || passphrase("first", "the first passphrase, ${literally}");
        let synth = |encrypt: &dyn Fn(&Stack, &Stack)| {
            let app = project.app();
            let (source, reader) = (app.stack("source"), app.stack("reader"));
            reader.output("value", source.add("thing", datum(PLAIN)).output());
            source.output("plain", PLAIN);
            encrypt(&source, &reader);
            app.synth().unwrap();
        };
        synth(&|_, _| {});
        runner("source").init().apply();
        assert!(project.read("iac.state/source.tfstate").contains(PLAIN));

        synth(&|source, reader| {
            source.encryption(first().fallback(Encryption::none()));
            reader.encryption(first());
        });
        runner("source").apply();
        assert!(!project.read("iac.state/source.tfstate").contains(PLAIN));
        assert_eq!(runner("reader").init().apply().outputs()["value"], PLAIN);

        let second = |stack: &Stack| {
            passphrase("second", stack.variable::<String>("passphrase").sensitive())
        };
        synth(&|source, reader| {
            source.encryption(second(source).fallback(first()));
            reader.encryption(first());
        });
        runner("source").apply();
        synth(&|source, reader| {
            source.encryption(second(source));
            reader.encryption(first());
        });
        runner("reader").assert_empty_plan();
        project
            .runner("source")
            .env("TF_VAR_passphrase", "not the right passphrase")
            .raw(&["plan"])
            .failure()
            .says("decryption failed");

        let app = project.app();
        let outside = app.stack("outside");
        let state = outside.remote_state::<Any>(
            "source",
            backend::Local::builder().path("iac.state/source.tfstate"),
        );
        outside.output("value", state.decrypt_with(second(&outside)).get("plain"));
        app.synth().unwrap();
        assert_eq!(runner("outside").init().apply().outputs()["value"], PLAIN);

        synth(&|source, _| _ = source.encryption(Encryption::none().fallback(second(source))));
        runner("source").apply();
        assert!(project.read("iac.state/source.tfstate").contains(PLAIN));
    }
}

#[test]
fn a_reader_gets_the_settings_of_a_key_but_never_a_literal_secret() {
    let app = App::new();
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    reader.output("value", source.local("value", 1));
    source.encryption(Encryption::aws_kms("main", "alias/state", "eu-west-1"));
    assert_eq!(
        json_of(&reader)["terraform"]["encryption"]["key_provider"]["aws_kms"]["main"]["kms_key_id"],
        "alias/state"
    );

    source.encryption(Encryption::passphrase(
        "main",
        source.variable::<String>("key").default("SECRET"),
    ));
    assert!(!reader.to_json().unwrap().contains("SECRET"));
    assert_eq!(json_of(&reader)["variable"]["key"]["sensitive"], true);
    testing::inspect(&reader, |tree| {
        assert!(
            tree.warnings()[0]
                .message()
                .contains("outputs in plain text")
        )
    });

    source.encryption(Encryption::passphrase("main", "SECRET"));
    reader.encryption(Encryption::passphrase("main", "another"));
    refused(&reader, "two different keys that are both called `main`");
    reader.encryption(Encryption::passphrase("own", "another"));
    assert!(
        !refused(&reader, "has a literal `passphrase`, which is never copied")
            .to_string()
            .contains("SECRET")
    );
}

#[test]
fn keys_that_opentofu_cannot_use_are_refused() {
    let stack = App::new().stack("main");
    stack.encryption(Encryption::passphrase(
        "main",
        stack.add("late", datum(1)).id(),
    ));
    refused(
        &stack,
        "can only be made from literals and one stack's variables",
    );
    stack.encryption(
        Encryption::passphrase("main", "new").fallback(Encryption::passphrase("main", "old")),
    );
    refused(&stack, "a key and its fallback have one name");
    stack.encryption(Encryption::passphrase("a b", "new"));
    refused(&stack, "not legal as the name of a key");
}
