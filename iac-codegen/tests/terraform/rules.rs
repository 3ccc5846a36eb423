//! Rules, from real providers and from a stand-in that can misbehave.

use std::fs;
use std::path::Path;

use iac_codegen::{Files, ProviderGenerator, RuleCounts};
use iac_test_support::{Engine, Runner, provider_schema, run};
use serde_json::{Value, json};

use crate::assert_has;

fn generator(name: &str) -> ProviderGenerator {
    let generator = ProviderGenerator::from_schema(&provider_schema(name));
    generator.unwrap().descriptions(false)
}

fn probed(engine: Engine, name: &str) -> Files {
    let folder = tempfile::tempdir().unwrap();
    let required = json!({ name: { "source": format!("hashicorp/{name}") } });
    let config = json!({ "terraform": { "required_providers": required } });
    fs::write(folder.path().join("main.tf.json"), config.to_string()).unwrap();
    let runner = Runner::new(engine, folder.path(), &[name]);
    runner.init();
    let validate = || Ok(runner.raw(&["validate", "-json"]).stdout.into_bytes());
    let probed = generator(name).generate_with_rules(folder.path(), validate);
    probed.unwrap().0
}

#[test]
fn both_engines_give_the_rules_of_tls() {
    let files = probed(Engine::Tofu, "tls");
    let key = [
        "/// Allowed: `ECDSA`, `ED25519`, `RSA`.",
        r#"#[tf(required, one_of = ["ECDSA", "ED25519", "RSA"])] pub algorithm"#,
        "#[tf(whole)] pub rsa_bits",
    ];
    assert_has(&files, "private_key.rs", &key);
    let certificate = [
        "#[tf(conflicts_with = [verify_chain], exactly_one_of = [content, url])] pub content",
        "/// Conflicts with `content`. pub verify_chain",
    ];
    assert_has(&files, "data/certificate.rs", &certificate);
    let signed = [
        "range = 0.., whole)] pub validity_period_hours",
        r#""server_auth", "timestamping" ] )] pub allowed_uses"#,
    ];
    assert_has(&files, "self_signed_cert.rs", &signed);
    assert_eq!(probed(Engine::Terraform, "tls"), files);

    let folder = tempfile::tempdir().unwrap();
    files.write_to(folder.path()).unwrap();
    let mut rustfmt = std::process::Command::new("rustfmt");
    rustfmt.args(["--check", "--edition", "2024"]);
    run(rustfmt.arg(folder.path().join("mod.rs"))).success();
}

#[test]
fn rules_change_no_type_and_no_name() {
    let files = probed(Engine::Tofu, "random");
    let length =
        "/// Allowed: a whole number of at least 1. #[tf(required, range = 1.., whole)] pub length";
    assert_has(&files, "password.rs", &[length]);
    let items = |files: &Files| {
        let lines = files.iter().flat_map(|(_, text)| text.lines());
        let items = lines.filter(|line| line.trim_start().starts_with("pub "));
        Vec::from_iter(items.map(str::to_owned))
    };
    assert_eq!(
        items(&files),
        items(&generator("random").generate().unwrap())
    );
}

/// Resources that all have one block of the same shape, and so share its struct.
fn with_stand_in(resources: &[&str]) -> (Files, RuleCounts) {
    let text = json!({ "type": "string", "optional": true });
    let block = json!({ "nesting_mode": "list", "block": { "attributes": { "mode": text } } });
    let schema = json!({ "block": { "block_types": { "rule": block } } });
    let resources = resources
        .iter()
        .map(|name| (format!("odd_{name}"), schema.clone()));
    let provider = json!({ "resource_schemas": Value::from_iter(resources) });
    let schema = json!({ "provider_schemas": { "acme/odd": provider } });
    let generator = ProviderGenerator::from_schema(schema.to_string().as_bytes()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let probed = generator.generate_with_rules(folder.path(), || Ok(stand_in(folder.path())));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    probed.unwrap()
}

/// `odd_a` and `odd_b` each have a list. `odd_panics` takes the others in its batch with it.
fn stand_in(folder: &Path) -> Vec<u8> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = Vec::from_iter(paths.map(|path| (fs::read_to_string(&path).unwrap(), path)));
    let panics = files
        .iter()
        .any(|(text, _)| text.contains("odd_panics") && text.contains("mode"));
    let errors = files.iter().filter_map(|(text, path)| {
        let value = text.lines().find_map(|it| it.strip_prefix("mode = "));
        let lists = [("odd_a", r#""A" "C""#), ("odd_b", r#""B" "C""#)];
        let list = lists.iter().find(|(name, _)| text.contains(name));
        let summary = match (value, list) {
            (None, _) => "Unsupported argument".to_owned(),
            _ if panics => "Plugin did not respond".to_owned(),
            (Some(value), Some((_, list))) if !list.split(' ').any(|it| it == value) => {
                format!("expected rule.0.mode to be one of [{list}], got {value}")
            }
            _ => return None,
        };
        let range = json!({ "filename": path.file_name()?.to_str(), "start": { "line": 4 } });
        Some(json!({ "severity": "error", "summary": summary, "range": range }))
    });
    json!({ "diagnostics": Value::from_iter(errors) })
        .to_string()
        .into_bytes()
}

#[test]
fn a_shared_struct_has_the_loosest_rule_of_its_paths() {
    let (files, counts) = with_stand_in(&["a", "b"]);
    assert_has(
        &files,
        "a.rs",
        &[r#"#[tf(one_of = ["A", "C", "B"])] pub mode"#],
    );
    assert_eq!((counts.fields, counts.paths), (1, 2));
    assert_eq!(with_stand_in(&["a", "b", "free"]).1.fields, 0);
}

#[test]
fn a_panic_is_traced_to_its_type() {
    let (_, counts) = with_stand_in(&["a", "b", "free", "panics", "z"]);
    assert_eq!(counts.crashing, ["odd_panics"]);
}

#[test]
fn an_engine_that_validates_nothing_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let error = |output: &str| {
        let probed = crate::odd().generate_with_rules(folder.path(), || Ok(output.into()));
        probed.unwrap_err().to_string()
    };
    let missing =
        r#"{"diagnostics": [{"severity": "error", "summary": "Missing required provider"}]}"#;
    assert!(error(missing).contains("did not validate the probes: Missing required provider"));
    assert!(error("Usage: tofu").contains("not the output of `validate -json`"));
}
