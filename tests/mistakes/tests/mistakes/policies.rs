//! IAM policies and container definitions.

use iac_aws::data::IamPolicyDocument;
use iac_aws::{EcsTaskDefinition, IamPolicy, S3Bucket};
use iac_core::prelude::*;
use iac_core::testing;

use crate::{is_quiet, preceding_line, warns};

fn policy(statement: Expr<Any>) -> Expr<String> {
    func::jsonencode(value!({ "Version": "2012-10-17", "Statement": [statement] }))
}

#[test]
fn keys_effects_and_actions() {
    for (code, meant, statement) in [
        ("unknown-key", "Resource", value!({ "Resources": "*" })),
        (
            "unknown-key",
            "Service",
            value!({ "Principal": { "Services": "a" } }),
        ),
        ("invalid-policy", "Allow", value!({ "Effect": "allow" })),
        (
            "unknown-action",
            "dynamodb:GetItem",
            value!({ "Action": ["dynamodb:Query", "dynamodb:GetItme"] }),
        ),
        (
            "unknown-action",
            "dynamodb:Scan",
            value!({ "NotAction": "dynamdb:Scan" }),
        ),
    ] {
        warns(code, &format!("did you mean {meant:?}?"), |stack| {
            stack.add("a", IamPolicy::builder().policy(policy(statement)));
            preceding_line()
        });
    }
    for action in ["s3:ListObjects", "s3:Gte*", "GetObject"] {
        warns("unknown-action", action, |stack| {
            let policy = policy(value!({ "Action": action }));
            stack.add("a", IamPolicy::builder().policy(policy));
            preceding_line()
        });
    }
}

#[test]
fn a_policy_is_read_however_it_was_written() {
    let root = tempfile::tempdir().unwrap();
    let text = |arn: &str| {
        format!(
            r#"{{"Statement": {{"Effect": "Allow", "Action": "s3:GetObjetc", "Resource": "{arn}/*"}}}}"#
        )
    };
    std::fs::write(root.path().join("a.json"), text("*").replace(' ', "\r\n")).unwrap();
    std::fs::write(root.path().join("b.tftpl"), text("${arn}")).unwrap();
    let stack = App::new().root(root.path()).stack("main");
    let arn = stack.add("files", S3Bucket::builder()).arn();
    let encoded = policy(value!({ "Action": "s3:GetObjetc", "Resource": arn }));
    let ways = [
        Expr::from(text("*")),
        template!(
            r#"{{"Statement": {{"Effect": "Deny", "Action": "s3:GetObjetc", "Resource": "{}"}}}}"#,
            arn
        ),
        stack.local("encoded", encoded),
        func::file("a.json"),
        func::templatefile("b.tftpl", map! { "arn" => arn }),
    ];
    for (number, way) in ways.iter().enumerate() {
        stack.add(format!("p{number}"), IamPolicy::builder().policy(way));
    }
    stack.add(
        "typed",
        IamPolicyDocument::builder().statement(|it| it.actions([Expr::from("s3:GetObjetc"), arn])),
    );
    testing::inspect(&stack, |tree| {
        let found = Vec::from_iter(tree.warnings().iter().map(|it| (it.path(), it.remedy())));
        let paths = [
            "main/p0",
            "main/p1",
            "main/p2",
            "main/p3",
            "main/p4",
            "main/typed",
        ];
        assert_eq!(
            found,
            paths.map(|it| (it, "did you mean \"s3:GetObject\"?"))
        );
    });
}

#[test]
fn wildcards_new_services_and_other_documents_pass() {
    is_quiet(|stack| {
        let actions = [
            "*",
            "S3:getobject",
            "s3:*",
            "s3:Get*Acl",
            "s3:?etObject",
            "sts:List*",
            "brandnew:DoIt",
            "SNS:Receive",
        ];
        stack.add(
            "a",
            IamPolicy::builder().policy(policy(
                value!({ "Sid": null, "Principal": "*", "Action": actions }),
            )),
        );
        let other = value!({ "Version": "2021-06-01", "Statement": [{ "Operation": {} }] });
        stack.add("b", IamPolicy::builder().policy(func::jsonencode(other)));
    });
}

#[test]
fn a_word_of_a_secret_policy_is_not_quoted() {
    let said = warns("unknown-action", "secret", |stack| {
        let policy = policy(value!({ "Action": func::sensitive("s3:GetObjetc") }));
        stack.add("a", IamPolicy::builder().policy(policy));
        preceding_line()
    });
    assert!(!said.contains("GetObj"), "{said}");
}

#[test]
fn the_keys_of_a_container() {
    let task = || EcsTaskDefinition::builder().family("web");
    for (meant, container) in [
        ("environment", value!({ "name": "a", "enviroment": [] })),
        ("valueFrom", value!({ "secrets": [{ "value_from": "a" }] })),
    ] {
        warns("unknown-key", meant, |stack| {
            let text = func::jsonencode([container]);
            stack.add("a", task().container_definitions(text));
            preceding_line()
        });
    }
    is_quiet(|stack| {
        let text =
            r#"[{"Name": "a", "logConfiguration": {"options": {"any": "a"}}, "unused": null}]"#;
        stack.add("a", task().container_definitions(text));
    });
}
