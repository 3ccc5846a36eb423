//! A file on this machine.

use iac_derive::Backend;

/// State in a file. Relative paths start from the project's root.
#[derive(Backend, Clone, Default)]
#[tf(name = "local")]
#[non_exhaustive]
pub struct Local {
    /// The state of the default workspace. Without it, `iac.state/<stack>.tfstate`.
    pub path: Option<String>,
    /// The folder of the other workspaces. Without it, `path` with `.workspaces` for `.tfstate`.
    pub workspace_dir: Option<String>,
}
