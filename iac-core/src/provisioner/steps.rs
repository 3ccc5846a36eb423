//! What a provisioner does, and when.

use iac_derive::{Block, Enum};

use super::{Ssh, WinRm};
use crate::typed::Map;

/// When a provisioner runs.
#[derive(Enum, Clone, Copy, Debug, PartialEq, Eq)]
#[tf(rename_all = "lowercase")]
#[non_exhaustive]
pub enum When {
    /// After the object is created; the default.
    Create,
    /// Before it is destroyed. Such a provisioner can only refer to the resource itself and its key.
    Destroy,
}

/// What a provisioner's failure does.
#[derive(Enum, Clone, Copy, Debug, PartialEq, Eq)]
#[tf(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OnFailure {
    /// It fails the apply; the default.
    Fail,
    /// It is ignored.
    Continue,
}

/// `local-exec`: runs a command where the engine runs.
#[derive(Block, Clone, Debug, Default)]
#[non_exhaustive]
pub struct LocalExec {
    /// A shell command. Pass values through `environment`, where they need no quoting.
    pub command: String,
    /// The folder to run it in, in place of the stack's.
    pub working_dir: Option<String>,
    /// The program and arguments that get the command, in place of the shell.
    pub interpreter: Option<Vec<String>>,
    /// Further environment variables.
    pub environment: Option<Map<String>>,
    /// Does not print the command.
    pub quiet: Option<bool>,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
}

/// `remote-exec`: runs commands or scripts on the machine. Set one of the three.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct RemoteExec {
    /// Commands.
    pub inline: Option<Vec<String>>,
    /// The path of a script to copy and run.
    pub script: Option<String>,
    /// The paths of several.
    pub scripts: Option<Vec<String>>,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub ssh: Option<Ssh>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub winrm: Option<WinRm>,
}

/// `file`: copies a file, a folder or some text to the machine.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct File {
    /// The path to copy.
    pub source: Option<String>,
    /// Text to write, in place of `source`.
    pub content: Option<String>,
    /// The path on the machine.
    pub destination: String,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub ssh: Option<Ssh>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub winrm: Option<WinRm>,
}
