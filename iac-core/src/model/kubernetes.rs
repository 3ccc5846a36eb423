//! What the records keep for a Kubernetes kind, beside its struct.

use super::term::{Body, Term};

/// What the methods of [`Manifest`](crate::kubernetes::Manifest) were given.
#[derive(Clone)]
pub(crate) struct ManifestOptions {
    pub arguments: Option<Body>,
    pub allows_secrets: bool,
}

impl ManifestOptions {
    pub const NONE: Self = Self {
        arguments: None,
        allows_secrets: false,
    };

    /// The arguments as a struct, if any is set.
    pub fn arguments(&self) -> Option<Term> {
        self.arguments.clone().map(Term::structure)
    }
}
