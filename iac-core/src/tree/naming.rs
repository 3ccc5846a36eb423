//! How an element's ids become its name in Terraform.

use std::sync::Arc;

use super::store::{State, What};
use crate::tree::node::NodeKind;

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

    /// The default state file of the stack `id`, from the root.
    pub(crate) fn state_file(self, id: &str) -> String {
        match self {
            Self::Joined => format!("{}/{id}.tfstate", crate::manifest::STATE_DIRECTORY),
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

impl State {
    pub fn naming_of(&self, scope: usize) -> Naming {
        self.ancestors(scope)
            .find_map(|scope| self.scopes[scope].naming)
            .unwrap_or(self.naming)
    }

    /// The ids below the stack, down to an element.
    pub fn ids(&self, element: usize) -> Vec<&str> {
        let record = &self.elements[element];
        let mut ids = self.scope_ids(record.scope);
        ids.remove(0);
        ids.push(&record.id);
        ids
    }

    /// An element's own name: the last label of its block.
    pub fn name(&self, element: usize) -> Arc<str> {
        let record = &self.elements[element];
        let naming = self.naming_of(record.scope);
        match (&record.meta().logical_id, &record.what) {
            (Some(name), _) => name.value.as_str().into(),
            (_, What::Provider { .. } | What::Backend(..)) => record.id.clone(),
            _ if naming == Naming::Joined && self.scopes[record.scope].parent.is_none() => {
                record.id.clone()
            }
            _ => naming.name(&self.ids(element)).into(),
        }
    }

    /// The address that an element has under `name`.
    pub fn address(&self, element: usize, name: &str) -> String {
        match &self.elements[element].what {
            What::Resource(info, _) => match info.kind {
                NodeKind::Module => ["module.", name].concat(),
                NodeKind::Data => ["data.", info.name, ".", name].concat(),
                NodeKind::Ephemeral => ["ephemeral.", info.name, ".", name].concat(),
                _ => [info.name, ".", name].concat(),
            },
            What::Provider {
                info,
                aliased: true,
                ..
            } => ["provider.", info.local_name(), ".", name].concat(),
            What::Provider { info, .. } => ["provider.", info.local_name()].concat(),
            What::Backend(..) => "terraform.backend".to_owned(),
            What::Variable(_) => ["var.", name].concat(),
            What::Local => ["local.", name].concat(),
            What::Output(_) => ["output.", name].concat(),
            What::Check => ["check.", name].concat(),
            What::Asset(_) => ["asset.", name].concat(),
        }
    }
}
