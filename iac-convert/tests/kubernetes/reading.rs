//! What is read as kubectl reads it, and what is refused.

use std::fs;

use iac_test_support::Cluster;

use crate::{POD, SETTINGS, UNKNOWN, assert_refused, differences, read, read_all};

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
