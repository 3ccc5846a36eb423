//! The root and the format, from the program or its environment.

use std::env;
use std::path::{Path, PathBuf};

use super::store::Records;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::{At, Format};

pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// State must not depend on where the program was started, so a relative root starts from the
/// project, never from the current folder.
pub fn root(records: &Records, at: At) -> Result<PathBuf, Diagnostic> {
    let mut root = PathBuf::new();
    for given in [records.root.clone(), variable("IAC_ROOT")]
        .into_iter()
        .flatten()
    {
        root = given.join(root).components().collect();
        if root.is_absolute() {
            return Ok(root);
        }
    }
    let nearest = || {
        env::current_dir()
            .ok()?
            .ancestors()
            .find(|folder| folder.join("Cargo.toml").is_file())
            .map(PathBuf::from)
    };
    match variable("CARGO_MANIFEST_DIR").or_else(nearest) {
        Some(project) => Ok(project.join(root).components().collect()),
        None => Err(Diagnostic::error(
            Code::InvalidSetting,
            at,
            "the project's root is unknown: no folder from the current one upward has a Cargo.toml",
            "run the program with cargo, or give an absolute path in `IAC_ROOT` or `App::root`",
        )),
    }
}

pub fn format(records: &Records, at: At) -> Result<Format, Diagnostic> {
    match (records.format, variable("IAC_FORMAT")) {
        (Some(format), _) => Ok(format),
        (None, None) => Ok(Format::default()),
        (None, Some(name)) => match name.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            "json" => Ok(Format::Json),
            "hcl" => Ok(Format::Hcl),
            other => Err(Diagnostic::error(
                Code::InvalidSetting,
                at,
                format!("`IAC_FORMAT` is {other:?}"),
                "set it to `json` or `hcl`",
            )),
        },
    }
}

/// Paths can be compared with each other even if the root is unknown.
pub fn root_or_stand_in(root: &Result<PathBuf, Diagnostic>) -> &Path {
    root.as_deref().unwrap_or(Path::new("/root/of/the/project"))
}
