//! What a module's folder becomes.

use std::fs;

use iac_codegen::{Files, ModuleGenerator, Result};

use crate::{assert_has, utf16};

fn generate(files: &[(&str, &[u8])]) -> Result<Files> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let module = ModuleGenerator::from_folder(&folder)?;
    module.name("x").source("./x").generate()
}

#[test]
fn variables_are_fields_and_outputs_are_read_only() {
    let module = ModuleGenerator::from_folder("tests/terraform/fixtures/network/").unwrap();
    let pieces = [
        r#"source = "./tests/terraform/fixtures/network", outputs = NetworkOutputs"#,
        "/// What the network is called. /// /// Required. #[tf(required)] pub name: String",
        "#[tf(required, object)] pub subnets: Map<Subnets>",
        "#[tf(required)] pub index: Number",
        "pub tags: Option<Set<String>>",
        "pub r#type: Option<Any>",
        r#"#[tf(rename = "max-hosts")] pub max_hosts: Option<Number>"#,
        "#[tf(sensitive)] pub password: Option<String>",
        "#[tf(computed, sensitive)] pub password: iac_core::Untyped",
    ];
    assert_has(&module.generate().unwrap(), "mod.rs", &pieces);
}

#[test]
fn every_encoding_and_syntax_reads_the_same() {
    let hcl = "variable \"a\" {\n  type = list(string)\n}\n";
    let clean = generate(&[("a.tf", hcl.as_bytes())]).unwrap();
    let windows = format!("\u{feff}{}", hcl.replace('\n', "\r\n"));
    let json = br#"{"variable": [{"a": {"type": "list(string)"}}]}"#;
    for files in [
        &[("a.tf", windows.as_bytes())][..],
        &[("a.tf", &utf16(&windows, u16::to_le_bytes))],
        &[("a.tf.json", json)],
        &[("a.tf", b"variable \"b\" {}"), ("a.tofu", hcl.as_bytes())],
        &[("a.tf", hcl.as_bytes()), ("._a.tf", b"\x00\x05\x16")],
    ] {
        assert_eq!(generate(files).unwrap(), clean);
    }
}

#[test]
fn what_the_engines_accept_around_the_variables_is_read() {
    let hcl = "variable \"a\" {\n  type = object({ b = bool, b = string })\n}\n\
               locals {\n  c = { for k in [1] : k => k == 1 ? \"one\" :\n \"many\" }\n  d = { e = 1, e = 2 }\n}";
    let files = generate(&[("a.tf", hcl.as_bytes())]).unwrap();
    assert_has(&files, "mod.rs", &["pub b: String"]);
}

#[test]
fn a_mistake_is_reported_with_its_file_and_line() {
    let twice = b"variable \"a\" {}\nvariable \"a\" {}";
    let misspelt = b"\nvariable \"a\" { type = list(strng) }";
    for (name, text, cause) in [
        ("a.txt", &b""[..], "has no .tf or .tofu file"),
        ("a.tf", b"\n\nvariable \"a\" { = }", "a.tf:3: "),
        ("a.tf", twice, "a.tf:2: variable `a`: already declared at"),
        (
            "a.tf",
            misspelt,
            "a.tf:2: variable `a`: `strng` is not a type",
        ),
        ("a.tf.json", b"{", "a.tf.json: this is not JSON"),
        ("override.tf", twice, "none to override"),
    ] {
        let error = generate(&[(name, text)]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_absolute_folder_needs_a_source() {
    let folder = fs::canonicalize("tests/terraform/fixtures/network").unwrap();
    let module = ModuleGenerator::from_folder(folder).unwrap();
    let error = module.generate().unwrap_err().to_string();
    assert!(error.contains("absolute path"), "{error}");
}
