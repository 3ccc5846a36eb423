//! The types and helpers that the tests share.

use std::collections::{BTreeSet, HashMap};

use iac_core::prelude::*;
pub use iac_test_support::line_of;
use serde_json::Value;

#[derive(Resource, Debug, Default, PartialEq)]
#[tf(resource = "example_service", provider = "example/example")]
pub struct Service {
    pub name: String,
    pub port: Option<u16>,
    pub weight: Option<f64>,
    pub tier: Option<Tier>,
    pub tags: Option<HashMap<String, String>>,
    pub zones: Option<BTreeSet<String>>,
    pub hosts: Option<Vec<String>>,
    pub extra: Option<Any>,
    #[tf(block, max_items = 3)]
    pub route: Vec<Route>,
    #[tf(block, set)]
    pub peer: Vec<Peer>,
    #[tf(block, list)]
    pub health: Option<Health>,
    #[tf(object)]
    pub owners: Option<Map<Peer>>,
    #[tf(computed)]
    pub id: String,
}

#[derive(Block, Debug, Default, PartialEq)]
pub struct Route {
    pub path: Option<String>,
    #[tf(block)]
    pub fallback: Option<Box<Self>>,
}

#[derive(Block, Debug, PartialEq)]
#[tf(rename_all = "camelCase")]
pub struct Peer {
    pub host_name: String,
    #[tf(rename = "TTL")]
    pub ttl: Option<u32>,
}

#[derive(Block, Debug, PartialEq)]
pub struct Health {
    pub path: String,
    pub seconds: Option<u8>,
}

#[derive(Enum, Debug, PartialEq)]
#[tf(rename_all = "kebab-case")]
pub enum Tier {
    BestEffort,
    #[tf(rename = "GOLD")]
    Gold,
}

pub fn stack() -> Stack {
    App::new().stack("test")
}

pub fn service() -> ServiceBuilder {
    Service::builder().name("web")
}

pub fn json(stack: &Stack) -> Value {
    serde_json::from_str(&stack.to_json().unwrap()).unwrap()
}

/// The body of the service `a`.
pub fn body(stack: &Stack) -> Value {
    json(stack)["resource"]["example_service"]["a"].take()
}

/// Asserts that the stack has exactly these mistakes: a part of each message, and its line in the
/// calling file.
#[track_caller]
pub fn assert_mistakes(stack: &Stack, expected: &[(&str, u32)]) {
    let file = std::panic::Location::caller().file();
    let error = stack.to_json().expect_err("the stack has no mistake");
    assert_eq!(error.diagnostics().len(), expected.len(), "{error}");
    for (part, line) in expected {
        let is_it = |found: &iac_core::Diagnostic| {
            let at = found.location();
            found.message().contains(part)
                && (at.file(), at.line()) == (file, *line)
                && !found.remedy().is_empty()
        };
        assert!(
            error.diagnostics().iter().any(is_it),
            "no {part:?} at line {line} in: {error}"
        );
    }
}
