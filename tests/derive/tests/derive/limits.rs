//! Values past the limits are refused, and those within them fit a small stack.

use iac_core::prelude::*;

use crate::schema::*;

const TOO_DEEP: &str = "nested more than 256 levels";

#[test]
fn deep_expressions_are_refused() {
    let stack = stack();
    let start = stack.variable::<u8>("start").value();
    let sum = line_of!(stack.output("sum", (0..100_000).fold(start, |sum, _| sum + 1)));
    let list = line_of!(stack.output(
        "list",
        (0..100_000).fold(value!(1), |list, _| value!([list]))
    ));
    assert_mistakes(&stack, &[(TOO_DEEP, sum), (TOO_DEEP, list)]);
}

#[test]
fn deep_blocks_and_serde_values_are_refused() {
    let stack = stack();
    let built = (0..100_000).fold(Route::builder(), |inner, _| {
        Route::builder().put_fallback(inner)
    });
    let builder = line_of!(stack.add("a", service().put_route([built])));
    // Leaked, because dropping them would overflow the stack by itself.
    let route = (0..100_000).fold(Route::default(), |inner, _| Route {
        path: None,
        fallback: Some(inner.into()),
    });
    let route: &Route = Box::leak(route.into());
    let literal = line_of!(stack.add("b", service().put_route([route])));
    let json = (0..100_000).fold(serde_json::Value::Null, |inner, _| vec![inner].into());
    let json: &serde_json::Value = Box::leak(json.into());
    let serde = line_of!(stack.output("c", Expr::from_serialize(json)));
    assert_mistakes(
        &stack,
        &[(TOO_DEEP, builder), (TOO_DEEP, literal), (TOO_DEEP, serde)],
    );
}

#[test]
fn expressions_that_double_are_refused() {
    let stack = stack();
    let number = stack.variable::<u8>("number").value();
    let text = template!("{number}.");
    let sum = line_of!(stack.output("sum", (0..100).fold(number, |sum, _| &sum + &sum)));
    let plain = line_of!(stack.output(
        "plain",
        (0..100).fold(template!("."), |text, _| template!("{text}{text}"))
    ));
    let joined = line_of!(stack.output(
        "text",
        (0..100).fold(text, |text, _| template!("{text}{text}"))
    ));
    let either = stack.variable::<String>("either").value();
    let fallback = line_of!(stack.output(
        "either",
        (0..100).fold(either, |text, _| template!("{}.", text.or_else("")))
    ));
    assert_mistakes(
        &stack,
        &[sum, plain, joined, fallback].map(|line| ("larger than 64 MiB", line)),
    );
}

#[test]
fn fallbacks_count_for_what_they_write() {
    let nested = |rounds| {
        let stack = stack();
        let start = stack.variable::<String>("start").value();
        let text = (0..rounds).fold(start, |text, _| func::upper(text).or_else("x"));
        stack.output("text", text);
        stack.to_json()
    };
    assert_eq!(nested(12).unwrap().matches("var.start").count(), 1 << 12);
    let error = nested(20).unwrap_err().to_string();
    assert!(error.contains("larger than 64 MiB"), "{error}");
}

#[test]
fn nested_scopes_that_all_moved_are_refused_past_twelve() {
    let nested = |depth| {
        let stack = stack();
        let (mut scope, mut line) = (Scope::clone(&stack), 0);
        for _ in 0..depth {
            scope = scope.scope("new");
            line = line_of!(scope.moved_from("./old"));
        }
        scope.add("a", service());
        scope.add("b", service());
        (stack, line)
    };
    let moves = json(&nested(12).0)["moved"].take();
    // Each resource has 4,095 old paths, and one move for a `count` that it may have had.
    assert_eq!(moves.as_array().unwrap().len(), 2 * 4096);
    for depth in [13, 20, 100] {
        let (stack, line) = nested(depth);
        assert_mistakes(&stack, &[("more than 4096 paths", line)]);
    }
}

#[test]
fn values_just_within_the_limit_fit_the_default_stack() {
    let work = || {
        let stack = stack();
        let (number, names) = (
            stack.variable::<u8>("number").value(),
            stack.variable::<Vec<String>>("names").value(),
        );
        stack.output("sum", (0..250).fold(number.clone(), |sum, _| sum + 1));
        stack.output(
            "object",
            (0..250).fold(value!(number), |inner, _| value!({ "a": inner })),
        );
        stack.output(
            "loops",
            (0..250).fold(names, |names, _| names.map(|name| name)),
        );
        stack.output(
            "choices",
            (0..250).fold(number.clone(), |inner, _| {
                number.at_least(1).select(inner, 0)
            }),
        );
        let route = (0..250).fold(Route::builder(), |inner, _| {
            Route::builder().put_fallback(inner)
        });
        assert!(
            stack
                .add("a", service().put_route([route]))
                .route_input()
                .unwrap()
                .literal()
                .is_some()
        );
        assert_eq!(stack.to_json().unwrap().matches("fallback").count(), 250);
        assert_eq!(stack.to_hcl().unwrap().matches("fallback").count(), 250);
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_long_chain_of_references_needs_no_deep_stack() {
    let stack = stack();
    let secret = stack.variable::<String>("secret");
    let last = (0..20_000).fold(value!(secret.sensitive()), |last, link| {
        stack.local(format!("l{link}"), value!({ "a": last }))
    });
    stack.output("last", last);
    assert_eq!(json(&stack)["output"]["last"]["sensitive"], true);
}

#[test]
fn an_aspect_that_multiplies_its_own_elements_is_stopped() {
    let stack = stack();
    _ = stack.local("a", 1);
    let scope = stack.clone();
    stack.add_aspect(move |node| {
        for copy in 0..50 {
            _ = scope.local(format!("{}_{copy}", node.id()), 1);
        }
    });
    let error = stack.to_json().unwrap_err().to_string();
    assert!(error.contains("aspects keep adding elements"), "{error}");
}
