//! The program as a git revision has it, built and run outside the work tree.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use iac_engine::{Outline, Project, StackDiff};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut};

use crate::args::Build;
use crate::failure::{Failure, Result};
use crate::ui::Screen;
use crate::{cargo, synthesis};

/// What a revision synthesized, and which files have changed since.
pub struct Revision {
    outline: Outline,
    pub changed_files: Vec<PathBuf>,
}

impl Revision {
    /// This comes before the synthesis of the work tree, so that `iac.out` ends up as that wrote it
    /// even if the program names an absolute root.
    pub fn synthesize(name: &str, build: &Build, screen: &Screen) -> Result<Self> {
        let manifest = cargo::manifest(build)?;
        let manifest = manifest
            .canonicalize()
            .map_err(|error| Failure::io("read", &manifest, error))?;
        let top = git(
            manifest.parent().unwrap_or(&manifest),
            &["rev-parse", "--show-toplevel"],
            None,
        )?;
        let top = Path::new(top.trim_end());
        let commit = git(
            top,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
            None,
        );
        let commit = commit.map_err(|_| {
            let help = "in a shallow clone, fetch it first";
            Failure::with_help(format!("git knows no revision `{name}`"), help)
        })?;
        let commit = commit.trim_end();
        let changed = git(
            top,
            &["diff", "--name-only", "--no-renames", "-z", commit, "--"],
            None,
        )?;
        let new = git(
            top,
            &["ls-files", "--others", "--exclude-standard", "-z"],
            None,
        )?;
        let changed = changed
            .split_terminator('\0')
            .chain(new.split_terminator('\0'));
        let changed_files = changed.map(|file| top.join(file)).collect();

        let scratch = tempfile::tempdir()
            .map_err(|error| Failure::io("write to", &env::temp_dir(), error))?;
        let copy = check_out(top, commit, scratch.path())?;
        let in_copy = |path: &Path| copy.join(path.strip_prefix(top).unwrap_or(path));
        if !in_copy(&manifest).exists() {
            return Ok(Self {
                outline: Outline::default(),
                changed_files,
            });
        }
        let workspace = cargo::workspace(build)?;
        let lock = workspace.workspace_root.as_std_path().join("Cargo.lock");
        if !in_copy(&lock).exists() {
            // Without it, Cargo picks versions anew.
            let _ = fs::copy(&lock, in_copy(&lock));
        }
        let earlier = Build {
            manifest_path: Some(in_copy(&manifest)),
            locked: false,
            ..build.clone()
        };
        let mut program = cargo::run(&earlier)?;
        // In a shared folder, Cargo would take this build for one of the work tree.
        program.env(
            cargo::TARGET,
            workspace.target_directory.join("iac-revision"),
        );
        let root = env::var_os("IAC_ROOT")
            .map(PathBuf::from)
            .filter(|it| it.is_absolute());
        program.envs(root.map(|root| ("IAC_ROOT", in_copy(&root))));
        screen.status(&format!("synthesizing `{name}`"));
        let project = synthesis::run(program, build.hcl, None).inspect_err(|_| {
            screen.status(&format!(
                "This is about the program at `{name}`, without its ignored files and submodules:"
            ));
        })?;
        Ok(Self {
            outline: project.outline()?,
            changed_files,
        })
    }

    pub fn diff(&self, project: &Project) -> Result<Vec<StackDiff>> {
        Ok(project.outline()?.diff(&self.outline, &self.changed_files))
    }
}

/// Writes a commit's files through an index of its own, and returns their folder.
fn check_out(top: &Path, commit: &str, scratch: &Path) -> Result<PathBuf> {
    let (copy, index) = (scratch.join("tree"), Some(scratch.join("index")));
    let git = |words: &[&str]| git(top, words, index.as_deref());
    git(&["read-tree", commit])?;
    git(&[
        "checkout-index",
        "--all",
        &format!("--prefix={}/", copy.display()),
    ])?;
    for manifest in git(&["ls-files", "-z", "--", ":(glob)**/Cargo.toml"])?.split_terminator('\0') {
        let path = copy.join(manifest);
        // Cargo reports one that is damaged, if it needs it.
        if let Ok(mut document) = fs::read_to_string(&path)
            .unwrap_or_default()
            .parse::<DocumentMut>()
        {
            let folder = &top.join(manifest).with_file_name("");
            OutsidePaths { top, folder }.visit_document_mut(&mut document);
            fs::write(&path, document.to_string())
                .map_err(|error| Failure::io("write", &path, error))?;
        }
    }
    Ok(copy)
}

/// Makes the paths of dependencies absolute that lie outside the repository.
struct OutsidePaths<'p> {
    top: &'p Path,
    folder: &'p Path,
}

impl VisitMut for OutsidePaths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        let path = item
            .as_str()
            .filter(|it| key.get() == "path" && it.starts_with(".."));
        match path.and_then(|path| self.folder.join(path).canonicalize().ok()) {
            Some(path) if !path.starts_with(self.top) => {
                *item = toml_edit::value(&*path.to_string_lossy())
            }
            _ => visit_mut::visit_table_like_kv_mut(self, key, item),
        }
    }
}

fn git(folder: &Path, words: &[&str], index: Option<&Path>) -> Result<String> {
    let mut git = Command::new("git");
    git.current_dir(folder)
        .args(words)
        .envs(index.map(|it| ("GIT_INDEX_FILE", it)));
    let output = git
        .output()
        .map_err(|error| Failure::new(format!("cannot run git: {error}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Failure::new(format!(
            "git {}: {}",
            words[0],
            String::from_utf8_lossy(&output.stderr).trim()
        ))),
    }
}
