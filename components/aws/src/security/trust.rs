//! Resources and roles that trust strangers.

use super::probe::{Check, Place, Probe, when};
use super::statement::{Condition, POLICY_DOCUMENT, Principal, Statement, first_allowing};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "public-policy",
        remedy: "name the principals, or limit them to a source, an account or an organization",
        probes: &[
            Probe {
                places: RESOURCE_POLICIES,
                test: |it| first_allowing(it, public_resource),
            },
            Probe {
                places: &[("aws_lambda_permission", "principal")],
                test: public_function,
            },
            Probe {
                places: &[("aws_lambda_layer_version_permission", "principal")],
                test: |it| {
                    let is_public =
                        it.value.is_one_of(&["*"]) && it.lacks_all(&["organization_id"]);
                    when(is_public, "every AWS account may download the layer")
                },
            },
        ],
    },
    Check {
        code: "public-role",
        remedy: "name the accounts, roles or services, or add a condition such as `aws:PrincipalOrgID`",
        probes: &[Probe {
            places: TRUST_POLICIES,
            test: |it| first_allowing(it, public_role),
        }],
    },
    Check {
        code: "open-oidc-trust",
        remedy: "add a condition on the issuer's `sub` claim that names your repository or organization",
        probes: &[Probe {
            places: TRUST_POLICIES,
            test: |it| first_allowing(it, open_oidc_trust),
        }],
    },
    Check {
        code: "unscoped-permission",
        remedy: "set `source_arn` or `source_account`",
        probes: &[Probe {
            places: &[("aws_lambda_permission", "principal")],
            test: |it| {
                let is_service = it.value.has_text(|name| name.ends_with(".amazonaws.com"));
                when(
                    is_service && it.lacks_all(PERMISSION_LIMITS),
                    "the service may invoke the function on behalf of any AWS account",
                )
            },
        }],
    },
];

const RESOURCE_POLICIES: &[Place] = &[
    POLICY_DOCUMENT,
    ("aws_backup_vault_policy", "policy"),
    ("aws_cloudwatch_event_bus_policy", "policy"),
    (
        "aws_codeartifact_domain_permissions_policy",
        "policy_document",
    ),
    (
        "aws_codeartifact_repository_permissions_policy",
        "policy_document",
    ),
    ("aws_dynamodb_resource_policy", "policy"),
    ("aws_ecr_registry_policy", "policy"),
    ("aws_ecr_repository_policy", "policy"),
    ("aws_glacier_vault", "access_policy"),
    ("aws_kinesis_resource_policy", "policy"),
    ("aws_kms_external_key", "policy"),
    ("aws_kms_key", "policy"),
    ("aws_kms_key_policy", "policy"),
    ("aws_kms_replica_key", "policy"),
    ("aws_s3_bucket", "policy"),
    ("aws_s3_bucket_policy", "policy"),
    ("aws_secretsmanager_secret", "policy"),
    ("aws_secretsmanager_secret_policy", "policy"),
    ("aws_sns_topic", "policy"),
    ("aws_sns_topic_policy", "policy"),
    ("aws_sqs_queue", "policy"),
    ("aws_sqs_queue_policy", "policy"),
];

const TRUST_POLICIES: &[Place] = &[POLICY_DOCUMENT, ("aws_iam_role", "assume_role_policy")];

const PERMISSION_LIMITS: &[&str] = &[
    "event_source_token",
    "principal_org_id",
    "source_account",
    "source_arn",
];

/// Their policies commonly allow everyone, and leave access to the network or to a login.
const OTHERWISE_GUARDED_SERVICES: &[&str] =
    &["elasticfilesystem", "es", "execute-api", "vpc-lattice-svcs"];

/// Each signs tokens for all of its customers, who choose the audience themselves.
const SHARED_ISSUERS: &[&str] = &[
    "agent.buildkite.com",
    "app.terraform.io",
    "gitlab.com",
    "token.actions.githubusercontent.com",
];

/// The service of an action, or the issuer of a claim.
fn namespace(name: &str) -> String {
    name.split(':').next().unwrap_or(name).to_lowercase()
}

fn admits_everyone(statement: &Statement) -> bool {
    let is_everyone = |it: &Principal| {
        matches!(it.kind.as_deref(), Some("*" | "AWS")) && it.identifiers.has_text(|id| id == "*")
    };
    let has_exceptions = statement
        .not_principals
        .items()
        .iter()
        .any(|it| !it.is_unknown());
    (has_exceptions || statement.principals.iter().any(is_everyone)) && !statement.is_conditional()
}

fn public_resource(statement: &Statement) -> Option<&'static str> {
    let is_exposed = |action: &str| {
        let service = namespace(action);
        service != "sts" && !OTHERWISE_GUARDED_SERVICES.contains(&service.as_str())
    };
    let exposes =
        statement.actions.has_text(is_exposed) || statement.not_actions.has_text(|_| true);
    (exposes && admits_everyone(statement)).then_some("gives access to anyone")
}

fn public_role(statement: &Statement) -> Option<&'static str> {
    let is_trust = statement.actions.has_text(|it| namespace(it) == "sts");
    (is_trust && admits_everyone(statement)).then_some("lets any AWS account assume the role")
}

fn public_function(subject: &Subject) -> Option<String> {
    // What only serves a URL without authentication is reported at that URL.
    let auth_type = subject.get("function_url_auth_type");
    let is_direct = (auth_type.is_unset() || auth_type.is_one_of(&["AWS_IAM"]))
        && subject.is_off(&subject.get("invoked_via_function_url"));
    when(
        subject.value.is_one_of(&["*"]) && is_direct && subject.lacks_all(PERMISSION_LIMITS),
        "every AWS account may invoke the function",
    )
}

fn open_oidc_trust(statement: &Statement) -> Option<String> {
    let issuer = SHARED_ISSUERS.iter().find(|it| trusts(statement, it))?;
    let is_open = statement.conditions.iter().all(admits_any_customer);
    is_open.then(|| format!("lets any customer of {issuer} assume the role"))
}

fn trusts(statement: &Statement, issuer: &str) -> bool {
    let is_issuer = |text: &str| text.rsplit('/').next() == Some(issuer);
    let principals = statement.principals.iter();
    let federated = principals.filter(|it| it.kind.as_deref() == Some("Federated"));
    federated.flat_map(|it| it.identifiers.items()).any(|arn| {
        let providers = arn.referent(&["aws_iam_openid_connect_provider"]);
        let is_its_provider =
            !providers.is_empty() && providers.iter().all(|it| it.get("url").has_text(is_issuer));
        // The ARN is often unknown, but the keys of the claims start with the issuer too.
        let mut keys = statement
            .conditions
            .iter()
            .filter_map(|it| it.key.as_deref());
        arn.has_text(is_issuer) || is_its_provider || keys.any(|it| namespace(it) == issuer)
    })
}

fn admits_any_customer(condition: &Condition) -> bool {
    // Such as `*` or `repo:*`: a wildcard where the customer's name belongs.
    let names_nobody = |subject: &str| {
        let customer = subject.split_once(':').map_or(subject, |it| it.1);
        customer.split([':', '/']).next() == Some("*")
    };
    condition.key.as_deref().is_some_and(|key| {
        key.ends_with(":aud") || key.ends_with(":sub") && condition.values.has_text(names_nobody)
    })
}
