//! All that synthesis knows of assets, so that it builds without the `assets` feature.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::base::finding::Finding;
use crate::base::manifest::USERS_ASSETS_DIRECTORY;
use crate::base::naming::Naming;

/// The folder in a stack's folder that holds its assets, each at `<name>/<hash>`.
pub(crate) fn folder(is_users: bool) -> &'static str {
    if is_users {
        USERS_ASSETS_DIRECTORY
    } else {
        "assets"
    }
}

/// What is wrong, and the remedy.
pub(crate) type Mistake = (String, &'static str);

/// An asset as the program describes it.
pub(crate) trait Recipe: Send + Sync {
    /// `stacks` are the folders of the user's that stacks are written to.
    fn read(
        &self,
        root: &Path,
        stacks: &[PathBuf],
        naming: Naming,
    ) -> Result<Rc<dyn Snapshot>, Mistake>;

    /// How its files are made, if they do not exist beforehand.
    fn build(&self) -> Option<&Build> {
        None
    }
}

type Run = dyn Fn(&Path) -> Result<Arc<dyn Recipe>, Finding> + Send + Sync;

/// The program's own code, which makes an asset's files.
pub(crate) struct Build {
    /// Builds with one key give one result.
    pub key: String,
    /// It gets the root.
    pub run: Box<Run>,
}

/// An asset as one synthesis found it.
pub(crate) trait Snapshot {
    fn hash(&self) -> &str;
    /// The one file in its folder, unless the folder itself is the asset.
    fn file_name(&self) -> Option<&str>;
    /// An earlier copy in `folder` may save work.
    fn base64sha256(&self, folder: &Path) -> io::Result<String>;
    /// Whether `folder` holds exactly this.
    fn is_in(&self, folder: &Path) -> bool;
    /// Creates `folder` with this in it.
    fn write(&self, folder: &Path) -> io::Result<()>;
}
