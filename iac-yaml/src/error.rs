//! What is wrong with the input, and where it is.

use std::fmt;
use std::rc::Rc;

/// The result of a stage.
pub type Result<T> = std::result::Result<T, Error>;

/// A line of a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// From the project's root.
    pub file: Rc<str>,
    /// From 1. It is 0 for a whole file or folder.
    pub line: usize,
}

/// Input that cannot be used.
#[derive(Clone, Debug)]
pub struct Error {
    /// Where it is.
    pub place: Place,
    /// What is wrong there.
    pub message: String,
}

impl Place {
    /// A whole file or folder.
    pub fn whole(file: &str) -> Self {
        Self {
            file: file.into(),
            line: 0,
        }
    }

    /// A line of the same file.
    pub fn on_line(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line,
        }
    }

    /// An error here.
    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error {
            place: self.clone(),
            message: message.to_string(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for Error {}
