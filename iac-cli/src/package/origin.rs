//! Where a new project takes iac's crates from: where this program came from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::failure::{Failure, Result};

#[derive(Debug, PartialEq)]
pub enum Origin {
    Registry,
    /// A repository, and a commit of it.
    Git(String, Option<String>),
    Checkout(PathBuf),
}

impl Origin {
    pub fn checkout(path: &Path) -> Result<Self> {
        let root = fs::canonicalize(path).map_err(|error| Failure::io("read", path, error))?;
        match root.join("iac-core/Cargo.toml").is_file() {
            true => Ok(Self::Checkout(root)),
            false => Err(Failure::new(format!(
                "{} is not a checkout of iac",
                path.display()
            ))),
        }
    }

    /// What `cargo install` recorded beside the binary, else the checkout that it was built in.
    pub fn of_this_program() -> Option<Self> {
        let recorded = || {
            let binary = env::current_exe().ok()?;
            Self::from_record(
                &fs::read_to_string(binary.parent()?.with_file_name(".crates.toml")).ok()?,
            )
        };
        recorded().or_else(|| Self::checkout(Path::new(env!("CARGO_MANIFEST_DIR")).parent()?).ok())
    }

    /// Reads `"iac-cli 0.1.0 (git+URL?branch=main#COMMIT)" = ["cargo-iac"]`.
    fn from_record(record: &str) -> Option<Self> {
        let start = concat!("\"iac-cli ", env!("CARGO_PKG_VERSION"), " (");
        let line = record.lines().find_map(|line| line.strip_prefix(start))?;
        match line.rsplit_once(")\"")?.0.split_once('+')? {
            ("registry" | "sparse", _) => Some(Self::Registry),
            ("git", source) => {
                let (url, commit) = source.rsplit_once('#')?;
                let url = url.split('?').next()?;
                Some(Self::Git(url.to_owned(), Some(commit.to_owned())))
            }
            _ => None,
        }
    }

    /// A line of `[dependencies]` for the crate in `folder` of the repository.
    pub fn dependency(&self, name: &str, folder: &str, features: &[&str]) -> String {
        // A JSON string is a TOML string too.
        let entry = |key: &str, value: &str| format!("{key} = {}", Value::from(value));
        let mut entries = match self {
            Self::Registry => vec![entry("version", env!("CARGO_PKG_VERSION"))],
            Self::Checkout(root) => vec![entry("path", &root.join(folder).to_string_lossy())],
            Self::Git(url, None) => vec![entry("git", url)],
            Self::Git(url, Some(commit)) => vec![entry("git", url), entry("rev", commit)],
        };
        if !features.is_empty() {
            entries.push(format!("features = {features:?}"));
        }
        format!("{name} = {{ {} }}", entries.join(", "))
    }
}
