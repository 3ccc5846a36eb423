//! Mistakes in values, which the provider or the cloud would find later or never.

mod blame;
mod bundled;
mod known;
mod levels;
mod networks;
mod plans;
mod policies;
mod references;
mod rules;
mod slips;
mod validations;

use std::panic::Location;

use iac_core::prelude::*;
use iac_core::{Diagnostic, testing};

fn warnings<T>(build: impl FnOnce(&Stack) -> T) -> (T, Vec<Diagnostic>) {
    let stack = App::new().stack("main");
    let result = build(&stack);
    (
        result,
        testing::inspect(&stack, |it| it.warnings().to_vec()),
    )
}

/// Asserts one warning, with this code and a remedy, that says `text` and points to the line that
/// `build` returns. Gives all that it says.
#[track_caller]
fn warns(code: &str, text: &str, build: impl FnOnce(&Stack) -> u32) -> String {
    let (line, found) = warnings(build);
    let [warning] = &found[..] else {
        panic!("expected one warning: {found:#?}")
    };
    let (said, at) = (warning.to_string(), warning.location());
    assert!(warning.code() == code && said.contains(text), "{said}");
    assert_eq!(
        (at.file(), at.line()),
        (Location::caller().file(), line),
        "{said}"
    );
    assert!(
        !warning.remedy().is_empty() && warning.path().starts_with("main/"),
        "{said}"
    );
    said
}

#[track_caller]
fn is_quiet(build: impl FnOnce(&Stack)) {
    let ((), found) = warnings(build);
    assert!(found.is_empty(), "{found:#?}");
}

/// The number of the line before this one.
#[track_caller]
fn preceding_line() -> u32 {
    Location::caller().line() - 1
}

#[track_caller]
fn data(input: impl IntoExpr<Any>) -> iac_core::TerraformDataBuilder {
    TerraformData::builder().input(input.into_expr())
}
