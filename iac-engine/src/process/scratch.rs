//! Folders for files that hold secrets and are needed only for a while.

use std::path::Path;

use tempfile::TempDir;

use super::watchdog::Watchdog;
use crate::{Error, Result};

/// A folder that only its owner can read. It goes on drop, or when this process is killed.
pub(crate) struct Scratch {
    folder: TempDir,
    _janitor: Option<Watchdog>,
}

impl Scratch {
    pub fn new(prefix: &str) -> Result<Self> {
        Self::new_in(&std::env::temp_dir(), prefix)
    }

    pub fn new_in(parent: &Path, prefix: &str) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(prefix).tempdir_in(parent);
        let folder = folder.map_err(|error| Error::io("write to", parent, error))?;
        Ok(Self {
            _janitor: Watchdog::for_folder(folder.path()),
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        std::fs::write(&path, contents).map_err(|error| Error::io("write", &path, error))
    }
}
