//! Rust that compiles, and says something else than was meant.

use iac_aws::{DynamodbTable, S3Bucket, S3BucketBuilder, SecurityGroup};
use iac_core::prelude::*;

use crate::{data, is_quiet, preceding_line, warns};

#[test]
fn text_that_holds_a_reference() {
    for text in [
        "${aws_dynamodb_table.x.name}",
        "name-${lower(aws_dynamodb_table.x.name)}-1",
        "aws_dynamodb_table.x.arn",
    ] {
        warns("reference-as-text", "`aws_dynamodb_table.x`", |stack| {
            stack.add("x", DynamodbTable::builder().name("orders"));
            stack.add("reader", data(value!({ "TABLE": text })));
            preceding_line()
        });
    }
    is_quiet(|stack| {
        stack.add("x", DynamodbTable::builder().name("orders"));
        stack.variable::<String>("x");
        stack.add(
            "a",
            data([
                "${aws:username}",
                "${HOME}.x",
                "$${var.x}",
                "${var.y}",
                "aws_dynamodb_table.x",
                "Expr<T>",
            ]),
        );
    });
}

#[test]
fn text_that_holds_a_debug_form() {
    warns("debug-text", "`template!`", |stack| {
        let id = stack.add("a", data(1)).id();
        stack.add("b", data(format!("id-{id:?}")));
        preceding_line()
    });
}

fn tagged() -> S3BucketBuilder {
    S3Bucket::builder()
        .force_destroy(true)
        .tags([("Team", "core")])
}

#[test]
fn a_setter_that_drops_an_earlier_one() {
    warns("replaced-value", "in `tags`", |stack| {
        stack.add("a", tagged().tags([("Name", "a")]));
        preceding_line()
    });
    warns("replaced-value", "in `bucket`", |stack| {
        let bucket = S3Bucket::builder()
            .bucket("the-first-name-that-was-given")
            .force_destroy(true)
            .bucket("the-second-name-that-was-given");
        let line = preceding_line();
        stack.add("a", bucket);
        line
    });
    warns("replaced-value", "in `ttl`", |stack| {
        let table = DynamodbTable::builder().name("orders");
        let table = table.ttl(|it| it.attribute_name("expires"));
        stack.add("a", table.ttl(|it| it.enabled(true)));
        preceding_line()
    });
}

#[test]
fn changing_a_default_is_no_slip() {
    is_quiet(|stack| {
        stack.add(
            "a",
            tagged()
                .force_destroy(false)
                .tags([("Team", "web"), ("Name", "a")]),
        );
        let mut bucket = S3Bucket::builder().bucket("default");
        for name in ["one", "two"] {
            bucket = bucket.bucket(name);
        }
        stack.add("b", bucket).set_tags([("Name", "b")]);
        let group = SecurityGroup::builder().ingress(|it| it.from_port(1));
        stack.add("c", group.ingress(|it| it.from_port(2)));
    });
}
