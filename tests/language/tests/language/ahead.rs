//! Mistakes with references ahead. `rust_modules` deploys some.

use iac_core::prelude::*;

use crate::harness::{preceding_line, refused};
use crate::schemas::{Site, data};

#[test]
fn what_is_promised_must_come() {
    refused("`terraform_data.late` was never added", |stack| {
        stack.scope("other").add("late", data(1));
        stack.output("id", stack.ahead::<TerraformData>("late").id());
        preceding_line()
    });
    refused("`local.late` was never added", |stack| {
        stack.output("late", stack.local_ahead::<String>("late"));
        preceding_line()
    });
    refused("`terraform_data.bd` was never added", |stack| {
        stack.add("db", data(1));
        stack.ahead::<TerraformData>("bd").prevent_destroy();
        preceding_line()
    });
}

#[test]
fn meta_arguments_wait_for_the_element_and_arguments_cannot() {
    let stack = App::new().stack("main");
    stack.ahead::<TerraformData>("db").prevent_destroy();
    stack.add("db", data(1));
    assert!(stack.to_hcl().unwrap().contains("prevent_destroy = true"));

    refused("set before it is added", |stack| {
        stack.ahead::<TerraformData>("db").set_input(2);
        let line = preceding_line();
        stack.add("db", data(1));
        line
    });
}

#[test]
fn locals_that_need_each_other_are_a_cycle_however_they_are_used() {
    let app = App::new();
    let stack = app.stack("main");
    let first = stack.local("first", stack.local_ahead::<Map<Site>>("second"));
    let second = stack.local("second", &first);
    let each = stack.add_each("each", &second, |_, site| data(func::sensitive(site)));
    let choice = first.equals(&second).select(&first, map! {});
    stack.output("uses", value!([each.get("a").id(), choice]));
    let site = stack.local("site", stack.local_ahead::<Site>("site"));
    app.stack("reader").output("name", site.name());
    let error = stack.to_hcl().unwrap_err().to_string();
    assert!(
        error.contains("a reference cycle: local.second -> local.first"),
        "{error}"
    );
}
