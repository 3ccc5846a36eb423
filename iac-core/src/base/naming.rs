//! How an element's ids become its name in Terraform.

/// How the ids from the stack down to an element become its name.
///
/// The name is the element's identity in state: change the naming of a deployed scope only together
/// with [`Scope::moved_from_naming`](crate::Scope::moved_from_naming).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// The ids joined by `_`: `main` in the scope `network` is `network_main`.
    #[default]
    Joined,
    /// As CDKTF and CDK Terrain name them, with a hash: `network_main_1A2B3C4D`. On an app or a stack,
    /// the default state file and the outputs that cross stacks are theirs too, so that a ported
    /// program plans no change.
    #[cfg(feature = "cdktf")]
    Cdktf,
}

impl Naming {
    pub(crate) const ALL: &[Self] = &[
        Self::Joined,
        #[cfg(feature = "cdktf")]
        Self::Cdktf,
    ];

    /// The name for the ids below the stack.
    pub(crate) fn name(self, ids: &[&str]) -> String {
        match self {
            Self::Joined => ids.join("_"),
            #[cfg(feature = "cdktf")]
            Self::Cdktf => super::cdktf::logical_id(ids),
        }
    }

    /// Whether ids go into names as they are. Otherwise an id may hold any character.
    pub(crate) fn keeps_ids(self) -> bool {
        match self {
            Self::Joined => true,
            #[cfg(feature = "cdktf")]
            Self::Cdktf => false,
        }
    }

    /// Whether a stack's exports share one output, which also says which of them are sensitive.
    /// Otherwise each is an output of its own, and a nested attribute crosses stacks by itself.
    pub(crate) fn packs_exports(self) -> bool {
        match self {
            Self::Joined => true,
            #[cfg(feature = "cdktf")]
            Self::Cdktf => false,
        }
    }

    /// The name under which `reference`, such as `aws_vpc.main.id`, crosses stacks.
    pub(crate) fn export_name(self, reference: &str) -> String {
        match self {
            Self::Joined => reference.to_owned(),
            #[cfg(feature = "cdktf")]
            Self::Cdktf => self.name(&[&format!("cross-stack-output-{reference}")]),
        }
    }

    /// The name of the data source that reads the stack `id`.
    pub(crate) fn remote_state_name(self, id: &str) -> String {
        match self {
            Self::Joined => format!("iac_{id}"),
            #[cfg(feature = "cdktf")]
            Self::Cdktf => format!("cross-stack-reference-input-{id}"),
        }
    }

    /// The default state file of the stack `id`, from the root.
    pub(crate) fn state_file(self, id: &str) -> String {
        match self {
            Self::Joined => format!("{}/{id}.tfstate", crate::base::manifest::STATE_DIRECTORY),
            #[cfg(feature = "cdktf")]
            Self::Cdktf => format!("terraform.{id}.tfstate"),
        }
    }
}

/// Whether Terraform takes `name` as a name. It takes other letters too, but compares them
/// without normalising, which is no basis for an address.
pub(crate) fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && is_name_part(name)
}

pub(crate) fn is_name_part(part: &str) -> bool {
    !part.is_empty()
        && part
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
