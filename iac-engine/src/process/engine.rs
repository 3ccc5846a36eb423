//! Finding `tofu` or `terraform`, and checking that it is recent enough.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use iac_core::manifest::OUT_DIRECTORY;

use crate::{Diagnostic, Error, ErrorKind, Project, Result, Stack};

/// The first releases with `issensitive`, which values that cross stacks rely on.
const OLDEST: [(&str, (u32, u32)); 2] = [("OpenTofu", (1, 7)), ("Terraform", (1, 8))];

const REMEDY: &str =
    "install OpenTofu 1.9+ or Terraform 1.8+, or name one with --engine or IAC_ENGINE";

/// What only some releases can do.
#[derive(Clone, Copy)]
pub(crate) enum Ability {
    Exclude,
    VariablesAtApply,
}

impl Project {
    /// The engine's name and version. It is asked once.
    pub(crate) fn engine_version(&self) -> Result<&str> {
        let folder = self.root().join(OUT_DIRECTORY);
        let version = self
            .version
            .get_or_init(|| self.chosen_engine()?.version_in(&folder));
        version.as_deref().map_err(Error::clone)
    }

    pub(crate) fn require(&self, ability: Ability) -> Result<()> {
        let (what, firsts): (_, &[_]) = match ability {
            Ability::Exclude => ("exclude an address", &[("OpenTofu", (1, 9))]),
            Ability::VariablesAtApply => (
                "take variables with a saved plan",
                &[("OpenTofu", (1, 11)), ("Terraform", (1, 10))],
            ),
        };
        self.require_one_of(firsts, what)
    }

    fn require_one_of(&self, firsts: &[(&str, (u32, u32))], what: &str) -> Result<()> {
        let version = self.engine_version()?;
        let suffices = |(name, first): &(&str, _)| {
            version.strip_prefix(name).and_then(major_and_minor) >= Some(*first)
        };
        if firsts.iter().any(suffices) {
            return Ok(());
        }
        let firsts = firsts
            .iter()
            .map(|(name, (major, minor))| format!("{name} {major}.{minor}"));
        Err(Error::new(
            ErrorKind::UnusableEngine,
            format!("{version} cannot {what}"),
        )
        .help(format!(
            "that needs {}",
            Vec::from_iter(firsts).join(" or ")
        )))
    }
}

impl Stack<'_> {
    /// Refuses an engine that lacks a feature of the stack, which would only complain of its syntax.
    pub(crate) fn require_features(&self) -> Result<()> {
        let modules = self.project.manifest.modules_of(self.entry);
        for feature in modules
            .into_iter()
            .chain([self.entry])
            .flat_map(|it| &it.features)
        {
            let firsts = [
                ("OpenTofu", feature.opentofu),
                ("Terraform", feature.terraform),
            ];
            let firsts = firsts
                .into_iter()
                .filter_map(|(name, minor)| Some((name, (1, minor?))));
            let what = format!("run {}", feature.source.address);
            let verdict = self.project.require_one_of(&Vec::from_iter(firsts), &what);
            verdict.map_err(|error| {
                error.map_diagnostics(|it| Diagnostic {
                    stack: Some(self.id().to_owned()),
                    location: Some(self.quote(&feature.source)),
                    ..it
                })
            })?;
        }
        Ok(())
    }
}

/// An OpenTofu or Terraform executable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engine {
    path: PathBuf,
}

impl Engine {
    /// The engine that `IAC_ENGINE` names, else `tofu` on the `PATH`, else `terraform`.
    pub fn find() -> Result<Self> {
        if let Some(chosen) = env::var_os("IAC_ENGINE").filter(|name| !name.is_empty()) {
            return Self::new(chosen);
        }
        Self::new("tofu")
            .or_else(|_| Self::new("terraform"))
            .map_err(|_| unusable("neither `tofu` nor `terraform` is on the PATH".to_owned()))
    }

    /// The engine at a path, or of a name on the `PATH`.
    pub fn new(program: impl AsRef<OsStr>) -> Result<Self> {
        let program = Path::new(&program);
        let candidates = if program.components().count() > 1 {
            vec![program.to_owned()]
        } else {
            let folders = env::var_os("PATH").unwrap_or_default();
            let folders = env::split_paths(&folders);
            folders.map(|folder| folder.join(program)).collect()
        };
        let with_suffix = |path: PathBuf| {
            let mut suffixed = path.clone().into_os_string();
            suffixed.push(env::consts::EXE_SUFFIX);
            [suffixed.into(), path]
        };
        // The engine runs in a stack's folder, where a relative path would mean something else.
        let mut candidates = candidates.into_iter().flat_map(with_suffix);
        match candidates
            .find(|path| path.is_file())
            .map(std::path::absolute)
        {
            Some(Ok(path)) => Ok(Self { path }),
            _ => Err(unusable(format!(
                "cannot find the engine `{}`",
                program.display()
            ))),
        }
    }

    /// The executable's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its name and version, such as `OpenTofu v1.11.5`. An engine that is too old is an error.
    pub fn version(&self) -> Result<String> {
        self.version_in(Path::new("."))
    }

    /// Version managers choose the release by the folder.
    fn version_in(&self, folder: &Path) -> Result<String> {
        let output = Command::new(&self.path)
            .arg("version")
            .current_dir(folder)
            .env("CHECKPOINT_DISABLE", "1")
            .env_remove("TF_CLI_ARGS")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| self.cannot_start(&error))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let path = self.path.display();
        for line in text.lines() {
            for (name, oldest) in OLDEST {
                match line.strip_prefix(name).and_then(major_and_minor) {
                    Some(version) if version >= oldest => return Ok(line.to_owned()),
                    Some(_) => return Err(unusable(format!("{line} at {path} is too old"))),
                    None => {}
                }
            }
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let summary = format!("{path} does not answer as OpenTofu or Terraform\n{complaint}");
        Err(unusable(summary.trim_end().to_owned()))
    }

    /// Text that changes when the executable is replaced, without the cost of running it.
    pub(crate) fn identity(&self) -> String {
        let file = self.path.metadata().ok();
        let file = file.map(|file| (file.len(), file.modified().ok()));
        format!("{} {file:?}", self.path.display())
    }

    pub(crate) fn cannot_start(&self, cause: &std::io::Error) -> Error {
        unusable(format!("cannot run {}: {cause}", self.path.display()))
    }
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.strip_prefix(" v")?.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

fn unusable(summary: String) -> Error {
    Error::new(ErrorKind::UnusableEngine, summary).help(REMEDY)
}
