//! What each grant allows.

use std::collections::BTreeSet;

use iac_aws_components::{
    Access, Bucket, Condition, Function, Key, Operator, Principal, Queue, Role, RoleRef, Secret,
    Statement, Table,
};
use iac_core::prelude::*;
use iac_core::testing;
use serde_json::{Value, json};

use crate::{addresses, json_of, stack};

const KEY: &str = "arn:aws:kms:eu-west-1:123456789012:key/1";

fn role(scope: &Scope, id: &str) -> Role {
    Role::new(scope, id, Principal::service("glue.amazonaws.com"))
}

/// The role's grants. It fails on any warning, such as that of an action which IAM does not know.
fn statements(stack: &Stack, role: &RoleRef) -> Vec<Value> {
    let document = testing::inspect(stack, |tree| tree.document(role.grants().unwrap().policy()));
    document["Statement"].as_array().unwrap().clone()
}

/// Each action without its service, followed by what is special about its resource.
fn summary(statements: &[Value]) -> String {
    let texts = |value: &Value| {
        Vec::<String>::from_iter(
            value
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it.as_str().unwrap().into()),
        )
    };
    let mut all = BTreeSet::new();
    for statement in statements {
        assert_eq!(statement["Effect"], "Allow");
        for action in texts(&statement["Action"]) {
            for resource in texts(&statement["Resource"]) {
                let rest = resource
                    .strip_prefix(KEY)
                    .or(resource.split_once('}').map(|it| it.1));
                all.insert(format!(
                    "{}{}",
                    action.split_once(':').unwrap().1,
                    rest.unwrap()
                ));
            }
        }
    }
    Vec::from_iter(all).join(" ")
}

#[test]
fn each_access_has_only_what_it_needs_and_every_action_exists() {
    let stack = stack();
    let bucket = Bucket::builder(&stack, "bucket")
        .encrypted_with(KEY)
        .build();
    let table = Table::existing(&stack, "table", "orders").with_key(KEY);
    let queue = Queue::builder(&stack, "queue").encrypted_with(KEY).build();
    let secret = Secret::builder(&stack, "secret")
        .encrypted_with(KEY)
        .build();
    let plain = Queue::builder(&stack, "plain").build();
    let function = Function::existing(&stack, "function", "resize");
    let cases = [
        (bucket.read(), "s3", "Decrypt GetObject/* ListBucket"),
        (
            bucket.write(),
            "s3",
            "AbortMultipartUpload/* Decrypt DeleteObject/* GenerateDataKey ListMultipartUploadParts/* PutObject/*",
        ),
        (
            table.read(),
            "dynamodb",
            "BatchGetItem ConditionCheckItem Decrypt DescribeTable GetItem Query Query/index/* Scan Scan/index/*",
        ),
        (
            table.write(),
            "dynamodb",
            "BatchWriteItem Decrypt DeleteItem PutItem UpdateItem",
        ),
        (queue.send(), "sqs", "Decrypt GenerateDataKey SendMessage"),
        (
            queue.consume(),
            "sqs",
            "ChangeMessageVisibility Decrypt DeleteMessage GetQueueAttributes ReceiveMessage",
        ),
        (
            secret.read(),
            "secretsmanager",
            "Decrypt DescribeSecret GetSecretValue",
        ),
        (
            secret.write(),
            "secretsmanager",
            "Decrypt GenerateDataKey PutSecretValue",
        ),
        (plain.send(), "sqs", "SendMessage"),
        (function.invoke(), "lambda", "InvokeFunction"),
    ];
    for (index, (access, service, expected)) in cases.into_iter().enumerate() {
        let role = role(&stack, &format!("role{index}"));
        let found = statements(&stack, role.grant(access));
        assert_eq!(summary(&found), expected);
        for on_key in found.iter().filter(|it| it["Resource"][0] == KEY) {
            let via = [format!("{service}.*.amazonaws.com")];
            assert_eq!(
                on_key["Condition"],
                json!({ "StringLike": { "kms:ViaService": via } })
            );
        }
    }
}

#[test]
fn an_action_that_does_not_exist_would_be_found() {
    let stack = stack();
    let slip = Statement::allow(["dynamodb:GetItme"]).on("arn:aws:dynamodb:::table/a");
    role(&stack, "role").grant(Access::new("a", [slip]));
    assert_eq!(
        stack.to_json().unwrap_err().diagnostics()[0].code(),
        "unknown-action"
    );
}

#[test]
fn like_grants_share_a_statement() {
    let stack = stack();
    let role = role(&stack, "role");
    assert_eq!(addresses(&stack, "aws_iam_role_policy"), [""; 0]);
    for id in ["a", "b", "c"] {
        Queue::builder(&stack, id).build().grant_send(&role);
    }
    let found = statements(&stack, &role);
    assert_eq!(
        (found.len(), found[0]["Resource"].as_array().unwrap().len()),
        (1, 3)
    );
}

#[test]
fn a_grant_across_stacks_is_with_its_user_and_comes_before_it() {
    let app = App::new().deny_warnings();
    let (data, shop) = (app.stack("data"), app.stack("shop"));
    let function = Function::builder(&shop, "api", "api").build();
    let orders = Table::builder(&data, "orders", Key::text("id")).build();
    function.bind("ORDERS", orders.read());
    function
        .role
        .attach("later", "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess");

    assert_eq!(addresses(&data, ""), ["aws_dynamodb_table.orders_this"]);
    let resources = &json_of(&shop)["resource"];
    let policy = resources["aws_iam_role_policy"]["api_role_policy_grants"].to_string();
    assert!(
        policy.contains("from_data_aws_dynamodb_table_orders_this_arn"),
        "{policy}"
    );
    let function = &resources["aws_lambda_function"]["api_this"];
    let variables = function["environment"].to_string();
    assert!(
        variables.contains("ORDERS") && variables.contains("orders_this_name"),
        "{variables}"
    );
    let policies = [
        "aws_iam_role_policy.api_role_policy_grants",
        "aws_iam_role_policy_attachment.api_role_policy_later",
    ];
    assert_eq!(function["depends_on"], json!(policies));
}

#[test]
fn a_statement_is_written_as_iam_reads_it() {
    let stack = stack();
    let tag = |key| Condition::new(key, Operator::StringEquals, ["${aws:username}"]);
    let trust = Statement::allow(["sts:AssumeRole"])
        .by(Principal::aws("111111111111"))
        .by(Principal::service("glue.amazonaws.com"))
        .by(Principal::aws("222222222222"))
        .when(tag("aws:PrincipalTag/a"))
        .when(tag("aws:PrincipalTag/b"))
        .when(tag("aws:TagKeys").for_any_value().if_exists());
    let role = Role::with_trust(&stack, "role", [trust]);
    let found = testing::inspect(&stack, |tree| tree.document(role.role.assume_role_policy()));
    let name = ["${aws:username}"];
    let expected = json!({
        "Effect": "Allow",
        "Action": ["sts:AssumeRole"],
        "Principal": { "AWS": ["111111111111", "222222222222"], "Service": ["glue.amazonaws.com"] },
        "Condition": {
            "StringEquals": { "aws:PrincipalTag/a": name, "aws:PrincipalTag/b": name },
            "ForAnyValue:StringEqualsIfExists": { "aws:TagKeys": name },
        },
    });
    assert_eq!(
        found,
        json!({ "Version": "2012-10-17", "Statement": [expected] })
    );
}
