//! Which line, and which call of a helper.

use iac_core::prelude::*;

use crate::rules::{Server, ServerHandle};
use crate::{preceding_line, warns};

fn server(scope: &Scope, id: &str, cores: u8) -> ServerHandle {
    scope.add(id, Server::builder().cores(cores))
}
const HELPER: u32 = line!() - 2;

#[test]
fn a_later_setter_is_blamed_and_not_the_helper() {
    warns("not-allowed", "in `size`", |stack| {
        server(stack, "web", 2).set_size("huge");
        preceding_line()
    });
}

#[test]
fn a_mistake_in_a_shared_helper_names_the_call() {
    let mut line = 0;
    let said = warns("out-of-range", "in `cores`", |stack| {
        server(stack, "a", 2);
        line = line!() + 1;
        server(stack, "b", 0);
        server(stack, "c", 2);
        HELPER
    });
    let (_, calls) = said.split_once("added through the call at ").expect(&said);
    assert!(
        calls
            .split(',')
            .next()
            .unwrap()
            .contains(&format!("blame.rs:{line}:")),
        "{said}"
    );
}

#[test]
fn one_id_twice_through_a_helper_names_both_calls() {
    let stack = App::new().stack("main");
    server(&stack, "web", 2);
    server(&stack, "web", 4);
    let second = preceding_line();
    let error = stack.to_json().unwrap_err();
    let notes = error.diagnostics()[0].notes();
    assert_eq!(notes.len(), 2, "{error}");
    for (note, line) in notes.iter().zip([second - 1, second]) {
        assert!(note.contains(&format!("blame.rs:{line}:")), "{error}");
    }
}

#[test]
fn past_the_traces_the_scope_is_named() {
    warns("out-of-range", "the scope that is made at", |stack| {
        for number in (0..40).rev() {
            server(&stack.scope(format!("s{number}")), "web", number);
        }
        HELPER
    });
}
