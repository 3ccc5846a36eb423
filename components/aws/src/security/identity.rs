//! Identities that may do too much.

use super::probe::{Check, Place, Probe, when};
use super::statement::{POLICY_DOCUMENT, Statement, first_allowing};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "wildcard-action",
        remedy: "list the actions that are needed",
        probes: &[Probe {
            places: IDENTITY_POLICIES,
            test: |it| first_granting(it, every_action),
        }],
    },
    Check {
        code: "wildcard-service",
        remedy: "list the actions that are needed; the wildcard also covers deleting and sharing",
        probes: &[Probe {
            places: IDENTITY_POLICIES,
            test: |it| first_granting(it, whole_service),
        }],
    },
    Check {
        code: "wildcard-resource",
        remedy: "name the resources by their ARNs, or add a condition",
        probes: &[Probe {
            places: IDENTITY_POLICIES,
            test: |it| first_granting(it, sensitive_action_anywhere),
        }],
    },
    Check {
        code: "admin-policy",
        remedy: "attach a policy with only the actions that are needed",
        probes: &[Probe {
            places: ATTACHMENTS,
            test: admin_policy,
        }],
    },
];

const IDENTITY_POLICIES: &[Place] = &[
    POLICY_DOCUMENT,
    ("aws_iam_group_policy", "policy"),
    ("aws_iam_policy", "policy"),
    ("aws_iam_role", "inline_policy"),
    ("aws_iam_role_policy", "policy"),
    ("aws_iam_user_policy", "policy"),
    ("aws_ssoadmin_permission_set_inline_policy", "inline_policy"),
];

const ATTACHMENTS: &[Place] = &[
    ("aws_iam_group_policy_attachment", "policy_arn"),
    ("aws_iam_group_policy_attachments_exclusive", "policy_arns"),
    ("aws_iam_policy_attachment", "policy_arn"),
    ("aws_iam_role", "managed_policy_arns"),
    ("aws_iam_role_policy_attachment", "policy_arn"),
    ("aws_iam_role_policy_attachments_exclusive", "policy_arns"),
    ("aws_iam_user_policy_attachment", "policy_arn"),
    ("aws_iam_user_policy_attachments_exclusive", "policy_arns"),
];

/// On every resource, each of these reads all data of a kind or leads to more permissions.
const SENSITIVE_ACTIONS: &[&str] = &[
    "dynamodb:GetItem",
    "dynamodb:Query",
    "dynamodb:Scan",
    "iam:AttachRolePolicy",
    "iam:AttachUserPolicy",
    "iam:CreateAccessKey",
    "iam:CreatePolicyVersion",
    "iam:PassRole",
    "iam:PutRolePolicy",
    "iam:PutUserPolicy",
    "iam:UpdateAssumeRolePolicy",
    "kms:Decrypt",
    "lambda:UpdateFunctionCode",
    "s3:DeleteObject",
    "s3:GetObject",
    "s3:PutBucketPolicy",
    "s3:PutObject",
    "secretsmanager:GetSecretValue",
    "ssm:GetParameter",
    "ssm:GetParameters",
    "ssm:GetParametersByPath",
    "sts:AssumeRole",
];

/// A statement with a principal is a resource's, where `*` means that resource alone.
fn first_granting(subject: &Subject, test: fn(&Statement) -> Option<String>) -> Option<String> {
    first_allowing(subject, |it| {
        test(it).filter(|_| it.principals.is_empty() && it.not_principals.is_absent())
    })
}

fn is_everything(action: &str) -> bool {
    matches!(action, "*" | "*:*")
}

fn every_action(statement: &Statement) -> Option<String> {
    let has_exceptions = statement.not_actions.has_text(|_| true);
    when(
        statement.actions.has_text(is_everything),
        "allows every action",
    )
    .or_else(|| when(has_exceptions, "allows every action that it does not name"))
}

fn whole_service(statement: &Statement) -> Option<String> {
    let is_whole = |action: &str| action.ends_with(":*") && !is_everything(action);
    when(
        statement.actions.has_text(is_whole),
        "allows every action of a service",
    )
}

fn sensitive_action_anywhere(statement: &Statement) -> Option<String> {
    if statement.is_conditional() {
        return None;
    }
    let action = SENSITIVE_ACTIONS.iter().find(|action| {
        // A bare `*` has a code of its own.
        let grants = |pattern: &str| !is_everything(pattern) && covers(pattern, action);
        statement.actions.has_text(grants) && statement.resources.has_text(|it| is_any(it, action))
    })?;
    Some(format!("allows `{action}` on every resource"))
}

/// Whether `arn` stands for every resource of the service that has `action`.
fn is_any(arn: &str, action: &str) -> bool {
    match Vec::from_iter(arn.splitn(6, ':'))[..] {
        ["*"] => true,
        ["arn", _, service, _, _, "*" | "*/*"] => covers(&format!("{service}:*"), action),
        _ => false,
    }
}

/// Whether `pattern` covers `action`, with `*` for any text.
fn covers(pattern: &str, action: &str) -> bool {
    let (pattern, action) = (pattern.to_lowercase(), action.to_lowercase());
    let mut parts = pattern.split('*');
    let Some(rest) = parts.next().and_then(|first| action.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|it| it.ends_with(last))
}

fn admin_policy(subject: &Subject) -> Option<String> {
    // Whoever has all of IAM can grant themselves the rest, and a power user can take over what has it.
    let name = ["AdministratorAccess", "IAMFullAccess", "PowerUserAccess"]
        .into_iter()
        .find(|name| {
            let suffix = format!(":iam::aws:policy/{name}");
            subject.value.has_text(|arn| arn.ends_with(&suffix))
        })?;
    Some(format!("`{name}` gives control of the whole account"))
}
