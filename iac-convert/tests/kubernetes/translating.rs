//! The Rust that is written, with its notes and fallbacks.

use iac_convert::{FallbackKind, Program};

use crate::{POD, SETTINGS, UNKNOWN, read, read_all};

/// `parts` are in the file in this order, whatever the white space.
#[track_caller]
fn assert_in_order(program: &Program, file: &str, parts: &[&str]) {
    let squeeze = |text: &str| String::from_iter(text.split_whitespace());
    let text = &program.files[file];
    let mut rest = squeeze(text);
    for part in parts {
        let found = rest.find(&squeeze(part));
        rest = rest.split_off(found.unwrap_or_else(|| panic!("no `{part}` in:\n{text}")));
    }
}

#[test]
fn what_the_provider_cannot_take_is_changed_with_a_note() {
    let text = "\
apiVersion: v1
kind: Service
metadata:
  name: a
  uid: '1'
spec:
  selector:
status: {loadBalancer: {}}
---
apiVersion: v1
kind: Namespace
metadata: {name: b, namespace: c}
---
{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}
";
    let manifests = read(text);
    let notes = manifests.notes().iter();
    assert_eq!(
        Vec::from_iter(notes.map(|it| (it.place.line, &*it.message))),
        [
            (
                3,
                "this Service names no namespace, so it is put in `default`"
            ),
            (5, "`metadata.uid` is left out, since the server writes it"),
            (7, "`spec.selector` is left out, since it is null"),
            (8, "`status` is left out, since the server writes it"),
            (
                12,
                "`metadata.namespace` is left out, since no Namespace has one"
            ),
            (
                14,
                "Thing a names no namespace; the provider needs one if its kind has them"
            ),
        ]
    );
    let parts = [
        r#"m.name("a").namespace("default")).spec(|s| s)"#,
        r#"m.name("b"))"#,
    ];
    assert_in_order(&manifests.translate(), "src/app.rs", &parts);
}

#[test]
fn what_has_no_type_is_listed_with_its_line() {
    let pod = POD
        .replace("args:", "argz:")
        .replace("containerPort", "hostPort");
    let program = read(&format!("{pod}---\n{UNKNOWN}spec: {{a: 1}}")).translate();
    assert_eq!(
        Vec::from_iter(program.fallbacks.iter().map(|it| (it.place.line, it.kind))),
        [
            (7, FallbackKind::Override),
            (8, FallbackKind::Cast),
            (14, FallbackKind::Cast)
        ]
    );
    let parts = [
        r#".put_ports(value!([{ "hostPort": 80 }]).untyped())"#,
        r#".add_override("manifest.spec.containers[0].argz", value!(["one", "two"]))"#,
        r#".spec(value!({ "a": 1 }))"#,
    ];
    assert_in_order(&program, "src/app.rs", &parts);
}

#[test]
fn comments_stay_with_their_lines() {
    let text = r##"# one
apiVersion: v1 # two
kind: ConfigMap
metadata:
  # three
  name: a
  namespace: b # four
data:
  é: &é !!str "é \" # text" # five
  single: 'it''s # text\' # five and a half
  script: | # six
    # text
  # seven
  url: a#text
# eight
---
# nine
apiVersion: v1
kind: List
items:
  # ten
  - apiVersion: example.com/v1
    kind: Thing
    metadata: {name: a}
    spec:
      - 1 # eleven
    status: {} # twelve
"##;
    let program = read(text).translate();
    let parts = [
        "// one // two stack.add(",
        "// three .name(",
        "// four .namespace(",
        r##"// five ("é", r#"é " # text"#)"##,
        r#"// five and a half ("single", r"it's # text\")"#,
        r##"// six ("script", "# text\n")"##,
        r#"// seven ("url", "a#text")"#,
        "; // eight",
        "// nine // ten stack.add(",
        "// eleven 1",
        "; // twelve",
    ];
    assert_in_order(&program, "src/app.rs", &parts);
    assert_eq!(program.files["src/app.rs"].matches("// ").count(), 13);
}

#[test]
fn a_folder_gives_a_module_for_each_file_and_the_features_that_they_need() {
    let roles = r#"{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleList",
        "items": [{"metadata": {"name": "a", "namespace": "b"}}]}"#;
    let marked = format!("\u{feff}{}", POD.replace('\n', "\r\n"));
    let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let manifests = read_all(&[
        ("app.yml", SETTINGS.as_bytes()),
        ("deep/app.YAML", &wide),
        (
            "b/01-namespace.yaml",
            b"{apiVersion: v1, kind: Namespace, metadata: {name: b}}",
        ),
        ("nothing.yaml", b"# Retired."),
        ("type.json", roles.as_bytes()),
        ("README.md", b"not: [yaml"),
        (".hidden.yaml", b"not: [yaml"),
        ("target/other.json", b"{}"),
    ]);
    let program = manifests.unwrap().translate();
    let files = ["app", "app_", "main", "namespace", "type"].map(|it| format!("src/{it}.rs"));
    assert!(
        program.files.keys().eq(&files),
        "{:?}",
        program.files.keys()
    );
    assert_eq!(program.providers["kubernetes"], ["core", "rbac"].into());
    let parts = [
        "stack.depends_on(&setup)",
        "namespace::add_to(&setup)",
        "// Retired.",
        "r#type::add_to(&stack)",
    ];
    assert_in_order(&program, "src/main.rs", &parts);
}
