//! What identities may do, however the policy is written.

use iac_aws::data::IamPolicyDocument;
use iac_aws::{IamPolicy, IamRole, IamRolePolicyAttachment, IamRolePolicyAttachmentsExclusive};
use iac_core::prelude::*;
use iac_core::{Complete, Value};

use crate::types::Key;
use crate::{checked, findings, finds_nothing, fires, passes, policy, stack, unknown};

const FILES: &str = "arn:aws:s3:::files/*";

fn managed(statement: Expr<Any>) -> impl Value<Type = IamPolicy, State: Complete> {
    IamPolicy::builder().policy(policy(statement))
}

fn allow(action: &str, resource: impl IntoExpr<String>) -> Expr<Any> {
    value!({ "Effect": "Allow", "Action": [action], "Resource": resource.into_expr() })
}

#[test]
fn wildcard_actions() {
    let said = fires("wildcard-action", "policy", managed(allow("*", "*")));
    assert_eq!(said, "statement 1 of `policy` allows every action");
    let all_but = |effect| value!({ "Effect": effect, "NotAction": "iam:*", "Resource": "*" });
    fires("wildcard-action", "policy", managed(all_but("Allow")));
    fires("wildcard-service", "policy", managed(allow("s3:*", FILES)));

    passes(managed(allow("s3:Get*", FILES)));
    passes(managed(all_but("Deny")));
    passes(managed(
        value!({ "Effect": "Deny", "Action": ["*", "s3:*", "iam:PassRole"], "Resource": "*" }),
    ));
    passes(managed(
        value!({ "Effect": unknown::<String>(), "Action": "*", "Resource": "*" }),
    ));
    passes(managed(
        value!({ "Effect": "Allow", "Action": unknown::<String>(), "Resource": "*" }),
    ));
    passes(IamPolicy::builder().policy(unknown::<String>()));
}

#[test]
fn sensitive_actions_on_every_resource() {
    for (pattern, action) in [
        ("iam:PassRole", "iam:PassRole"),
        ("KMS:decrypt", "kms:Decrypt"),
        ("s3:Get*", "s3:GetObject"),
        ("secretsmanager:*Secret*e", "secretsmanager:GetSecretValue"),
    ] {
        let said = fires("wildcard-resource", "policy", managed(allow(pattern, "*")));
        assert!(said.contains(action), "{said}");
    }
    for action in [
        "ec2:CreateNetworkInterface",
        "ecr:GetAuthorizationToken",
        "s3:GetObjectAcl",
        "s3:Get*Acl",
        "iam:List*",
    ] {
        passes(managed(allow(action, "*")));
    }
    for every in ["arn:aws:s3:::*", "arn:aws:s3:::*/*"] {
        fires(
            "wildcard-resource",
            "policy",
            managed(allow("s3:Get*", every)),
        );
        passes(managed(allow("kms:Decrypt", every)));
    }
    passes(managed(allow("s3:GetObject", FILES)));
    passes(managed(allow("s3:GetObject", unknown::<String>())));

    let limit = value!({ "StringEquals": { "iam:PassedToService": "ecs-tasks.amazonaws.com" } });
    for condition in [
        limit,
        value!({ "StringEquals": unknown::<Any>() }),
        unknown::<Any>(),
    ] {
        passes(managed(
            value!({ "Effect": "Allow", "Action": "iam:PassRole", "Resource": "*", "Condition": condition }),
        ));
    }
}

#[test]
#[expect(deprecated, reason = "a role's `inline_policy` still works")]
fn a_policy_is_read_however_it_was_written() {
    let text = |arn| {
        format!(r#"{{"Statement": {{"Effect": "Allow", "Action": "*", "Resource": "{arn}"}}}}"#)
    };
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("a.json"), text("*")).unwrap();
    std::fs::write(root.path().join("b.tftpl"), text("${arn}")).unwrap();
    let stack = checked(&App::new().root(root.path()));
    let arn = unknown::<String>();
    let ways = [
        Expr::from(text("*")),
        template!(r#"{{"Statement": {{"Effect": "Allow", "Action": "*", "Resource": "{arn}"}}}}"#),
        stack.local("encoded", policy(allow("*", &arn))),
        func::file("a.json"),
        func::templatefile("b.tftpl", map! { "arn" => &arn }),
    ];
    for (index, way) in ways.iter().enumerate() {
        stack.add(format!("managed{index}"), IamPolicy::builder().policy(way));
        let role = IamRole::builder().assume_role_policy(unknown::<String>());
        stack.add(
            format!("role{index}"),
            role.inline_policy(|it| it.policy(way)),
        );
    }
    let found = findings(&stack);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| it.code())),
        ["wildcard-action"; 10]
    );
}

#[test]
fn the_data_source_allows_unless_it_says_deny() {
    let document = IamPolicyDocument::builder;
    let second = document()
        .statement(|it| it.effect("Deny").actions(["*"]))
        .statement(|it| it.actions(["*"]));
    assert_eq!(
        fires("wildcard-action", "statement", second),
        "statement 2 allows every action"
    );
    fires(
        "wildcard-action",
        "statement",
        document().statement(|it| it.not_actions(["iam:*"])),
    );
    fires(
        "wildcard-service",
        "statement",
        document().statement(|it| it.effect("Allow").actions(["sqs:*"])),
    );
    fires(
        "wildcard-resource",
        "statement",
        document().statement(|it| it.actions(["sts:AssumeRole"]).resources(["*"])),
    );

    passes(document().statement(|it| it.effect(unknown::<String>()).actions(["*"])));
    passes(document().statement(|it| {
        let it = it.actions(["kms:Decrypt"]).resources(["*"]);
        it.condition(|it| {
            it.test("StringEquals")
                .variable("kms:ViaService")
                .values(["s3.eu-west-1.amazonaws.com"])
        })
    }));
    let overridden = document().override_policy_documents([unknown::<String>()]);
    passes(overridden.statement(|it| it.sid("Replaced").actions(["*"])));
}

#[test]
fn the_standard_key_policy_passes() {
    let root = "arn:aws:iam::111122223333:root";
    let statement = value!({ "Effect": "Allow", "Principal": { "AWS": root }, "Action": "kms:*", "Resource": "*" });
    passes(
        Key::builder()
            .enable_key_rotation(true)
            .policy(policy(statement)),
    );

    let stack = stack();
    for (id, identifier) in [("literal", root.into()), ("unknown", unknown::<String>())] {
        let document = IamPolicyDocument::builder().statement(|it| {
            let it = it.actions(["kms:*"]).resources(["*"]);
            it.principals(|it| it.r#type("AWS").identifiers([identifier]))
        });
        stack.add(id, document);
    }
    finds_nothing(&stack);
}

#[test]
fn administrators() {
    let arn = |name| format!("arn:aws:iam::aws:policy/{name}");
    let attachment = || IamRolePolicyAttachment::builder().role("deploy");
    for name in ["AdministratorAccess", "PowerUserAccess"] {
        fires(
            "admin-policy",
            "policy_arn",
            attachment().policy_arn(arn(name)),
        );
    }
    let all = IamRolePolicyAttachmentsExclusive::builder().role_name("deploy");
    fires(
        "admin-policy",
        "policy_arns",
        all.policy_arns([unknown::<String>(), arn("IAMFullAccess").into()]),
    );

    passes(attachment().policy_arn(arn("AdministratorAccess-Amplify")));
    passes(attachment().policy_arn("arn:aws:iam::111122223333:policy/AdministratorAccess"));
    passes(attachment().policy_arn(unknown::<String>()));
}
