//! The AWS components.

mod connections;
mod golden;
mod grants;
mod mistakes;
mod moto;
mod network;
mod settings;

use iac_aws_components::security;
use iac_core::prelude::*;
use serde_json::Value;

const CERTIFICATE: &str = "arn:aws:acm:eu-west-1:123456789012:certificate/1";

/// One in which any warning fails the test.
fn stack() -> Stack {
    let stack = App::new().deny_warnings().stack("main");
    stack.add_validation(security::check);
    stack
}

#[track_caller]
fn json_of(stack: &Stack) -> Value {
    let text = stack.to_json().unwrap_or_else(|error| panic!("{error}"));
    serde_json::from_str(&text).unwrap()
}

/// The addresses of the resources that start with `prefix`.
#[track_caller]
fn addresses(stack: &Stack, prefix: &str) -> Vec<String> {
    json_of(stack);
    let resources = stack
        .nodes()
        .into_iter()
        .filter(|it| it.kind() == NodeKind::Resource);
    let mut found = Vec::from_iter(resources.map(|it| it.address()));
    found.retain(|it| it.starts_with(prefix));
    found.sort();
    found
}
