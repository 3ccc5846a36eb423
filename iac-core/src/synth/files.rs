//! Replacing several files so that a failure changes none, and a reader never sees half of one.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::Format;
use crate::print::MARK;

pub fn file_name(format: Format) -> &'static str {
    match format {
        Format::Json => "main.tf.json",
        Format::Hcl => "main.tf",
    }
}

/// An operation on a path that failed.
pub struct Failure {
    pub path: PathBuf,
    pub error: io::Error,
}

/// Attaches `path` to an error.
pub fn at_path(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |error| Failure {
        path: path.to_owned(),
        error,
    }
}

/// Whether the configuration at `path` is one that iac wrote.
pub fn is_generated(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(MARK)
}

/// The configurations in `folder` that iac wrote.
pub fn configurations(folder: &Path) -> impl Iterator<Item = PathBuf> {
    [Format::Json, Format::Hcl]
        .into_iter()
        .map(|format| folder.join(file_name(format)))
        .filter(|path| is_generated(path))
}

fn beside(target: &Path, suffix: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    target.with_file_name(format!(".{name}.{suffix}"))
}

fn discard(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// A temporary file that will become `target`.
struct Staged {
    temporary: PathBuf,
    target: PathBuf,
    /// The file of another name that it takes the place of.
    predecessor: Option<PathBuf>,
}

/// Changes that are prepared beside their targets, and made together.
#[derive(Default)]
pub struct Transaction {
    staged: Vec<Staged>,
    /// The folders that were made for them, outermost first.
    created: Vec<PathBuf>,
    removed: Vec<PathBuf>,
}

impl Transaction {
    pub fn create_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        if !folder.is_dir() {
            folder
                .parent()
                .map_or(Ok(()), |parent| self.create_folder(parent))?;
            match fs::create_dir(folder) {
                Ok(()) => self.created.push(folder.to_owned()),
                // Another synthesis was faster.
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(at_path(folder)(error)),
            }
        }
        Ok(())
    }

    /// A place to prepare what will become `target`. The engine ignores files that start with a dot.
    pub fn stage(&mut self, target: &Path) -> Result<PathBuf, Failure> {
        target
            .parent()
            .map_or(Ok(()), |folder| self.create_folder(folder))?;
        let temporary = beside(target, "new");
        // A killed synthesis may have left it.
        discard(&temporary);
        self.staged.push(Staged {
            temporary: temporary.clone(),
            target: target.to_owned(),
            predecessor: None,
        });
        Ok(temporary)
    }

    /// A file that is already right is left alone, with its time.
    pub fn write(&mut self, target: &Path, content: &[u8]) -> Result<(), Failure> {
        match fs::metadata(target) {
            Ok(found) if found.is_dir() => {
                return Err(at_path(target)(io::ErrorKind::IsADirectory.into()));
            }
            Ok(found)
                if found.len() == content.len() as u64
                    && fs::read(target).is_ok_and(|old| old == content) =>
            {
                return Ok(());
            }
            _ => {}
        }
        fs::write(self.stage(target)?, content).map_err(at_path(target))
    }

    /// Writes `target`, which does not exist, in place of `predecessor`. There is never both or
    /// neither, since the content changes first and then the name.
    pub fn replace(
        &mut self,
        predecessor: PathBuf,
        target: &Path,
        content: &[u8],
    ) -> Result<(), Failure> {
        fs::write(self.stage(target)?, content).map_err(at_path(target))?;
        if let Some(staged) = self.staged.last_mut() {
            staged.predecessor = Some(predecessor);
        }
        Ok(())
    }

    /// Removes a file once all else is in place.
    pub fn remove(&mut self, file: &Path) {
        self.removed.push(file.to_owned());
    }

    /// Moves everything into place, in the order in which it was staged.
    pub fn commit(mut self) -> Result<(), Failure> {
        for Staged {
            temporary,
            target,
            predecessor,
        } in &self.staged
        {
            // A folder cannot be renamed onto another.
            let old = target.is_dir().then(|| beside(target, "old"));
            if let Some(old) = &old {
                discard(old);
                fs::rename(target, old).map_err(at_path(target))?;
            }
            if let Some(predecessor) = predecessor {
                fs::rename(temporary, predecessor).map_err(at_path(predecessor))?;
            }
            fs::rename(predecessor.as_ref().unwrap_or(temporary), target)
                .map_err(at_path(target))?;
            old.iter().for_each(|old| discard(old));
        }
        self.staged.clear();
        self.created.clear();
        let mut removed = self.removed.iter();
        removed.try_for_each(|file| fs::remove_file(file).map_err(at_path(file)))
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        for staged in &self.staged {
            discard(&staged.temporary);
        }
        for folder in self.created.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}
