//! How the address of a connection names its other end.

use std::collections::BTreeSet;

use iac_core::prelude::*;

/// What the user named, with an element that knows where that has been.
#[derive(Clone, Debug)]
pub(super) enum Identity {
    /// A security group of the user's own.
    Element(Node),
    /// The scope around this element.
    Scope(Node),
}

impl Identity {
    pub fn path(&self) -> String {
        self.paths().swap_remove(0)
    }

    /// The current one, and then the former ones.
    fn paths(&self) -> Vec<String> {
        let (Self::Element(node) | Self::Scope(node)) = self;
        let paths = [node.path()].into_iter().chain(node.former_paths());
        let named = |path: String| match (self, path.rsplit_once('/')) {
            (Self::Scope(_), Some((scope, _))) => scope.to_owned(),
            _ => path,
        };
        paths.map(named).collect()
    }

    /// Adds the scope for a connection with `other`, whose name `id_of` gets.
    ///
    /// Its rules move when either end does. Otherwise the engine would create a rule while it
    /// deletes the same one, AWS would refuse the new one, and traffic would stop.
    #[track_caller]
    pub fn scope_for(
        &self,
        other: &Self,
        parent: &Scope,
        id_of: impl Fn(&str) -> String + Send + 'static,
    ) -> Scope {
        let current = id_of(&name(&self.path(), &other.path()));
        let scope = parent.scope(&current);
        let (own, other) = (self.clone(), other.clone());
        scope.add_aspect(move |rule| {
            let (own, others) = (own.paths(), other.paths());
            let names = own
                .iter()
                .flat_map(|own| others.iter().map(|it| name(own, it)));
            let ids = BTreeSet::from_iter(names.map(|it| id_of(&it)));
            for id in ids.iter().filter(|it| **it != current) {
                rule.moved_from(format!("../{id}/{}", rule.id()));
            }
        });
        scope
    }
}

/// Leaves out what both paths start with, so that it stays when their stack is renamed.
fn name(own: &str, other: &str) -> String {
    let shared = own
        .split('/')
        .zip(other.split('/'))
        .take_while(|it| it.0 == it.1);
    match Vec::from_iter(other.split('/').skip(shared.count())).join("-") {
        rest if rest.is_empty() => "self".to_owned(),
        rest => rest,
    }
}
