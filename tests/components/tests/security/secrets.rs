//! Literal secrets and access keys.

use iac_aws::IamAccessKey;
use iac_core::prelude::*;

use crate::types::{Function, FunctionBuilder, Task, TaskBuilder};
use crate::{fires, fires_by_default, passes, unknown};

const TOKEN: &str = "made1up2for3this4test";

fn function(name: &str, value: impl IntoExpr<String>) -> FunctionBuilder {
    Function::builder().environment(value!({ "variables": map! { name => value.into_expr() } }))
}

fn task(name: &str, value: impl IntoExpr<String>) -> TaskBuilder {
    let container =
        value!({ "name": "web", "environment": [{ "name": name, "value": value.into_expr() }] });
    Task::builder().container_definitions(func::jsonencode([container]))
}

#[test]
fn a_secret_is_named_and_not_quoted() {
    for (name, value) in [
        ("DB_PASSWORD", "hunter2"),
        ("apiKey", TOKEN),
        ("CLIENT_SECRET", TOKEN),
        ("PAYMENTS", &format!("sk_live_{TOKEN}")),
        (
            "DATABASE_URL",
            "postgres://shop:hunter2@db.example.com/shop",
        ),
        ("SIGNER", "-----BEGIN PRIVATE KEY-----\nmade up"),
    ] {
        let expected = format!("the variable `{name}` has a secret as literal text");
        assert_eq!(
            fires("literal-secret", "environment", function(name, value)),
            expected
        );
        assert_eq!(
            fires("literal-secret", "container_definitions", task(name, value)),
            expected
        );
    }
}

#[test]
fn what_only_points_to_a_secret_passes() {
    let arn = format!("arn:aws:secretsmanager:eu-west-1:111122223333:secret:{TOKEN}");
    for (name, value) in [
        ("API_KEY_SECRET", arn.as_str()),
        ("TOKEN_ARN", &arn),
        ("API_KEY_SECRET", "shop-api-key-20260101120000000000000001"),
        ("API_KEY_SECRET", "ProductionApiKey2026"),
        ("DB_PASSWORD", "prod/db-password"),
        ("DB_PASSWORD", "/shop/password"),
        ("DB_PASSWORD", ""),
        ("REQUIRE_PASSWORD", "enabled"),
        ("PASSWORD_LENGTH", "123456"),
        ("PUBLIC_API_KEY", TOKEN),
        ("COMMIT", TOKEN),
        ("KEY_PREFIX", "sk_live_"),
        ("DATABASE_URL", "postgres://shop@db.example.com:5432/shop"),
        (
            "DATABASE_URL",
            "postgres://shop:$PASSWORD@db.example.com/shop",
        ),
        ("HOME_PAGE", "https://example.com:8443/@shop"),
    ] {
        passes(function(name, value));
        passes(task(name, value));
    }
    let password = unknown::<String>();
    for value in [template!("postgres://shop:{password}@db/shop"), password] {
        passes(function("DB_PASSWORD", &value));
        passes(task("DB_PASSWORD", &value));
    }
}

#[test]
fn access_keys() {
    let key = || IamAccessKey::builder().user("deploy");
    fires("long-lived-key", "status", key().status("Active"));
    fires_by_default("long-lived-key", key());
    passes(key().status("Inactive"));
    passes(key().status(unknown::<String>()));
}
