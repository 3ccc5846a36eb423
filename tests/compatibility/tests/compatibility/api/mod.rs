//! The hand-written crates have lost nothing of a release's public API, and no crate a feature.
//!
//! Both sides are read from rustdoc's JSON, as one toolchain writes it.

mod facts;
mod names;
mod shape;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use iac_test_support::run;
use serde_json::Value;

use crate::tree::{RELEASES, TODAY, Tree, cargo, crate_in, entries, read_manifest, remove, write};
use facts::Api;
use names::Names;

const LIBRARIES: [&str; 5] = [
    "components/aws",
    "iac-codegen",
    "iac-core",
    "iac-derive",
    "iac-engine",
];

/// The folders of the hand-written crates that a release has.
fn libraries(release: &Tree) -> Vec<&'static str> {
    Vec::from_iter(
        LIBRARIES
            .into_iter()
            .filter(|it| release.root.join(it).exists()),
    )
}

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn the_released_api_is_whole() {
    for release in RELEASES.iter() {
        let folders = libraries(release);
        let lost = losses(&document(release, &folders), &document(&TODAY, &folders));
        let (name, list) = (&release.name, Vec::from_iter(lost).join("\n"));
        assert!(list.is_empty(), "the API of {name} is broken:\n{list}");
    }
}

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn the_released_features_are_there() {
    for release in RELEASES.iter() {
        let mut folders = entries(&release.root.join("providers"));
        folders.retain(|folder| folder.join("Cargo.toml").exists());
        folders.extend(
            libraries(release)
                .iter()
                .map(|name| release.root.join(name)),
        );
        for folder in folders {
            let path = folder.strip_prefix(&release.root).unwrap();
            let lost = &features(&folder) - &features(&TODAY.root.join(path));
            assert!(lost.is_empty(), "{} lost {lost:?}", path.display());
        }
    }
}

/// Each line of the fixture says what a change must be reported as, or else is harmless.
#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn the_comparison_tells_a_break_from_an_addition() {
    let source = include_str!("../../../fixtures/api.rs");
    let [old, new] = ["old", "new"].map(|side| {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path().join("sample.rs"), source);
        let mut rustdoc = std::process::Command::new(rustdoc());
        rustdoc.args(["sample.rs", "--edition=2024", "--cfg", side]);
        run(rustdoc.current_dir(&folder)).success();
        [read(&folder.path().join("doc/sample.json"))]
    });
    let marks = source.lines().filter_map(|line| line.split_once("// => "));
    let expected: BTreeSet<_> = marks.map(|(_, loss)| loss.to_owned()).collect();
    assert_eq!(losses(&old, &new), expected);
}

fn losses(released: &[Value], today: &[Value]) -> BTreeSet<String> {
    let old_names = Names::offered(released);
    let new_names = Names::following(today, &old_names);
    Api::of(released, &old_names).losses(&Api::of(today, &new_names))
}

/// Documents the crates as dependencies, which leaves the workspace's own `cargo doc` alone.
fn document(tree: &Tree, folders: &[&str]) -> Vec<Value> {
    let folder = tree.output("api");
    tree.write_package(&folder, "api", folders);
    let names = Vec::from_iter(folders.iter().map(|it| crate_in(it)));
    write(folder.join("src/lib.rs"), "");
    let output = folder.join("target");
    remove(&output);
    run(cargo(&folder, &output)
        .env("RUSTDOC", rustdoc())
        .args(["doc", "--no-deps"])
        .args(names.iter().map(|name| format!("--package={name}"))))
    .success();
    let file = |name: &str| output.join(format!("doc/{}.json", name.replace('-', "_")));
    names.iter().map(|name| read(&file(name))).collect()
}

fn rustdoc() -> &'static str {
    concat!(env!("CARGO_MANIFEST_DIR"), "/rustdoc-json")
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The names of a package's features, and `a/b` for each feature `b` that `a` turns on.
fn features(package: &Path) -> BTreeSet<String> {
    let manifest = read_manifest(package);
    let Some(table) = manifest.get("features") else {
        return BTreeSet::new();
    };
    let mut all = BTreeSet::new();
    for name in table.as_table().unwrap().keys() {
        all.insert(name.clone());
        let mut pending = vec![name.as_str()];
        while let Some(feature) = pending.pop() {
            let implied = table[feature].as_array().unwrap().iter();
            for other in implied.filter_map(toml::Value::as_str) {
                if table.get(other).is_some() && all.insert(format!("{name}/{other}")) {
                    pending.push(other);
                }
            }
        }
    }
    all
}
