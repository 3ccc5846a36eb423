//! iac-local and iac-random, applied.

use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};
use serde_json::json;

use crate::{FORMATS, written};

#[test]
fn every_kind_of_type_and_a_function_apply() {
    let app = App::new();
    let stack = app.stack("small");
    let text = stack.add(
        "text",
        iac_random::String::builder().length(12).special(false),
    );
    stack.add(
        "secret",
        iac_random::ephemeral::Password::builder().length(8),
    );
    let file = iac_local::File::builder()
        .filename("text.txt")
        .content(text.result());
    let file = stack.add("text", file);
    let read = stack.add(
        "text",
        iac_local::data::File::builder().filename(file.filename()),
    );
    stack.output("same", read.content().equals(text.result()));
    stack.output("length", func::length(read.content()));
    stack.output("folder", iac_local::func::direxists("."));

    for (engine, format) in Engine::ALL.into_iter().zip(FORMATS) {
        let folder = written(&stack, format);
        let runner = Runner::new(engine, folder.path(), &["local", "random"]);
        runner.init().apply().assert_empty_plan();
        let expected = json!({ "same": true, "length": 12, "folder": true });
        assert_eq!(runner.outputs(), expected);
    }
}

#[test]
fn keys_times_triggers_and_an_action_apply() {
    let stack = App::new().deny_warnings().stack("small");
    let key = stack.add("key", iac_tls::PrivateKey::builder().algorithm("ED25519"));
    let start = iac_time::Static::builder().rfc3339("2020-02-29T00:00:00Z");
    let start = stack.add("start", start);
    let triggers = [("key", key.public_key_fingerprint_sha256())];
    let step = stack.add("step", iac_null::Resource::builder().triggers(triggers));
    let touch = iac_local::action::Command::builder()
        .command("touch")
        .arguments(["ran"]);
    step.trigger([iac_core::Moment::AfterCreate], &stack.add("touch", touch));
    stack.output("day", start.day());

    let folder = written(&stack, "json");
    let runner = Runner::new(
        Engine::Terraform,
        folder.path(),
        &["local", "null", "time", "tls"],
    );
    runner.init().apply().assert_empty_plan();
    assert_eq!(runner.outputs(), json!({ "day": 29 }));
    assert!(folder.path().join("ran").is_file());
}
