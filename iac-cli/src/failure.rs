//! Why a command stopped.

use std::fmt::Display;
use std::path::Path;

use iac_engine::{Error, ErrorKind};
use serde_json::{Value, json};

use crate::ui;

pub type Result<T> = std::result::Result<T, Failure>;

/// The shells' convention for a command that SIGINT ended.
pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    Engine(Error),
    /// The program has shown its own diagnostics, which JSON repeats after the summary.
    Program {
        summary: String,
        diagnostics: Vec<Value>,
    },
    Other {
        summary: String,
        help: Option<String>,
    },
}

impl Failure {
    pub fn new(summary: impl Display) -> Self {
        let (summary, help) = (summary.to_string(), None);
        Self::Other { summary, help }
    }

    pub fn with_help(summary: impl Display, help: impl Display) -> Self {
        let (summary, help) = (summary.to_string(), Some(help.to_string()));
        Self::Other { summary, help }
    }

    pub fn io(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Its cause as plain text.
    pub fn summary(&self) -> String {
        match self {
            Self::Engine(error) => error.to_string(),
            Self::Program { summary, .. } | Self::Other { summary, .. } => summary.clone(),
        }
    }

    pub fn render(&self) -> String {
        match self {
            Self::Engine(error) => ui::diagnostics(error),
            Self::Program { summary, .. } => ui::error(summary, None),
            Self::Other { summary, help } => ui::error(summary, help.as_deref()),
        }
    }

    pub fn to_json(&self) -> Value {
        let command = |summary: &str, help: Option<&str>, others: &[Value]| {
            let own = json!({ "severity": "error", "summary": summary, "help": help });
            json!({ "kind": "command", "diagnostics": Value::from([&[own], others].concat()) })
        };
        let error = match self {
            Self::Engine(error) => json!(error),
            Self::Program {
                summary,
                diagnostics,
            } => command(summary, None, diagnostics),
            Self::Other { summary, help } => command(summary, help.as_deref(), &[]),
        };
        json!({ "success": false, "stacks": [], "error": error })
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Engine(error) if error.kind() == ErrorKind::Interrupted => INTERRUPTED,
            _ => 1,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<iac_convert::Error> for Failure {
    fn from(error: iac_convert::Error) -> Self {
        Self::new(error)
    }
}

impl From<iac_codegen::Error> for Failure {
    fn from(error: iac_codegen::Error) -> Self {
        Self::new(error)
    }
}
