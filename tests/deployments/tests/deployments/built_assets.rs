//! Assets that the program's own code makes.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use iac_core::prelude::*;
use iac_core::{AssetHandle, Finding, testing};
use iac_test_support::line_of;

use crate::project::Project;

/// An asset whose content is the number of builds so far.
fn counted(scope: &Scope, key: &str, builds: &Arc<AtomicUsize>) -> AssetHandle {
    let (builds, file) = (builds.clone(), format!("{key}.txt"));
    scope.built_asset(key, key, move |root| {
        let count = builds.fetch_add(1, Ordering::SeqCst) + 1;
        fs::write(root.join(&file), count.to_string()).unwrap();
        Ok(Asset::file(&file))
    })
}

#[test]
fn only_a_synthesis_builds_and_once_for_each_key() {
    let [project, _] = Project::pair();
    let (app, builds) = (project.app(), Arc::default());
    let (dev, prod) = (app.stack("dev"), app.stack("prod"));
    for stack in [&dev, &prod] {
        stack.output("path", counted(stack, "code", &builds).path());
    }
    counted(&prod, "other", &builds);
    let copy = |stack: &str| {
        let folder = project.path(&format!("iac.out/stacks/{stack}/assets/code"));
        let versions = Vec::from_iter(fs::read_dir(folder).unwrap());
        assert_eq!(versions.len(), 1);
        fs::read_to_string(versions[0].as_ref().unwrap().path().join("code.txt")).unwrap()
    };

    testing::inspect(&dev, |tree| tree.assert_no_warnings());
    assert!(dev.to_hcl().unwrap().contains("assets/code/unbuilt"));
    assert_eq!(builds.load(Ordering::SeqCst), 0);

    app.synth().unwrap();
    assert_eq!([copy("dev"), copy("prod")], ["1", "1"]);
    app.synth().unwrap();
    assert_eq!([copy("dev"), copy("prod")], ["3", "3"]);
    assert!(dev.to_hcl().unwrap().contains("assets/code/unbuilt"));
}

#[test]
fn another_mistake_is_reported_before_any_build() {
    let [project, _] = Project::pair();
    let (app, builds) = (project.app(), Arc::default());
    let stack = app.stack("main");
    counted(&stack, "code", &builds);
    stack.error("a mistake");
    assert_eq!(app.synth().unwrap_err().diagnostics().len(), 1);
    assert_eq!(builds.load(Ordering::SeqCst), 0);
}

#[test]
fn a_failed_build_is_an_error_at_its_line_and_writes_nothing() {
    let [project, _] = Project::pair();
    let app = project.app();
    let stack = app.stack("main");
    let fail = |_: &std::path::Path| Err(Finding::warning("no-tool", "no tool").remedy("get it"));
    let line = line_of!(stack.built_asset("code", "code", fail));
    stack.allow("no-tool");

    let error = app.synth().unwrap_err();
    let found = &error.diagnostics()[0];
    assert_eq!(
        (found.code(), found.path(), found.remedy()),
        ("no-tool", "main/code", "get it")
    );
    assert_eq!(found.location().line(), line);
    assert!(!project.path("iac.out").exists());
}
