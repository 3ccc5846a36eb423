//! Reading, translating and comparing manifests, as far as that needs no build.

mod comparing;
mod reading;
mod translating;

use std::fs;

use iac_convert::Manifests;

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
