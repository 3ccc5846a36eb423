//! What stands for an asset until it is built.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::base::naming::Naming;
use crate::model::asset::{Build, Mistake, Recipe, Snapshot};

const UNBUILT: &str = "unbuilt";

struct Unbuilt;

impl Recipe for Build {
    fn read(&self, _: &Path, _: &[PathBuf], _: Naming) -> Result<Rc<dyn Snapshot>, Mistake> {
        Ok(Rc::new(Unbuilt))
    }

    fn build(&self) -> Option<&Build> {
        Some(self)
    }
}

impl Snapshot for Unbuilt {
    fn hash(&self) -> &str {
        UNBUILT
    }

    fn file_name(&self) -> Option<&str> {
        None
    }

    fn base64sha256(&self, _: &Path) -> io::Result<String> {
        Ok(UNBUILT.to_owned())
    }

    /// There is nothing to copy.
    fn is_in(&self, _: &Path) -> bool {
        true
    }

    fn write(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
