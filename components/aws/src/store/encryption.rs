//! A user's own KMS key, and the permissions that it takes.

use iac_core::kind::Managed;
use iac_core::prelude::*;

use crate::base::mistake::refuse;
use crate::iam::{Condition, Operator, Statement};

pub(super) const DECRYPT: &[&str] = &["kms:Decrypt"];
/// The services decrypt too when they write: for parts of an upload, or to check the data key.
pub(super) const ENCRYPT: &[&str] = &["kms:Decrypt", "kms:GenerateDataKey"];

const NOT_AN_ARN: &str = "The KMS key must be given by its ARN: a policy cannot name it otherwise.";

/// Without an ARN it is the service's own key, which needs no permission.
#[derive(Clone, Debug, Default)]
pub(super) struct KmsKey {
    pub arn: Option<Expr<String>>,
}

impl KmsKey {
    #[track_caller]
    pub fn new(scope: &Scope, arn: Expr<String>) -> Self {
        if (arn.literal()).is_some_and(|it| !it.starts_with("arn:") || !it.contains(":key/")) {
            let remedy = "give the key's ARN, since a policy cannot name it by an id or an alias";
            refuse(scope, "this is not the ARN of a KMS key", remedy);
            return Self::default();
        }
        Self { arn: Some(arn) }
    }

    /// The services take an id or an alias too, so only the grants would fail, and silently.
    #[track_caller]
    pub fn require_arn(&self, resource: &impl Element<Kind = Managed>) {
        if let Some(arn) = self.arn.as_ref().filter(|it| it.literal().is_none()) {
            resource.precondition(func::strcontains(arn, ":key/"), NOT_AN_ARN);
        }
    }

    /// Allows `actions` only where `service` calls them, as the key may guard other data too.
    pub fn allow(&self, service: &str, actions: &[&str]) -> Option<Statement> {
        let via = [format!("{service}.*.amazonaws.com")];
        let statement = Statement::allow(actions.iter().copied()).on(self.arn.as_ref()?);
        Some(statement.when(Condition::new("kms:ViaService", Operator::StringLike, via)))
    }
}
