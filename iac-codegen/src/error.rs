//! Why generation failed.

use std::fmt;
use std::path::Path;

/// The result of a step of generation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input that cannot be used, or output that cannot be written. The message names the cause.
/// `Debug` prints the same as `Display`, so that returning it from `main` reads well.
#[derive(Clone)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
        }
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Puts a place, such as a file and line, in front of the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
