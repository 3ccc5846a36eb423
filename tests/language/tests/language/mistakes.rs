//! Mistakes that synthesis reports, each with the Rust line that made it.

use iac_core::prelude::*;
use iac_core::provisioner::{File, LocalExec, RemoteExec, When};

use crate::harness::{preceding_line, refused};
use crate::schemas::{EphemeralPassword, Password, Random, data};

#[derive(Module)]
#[tf(source = "./empty")]
struct Empty {}

#[test]
fn a_loops_variable_outside_its_loop() {
    refused("outside its loop", |stack| {
        let mut leaked = None;
        stack.add_count("a", 2, |index| data(&*leaked.insert(index)));
        stack.output("leak", leaked.unwrap());
        preceding_line()
    });
    refused("outside its loop", |stack| {
        let mut leaked = None;
        stack.output("a", list![1].map(|item| leaked.insert(item).clone()));
        stack.add("b", TerraformData::builder().input(leaked));
        preceding_line()
    });
    refused("outside its loop", |stack| {
        let each = stack.add_each("a", ["x"], |key, _| data(key));
        _ = stack.local("leak", each.key());
        preceding_line()
    });
}

#[test]
fn a_loop_over_what_cannot_be_an_address() {
    refused("cannot go over a secret", |stack| {
        let secret = stack.variable::<String>("secret").sensitive().value();
        stack.add_each("a", [secret], |key, _| data(key));
        preceding_line()
    });
    refused("cannot go over a secret", |stack| {
        let secret = stack.variable::<String>("secret").sensitive().value();
        let keyed = stack.local("keyed", func::split(",", secret).key_by(func::upper));
        stack.add_each("a", keyed, |_, _| data(1));
        preceding_line()
    });
    refused("cannot go over a secret", |stack| {
        let password = stack.add("password", Password::builder().length(8));
        stack.add_each("a", [(password.result(), 1)], |_, _| data(1));
        preceding_line()
    });
    refused("cannot go over a secret", |stack| {
        let secret = stack.variable::<String>("secret").sensitive().value();
        stack.add_each("a", func::zipmap([secret], [1]), |_, _| data(1));
        preceding_line()
    });
    refused("cannot go over a secret", |stack| {
        let secret = stack.variable::<String>("secret").sensitive().value();
        stack.add_each("a", func::sort([secret]), |_, _| data(1));
        preceding_line()
    });
    refused("ephemeral value", |stack| {
        let count = stack.variable::<u8>("n").ephemeral().value();
        stack.add_count("a", count, |_| data(1));
        preceding_line()
    });
    refused("whole number", |stack| {
        stack.add_count("a", -1, |_| data(1));
        preceding_line()
    });
}

#[test]
fn an_instance_that_a_literal_loop_lacks() {
    refused("`terraform_data.a` has no instance \"wbe\"", |stack| {
        let each = stack.add_each("a", ["web", "img"], |key, _| data(key));
        stack.output("b", func::upper(template!("{}!", each.get("wbe").id())));
        preceding_line()
    });
    refused("`terraform_data.b` has no instance \"y\"", |stack| {
        let map = stack.local("map", [("x", "y")]);
        let first = stack.add_each("a", map, |_, value| data(value));
        let second = stack.add_each("b", &first, |key, _| data(key));
        let reader = TerraformData::builder().input(second.get("y").id());
        let line = preceding_line();
        stack.add_count("c", 2, |_| reader);
        line
    });
    refused("has no instance 2", |stack| {
        stack.output("b", stack.add_count("a", 2, data).get(2).id());
        preceding_line()
    });
    refused("has no instance 0", |stack| {
        stack.output("b", stack.add_if("a", false, data(1)).get().id());
        preceding_line()
    });
}

#[test]
fn waiting_for_or_moving_to_an_instance_that_is_lacking() {
    let app = App::new();
    let (stack, other) = (app.stack("main"), app.stack("other"));
    let each = stack.add_each("a", ["web"], |key, _| data(key));
    each.get("wbe").moved_from("old");
    let line = preceding_line();
    stack.add("b", data(1)).depends_on(&each.get("wbe"));
    let warnings = iac_core::testing::inspect(&stack, |tree| tree.warnings().to_vec());
    let lines = warnings.iter().map(|it| it.location().line());
    assert_eq!(lines.collect::<Vec<_>>(), [line, line + 2]);
    assert!(warnings[0].message().contains("is destroyed"));
    assert_eq!(warnings[1].remedy(), "use one of its keys: \"web\"");

    other.output("c", each.get("img").id());
    let error = other.to_json().unwrap_err().to_string();
    assert!(error.contains("has no instance \"img\""), "{error}");
}

#[test]
fn a_name_for_what_is_written_without_one() {
    refused("does not apply to a provider without an alias", |stack| {
        stack.provider(Random::builder()).override_logical_id("a");
        preceding_line()
    });
    refused("does not apply to a backend", |stack| {
        let backend = stack.backend(backend::Local::builder().path("a.tfstate"));
        backend.override_logical_id("a");
        preceding_line()
    });
}

#[test]
fn an_ephemeral_value_in_an_ordinary_place() {
    refused("would be kept in state", |stack| {
        let password = stack
            .add("password", EphemeralPassword::builder().length(8))
            .result();
        let local = stack.local("local", template!("<{password}>"));
        stack.add("a", TerraformData::builder().input(local));
        preceding_line()
    });
    refused("cannot be an output", |stack| {
        let password = stack
            .add("password", EphemeralPassword::builder().length(8))
            .result();
        stack.output("a", [password]);
        preceding_line()
    });
    refused("would be kept in state", |stack| {
        let password = stack
            .add("password", EphemeralPassword::builder().length(8))
            .result();
        let a = stack.add("a", data(1));
        a.add_override("input", password);
        preceding_line()
    });
    refused("cannot be secret or ephemeral", |stack| {
        let password = stack
            .add("password", EphemeralPassword::builder().length(8))
            .result();
        let a = stack.add("a", data(1));
        a.import_from(password);
        preceding_line()
    });
    refused("only the output of a module", |stack| {
        stack.output("a", 1).ephemeral();
        preceding_line()
    });
}

#[test]
fn an_impossible_override() {
    refused("has no parts", |stack| {
        let a = stack.add("a", data(1));
        a.add_override("input.x", 1);
        preceding_line()
    });
    refused("none is at index 3", |stack| {
        let a = stack.add("a", data([1]));
        a.add_override("input[3]", 1);
        preceding_line()
    });
    refused("takes an index", |stack| {
        let a = stack.add("a", data([1]));
        a.add_override("input.x", 1);
        preceding_line()
    });
    refused("is not a name", |stack| {
        let a = stack.add("a", data(1));
        a.add_override("input..x", 1);
        preceding_line()
    });
    refused("has no parts", |stack| {
        let a = stack.add("a", Password::builder().length(stack.variable::<u8>("n")));
        a.add_override("length.x", 1);
        preceding_line()
    });
    refused("not a kind of top-level block", |stack| {
        stack.add_override("resources.a.b.c", 1);
        preceding_line()
    });
}

#[test]
fn a_lifecycle_that_names_the_wrong_thing() {
    refused("of another resource", |stack| {
        let a = stack.add("a", data(1));
        stack.add("b", data(1)).ignore_changes(|_| a.input());
        preceding_line()
    });
    refused("attributes, not values", |stack| {
        let a = stack.add("a", data(1));
        a.ignore_changes(|it| func::jsonencode(it.input()));
        preceding_line()
    });
    refused("a resource of the same stack", |stack| {
        let a = stack.add("a", data(1));
        a.replace_triggered_by(stack.variable::<String>("v"));
        preceding_line()
    });
}

#[test]
fn a_condition_that_the_engine_would_refuse() {
    refused("refers to nothing", |stack| {
        let a = stack.add("a", data(1));
        a.precondition(func::length("a").equals(1), "Never.");
        preceding_line()
    });
    refused("does not test its variable", |stack| {
        let other = stack.variable::<bool>("other");
        stack.variable::<u8>("a").validate(|_| &other, "No.");
        preceding_line()
    });
    refused("a condition is null", |stack| {
        let a = stack.add("a", data(1));
        a.precondition(Expr::null(), "Never.");
        preceding_line()
    });
}

#[test]
fn a_provisioner_that_cannot_run() {
    refused("only refer to the resource itself", |stack| {
        let command = stack.variable::<String>("command");
        let a = stack.add("a", data(1));
        a.provisioner(|_| LocalExec::builder().command(command).when(When::Destroy));
        preceding_line()
    });
    refused("needs a connection", |stack| {
        let a = stack.add("a", data(1));
        a.provisioner(|_| RemoteExec::builder().inline(["true"]));
        preceding_line()
    });
    refused("exactly one of `source`, `content`", |stack| {
        let a = stack.add("a", data(1));
        let file = File::builder().destination("to");
        a.provisioner(|it| file.ssh(|ssh| ssh.host(it.id())));
        preceding_line()
    });
    refused("exactly one of `inline`, `script`, `scripts`", |stack| {
        let a = stack.add("a", data(1));
        let both = RemoteExec::builder().inline(["true"]).script("s");
        a.provisioner(|it| both.ssh(|ssh| ssh.host(it.id())));
        preceding_line()
    });
}

#[test]
fn a_reference_where_the_engine_reads_a_literal() {
    refused("a module's source must be a literal", |stack| {
        let module = stack.add("a", Empty::builder());
        module.add_override("source", terraform::workspace());
        preceding_line()
    });
    refused("a module's source must be a literal", |stack| {
        let module = stack.add("a", Empty::builder());
        module.add_override("source", terraform::workspace().token());
        preceding_line()
    });
    refused("default must be a literal", |stack| {
        let name = stack.variable::<String>("a");
        name.default(terraform::workspace());
        preceding_line()
    });
}

#[test]
fn a_literal_that_cannot_be_right() {
    refused("whole number from 0 to 255", |stack| {
        stack.variable::<u8>("a").default(256);
        preceding_line()
    });
    refused("cannot default to null", |stack| {
        let name = stack.variable::<String>("a");
        name.nullable(false).default(Expr::null());
        preceding_line()
    });
    refused("too few values", |stack| {
        stack.output("a", func::max(list![]));
        preceding_line()
    });
    refused("in a map twice", |stack| {
        stack.output("a", [("k", 1), ("k", 2)]);
        preceding_line()
    });
    refused("do not match", |stack| {
        stack.output("a", raw!("upper(1"));
        preceding_line()
    });
    refused("inside a string", |stack| {
        stack.output("a", raw!("\"{}\"", 1));
        preceding_line()
    });
}

#[test]
fn two_providers_of_one_kind_without_an_alias() {
    let stack = App::new().stack("main");
    stack.provider(Random::builder());
    let first = preceding_line();
    stack.provider(Random::builder());
    let second = preceding_line();
    let error = stack.to_json().unwrap_err().to_string();
    assert!(error.contains("twice without an alias"), "{error}");
    for line in [first, second] {
        assert!(error.contains(&format!("{}:{line}:", file!())), "{error}");
    }
}

#[test]
fn a_value_that_doubles_at_each_step_is_refused_before_it_is_written() {
    refused("larger than", |stack| {
        let name = stack.variable::<String>("name").value();
        let huge = (0..60).fold(name, |name, _| func::upper(name).or_else(""));
        stack.output("huge", huge);
        preceding_line()
    });
}
