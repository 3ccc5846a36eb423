//! `iac.lock`: what it remembers, what it warns of, and what it makes of a damaged file.

mod damage;
mod facts;
mod warnings;

use std::fs;
use std::panic::Location;
use std::path::PathBuf;

use iac_core::Synthesis;
use iac_core::manifest::History;
use iac_core::prelude::*;
use tempfile::TempDir;

use crate::project::Project;

const HEADING: &str = "\
# Written by iac; commit it. It remembers where state was and what was protected.
# In a merge or a revert, keep the lines of both sides.
format 1
";

/// A checkout, in which one version of the program is synthesized after another.
struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn try_synth(&self, build: impl FnOnce(&App)) -> iac_core::Result<Synthesis> {
        let app = App::new().root(self.0.path());
        build(&app);
        app.synth()
    }

    /// An app as in a fresh clone, where only the ledger knows the past.
    fn fresh_app(&self) -> App {
        let _ = fs::remove_dir_all(self.path("iac.out"));
        App::new().root(self.0.path())
    }

    #[track_caller]
    fn synth_app(&self, build: impl FnOnce(&App)) -> Synthesis {
        let app = self.fresh_app();
        build(&app);
        app.synth().unwrap()
    }

    #[track_caller]
    fn synth(&self, build: impl FnOnce(&Stack)) -> Synthesis {
        let app = self.fresh_app();
        build(&app.stack("main"));
        app.synth().unwrap()
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path("iac.lock")).unwrap()
    }

    #[track_caller]
    fn assert_facts(&self, facts: &[&str]) {
        let lines: String = facts.iter().map(|fact| format!("{fact}\n")).collect();
        assert_eq!(self.text(), format!("{HEADING}{lines}"));
    }
}

#[track_caller]
fn protect(scope: &Scope, id: &str) -> iac_core::TerraformDataHandle {
    let resource = scope.add(id, TerraformData::builder());
    resource.prevent_destroy();
    resource
}

#[track_caller]
fn in_bucket(stack: &Stack, key: &str) {
    stack.backend(backend::S3::builder().bucket("states").key(key));
}

fn history<'a>(synthesis: &'a Synthesis, stack: &str) -> &'a History {
    &synthesis.manifest().histories[stack]
}

/// Asserts that there is one warning, of `stack` and at a line of these tests, that says all of `texts`.
#[track_caller]
fn assert_warns(synthesis: &Synthesis, stack: &str, texts: &[&str]) {
    let [warning] = synthesis.warnings() else {
        panic!("expected one warning: {:?}", synthesis.warnings())
    };
    assert_eq!(
        (warning.path(), warning.location().file()),
        (stack, Location::caller().file())
    );
    for text in texts {
        assert!(warning.to_string().contains(text), "`{text}`: {warning}");
    }
}
