//! What the records keep for a Kubernetes kind beside its struct, and what the API server is like.

pub(crate) mod built_in;
pub(crate) mod quantity;
mod typing;

use super::payload::PAYLOAD_ARGUMENT;
use super::store::Record;
use super::term::{Body, Form, Term};
use crate::base::At;

/// What the provider takes as computed until it is told otherwise.
pub(crate) const COMPUTED_BY_DEFAULT: [&str; 2] = ["metadata.annotations", "metadata.labels"];
pub(crate) const DEFINITION: &str = "CustomResourceDefinition";

/// What the methods of [`Manifest`](crate::kubernetes::Manifest) were given.
#[derive(Clone)]
pub(crate) struct ManifestOptions {
    pub arguments: Option<Body>,
    pub allows_secrets: bool,
    /// The line that said so.
    pub adopts: Option<At>,
    /// It came from YAML.
    pub is_included: bool,
    /// It has no Rust type yet. So many of its first overrides hold its fields.
    pub untyped_fields: Option<usize>,
}

impl ManifestOptions {
    pub const NONE: Self = Self {
        arguments: None,
        allows_secrets: false,
        adopts: None,
        is_included: false,
        untyped_fields: None,
    };

    /// The arguments as a struct, if any is set.
    pub fn arguments(&self) -> Option<Term> {
        self.arguments.clone().map(Term::structure)
    }
}

impl Record {
    /// The `apiVersion` and the `kind`, if it is a kind.
    pub fn kubernetes_kind(&self) -> Option<(&'static str, &'static str)> {
        self.resource()?.kubernetes
    }

    /// What a kind was given at `path`, as far as that is written out. Overrides do not count.
    pub fn object_part(&self, path: &[&str]) -> Option<&Term> {
        path.iter()
            .try_fold(&self.value, |term, name| term.written_part(name))
    }

    /// The group and the kind that a CRD defines, if they are literals.
    pub fn defined_kind(&self) -> Option<(&str, &str)> {
        self.kubernetes_kind().filter(|it| it.1 == DEFINITION)?;
        let text = |path: &[&str]| self.object_part(path)?.as_text();
        text(&["spec", "group"]).zip(text(&["spec", "names", "kind"]))
    }

    /// The line of the innermost setter or the override that gave the value at `path` of a kind.
    pub fn object_line(&self, path: &[String]) -> At {
        let overrides = self.meta().overrides.iter().rev();
        let mut overrides = overrides.filter(|it| it.first_name() == Some(PAYLOAD_ARGUMENT));
        let covering = overrides.find(|change| {
            let mut steps = change.steps()[1..].iter().zip(path);
            steps.all(|(step, name)| step.text().is_none_or(|it| it == name))
        });
        if let Some(change) = covering {
            return change.at;
        }
        let (mut term, mut at) = (&self.value, self.at);
        for step in path {
            let inner = match term.form() {
                Form::Struct(body) => {
                    body.fields()
                        .find(|it| it.0.name == step)
                        .map(|(_, entry)| {
                            at = entry.at.unwrap_or(at);
                            &entry.value
                        })
                }
                Form::List(items) => step.parse().ok().and_then(|it: usize| items.get(it)),
                _ => None,
            };
            let Some(inner) = inner else { break };
            term = inner;
        }
        at
    }
}
