//! Kubernetes manifests: the program for them, and the proof that a package has their objects.

use std::path::PathBuf;
use std::{env, fs};

use iac_convert::{Manifests, Program};
use iac_core::manifest::YAML_VARIABLE;

use crate::args::Build;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use crate::{cargo, synthesis};

/// The program for the manifests in these files and folders.
pub fn translate(paths: &[PathBuf]) -> Result<Program> {
    Ok(Manifests::read(paths).map_err(Failure::new)?.translate())
}

/// Runs the program of `build`, and fails unless its objects are those of the manifests.
pub fn prove(paths: &[PathBuf], build: &Build, screen: &Screen) -> Result<()> {
    let manifests = Manifests::read(paths).map_err(Failure::new)?;
    let yaml = yaml_of(build, screen)?;
    let differences = manifests.compare(&yaml).map_err(Failure::new)?;
    for note in manifests.notes() {
        screen.status(&ui::warning(&note.to_string(), None));
    }
    for difference in &differences {
        screen.status(&ui::error(&difference.to_string(), None));
    }
    if !differences.is_empty() {
        let places = counted(differences.len(), "place");
        return Err(Failure::new(format!(
            "the program differs from the manifests in {places}"
        )));
    }
    let objects = counted(manifests.count(), "object");
    screen.result(&format!(
        "The program gives the same {objects} as the manifests."
    ));
    Ok(())
}

/// It comes from an ordinary synthesis, so what is proved is what would be deployed.
fn yaml_of(build: &Build, screen: &Screen) -> Result<String> {
    let folder =
        tempfile::tempdir().map_err(|error| Failure::io("write to", &env::temp_dir(), error))?;
    let file = folder.path().join("objects.yaml");
    let mut program = cargo::run(build)?;
    program.env(YAML_VARIABLE, &file);
    synthesis::run(program, build.hcl, Some(screen))?;
    fs::read_to_string(&file).map_err(|error| {
        Failure::with_help(
            format!("the program wrote no YAML: {error}"),
            "update its iac-core to the version of cargo-iac",
        )
    })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
