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

    /// Moves the rules in `scope` when either end moves; `id_of` gets the name of `other`.
    ///
    /// Otherwise the engine would create a rule while it deletes the same one, AWS would refuse
    /// the new one, and traffic would stop.
    #[track_caller]
    pub fn follow_moves(
        &self,
        other: &Self,
        scope: &Scope,
        id_of: impl Fn(&str) -> String + Send + 'static,
    ) {
        let current = scope.id();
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
    }
}

/// Leaves out the scopes that both paths start with, and the stack, whose rename no program declares.
pub(super) fn name(own: &str, other: &str) -> String {
    if own == other {
        return "self".to_owned();
    }
    let ids = Vec::from_iter(other.split('/').skip(1));
    let scopes = &ids[..ids.len().saturating_sub(1)];
    let pairs = own.split('/').skip(1).zip(scopes);
    let shared = pairs.take_while(|(own, other)| own == *other).count();
    ids[shared..].join("-")
}
