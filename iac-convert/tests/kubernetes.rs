//! Reading, translating and comparing manifests, as far as that needs no build.

use std::fs;

use iac_convert::{FallbackKind, Manifests, Program};
use iac_test_support::Cluster;

const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: b}\n";
const UNKNOWN: &str = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n";
const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: a, namespace: b}
spec:
  containers:
    - name: web
      args: [one, two]
      ports: [{containerPort: 80}]
      resources:
        limits: {cpu: 0.5, memory: 1.5Gi}
      livenessProbe:
        tcpSocket: {port: 80}
";

/// Reads a folder of these files. An error names them from that folder.
fn read_all(files: &[(&str, &[u8])]) -> Result<Manifests, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let prefix = format!("{}/", folder.path().display());
    Manifests::read(&[folder.path().to_owned()]).map_err(|it| it.to_string().replace(&prefix, ""))
}

#[track_caller]
fn read(text: &str) -> Manifests {
    read_all(&[("app.yaml", text.as_bytes())]).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let error = read_all(&[("app.yaml", text.as_bytes())]).err();
    let error = error.unwrap_or_else(|| panic!("accepted, in place of: {expected}"));
    assert!(error.contains(expected), "{error}");
}

/// Each as its line and message.
fn differences(source: &str, produced: &str) -> Vec<String> {
    let found = read(source).compare(produced).unwrap();
    found
        .iter()
        .map(|it| format!("{}: {}", it.place.line, it.message))
        .collect()
}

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
fn scalars_keys_and_merges_are_read_as_kubectl_reads_them() {
    let text = format!(
        r#"{UNKNOWN}spec:
  numbers: [0644, 0o17, 0x1F, 0X1f, -0x1, 0b11, 1_000, 089, 00, -0, +1, 1e3, 1., .5, .5_0, -1.5E-7]
  large: [9223372036854775807, -9223372036854775808, 18446744073709551615, 1e30]
  flags: [y, Y, yes, Yes, YES, on, On, ON, true, True, n, N, no, NO, off, Off, FALSE]
  text: [yEs, oN, 1:30, 2001-01-01, =, 1e999, ._5, _1, 0x, 1.2.3, +, ., 1e, +inf, nan, 0x+1, "1", 'no']
  tagged: [!!str 1, !!str null, !!int "1", !!float 1, !!bool "yes"]
  keys: {{on: 1, 0644: 2, 1.5: 3, "off": 4, 1e3: 5}}
  base: &base {{a: 1, b: 2}}
  before: {{a: 9, <<: *base}}
  after: {{<<: *base, a: 9}}
  several: {{<<: [{{a: 3}}, *base]}}
  quoted: {{"<<": *base}}
  folded: >-
    one
    two # three
"#
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &text).unwrap();
    let path = file.path().to_str().unwrap();
    let unchanged = [
        "patch",
        "--local",
        "--type=merge",
        "-p={}",
        "-o=json",
        "-f",
        path,
    ];
    let json = Cluster::start().kubectl(&unchanged).success().stdout;
    assert_eq!(differences(&text, &json), [""; 0]);
}

#[test]
fn each_difference_has_its_line() {
    for (old, new, expected) in [
        (
            "name: web",
            "name: db",
            r#"6: Pod b/a: `spec.containers[0].name` is "web", and "db" in the program"#,
        ),
        (
            "      args: [one, two]\n",
            "",
            "7: Pod b/a: the program lacks `spec.containers[0].args`",
        ),
        (
            "one, two",
            "one",
            "7: Pod b/a: the program lacks `spec.containers[0].args[1]`",
        ),
        (
            "one, two",
            "one, two, three",
            "7: Pod b/a: only the program has `spec.containers[0].args[2]`",
        ),
        (
            "spec:",
            "spec:\n  hostPID: true",
            "4: Pod b/a: only the program has `spec.hostPID`",
        ),
        (
            "0.5",
            "501m",
            r#"10: Pod b/a: `spec.containers[0].resources.limits.cpu` is 0.5, and "501m" in the program"#,
        ),
        (
            "{port: 80}",
            "{port: '80'}",
            r#"12: Pod b/a: `spec.containers[0].livenessProbe.tcpSocket.port` is 80, and "80" in the program"#,
        ),
        (
            "v1",
            "v2",
            "1: Pod b/a: `apiVersion` is v1, and v2 in the program",
        ),
        (POD, "", "1: Pod b/a: the program lacks it"),
        (
            POD,
            &format!("{POD}---\n{POD}"),
            "0: Pod b/a: only the program has it",
        ),
    ] {
        assert_eq!(differences(POD, &POD.replace(old, new)), [expected]);
    }
    assert_eq!(
        differences(POD, &POD.replace("one, two", "two, one")).len(),
        2
    );
}

#[test]
fn only_a_quantity_may_change_its_spelling() {
    let respelt = POD.replace("0.5", "500m").replace("1.5Gi", "1536Mi");
    assert_eq!(differences(POD, &respelt), [""; 0]);
    let data = |value| format!("{SETTINGS}data: {{size: {value}}}");
    assert_eq!(differences(&data("1.5Gi"), &data("1536Mi")).len(), 1);
}

#[test]
fn no_message_shows_a_secret() {
    let secret = |value| {
        format!(
            "{}stringData: {{key: {value}}}",
            SETTINGS.replace("ConfigMap", "Secret")
        )
    };
    let expected = "4: Secret b/a: `stringData.key` differs in the program";
    assert_eq!(differences(&secret("old"), &secret("new")), [expected]);
    assert_refused(
        &secret("1234"),
        "reads it as something else; put it in quotes",
    );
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

#[test]
fn a_mistake_is_refused_with_its_line() {
    let with = |more: &str| format!("{SETTINGS}{more}");
    for (text, expected) in [
        (
            with("data: {debug: yes}"),
            "app.yaml:4: `data.debug` must be text, and kubectl reads it as true; put it in quotes",
        ),
        (with("data: [a]"), "app.yaml:4: `data` must be a mapping"),
        (
            with("data: {a: b, a: c}"),
            "app.yaml:4: the key `a` is in this mapping twice",
        ),
        (
            with("data: {on: b, yes: c}"),
            "app.yaml:4: kubectl reads two keys here as `true`",
        ),
        (
            with("data: {1.10: a}"),
            "app.yaml:4: kubectl rewrites the key `1.10`",
        ),
        (
            with("data: {a: !!binary aGk=}"),
            "app.yaml:4: this cannot be read with the tag `!!binary`",
        ),
        (with("size: .inf"), "app.yaml:4: JSON has no number `.inf`"),
        (with("list: [1, null]"), "app.yaml:4: `list[1]` is null"),
        (
            with("---\nreplicas: 1"),
            "app.yaml:5: this has no `apiVersion`",
        ),
        (
            with(&format!("---\n{SETTINGS}")),
            "app.yaml:5: ConfigMap b/a is at app.yaml:1 too",
        ),
        (
            SETTINGS.replace("name: a", "generateName: a"),
            "app.yaml:1: this ConfigMap needs a `metadata.name`",
        ),
        (
            POD.replace("1.5Gi", "1.5GB"),
            "app.yaml:10: `spec.containers[0].resources.limits.memory` must be a quantity",
        ),
        (
            POD.replace("Port: 80", "Port: 3000000000"),
            "app.yaml:8: `spec.containers[0].ports[0].containerPort` must be a whole number of 32 bits",
        ),
        (
            "apiVersion: apps/v1\nkind: ControllerRevision\nmetadata: {name: a}".into(),
            "app.yaml:1: ControllerRevision default/a needs `revision`",
        ),
        (
            "apiVersion: v1\nkind: List\nitems: []\nspec: 1".into(),
            "app.yaml:4: a list of objects has no `spec`",
        ),
        (
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization".into(),
            "`kubectl kustomize`",
        ),
        (
            "resources: [app.yaml]".into(),
            "app.yaml:1: this has no `apiVersion`",
        ),
        ("# Nothing.".into(), "there is no Kubernetes object here"),
    ] {
        assert_refused(&text, expected);
    }
}

#[test]
fn helm_templates_are_refused_and_other_templates_are_not() {
    for template in [
        "data:\n  a: {{ .Values.a }}",
        "data:\n  a: \"{{ .Release.Name }}-a\"",
        "data:\n  a: b-{{- include \"name\" . }}",
        "{{- if .Values.a }}\ndata: {}\n{{- end }}",
    ] {
        assert_refused(
            &format!("{SETTINGS}{template}"),
            "render it with `helm template` first",
        );
    }
    let chart = read_all(&[
        ("chart/Chart.yaml", b"name: a"),
        ("chart/templates/a.yaml", SETTINGS.as_bytes()),
    ]);
    assert!(
        chart.is_err_and(|it| it.starts_with("chart/Chart.yaml: this belongs to a Helm chart"))
    );
    assert_eq!(
        read(&format!(
            "{SETTINGS}data: {{a: '{{{{ $labels.pod }}}} is down'}}"
        ))
        .count(),
        1
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth| format!("{UNKNOWN}spec: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read(&nested(60)).translate().files.len(), 3);
    assert_refused(
        &nested(61),
        "app.yaml:4: this is nested more than 60 levels deep",
    );
    assert_refused(&nested(100_000), "app.yaml:4: ");
    assert_refused(&"#".repeat((16 << 20) + 1), "the input is over 16 MiB");

    let repeated = format!(
        "{UNKNOWN}a: &a {}\nb: [{}]",
        "x".repeat(100_000),
        "*a,".repeat(400)
    );
    assert_refused(&repeated, "app.yaml:5: with aliases written out");
    let doubling = (1..40).map(|it| format!("a{it}: &a{it} [*a{0}, *a{0}]\n", it - 1));
    let doubling = format!("{UNKNOWN}a0: &a0 x\n{}", String::from_iter(doubling));
    assert_refused(&doubling, "stand for more than 1000000 values");
}
