//! Describing an asset, and referring to it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::content::Content;
use crate::base::naming::Naming;
use crate::model::asset::{Mistake, Recipe, Snapshot};
use crate::model::term::{Key, Term};
use crate::typed::expr::Expr;

/// A file or a folder of the project, for [`Scope::asset`](crate::Scope::asset). A relative path starts from the root.
///
/// Links are followed. Of a file's metadata only the executable bit counts.
///
/// ```no_run
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("api");
/// let code = stack.asset("code", Asset::archive("handler").exclude("*.pyc").exclude("/tests/"));
/// stack.output("zip", code.path());
/// stack.output("source_code_hash", code.base64sha256());
/// ```
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is given to `Scope::asset`"]
pub struct Asset {
    pub(super) packaging: Packaging,
    pub(super) path: PathBuf,
    pub(super) exclusions: Vec<String>,
    pub(super) inclusions: Vec<String>,
    pub(super) name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Packaging {
    File,
    Directory,
    Archive,
}

impl Asset {
    /// A copy of one file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Packaging::File, path.into())
    }

    /// A copy of a folder.
    pub fn directory(path: impl Into<PathBuf>) -> Self {
        Self::new(Packaging::Directory, path.into())
    }

    /// A zip of what is in a folder, or of one file. The same content gives the same bytes.
    pub fn archive(path: impl Into<PathBuf>) -> Self {
        Self::new(Packaging::Archive, path.into())
    }

    fn new(packaging: Packaging, path: PathBuf) -> Self {
        Self {
            packaging,
            path,
            exclusions: Vec::new(),
            inclusions: Vec::new(),
            name: None,
        }
    }

    /// Leaves out what matches a pattern, written as in `.gitignore` but without `!`.
    ///
    /// `*.log` matches at any depth, `/build` and `docs/**/*.md` from the asset's top, and `cache/`
    /// only folders.
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.exclusions.push(pattern.into());
        self
    }

    /// Takes only what matches a pattern, written as for [`exclude`](Self::exclude), with all that
    /// is in a folder that does. Each call adds to that, and an exclusion wins.
    pub fn include(mut self, pattern: impl Into<String>) -> Self {
        self.inclusions.push(pattern.into());
        self
    }

    /// Gives the one file another name in the copy or the zip, such as `bootstrap`.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }
}

impl Recipe for Asset {
    fn read(
        &self,
        root: &Path,
        stacks: &[PathBuf],
        naming: Naming,
    ) -> Result<Rc<dyn Snapshot>, Mistake> {
        Ok(Rc::new(Content::read(self, root, stacks, naming)?))
    }
}

/// Refers to an [`Asset`]. A stack that uses its path gets a copy of its own.
#[derive(Clone)]
pub struct AssetHandle(pub(crate) Term);

impl AssetHandle {
    /// Where the engine finds the copy. It changes when the content does.
    pub fn path(&self) -> Expr<String> {
        self.property("path")
    }

    /// 32 hexadecimal digits that follow from the names, contents and executable bits.
    pub fn hash(&self) -> Expr<String> {
        self.property("hash")
    }

    /// The SHA-256 of the file or the zip in base64, as `filebase64sha256` gives it. For a folder,
    /// that of its listing.
    pub fn base64sha256(&self) -> Expr<String> {
        self.property("base64sha256")
    }

    /// The last part of [`path`](Self::path).
    pub fn file_name(&self) -> Expr<String> {
        self.property("file_name")
    }

    fn property(&self, name: &str) -> Expr<String> {
        Expr::from_term(self.0.clone().attribute(Key::Name(name.into())))
    }
}

impl fmt::Debug for AssetHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("AssetHandle")
    }
}
