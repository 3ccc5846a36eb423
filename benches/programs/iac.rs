//! The benchmark stack for iac. Its arguments are a shape and a size.

use bindings::aws::{AwsProvider, DynamodbTable, IamRole, S3Bucket, SqsQueue, Subnet, Vpc};
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let size: usize = arguments[2].parse().expect("a size");
    let app = App::new();
    match arguments[1].as_str() {
        "stacks" => stacks(&app, size),
        "chain" => chain(&app.stack("bench"), size),
        _ => resources(&app.stack("bench"), size),
    }
    app.synth()?;
    Ok(())
}

/// The stack that the peers build too.
fn resources(stack: &Stack, size: usize) {
    stack.provider(AwsProvider::builder().region("us-east-1"));
    let vpc = stack.add("main", Vpc::builder().cidr_block("10.0.0.0/8"));
    for i in 0..size / 5 {
        let tags = map! { "Team" => format!("t{i}"), "Vpc" => vpc.id() };
        let cidr = func::cidrsubnet(vpc.cidr_block(), 16, i);
        stack.add(
            format!("subnet{i}"),
            Subnet::builder()
                .vpc_id(vpc.id())
                .cidr_block(cidr)
                .tags(&tags),
        );
        let bucket = stack.add(
            format!("bucket{i}"),
            S3Bucket::builder()
                .bucket(format!("bucket-{i}"))
                .tags(&tags),
        );
        let queue = SqsQueue::builder()
            .name(template!("{}-events", bucket.id()))
            .delay_seconds(5);
        let queue = stack.add(format!("queue{i}"), queue.tags(&tags));
        let table = DynamodbTable::builder()
            .name(format!("table-{i}"))
            .hash_key("id")
            .attribute(|attribute| attribute.name("id").r#type("S"))
            .ttl(|ttl| ttl.attribute_name("expires").enabled(true));
        stack.add(format!("table{i}"), table.tags(&tags));
        let policy = value!({ "Statement": [{ "Effect": "Allow", "Resource": [bucket.arn(), queue.arn()] }] });
        let role = IamRole::builder()
            .name(format!("role-{i}"))
            .assume_role_policy(func::jsonencode(policy));
        stack.add(format!("role{i}"), role.tags(&tags));
    }
}

/// Stacks of ten resources, each of which reads from the one before it.
fn stacks(app: &App, size: usize) {
    _ = (0..size).fold(Expr::from("first"), |previous, i| {
        let stack = app.stack(format!("stack{i}"));
        resources(&stack, 10);
        stack
            .add("link", S3Bucket::builder().bucket_prefix(previous))
            .id()
    });
}

/// Buckets that each refer to the one before.
fn chain(stack: &Stack, size: usize) {
    let last = (0..size).fold(Expr::from("first"), |previous, i| {
        stack
            .add(
                format!("link{i}"),
                S3Bucket::builder().bucket_prefix(previous),
            )
            .id()
    });
    stack.output("last", last);
}
