//! Whom resources and roles trust.

use iac_aws::data::IamPolicyDocument;
use iac_aws::{IamOpenidConnectProvider, IamRole, S3BucketPolicy};
use iac_core::prelude::*;
use iac_core::{Complete, Value};

use crate::types::{LayerPermission, Permission, Queue};
use crate::{finds, fires, passes, policy, stack, unknown};

const GITHUB: &str = "token.actions.githubusercontent.com";
const GITHUB_ARN: &str =
    "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com";

fn allow(
    action: &str,
    principal: impl IntoExpr<Any>,
    condition: Option<Expr<Any>>,
) -> Expr<String> {
    let (principal, condition) = (
        principal.into_expr(),
        condition.unwrap_or_else(|| value!({})),
    );
    policy(
        value!({ "Effect": "Allow", "Action": action, "Principal": principal, "Condition": condition }),
    )
}

fn bucket(policy: Expr<String>) -> impl Value<Type = S3BucketPolicy, State: Complete> {
    S3BucketPolicy::builder().bucket("files").policy(policy)
}

fn role(policy: Expr<String>) -> impl Value<Type = IamRole, State: Complete> {
    IamRole::builder().assume_role_policy(policy)
}

fn federated(provider: impl IntoExpr<String>, claims: &[(&str, Expr<String>)]) -> Expr<String> {
    let claims = Map::from_iter(
        claims
            .iter()
            .map(|(name, it)| (format!("{GITHUB}:{name}"), it.clone())),
    );
    let principal = value!({ "Federated": provider.into_expr() });
    allow(
        "sts:AssumeRoleWithWebIdentity",
        principal,
        Some(value!({ "StringLike": claims })),
    )
}

fn in_organization() -> Option<Expr<Any>> {
    Some(value!({ "StringEquals": { "aws:PrincipalOrgID": "o-1" } }))
}

#[test]
fn resource_policies() {
    let code = "public-policy";
    let tls = value!({ "Bool": { "aws:SecureTransport": "true" } });
    fires(code, "policy", bucket(allow("s3:GetObject", "*", None)));
    fires(
        code,
        "policy",
        bucket(allow("s3:GetObject", "*", Some(tls))),
    );
    let all_but = value!({ "Effect": "Allow", "Action": "s3:GetObject", "NotPrincipal": { "AWS": "111122223333" } });
    fires(code, "policy", bucket(policy(all_but)));
    fires(
        code,
        "policy",
        Queue::builder().policy(allow("sqs:SendMessage", value!({ "AWS": ["*"] }), None)),
    );

    passes(bucket(allow("s3:GetObject", "*", in_organization())));
    passes(bucket(allow("s3:GetObject", "*", Some(unknown::<Any>()))));
    passes(bucket(allow("s3:GetObject", unknown::<Any>(), None)));
    passes(bucket(allow(
        "s3:*",
        value!({ "AWS": "111122223333" }),
        None,
    )));
    passes(bucket(policy(
        value!({ "Effect": "Deny", "Action": "s3:*", "Principal": "*" }),
    )));
}

#[test]
fn roles() {
    let everyone = || value!({ "AWS": "*" });
    fires(
        "public-role",
        "assume_role_policy",
        role(allow("sts:AssumeRole", everyone(), None)),
    );
    passes(role(allow("sts:AssumeRole", everyone(), in_organization())));
    passes(role(allow(
        "sts:AssumeRole",
        value!({ "Service": "lambda.amazonaws.com" }),
        None,
    )));
    passes(role(allow(
        "sts:AssumeRole",
        value!({ "AWS": unknown::<String>() }),
        None,
    )));
}

#[test]
fn the_data_source_is_judged_by_its_actions() {
    let document = |action: &str, kind: &str, identifier: &str| {
        IamPolicyDocument::builder().statement(|it| {
            it.actions([action])
                .principals(|it| it.r#type(kind).identifiers([identifier]))
        })
    };
    fires(
        "public-policy",
        "statement",
        document("s3:GetObject", "*", "*"),
    );
    fires(
        "public-role",
        "statement",
        document("sts:AssumeRole", "AWS", "*"),
    );
    fires(
        "open-oidc-trust",
        "statement",
        document("sts:AssumeRoleWithWebIdentity", "Federated", GITHUB_ARN),
    );
    let all_but = IamPolicyDocument::builder().statement(|it| {
        it.actions(["s3:*"])
            .not_principals(|it| it.r#type("AWS").identifiers(["111122223333"]))
    });
    fires("public-policy", "statement", all_but);
    passes(document("elasticfilesystem:ClientMount", "AWS", "*"));
}

#[test]
fn a_shared_issuer_needs_a_claim_that_names_the_customer() {
    let (code, blamed) = ("open-oidc-trust", "assume_role_policy");
    let audience = || ("aud", Expr::from("sts.amazonaws.com"));
    fires(code, blamed, role(federated(GITHUB_ARN, &[])));
    fires(
        code,
        blamed,
        role(federated(unknown::<String>(), &[audience()])),
    );
    for subject in ["*", "repo:*", "repo:*/shop:ref:refs/heads/main"] {
        fires(
            code,
            blamed,
            role(federated(
                GITHUB_ARN,
                &[audience(), ("sub", subject.into())],
            )),
        );
    }

    for claim in [
        ("sub", "repo:acme/*".into()),
        ("sub", unknown::<String>()),
        ("repository_id", "42".into()),
    ] {
        passes(role(federated(GITHUB_ARN, &[audience(), claim])));
    }
    passes(role(federated(unknown::<String>(), &[])));
    passes(role(federated(format!("{GITHUB_ARN}/acme"), &[])));
}

#[test]
fn the_issuer_is_found_through_a_reference() {
    let stack = stack();
    for (id, issuer) in [("shared", GITHUB), ("own", "login.example.com")] {
        let provider = IamOpenidConnectProvider::builder().url(format!("https://{issuer}"));
        let provider = stack.add(id, provider.client_id_list(["sts.amazonaws.com"]));
        stack.add(format!("{id}_role"), role(federated(provider.arn(), &[])));
    }
    let said = finds(&stack, "open-oidc-trust", "assume_role_policy");
    assert!(said.contains(GITHUB), "{said}");
}

#[test]
fn lambda_permissions() {
    for (code, principal) in [
        ("public-policy", "*"),
        ("unscoped-permission", "s3.amazonaws.com"),
    ] {
        let permission = || Permission::builder().principal(principal);
        fires(code, "principal", permission());
        passes(permission().source_arn(unknown::<String>()));
        passes(permission().source_account("111122223333"));
        passes(permission().principal_org_id("o-1"));
        passes(permission().event_source_token("skill"));
    }
    passes(Permission::builder().principal("111122223333"));
    passes(Permission::builder().principal(unknown::<String>()));

    let everyone = || Permission::builder().principal("*");
    fires(
        "public-policy",
        "principal",
        everyone().function_url_auth_type("AWS_IAM"),
    );
    passes(everyone().function_url_auth_type("NONE"));
    passes(everyone().invoked_via_function_url(true));

    fires(
        "public-policy",
        "principal",
        LayerPermission::builder().principal("*"),
    );
    passes(
        LayerPermission::builder()
            .principal("*")
            .organization_id("o-1"),
    );
}
