//! What synthesis refuses, and the Rust line that it blames.

use iac_core::prelude::*;

use crate::schema::*;

#[test]
fn two_elements_at_one_address_name_both_lines() {
    let stack = stack();
    let first = line_of!(stack.scope("a").add("b", service()));
    let second = line_of!(stack.add("a_b", service()));
    // Another type has addresses of its own.
    stack.add("a_b", TerraformData::builder());
    assert_mistakes(
        &stack,
        &[(&format!("`test/a/b`, added at {}:{first}", file!()), second)],
    );
}

#[test]
fn illegal_ids_are_refused_and_never_cleaned() {
    for id in ["1a", "", "a.b", "a b", "a/b", "é", "-a"] {
        let stack = stack();
        let line = line_of!(stack.add(id, service()));
        assert_mistakes(&stack, &[("is not legal", line)]);
    }
    let stack = stack();
    let reserved = line_of!(stack.variable::<String>("count"));
    let renamed = line_of!(stack.add("a", service()).override_logical_id("a.b"));
    let token = line_of!(stack.local(Expr::from("x").token(), 1));
    assert_mistakes(
        &stack,
        &[
            ("reserves `count`", reserved),
            ("is not legal", renamed),
            ("holds a token", token),
        ],
    );
}

#[test]
fn a_faulty_scope_is_reported_once() {
    let stack = stack();
    let (scope, illegal) = (stack.scope("a b"), line!());
    scope.add("one", service());
    scope.add("two", service());
    stack.scope("c").add("one", service());
    let repeated = line_of!(stack.scope("c").add("one", service()));
    assert_mistakes(
        &stack,
        &[("a scope's id", illegal), ("already a scope `c`", repeated)],
    );
}

#[test]
fn stack_ids_must_make_distinct_folders() {
    let app = App::new();
    let stack = app.stack("prod");
    let cased = line_of!(app.stack("Prod"));
    let escaping = line_of!(app.stack("../prod"));
    let long = line_of!(app.stack("a".repeat(300)));
    assert_mistakes(
        &stack,
        &[
            ("differs only in case", cased),
            ("a stack's id", escaping),
            ("at most 128", long),
        ],
    );
}

#[test]
fn a_reference_from_another_app_is_refused() {
    let foreign = stack().add("a", service());
    let stack = stack();
    stack.add("a", service());
    let value = line_of!(stack.output("id", foreign.id()));
    let dependency = line_of!(stack.add("b", service()).depends_on(&foreign));
    assert_mistakes(
        &stack,
        &[("another app", value), ("another app", dependency)],
    );
}

#[test]
fn numbers_that_terraform_or_the_field_lacks_are_refused() {
    let stack = stack();
    let web = stack.add("a", service());
    let nan = line_of!(web.set_weight(f64::NAN));
    let range = line_of!(web.set_port(70_000));
    let variant = line_of!(web.set_tier("silver"));
    let infinite = line_of!(stack.output("a", Expr::from_serialize(&[f32::INFINITY])));
    let expected = [
        ("in `weight`: a number is NaN", nan),
        ("from 0 to 65535", range),
        (r#"one of "best-effort", "GOLD""#, variant),
        ("infinite", infinite),
    ];
    assert_mistakes(&stack, &expected);
}

#[test]
fn too_few_or_too_many_blocks_are_refused() {
    #[derive(Resource)]
    #[tf(resource = "example_pair", provider = "example/example")]
    struct Pair {
        #[tf(block, min_items = 2)]
        peer: Vec<Peer>,
        #[tf(block, required)]
        route: Vec<Route>,
    }
    let stack = stack();
    let three = (0..3).fold(service(), |web, _| web.route(|route| route));
    let many = line_of!(stack.add("a", three.route(|route| route)));
    let pair = Pair::builder().route(|route| route);
    let one = line_of!(stack.add("one", pair.clone().peer(|peer| peer.host_name("p"))));
    let unset = line_of!(stack.add("unset", pair.clone()));
    let full = stack.add(
        "full",
        pair.peer(|peer| peer.host_name("p"))
            .peer(|peer| peer.host_name("q")),
    );
    let emptied = line_of!(full.put_route(list![]));
    let expected = [
        ("at most 3 blocks, not 4", many),
        ("at least 2 blocks, not 1", one),
        ("at least 2 blocks, not 0", unset),
        ("at least 1 block, not 0", emptied),
    ];
    assert_mistakes(&stack, &expected);
}

#[test]
fn a_required_field_cannot_be_left_out_through_a_handle_or_a_null() {
    let stack = stack();
    let web = stack.add("a", service());
    let block = line_of!(web.health().set_seconds(5));
    let null = line_of!(web.set_name(Expr::null()));
    assert_mistakes(
        &stack,
        &[
            ("in `health`: required argument `path`", block),
            ("required argument `name`", null),
        ],
    );
}

#[test]
fn a_reference_cycle_shows_its_chain() {
    let stack = stack();
    let a = stack.add("a", service());
    let b = stack.add("b", Service::builder().name(a.id()));
    let (through, local) = (stack.local("through", b.id()), line!());
    a.set_name(through);
    let own = stack.add("own", service());
    let itself = line_of!(own.set_hosts([own.id()]));
    let chain = "example_service.a -> local.through -> example_service.b -> example_service.a";
    assert_mistakes(
        &stack,
        &[
            (chain, local - 1),
            ("example_service.own -> example_service.own", itself),
        ],
    );
}

#[test]
fn changes_through_a_set_or_a_loop_are_refused() {
    let stack = stack();
    let web = stack.add(
        "a",
        service()
            .peer(|peer| peer.host_name("p"))
            .route(|route| route),
    );
    let set = line_of!(web.peer().get(0).set_ttl(1));
    let looped = line_of!(web.route().map(|route| route.set_path("/").path()));
    let missing = line_of!(web.route().get(1).set_path("/"));
    let instance = line_of!(stack.add_count("b", 2, |_| service()).get(0).set_port(1));
    assert_mistakes(
        &stack,
        &[
            ("item of a set", set),
            ("loop's variable", looped),
            ("no item", missing),
            ("one instance", instance),
        ],
    );
}

#[test]
fn equal_keys_are_refused_as_the_engine_compares_them() {
    let stack = stack();
    let plain = line_of!(stack.output("a", [("k", 1), ("k", 2)]));
    let composed = line_of!(stack.output("b", [("\u{e9}", 1), ("e\u{301}", 2)]));
    assert_mistakes(
        &stack,
        &[("in a map twice", plain), ("in a map twice", composed)],
    );
}

#[test]
fn the_error_reads_well_from_main_and_holds_no_value() {
    let stack = stack();
    let line = line_of!(stack.scope("front").add("a", service().tier("hunter2")));
    let text = format!("{:?}", stack.to_json().unwrap_err());
    let start = "iac found 1 mistake\n\nerror: in `tier`: the value must be one of";
    assert!(
        text.starts_with(start) && text.contains(&format!("--> {}:{line}:", file!())),
        "{text}"
    );
    assert!(
        text.contains("= in: test/front/a\n   = help: ") && !text.contains("hunter2"),
        "{text}"
    );
    assert!(!format!("{:?}", Expr::from("hunter2")).contains("hunter2"));
}

#[test]
fn an_untyped_setter_cannot_write_a_literal_of_the_wrong_type() {
    let stack = stack();
    let node = stack.add("a", service()).node();
    let text = line_of!(node.set("port", "abc"));
    let scalar = line_of!(node.set("zones", 3));
    let list = line_of!(node.set("name", [1]));
    assert_mistakes(
        &stack,
        &[
            ("a number", text),
            ("be a collection", scalar),
            ("one value", list),
        ],
    );
}
