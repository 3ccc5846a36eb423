//! The Kubernetes provider gives an absent nested object as one whose fields are all null.

use std::sync::Arc;

use super::Resolver;
use crate::base::code::Code;
use crate::model::term::{Access, Form, Role, Term, locate};

impl Resolver<'_> {
    /// Warns if `tested`, which is compared with null, never is null for that reason.
    pub fn check_null_test(&mut self, tested: &Term) {
        let Form::Attribute(attribute) = tested.form() else {
            return;
        };
        let (base, key) = &**attribute;
        let shape = key.field().map(|field| field.shape().present());
        if shape.is_some_and(|it| it.schema().is_some() && !it.is_collection())
            && self.is_from_cluster(base)
        {
            let message = format!(
                "`{}` is never null: the provider gives an absent object as one with null fields",
                key.name()
            );
            self.warning(Code::NeverNull, message, "test one of its fields instead");
        }
    }

    /// Whether `term` is in an object of a kind, as the provider read it.
    pub fn is_from_cluster(&self, term: &Term) -> bool {
        let term = term.unconverted();
        match (term.last_step(), term.form()) {
            (Some((_, Access::Payload)), _) => true,
            (Some((base, Access::Attribute(key))), _)
                if matches!(key.name(), "object" | "objects") && self.is_lookup(base) =>
            {
                true
            }
            (Some((base, Access::Attribute(_) | Access::Index(_))), _) => {
                self.is_from_cluster(base)
            }
            (_, Form::Binding(variables, Role::Value)) => {
                let mut loops = self.place.bound.iter();
                let bound = loops.find(|bound| Arc::ptr_eq(&bound.variables, variables));
                bound.is_some_and(|bound| bound.is_from_cluster)
            }
            _ => false,
        }
    }

    fn is_lookup(&self, term: &Term) -> bool {
        locate(term)
            .filter(|(element, _)| self.store.owns(element))
            .and_then(|(element, _)| self.records.elements[element.index].resource())
            .is_some_and(|info| matches!(info.name, "kubernetes_resource" | "kubernetes_resources"))
    }
}
