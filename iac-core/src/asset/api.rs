//! Describing an asset, and referring to it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::content::Content;
use super::{Mistake, Snapshot, Source};
use crate::expr::Expr;
use crate::term::{Key, Term};
use crate::tree::naming::Naming;
use crate::tree::scope::Scope;
use crate::tree::store::What;

/// A file or a folder of the project, for [`Scope::asset`]. A relative path starts from the root.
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
    pub(super) form: Form,
    pub(super) path: PathBuf,
    pub(super) exclusions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    File,
    Directory,
    Archive,
}

impl Asset {
    /// A copy of one file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Form::File, path.into())
    }

    /// A copy of a folder.
    pub fn directory(path: impl Into<PathBuf>) -> Self {
        Self::new(Form::Directory, path.into())
    }

    /// A zip of what is in a folder, or of one file. The same content gives the same bytes.
    pub fn archive(path: impl Into<PathBuf>) -> Self {
        Self::new(Form::Archive, path.into())
    }

    fn new(form: Form, path: PathBuf) -> Self {
        Self {
            form,
            path,
            exclusions: Vec::new(),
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
}

impl Source for Asset {
    fn read(&self, root: &Path, naming: Naming) -> Result<Rc<dyn Snapshot>, Mistake> {
        Ok(Rc::new(Content::read(self, root, naming)?))
    }
}

/// Refers to an [`Asset`]. A stack that uses its path gets a copy of its own.
#[derive(Clone)]
pub struct AssetHandle(Term);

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

impl Scope {
    /// Adds an asset. Synthesis reads it, and copies it into the stack's folder.
    #[track_caller]
    pub fn asset(&self, id: impl AsRef<str>, asset: Asset) -> AssetHandle {
        AssetHandle(self.insert(
            id.as_ref(),
            What::Asset(Arc::new(asset)),
            Term::null(),
            None,
        ))
    }
}
