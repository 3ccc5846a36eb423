//! The user's text and tokens come through the derive unharmed.

use iac_core::prelude::*;
use serde_json::json;

use crate::schema::{json, stack};

#[derive(Resource, Debug, PartialEq)]
#[tf(
    resource = "example_odd",
    provider = "example/example",
    version = "$0 @{ \" }",
    default
)]
struct Odd {
    /// `$1 @(` "quoted" \ */ } {
    ///
    ///     indented
    #[doc = "\r \u{202e}"]
    #[tf(rename = "required block :$2 \"@{")]
    first: Option<String>,
    #[tf(rename = ":", deprecated = "use \"$3\" }")]
    größe: Option<u8>,
    #[tf(block)]
    inner: Inner,
    #[tf(block)]
    marker: Option<Marker>,
}

#[derive(Block, Debug, PartialEq)]
#[tf(default)]
pub struct Inner {
    name: String,
    ports: Vec<u16>,
}

#[derive(Block, Debug, PartialEq)]
struct Marker {
    #[tf(computed)]
    id: String,
}

macro_rules! wrapper {
    ($name:ident, $field:ident: $ty:ty) => {
        #[derive(Block)]
        struct $name {
            #[tf(object)]
            $field: $ty,
            #[tf(object)]
            own: Option<$crate::expansion::Inner>,
        }
    };
}

wrapper!(Wrapper, given: Vec<Inner>);

#[test]
#[allow(deprecated)]
fn names_are_written_as_given() {
    let stack = stack();
    let odd = Odd::builder()
        .first("a")
        .größe(2)
        .inner(|inner| inner.name("n"));
    stack.output("whole", odd.marker(|marker| marker));
    assert_eq!(
        json(&stack)["output"]["whole"]["value"],
        json!({
            "required block :$2 \"@{": "a",
            ":": 2,
            "inner": { "name": "n", "ports": [] },
            "marker": { "id": null },
        })
    );
}

#[test]
fn a_struct_can_come_from_a_macro() {
    let stack = stack();
    let wrapper = Wrapper::builder()
        .given(|it| it.name("a"))
        .own(|it| it.name("b"));
    stack.output("whole", wrapper);
    let value = &json(&stack)["output"]["whole"]["value"];
    assert_eq!(
        [&value["given"][0]["name"], &value["own"]["name"]],
        ["a", "b"]
    );
}

#[test]
fn default_leaves_every_field_unset_or_empty() {
    let expected = Odd {
        first: None,
        größe: None,
        inner: Inner {
            name: String::new(),
            ports: Vec::new(),
        },
        marker: None,
    };
    assert_eq!(Odd::default(), expected);
}

#[test]
fn a_keyword_of_a_later_edition_is_a_name_in_an_earlier_one() {
    let source = "
        mod gen { #[derive(iac_core::Block)] pub struct Rule { gen: String } }
        #[derive(iac_core::Block)]
        struct Policy { #[tf(block)] gen: Option<gen::Rule> }
        fn main() { _ = Policy::builder().gen(|rule| rule.gen(\"1\")); }";
    let program = iac_test_support::Program::new("earlier", source).edition("2021");
    program
        .project_crate("iac-core", &[])
        .cargo(&["check"])
        .success();
}
