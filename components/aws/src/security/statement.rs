//! The statements of a policy, read alike from JSON and from `aws_iam_policy_document`.

use iac_core::Known;

use super::probe::Place;
use super::subject::{Questions, Subject};

/// What uses this document is not known, so its statements are judged by their own shape.
pub(super) const POLICY_DOCUMENT: Place = ("data.aws_iam_policy_document", "statement");

pub(super) struct Statement {
    allows: bool,
    pub actions: Known,
    pub not_actions: Known,
    pub resources: Known,
    pub principals: Vec<Principal>,
    pub not_principals: Known,
    pub conditions: Vec<Condition>,
}

pub(super) struct Principal {
    /// `AWS`, `Service`, `Federated` or `*`, if it is known.
    pub kind: Option<String>,
    pub identifiers: Known,
}

pub(super) struct Condition {
    /// In lower case, if it is known.
    pub key: Option<String>,
    pub values: Known,
}

/// The cause that `test` gives for the first Allow statement that has one. It completes "statement 1 ...".
pub(super) fn first_allowing<T: AsRef<str>>(
    subject: &Subject,
    test: impl Fn(&Statement) -> Option<T>,
) -> Option<String> {
    let mut numbered = policies(subject).into_iter().flat_map(|it| (1..).zip(it));
    numbered.find_map(|(number, statement)| {
        let cause = test(&statement).filter(|_| statement.allows)?;
        let (argument, cause) = (subject.argument, cause.as_ref());
        Some(match argument == POLICY_DOCUMENT.1 {
            true => format!("statement {number} {cause}"),
            false => format!("statement {number} of `{argument}` {cause}"),
        })
    })
}

fn policies(subject: &Subject) -> Vec<Vec<Statement>> {
    let values = subject.value.items();
    if subject.argument == POLICY_DOCUMENT.1 {
        let has_overrides = !subject.lacks_all(&["override_policy_documents"]);
        let read = |block| Statement::from_block(block, has_overrides);
        return vec![values.iter().map(read).collect()];
    }
    // A role's `inline_policy` is blocks, each with a policy.
    let document = |it: &Known| it.document().or_else(|| it.get("policy").document());
    let statements = |document: Known| {
        let statements = document.get("Statement").items();
        statements.iter().map(Statement::from_json).collect()
    };
    values.iter().filter_map(document).map(statements).collect()
}

impl Statement {
    fn from_json(json: &Known) -> Self {
        Self {
            allows: json.get("Effect").is_one_of(&["Allow"]),
            actions: json.get("Action"),
            not_actions: json.get("NotAction"),
            resources: json.get("Resource"),
            principals: Principal::from_json(json.get("Principal")),
            not_principals: json.get("NotPrincipal"),
            conditions: Condition::from_json(json.get("Condition")),
        }
    }

    fn from_block(block: &Known, has_overrides: bool) -> Self {
        let principal = |it: &Known| Principal {
            kind: it.get("type").text(),
            identifiers: it.get("identifiers"),
        };
        let condition = |it: &Known| Condition {
            key: it.get("variable").text().map(|key| key.to_lowercase()),
            values: it.get("values"),
        };
        let effect = block.get("effect");
        let may_be_replaced = has_overrides && !block.get("sid").is_unset();
        Self {
            allows: (effect.is_unset() || effect.is_one_of(&["Allow"])) && !may_be_replaced,
            actions: block.get("actions"),
            not_actions: block.get("not_actions"),
            resources: block.get("resources"),
            principals: block.all(&["principals"]).iter().map(principal).collect(),
            not_principals: block.get("not_principals"),
            conditions: block.all(&["condition"]).iter().map(condition).collect(),
        }
    }

    /// Whether a condition may keep someone out. Anyone can use TLS.
    pub fn is_conditional(&self) -> bool {
        let is_about_tls = |key: &str| matches!(key, "aws:securetransport" | "s3:tlsversion");
        let mut conditions = self.conditions.iter();
        conditions.any(|it| !it.key.as_deref().is_some_and(is_about_tls))
    }
}

impl Principal {
    fn from_json(json: Known) -> Vec<Self> {
        let new = |kind, identifiers| Self { kind, identifiers };
        if json.is_unknown() || json.text().is_some() {
            return vec![new(json.text(), json)];
        }
        let entries = json.entries().into_iter();
        entries.map(|(kind, it)| new(Some(kind), it)).collect()
    }
}

impl Condition {
    fn from_json(json: Known) -> Vec<Self> {
        let unknown = |values| vec![Self { key: None, values }];
        if json.is_unknown() {
            return unknown(json);
        }
        let known = |(key, values): (String, Known)| Self {
            key: Some(key.to_lowercase()),
            values,
        };
        let of_operator = |(_, keys): (String, Known)| match keys.is_unknown() {
            true => unknown(keys),
            false => keys.entries().into_iter().map(known).collect(),
        };
        json.entries().into_iter().flat_map(of_operator).collect()
    }
}
