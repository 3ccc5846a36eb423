//! Converts every Terraform folder under a folder of projects, builds the programs and proves them.
//!
//! `cargo bench -p iac-convert --bench corpus -- FOLDER [--only TEXT] [--lint] [--no-build]`
//!
//! Each folder is a root of its own. The engine validates it first, with the pinned providers and
//! without its backend. All work, and each verdict, is kept in `target/corpus`.

mod build;
mod report;
mod source;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use iac_convert::{Catalog, Program, Project, Schemas};
use iac_test_support::target_directory;

/// A folder that was converted.
pub struct Converted {
    /// From the folder of projects.
    folder: String,
    /// Its program's name.
    name: String,
    catalog: Catalog,
    program: Program,
}

fn main() -> ExitCode {
    let words: Vec<String> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let Some(projects) = words.first().map(PathBuf::from) else {
        eprintln!("give a folder of projects");
        return ExitCode::FAILURE;
    };
    let has = |flag: &str| words.iter().any(|it| it == flag);
    let only = words
        .iter()
        .skip_while(|it| *it != "--only")
        .nth(1)
        .map_or("", |it| it);
    let work = target_directory().join("corpus");
    fs::create_dir_all(&work).expect("create the work folder");

    let mut folders = source::valid_folders(&projects, &work);
    folders.retain(|it| only.split(',').any(|part| it.contains(part)));
    let schemas = Schemas::new(&source::Pinned);
    let (mut converted, mut failures) = (Vec::new(), Vec::new());
    for folder in &folders {
        match convert(&projects, folder, &schemas) {
            Ok(done) => converted.push(done),
            Err(error) => failures.push((folder.clone(), format!("refused: {error}"))),
        }
    }
    build::write(&mut converted, &work);
    if !has("--no-build") {
        failures.extend(build::prove(&converted, &work, has("--lint")));
    }
    failures
        .iter()
        .for_each(|(folder, cause)| println!("{folder}: {cause}\n"));
    report::print(&folders, &converted, &failures, !has("--no-build"));
    ExitCode::SUCCESS
}

fn convert(projects: &Path, folder: &str, schemas: &Schemas) -> iac_convert::Result<Converted> {
    let project = Project::read(&projects.join(folder), &[String::new()], true, false)?;
    let catalog = Catalog::new(project, schemas)?;
    let name = format!(
        "c-{}",
        folder
            .replace(|it: char| !it.is_ascii_alphanumeric(), "-")
            .to_lowercase()
    );
    Ok(Converted {
        folder: folder.to_owned(),
        name,
        program: catalog.translate()?,
        catalog,
    })
}
