//! CRD files as people have them.

use iac_codegen::{Files, KubernetesGenerator};
use serde_json::json;

use crate::BACKUP_CRD;

const HEAD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Note}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
";

pub fn files(text: impl AsRef<[u8]>) -> Result<Files, String> {
    let generator = KubernetesGenerator::new().source("crd.yaml", text.as_ref());
    generator
        .and_then(|it| it.generate())
        .map_err(|error| error.to_string())
}

pub fn clean() -> Files {
    files(BACKUP_CRD).unwrap()
}

/// A CRD whose properties start on line 12.
fn with_properties(lines: &[&str]) -> String {
    let lines = lines.iter().map(|line| format!("            {line}\n"));
    HEAD.to_owned() + &lines.collect::<String>()
}

#[test]
fn the_checked_in_module_is_what_the_generator_writes() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kubernetes/crds");
    assert_eq!(
        clean().differences(folder).unwrap(),
        [""; 0].map(std::path::PathBuf::from)
    );
    let files = clean();
    let paths: Vec<_> = files
        .iter()
        .map(|(path, _)| path.rsplit('/').next().unwrap())
        .collect();
    assert_eq!(paths, ["mod.rs", "mod.rs", "v1.rs", "v1beta1.rs"]);
}

#[test]
fn a_schemas_limits_become_rules() {
    let module = |lines: &[&str]| {
        let files = files(with_properties(lines)).unwrap();
        files.get("example_com/v1.rs").unwrap().to_owned()
    };
    for (schema, attribute) in [
        (
            "{type: string, enum: [b, a, null]}",
            r#"one_of = ["b", "a"]"#,
        ),
        ("{type: integer, enum: [1, 3]}", "one_of = [1, 3]"),
        (
            "{type: integer, maximum: 5, exclusiveMaximum: true}",
            "range = ..=4",
        ),
        (
            "{type: number, minimum: -1, maximum: 0.5, exclusiveMaximum: true}",
            "range = -1..=0.5",
        ),
        (
            "{type: string, minLength: 0, maxLength: 9}",
            "length = ..=9",
        ),
        (
            "{type: array, items: {type: string, format: cidr}}",
            r#"format = "cidr""#,
        ),
        (
            "{type: object, additionalProperties: {type: integer, minimum: 1}}",
            "range = 1..",
        ),
    ] {
        let module = module(&[&format!("a: {schema}")]);
        assert!(module.contains(&format!("#[tf({attribute})]")), "{module}");
    }

    // Objects that differ only in their limits share a struct, which allows what either does.
    let object =
        |max| format!("{{type: object, properties: {{n: {{type: integer, maximum: {max}}}}}}}");
    let shared = module(&[&format!("a: {}", object(1)), &format!("b: {}", object(7))]);
    assert!(
        shared.contains("NoteA as NoteB") && shared.contains("range = ..=7"),
        "{shared}"
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {kind: b}\n";
    let in_list: String = BACKUP_CRD
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect();
    let utf16 = format!("\u{feff}{BACKUP_CRD}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(files(utf16).unwrap(), clean());
    for text in [
        format!("\u{feff}{}", BACKUP_CRD.replace('\n', "\r\n")),
        format!("# A comment\n---\n---\n{other}---\n{BACKUP_CRD}...\n---\n{other}---\n# The end"),
        format!("{BACKUP_CRD}---\n{BACKUP_CRD}"),
        format!("{other}---\n\u{feff}{BACKUP_CRD}"),
        format!("apiVersion: v1\nkind: List\nitems:\n  -\n{in_list}"),
        BACKUP_CRD.replace('\n', "  # why\n\n"),
        BACKUP_CRD
            .replace(": true", ": True")
            .replace("served: false", "served: no"),
        BACKUP_CRD.trim_end().to_owned(),
    ] {
        assert_eq!(files(&text).unwrap(), clean(), "{text}");
    }
}

#[test]
fn json_and_anchors_read_like_plain_yaml() {
    let property = json!({"type": "string", "description": "🗄"});
    let schema = json!({"type": "object", "properties": {"a": property, "b": property}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Note"}, "versions": [
            {"name": "v1", "schema": {"openAPIV3Schema": schema}},
        ]},
    });
    let first = "a: &text {type: string, description: 🗄}";
    let plain = files(with_properties(&[
        first,
        "b: {type: string, description: 🗄}",
    ]))
    .unwrap();
    for text in [
        crd.to_string(),
        format!("{crd:#}")
            .replace("  ", "\t")
            .replace('🗄', "\\ud83d\\uddc4"),
        format!("{{\"kind\": \"Namespace\"}}\n{crd:#}"),
        format!("{crd}\n---\n{crd}"),
        with_properties(&[first, "b: *text"]),
        with_properties(&[first, "b: {<<: *text}"]),
    ] {
        assert_eq!(files(&text).unwrap(), plain, "{text}");
    }
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    let second = |line: &str| with_properties(&["a: {type: string}", line]);
    let bomb: String = (0..40)
        .map(|n| format!("a{}: &a{0} [*a{n}, *a{n}]\n", n + 1))
        .collect();
    let twice = format!(
        "{}---\n{}",
        second("b: {type: string}"),
        second("b: {type: number}")
    );
    for (text, expected) in [
        (
            second("b: {type: text}"),
            "crd.yaml:13: `text` is not a type",
        ),
        (
            second("b: {description: c}"),
            "crd.yaml:13: this schema needs a `type`",
        ),
        (
            second("b: {type: array}"),
            "crd.yaml:13: `items` is missing",
        ),
        (
            second("b: string"),
            "crd.yaml:13: a schema must be a mapping",
        ),
        (
            second("b: {type: object, required: c}"),
            "crd.yaml:13: `required` must be a list",
        ),
        (
            second("b: {$ref: c}"),
            "crd.yaml:13: a CRD cannot use `$ref`",
        ),
        (
            second("a: {type: string}"),
            "crd.yaml:13: the key `a` is in this mapping twice",
        ),
        (second("b: c: d"), "crd.yaml:13: this is not valid YAML"),
        (
            second("b: {{ .Values.b }}"),
            "render it with `helm template`",
        ),
        (
            second("b: &b {items: *b}"),
            "crd.yaml:13: this alias is inside",
        ),
        (
            second(&format!("b: {}", "[".repeat(200) + &"]".repeat(200))),
            "crd.yaml:13: this is nested more",
        ),
        (format!("a0: &a0 a\n{bomb}"), "stand for more than"),
        (
            twice,
            "crd.yaml:21: `Note` in v1 differs from its definition at crd.yaml:7",
        ),
        (
            HEAD.replace("  group: example.com\n", ""),
            "crd.yaml:3: `group` is missing",
        ),
        (
            HEAD.replace("k8s.io/v1", "k8s.io/v1beta1"),
            "crd.yaml:1: a CRD must be",
        ),
        (
            HEAD.replace("Definition", "Defintion"),
            "crd.yaml:2: expected `kind: ",
        ),
        (
            "{\n\"kind\": \"CustomResourceDefinition\",\n\"spec\": {\n}}".into(),
            "crd.yaml:3: `group` is missing",
        ),
        (
            "{\n\"kind\": [1,\n2".into(),
            "crd.yaml:3: the JSON is truncated",
        ),
        (
            "kind: Namespace".into(),
            "no served Kubernetes kind is defined in [crd.yaml]",
        ),
        (
            String::new(),
            "no served Kubernetes kind is defined in [crd.yaml]",
        ),
    ] {
        let error = files(&text).unwrap_err();
        assert!(error.contains(expected), "`{expected}` is not in: {error}");
    }
}
