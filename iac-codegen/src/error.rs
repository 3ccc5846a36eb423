//! Why generation failed.

use std::fmt;
use std::path::Path;

/// The result of a step of generation.
pub type Result<T> = std::result::Result<T, Error>;

/// Input that cannot be used, or output that cannot be written. The message names the cause.
#[derive(Debug)]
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

impl std::error::Error for Error {}
