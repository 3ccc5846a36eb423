//! The sorts of element.

/// What a [`Node`](crate::Node) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// A resource, or a Kubernetes kind.
    Resource,
    /// A data source.
    Data,
    /// An ephemeral resource.
    Ephemeral,
    /// A module call.
    Module,
    /// A provider's configuration.
    Provider,
    /// A backend's configuration.
    Backend,
    /// An input variable.
    Variable,
    /// A local value.
    Local,
    /// An output.
    Output,
    /// A `check` block.
    Check,
    /// A file or folder that is copied for the stack.
    Asset,
    /// One of Terraform's actions.
    Action,
}

impl NodeKind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Resource => "a resource",
            Self::Data => "a data source",
            Self::Ephemeral => "an ephemeral resource",
            Self::Module => "a module",
            Self::Provider => "a provider",
            Self::Backend => "a backend",
            Self::Variable => "a variable",
            Self::Local => "a local",
            Self::Output => "an output",
            Self::Check => "a check",
            Self::Asset => "an asset",
            Self::Action => "an action",
        }
    }
}
