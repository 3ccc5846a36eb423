//! A Terraform project: written as Rust, proved, and only then put aside.

use std::path::{Path, PathBuf};
use std::{env, fs};

use iac_convert::{Catalog, Project, Schemas};

use super::{build_of, copy, package_files, refuse_taken, write_missing};
use crate::args::Convert;
use crate::failure::{Failure, Result};
use crate::fetch::Fetcher;
use crate::originals::{FOLDER, Record, Stage};
use crate::ui::{self, Screen};
use crate::{cargo, session, synthesis};

/// More differences than this are only counted.
const MOST_SHOWN: usize = 50;

pub fn convert(args: &Convert, screen: &Screen) -> Result<()> {
    let engine = match engine_of_lock_file(&args.paths).filter(|_| !args.check) {
        None => session::engine(args.engine.as_ref())?,
        usual => session::engine_or(args.engine.as_ref(), usual)?,
    };
    let is_tofu = engine.version()?.starts_with("OpenTofu");
    let fetcher = Fetcher::new(engine);
    let schemas = Schemas::new(&fetcher);
    let mut root =
        env::current_dir().map_err(|error| Failure::io("read", Path::new("."), error))?;
    if args.check {
        let root = args
            .out
            .clone()
            .or_else(|| cargo::nearest_folder_with(&Record::path(Path::new(""))))
            .unwrap_or(root);
        return check(&root, &schemas, screen);
    }
    let folders = folders(&root, &args.paths)?;
    if let Some(out) = &args.out {
        root = copy::without_state(
            &Project::read(&root, &folders, is_tofu, args.keep_modules)?,
            &root,
            out,
            screen,
        )?;
    }
    let earlier = Record::read(&root)?;
    let (record, catalog) = match earlier {
        Some(record) if record.stage == Stage::Done => {
            return Err(match folders.iter().find(|it| !record.has_stack(it)) {
                Some(new) if !new.is_empty() => Failure::with_help(
                    format!("this package is converted already, and ./{new} cannot join it"),
                    "run `cargo iac convert` inside that folder, which makes it a package of its own",
                ),
                _ => Failure::with_help(
                    "this project is converted already",
                    "`cargo iac convert --check` compares it with the originals again",
                ),
            });
        }
        Some(record) if record.stage == Stage::Copied => {
            let catalog = Catalog::new(record.originals(&root)?, &schemas)?;
            (record, catalog)
        }
        _ => {
            let catalog = Catalog::new(
                Project::read(&root, &folders, is_tofu, args.keep_modules)?,
                &schemas,
            )?;
            for (summary, help) in catalog.project().cautions() {
                screen.status(&ui::warning(&summary, Some(help)));
            }
            let record = Record::new(folders, catalog.project(), is_tofu);
            let files = package_files(catalog.translate()?, &root, args, screen)?;
            if earlier.is_none() {
                refuse_taken(&root, &files)?;
            }
            record.write(&root)?;
            write_missing(&root, &files)?;
            (record, catalog)
        }
    };

    let written = prove_apart(&root, &catalog, screen).inspect_err(|_| {
        screen.status(&ui::warning(
            "the project is still HCL, as it was",
            Some(&format!("mend the Rust and run this again; to start anew, delete {FOLDER} and what was written in Cargo.toml and src")),
        ));
    })?;
    record.put_aside(&root, catalog.project(), &written.project)?;
    synthesis::synthesize(&build_of(&root), screen)?;
    let (files, place) = (
        catalog.project().files().len(),
        if args.out.is_some() {
            root.join(FOLDER)
        } else {
            FOLDER.into()
        },
    );
    let next = match args.out {
        Some(_) => format!(
            "The copy has no local state. To see its plan, run this in {}:",
            root.display()
        ),
        None => "To see that nothing changes:".to_owned(),
    };
    screen.result(&format!(
        "The program says all that the originals do. {} now in {}.\n\n{next}\n\n    cargo iac plan{}",
        if files == 1 { "The one file is".to_owned() } else { format!("Their {files} files are") },
        place.display(),
        if written.project.stacks().len() > 1 { " --all" } else { "" },
    ));
    Ok(())
}

/// An engine names itself in the first line of the lock file that it writes.
fn engine_of_lock_file(paths: &[PathBuf]) -> Option<&'static str> {
    let folder = paths.first().map_or(Path::new("."), PathBuf::as_path);
    let text = fs::read_to_string(folder.join(".terraform.lock.hcl")).ok()?;
    let first = text.lines().next()?;
    ["tofu", "terraform"]
        .into_iter()
        .find(|it| first.contains(&format!("\"{it} init\"")))
}

fn check(root: &Path, schemas: &Schemas, screen: &Screen) -> Result<()> {
    let none = || {
        Failure::with_help(
            format!("there is no {FOLDER} here or above"),
            "`cargo iac convert` keeps the originals there",
        )
    };
    let record = Record::read(root)?.ok_or_else(none)?;
    let catalog = Catalog::new(record.originals(root)?, schemas)?;
    match record.stage {
        Stage::Done => {
            let project = synthesis::synthesize(&build_of(root), screen)?;
            compare(&catalog, &project, screen)?;
            if !record.edited(root).is_empty() {
                record.accept(root, catalog.project())?;
                screen.status(&format!("{FOLDER}/conversion.json has changed; commit it"));
            }
        }
        _ => drop(prove_apart(root, &catalog, screen)?),
    }
    screen.result("The program says all that the originals do.");
    Ok(())
}

/// The root folders, from `root`. A file stands for its folder, as `cdk.tf.json` does.
fn folders(root: &Path, paths: &[PathBuf]) -> Result<Vec<String>> {
    let real =
        |path: &Path| fs::canonicalize(path).map_err(|error| Failure::io("read", path, error));
    let (root, mut found) = (real(root)?, Vec::new());
    for path in paths
        .iter()
        .map(PathBuf::as_path)
        .chain(paths.is_empty().then_some(Path::new(".")))
    {
        let folder = real(if path.is_file() {
            path.parent()
                .filter(|it| it.is_dir())
                .unwrap_or(Path::new("."))
        } else {
            path
        })?;
        let inside = folder
            .strip_prefix(&root)
            .ok()
            .and_then(Path::to_str)
            .ok_or_else(|| {
                Failure::with_help(
                    format!("{} is not inside this folder", path.display()),
                    "run this where the package is to be, above all its stacks",
                )
            })?;
        let inside = inside.replace(std::path::MAIN_SEPARATOR, "/");
        found.extend((!found.contains(&inside)).then_some(inside));
    }
    Ok(found)
}

/// A synthesis in a temporary root.
struct Apart {
    project: iac_engine::Project,
    _root: tempfile::TempDir,
}

/// Nothing is written beside the originals, which the engine would then read twice.
fn prove_apart(root: &Path, catalog: &Catalog, screen: &Screen) -> Result<Apart> {
    let scratch =
        tempfile::tempdir().map_err(|error| Failure::io("write to", &env::temp_dir(), error))?;
    let mut program = cargo::run(&build_of(root))?;
    program.env("IAC_ROOT", scratch.path());
    let project = synthesis::run(program, false, None)?;
    compare(catalog, &project, screen)?;
    Ok(Apart {
        project,
        _root: scratch,
    })
}

fn compare(catalog: &Catalog, written: &iac_engine::Project, screen: &Screen) -> Result<()> {
    // A folder may still hold what an earlier version of the program wrote.
    let manifest = synthesis::manifest_of(written)?;
    let entries = || {
        manifest
            .stacks
            .iter()
            .filter(|it| !it.removed)
            .chain(&manifest.modules)
    };
    for folder in catalog.project().folders() {
        if entries().all(|it| it.folder(written.root()) != written.root().join(folder)) {
            return Err(Failure::new(format!(
                "the program no longer writes a configuration to ./{folder}"
            )));
        }
    }
    let differences = catalog.compare(written.root())?;
    differences
        .iter()
        .take(MOST_SHOWN)
        .for_each(|it| screen.status(&written.mask(&it.to_string())));
    match differences.len() {
        0 => Ok(()),
        1 => Err(Failure::new(
            "the program differs from the originals in 1 place",
        )),
        count => Err(Failure::new(format!(
            "the program differs from the originals in {count} places"
        ))),
    }
}
