//! Statements, and the documents that hold them.

use std::collections::BTreeMap;

use iac_core::prelude::*;
use iac_core::{Given, Term, Value};

use super::Condition;
use crate::base::mistake::Mistake;

/// Whom a role trusts, or a resource's policy speaks of.
#[derive(Clone, Debug)]
pub struct Principal {
    kind: &'static str,
    id: Expr<String>,
}

impl Principal {
    /// A service, such as `lambda.amazonaws.com`.
    pub fn service(name: impl IntoExpr<String>) -> Self {
        Self::new("Service", name)
    }

    /// A role or a user by its ARN, or a whole account by its id.
    pub fn aws(arn: impl IntoExpr<String>) -> Self {
        Self::new("AWS", arn)
    }

    /// An OpenID Connect or SAML provider, by its ARN.
    pub fn federated(provider: impl IntoExpr<String>) -> Self {
        Self::new("Federated", provider)
    }

    /// Everyone, signed in or not.
    pub fn anyone() -> Self {
        Self::aws("*")
    }

    fn new(kind: &'static str, id: impl IntoExpr<String>) -> Self {
        let id = id.into_expr();
        Self { kind, id }
    }
}

/// One statement of a policy. Synthesis warns of an action that IAM does not know.
///
/// ```
/// use iac_aws_components::{Condition, Operator, Statement};
///
/// let send = Statement::allow(["ses:SendEmail"])
///     .on("arn:aws:ses:eu-west-1:123456789012:identity/example.com")
///     .when(Condition::new("ses:FromAddress", Operator::StringEquals, ["shop@example.com"]));
/// ```
#[derive(Clone, Debug)]
#[must_use = "a statement does nothing until it is in a policy"]
pub struct Statement {
    effect: &'static str,
    actions: Vec<String>,
    resources: Vec<Expr<String>>,
    principals: Vec<Principal>,
    conditions: Vec<Condition>,
}

/// What a policy belongs to, which decides the parts that its statements need.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Role,
    Trust,
    Resource,
}

impl Statement {
    /// Allows actions, such as `s3:GetObject`.
    pub fn allow(actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            effect: "Allow",
            actions: actions.into_iter().map(Into::into).collect(),
            resources: Vec::new(),
            principals: Vec::new(),
            conditions: Vec::new(),
        }
    }

    /// Denies actions, whatever else allows them.
    pub fn deny(actions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            effect: "Deny",
            ..Self::allow(actions)
        }
    }

    /// Adds a resource, by its ARN or a pattern.
    pub fn on(mut self, resource: impl IntoExpr<String>) -> Self {
        self.resources.push(resource.into_expr());
        self
    }

    /// Adds a principal, for a role's trust or a resource's policy.
    pub fn by(mut self, principal: Principal) -> Self {
        self.principals.push(principal);
        self
    }

    /// Adds a condition. All must hold.
    pub fn when(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    pub(crate) fn to_write_logs(group_arn: &Expr<String>) -> Self {
        Self::allow(["logs:CreateLogStream", "logs:PutLogEvents"]).on(template!("{group_arn}:*"))
    }

    /// Takes over the resources of `other` if it says the same of them. A role's policies may have
    /// only 10,240 characters together.
    pub(super) fn absorbs(&mut self, other: &Self) -> bool {
        let is_alike = (self.effect, &self.actions) == (other.effect, &other.actions)
            && self.conditions.is_empty()
            && other.conditions.is_empty();
        if is_alike {
            self.resources.extend_from_slice(&other.resources);
        }
        is_alike
    }

    pub(crate) fn check(&self, owner: Owner) -> Result<(), Mistake> {
        let (has_resource, has_principal) =
            (!self.resources.is_empty(), !self.principals.is_empty());
        let (message, remedy) = match (owner, has_resource, has_principal) {
            _ if self.actions.is_empty() => ("has no action", "name at least one"),
            (Owner::Role | Owner::Resource, false, _) => ("has no resource", "add one with `on`"),
            (Owner::Trust, true, _) => ("of a role's trust has a resource", "drop `on`"),
            (Owner::Trust | Owner::Resource, _, false) => ("has no principal", "add one with `by`"),
            (Owner::Role, _, true) => (
                "of a role's policy has a principal",
                "drop `by`; the role is the principal",
            ),
            _ => return Ok(()),
        };
        Err((format!("a statement {message}"), remedy))
    }

    /// By test and key. IAM takes each pair once, so a second is refused rather than dropped.
    fn tests(&self) -> Expr<Any> {
        let mut tests = BTreeMap::<_, Vec<_>>::new();
        for condition in &self.conditions {
            let keys = tests.entry(condition.test()).or_default();
            keys.push((condition.key.as_str(), &condition.values));
        }
        Expr::new(tests)
    }
}

/// A statement can stand in a document of your own, inside `value!`.
impl Value for Statement {
    type Type = Any;
    type State = Given;

    fn term(&self) -> Term {
        let mut parts = BTreeMap::<&str, Expr<Any>>::new();
        parts.insert("Effect", Expr::new(self.effect));
        parts.insert("Action", Expr::new(&self.actions));
        if !self.resources.is_empty() {
            parts.insert("Resource", Expr::new(&self.resources));
        }
        if !self.principals.is_empty() {
            let mut kinds = BTreeMap::<_, Vec<_>>::new();
            for Principal { kind, id } in &self.principals {
                kinds.entry(*kind).or_default().push(id);
            }
            parts.insert("Principal", Expr::new(kinds));
        }
        if !self.conditions.is_empty() {
            parts.insert("Condition", self.tests());
        }
        parts.term()
    }
}

/// The JSON text of a policy, for any argument that takes one.
pub fn policy_document(statements: impl IntoIterator<Item = Statement>) -> Expr<String> {
    let statements = Vec::from_iter(statements);
    func::jsonencode(value!({ "Version": "2012-10-17", "Statement": statements }))
}
