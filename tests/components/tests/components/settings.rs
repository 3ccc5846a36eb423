//! Defaults and options.

use std::time::Duration;

use iac_aws::{DynamodbTable, LambdaFunction, LambdaPermission, S3Bucket, SqsQueue};
use iac_aws_components::{
    Architecture, Bucket, Function, HttpApi, Key, Queue, Schedule, Secret, Table,
};
use iac_core::prelude::*;
use iac_core::testing;
use iac_test_components::estate;

use crate::{json_of, stack};

#[test]
fn stores_are_protected_unless_they_are_disposable() {
    for is_disposable in [false, true] {
        let stack = stack();
        Bucket::builder(&stack, "files")
            .disposable(is_disposable)
            .build();
        Table::builder(&stack, "orders", Key::text("id"))
            .disposable(is_disposable)
            .build();
        Queue::builder(&stack, "jobs")
            .dead_letters_after(2)
            .disposable(is_disposable)
            .build();
        Secret::builder(&stack, "token")
            .disposable(is_disposable)
            .build();
        testing::inspect(&stack, |tree| {
            let nodes = tree.nodes().into_iter();
            let protected = nodes.filter(|it| it.meta_arguments().prevent_destroy);
            assert_eq!(protected.count(), if is_disposable { 0 } else { 9 });
            tree.assert_has(S3Bucket::builder().force_destroy(is_disposable));
            let table = DynamodbTable::builder().deletion_protection_enabled(!is_disposable);
            tree.assert_has(table.point_in_time_recovery(|it| it.enabled(!is_disposable)));
        });
    }
}

#[test]
fn every_element_is_at_a_line_of_the_program_and_passes_every_check() {
    for later in [false, true] {
        let stack = estate(&App::new(), later);
        testing::inspect(&stack, |tree| tree.assert_no_warnings());
        for node in stack.nodes() {
            let at = node.location();
            assert_eq!(at.file(), "tests/components/src/lib.rs", "{node:?} at {at}");
        }
    }
}

#[test]
fn a_name_that_is_given_is_kept_to() {
    let stack = stack();
    let queue = Queue::builder(&stack, "jobs").name("jobs").fifo().build();
    let same = Queue::builder(&stack, "more")
        .name("more.fifo")
        .fifo()
        .dead_letters_after(1)
        .build();
    Table::builder(&stack, "orders", Key::text("id"))
        .name("orders")
        .build();
    testing::inspect(&stack, |tree| {
        assert_eq!(tree.value(queue.queue.name()).unwrap(), "jobs.fifo");
        assert_eq!(tree.value(same.queue.name()).unwrap(), "more.fifo");
        tree.assert_has(
            SqsQueue::builder()
                .fifo_queue(true)
                .message_retention_seconds(1_209_600),
        );
    });
    let table = &json_of(&stack)["resource"]["aws_dynamodb_table"]["orders_this"];
    assert!(table["lifecycle"]["ignore_changes"].is_null(), "{table}");
}

#[test]
fn a_function_is_not_built_for_a_test() {
    let stack = stack();
    Function::builder(&stack, "api", "no-such-binary")
        .architecture(Architecture::Arm64)
        .memory(1024)
        .build();
    testing::inspect(&stack, |tree| {
        tree.assert_has(
            LambdaFunction::builder()
                .architectures(["arm64"])
                .memory_size(1024),
        );
    });
    let function = &json_of(&stack)["resource"]["aws_lambda_function"]["api_this"];
    assert_eq!(function["source_code_hash"], "unbuilt");
}

#[test]
fn a_route_may_invoke_only_for_its_own_requests() {
    for (key, requests) in [
        ("GET /", "GET/"),
        ("PUT /orders/{id}/lines", "PUT/orders/*/lines"),
        ("ANY /files/{path+}", "*/files/*"),
        ("$default", "$default"),
    ] {
        let stack = stack();
        let api = HttpApi::new(&stack, "http");
        api.route(key, &Function::builder(&stack, "api", "api").build());
        let source = template!("{}/*/{requests}", api.api.execution_arn());
        testing::inspect(&stack, |tree| {
            tree.assert_has(LambdaPermission::builder().source_arn(source));
        });
    }
}

#[test]
fn a_routes_address_has_no_name_of_a_parameter() {
    let id = |key| {
        let stack = stack();
        let function = Function::existing(&stack, "api", "api");
        HttpApi::new(&stack, "http")
            .route(key, &function)
            .scope
            .id()
    };
    assert_eq!(id("GET /orders/{id}"), id("GET /orders/{order}"));
    assert_ne!(id("GET /orders/{id}"), id("GET /orders/{id+}"));
    assert_ne!(id("GET /a/b"), id("GET /a-b"));
}

#[test]
fn schedules_are_written_as_eventbridge_reads_them() {
    let function = Function::existing(&stack(), "report", "report");
    for (schedule, expected) in [
        (Schedule::every(Duration::from_secs(60)), "rate(1 minute)"),
        (
            Schedule::every(Duration::from_secs(7200)),
            "rate(120 minutes)",
        ),
        (
            Schedule::cron(" 0/15  8-17 ? * MON-FRI * "),
            "cron(0/15 8-17 ? * MON-FRI *)",
        ),
    ] {
        let rule = function.on_schedule("tick", schedule).rule;
        assert_eq!(
            rule.schedule_expression_input().unwrap().literal().unwrap(),
            expected
        );
    }
}

#[test]
fn anything_can_wait_for_a_whole_component() {
    let stack = stack();
    let function = Function::builder(&stack, "api", "api").build();
    let secret = Secret::builder(&stack, "token").generated(20).build();
    let after = stack.add("after", TerraformData::builder());
    after.depends_on(&function).depends_on(&secret);
    let waits = json_of(&stack)["resource"]["terraform_data"]["after"]["depends_on"].to_string();
    for part in [
        "aws_lambda_function.api_this",
        "aws_secretsmanager_secret_version.token_this",
    ] {
        assert!(waits.contains(part), "{waits}");
    }
}
