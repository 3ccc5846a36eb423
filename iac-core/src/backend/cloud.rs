//! HCP Terraform, and services that speak its protocol.

use iac_derive::{Backend, Block};

/// State in HCP Terraform or a like service, written as a `cloud` block.
///
/// Another stack can read it only if its workspace is chosen by `name`.
#[derive(Backend, Clone, Default)]
#[tf(name = "cloud")]
#[non_exhaustive]
pub struct Cloud {
    /// The organization. Without it, `TF_CLOUD_ORGANIZATION`.
    pub organization: Option<String>,
    /// The service's host. OpenTofu has no default.
    pub hostname: Option<String>,
    /// An API token.
    #[tf(sensitive)]
    pub token: Option<String>,
    /// Which workspaces hold the state.
    #[tf(block)]
    pub workspaces: Option<CloudWorkspaces>,
}

/// The workspaces of a [`Cloud`] backend: one by `name`, or all with the `tags`.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct CloudWorkspaces {
    /// The one workspace.
    pub name: Option<String>,
    /// The tags that the workspaces have.
    pub tags: Option<Vec<String>>,
    /// The project that new workspaces go in.
    pub project: Option<String>,
}
