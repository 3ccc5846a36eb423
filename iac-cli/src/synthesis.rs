//! Runs the user's program, and finds what it wrote.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use iac_core::manifest::{
    DENY_WARNINGS_VARIABLE, DIAGNOSTICS_VARIABLE, FILE_NAME, LEDGER_FILE, LISTING_VARIABLE,
    Manifest, OUT_DIRECTORY, RECEIPT_VARIABLE, REVISIONS_VARIABLE,
};
use iac_engine::Project;
use tempfile::NamedTempFile;

use crate::args::{Build, Program};
use crate::cargo::{self, nearest_folder_with, package_folder};
use crate::failure::{Failure, Result};
use crate::ui::Screen;

/// The project, after running the program unless that is skipped.
pub fn open(program: &Program, screen: &Screen) -> Result<Project> {
    match program.skip_synth {
        true => as_it_is(),
        false => synthesize(&program.build, screen),
    }
}

/// The same without building any asset. The project is then only good for listing its stacks.
pub fn open_to_list(program: &Program, screen: &Screen) -> Result<Project> {
    if program.skip_synth {
        return as_it_is();
    }
    let listing = scratch_file()?;
    let mut command = command(&program.build)?;
    command.env(LISTING_VARIABLE, listing.path());
    let (root, revisions) = execute(command, program.build.hcl, Some(screen))?;
    // A program with nothing to build has written `iac.out` instead.
    match serde_json::from_reader(BufReader::new(listing)) {
        Ok(manifest) => Ok(Project::of_manifest(root, manifest)),
        Err(_) => as_synthesized(Project::open(root)?, revisions.path()),
    }
}

fn as_it_is() -> Result<Project> {
    let manifest = Path::new(OUT_DIRECTORY).join(FILE_NAME);
    let root = root_from_environment().or_else(|| nearest_folder_with(&manifest));
    let root = root.ok_or_else(|| {
        Failure::with_help(
            format!("there is no {} here or above", manifest.display()),
            "leave out --skip-synth, or bring iac.out from the job that ran `cargo iac synth`",
        )
    })?;
    Ok(Project::open(root)?)
}

/// Runs the program. It says where it wrote, so an old `iac.out` is never taken for its work.
pub fn synthesize(build: &Build, screen: &Screen) -> Result<Project> {
    run(command(build)?, build.hcl, Some(screen))
}

fn command(build: &Build) -> Result<Command> {
    let mut program = cargo::run(build)?;
    program.envs(build.deny_warnings.then_some((DENY_WARNINGS_VARIABLE, "1")));
    Ok(program)
}

fn scratch_file() -> Result<NamedTempFile> {
    NamedTempFile::new().map_err(|error| Failure::io("write to", &env::temp_dir(), error))
}

/// Only the program in the user's work tree has a `screen` to speak of its ledger on.
pub fn run(program: Command, is_hcl: bool, screen: Option<&Screen>) -> Result<Project> {
    let (root, revisions) = execute(program, is_hcl, screen)?;
    as_synthesized(Project::open(root)?, revisions.path())
}

/// The root that the program names, and the file with the revisions that it wrote.
fn execute(
    mut program: Command,
    is_hcl: bool,
    screen: Option<&Screen>,
) -> Result<(PathBuf, NamedTempFile)> {
    let (receipt, revisions, diagnostics) = (scratch_file()?, scratch_file()?, scratch_file()?);
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let started = modified(receipt.path());
    program.env(RECEIPT_VARIABLE, receipt.path());
    program.env(REVISIONS_VARIABLE, revisions.path());
    program.env(DIAGNOSTICS_VARIABLE, diagnostics.path());
    program.envs(is_hcl.then_some(("IAC_FORMAT", "hcl")));
    let cannot_run = |error: io::Error| {
        Failure::with_help(
            format!("cannot run cargo: {error}"),
            "install Rust, or pass --skip-synth to use iac.out as it is",
        )
    };
    let mut child = program.stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
    let mut built = false;
    if let Some(mut stdout) = child.stdout.take().map(BufReader::new) {
        built = cargo::build_succeeds(&mut stdout);
        // What the program prints must not mix with this command's own result.
        let _ = io::copy(&mut stdout, &mut io::stderr());
    }
    let status = child.wait().map_err(cannot_run)?;
    if !built {
        return Err(Failure::new(
            "the program did not build, so nothing was done",
        ));
    } else if !status.success() {
        let summary = format!("the program failed ({status}), so nothing was done");
        let diagnostics = serde_json::from_reader(diagnostics).unwrap_or_default();
        return Err(Failure::Program {
            summary,
            diagnostics,
        });
    }
    match fs::read_to_string(receipt.path()) {
        Ok(root) if !root.is_empty() => {
            if let Some(screen) = screen
                && started.is_some()
                && modified(&Path::new(&root).join(LEDGER_FILE)) > started
            {
                screen.status(&format!("{LEDGER_FILE} has changed; commit it"));
            }
            Ok((root.into(), revisions))
        }
        _ => Err(Failure::with_help(
            "the program ended without synthesizing",
            "end `main` with `app.synth()?`",
        )),
    }
}

/// It lists the modules too, which a project does not.
pub fn manifest_of(project: &Project) -> Result<Manifest> {
    let path = project.root().join(OUT_DIRECTORY).join(FILE_NAME);
    let text = fs::read(&path).map_err(|error| Failure::io("read", &path, error))?;
    serde_json::from_slice(&text).map_err(|error| Failure::io("read", &path, error))
}

/// Another program may have synthesized between the end of this one and the opening.
fn as_synthesized(project: Project, revisions: &Path) -> Result<Project> {
    // A program on an earlier iac-core writes none.
    let Ok(written) = serde_json::from_slice::<BTreeMap<String, String>>(
        &fs::read(revisions).unwrap_or_default(),
    ) else {
        return Ok(project);
    };
    let is_own = |stack: &iac_engine::Stack| {
        written
            .get(stack.id())
            .is_some_and(|it| it == stack.revision())
    };
    match project.stacks().iter().all(is_own) {
        true => Ok(project),
        false => Err(Failure::with_help(
            "another synthesis has rewritten what this one wrote",
            "nothing was done; run again",
        )),
    }
}

/// As in synthesis, a relative root starts from the package.
fn root_from_environment() -> Option<PathBuf> {
    let root = env::var_os("IAC_ROOT").filter(|root| !root.is_empty())?;
    Some(package_folder().unwrap_or_default().join(root))
}
