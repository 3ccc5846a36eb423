//! The name and the address of an element, from its ids and its scope's naming.

use std::sync::Arc;

use super::store::{Records, What};
use crate::base::naming::Naming;
use crate::schema::NodeKind;

impl Records {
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
            _ if naming.keeps_ids() && self.scopes[record.scope].parent.is_none() => {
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
                NodeKind::Action => ["action.", info.name, ".", name].concat(),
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
