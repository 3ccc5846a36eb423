//! What fails at plan. The engine confirms each alarm, and each silence.

use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};

use crate::{data, is_quiet, preceding_line, warns};

#[test]
fn synthesis_warns_exactly_where_the_first_plan_fails() {
    type Case = fn(&Stack, Expr<String>);
    let cases: [(&str, Case); 13] = [
        ("unknown-at-plan", |s, id| {
            drop(s.add_each("b", func::toset([id]), |_, it| data(it)))
        }),
        ("unknown-at-plan", |s, id| {
            drop(s.add_each(
                "b",
                s.local("keys", map! { template!("k-{}", id) => 1 }),
                |_, it| data(it),
            ))
        }),
        ("unknown-at-plan", |s, id| {
            drop(
                s.add_each("b", func::toset(func::concat((["a"], [id]))), |_, it| {
                    data(it)
                }),
            )
        }),
        ("unknown-at-plan", |s, id| {
            drop(s.add_if("b", id.equals("x"), data(1)))
        }),
        ("failing-call", |s, _| {
            drop(s.add("b", data(func::cidrsubnet("10.9.0.0/16", 4, 16))))
        }),
        ("failing-call", |s, _| {
            drop(s.add_count("b", 5, |it| data(func::cidrsubnet("10.9.0.0/16", 2, it))))
        }),
        ("failing-call", |s, _| {
            drop(s.local("b", func::jsondecode("{")))
        }),
        ("", |s, id| {
            drop(s.add_each("b", map! { "a" => id }, |_, it| data(it)))
        }),
        ("", |s, id| drop(s.add_count("b", func::length([id]), data))),
        ("", |s, id| {
            drop(s.add_if("b", func::length(func::toset([id])).equals(1), data(1)))
        }),
        ("", |s, _| {
            drop(s.add_count("b", 4, |it| data(func::cidrsubnet("10.9.0.0/16", 2, it))))
        }),
        ("", |s, _| {
            drop(s.add("b", data(func::r#try((func::cidrhost("x", 1), "")))))
        }),
        ("", |s, _| {
            drop(s.add(
                "b",
                data(s.local("no", false).select(func::cidrhost("x", 1), "")),
            ))
        }),
    ];
    for (number, (code, case)) in cases.into_iter().enumerate() {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path());
        let stack = app.stack("main");
        case(&stack, stack.add("a", data(1)).id());
        let written = app.synth().unwrap();
        let codes = Vec::from_iter(written.warnings().iter().map(|it| it.code()));
        assert_eq!(codes.join(" "), code, "case {number}");
        for engine in Engine::ALL {
            let runner = Runner::new(engine, written.stack_directory("main").unwrap(), &[]);
            let plan = runner.init().raw(&["plan", "-input=false"]);
            assert_eq!(
                plan.code == Some(0),
                code.is_empty(),
                "case {number}, {engine}"
            );
        }
    }
}

#[test]
fn a_failing_call_is_blamed_once_on_its_own_line() {
    warns("failing-call", "from 0 to 15", |stack| {
        let range = stack.local("range", func::cidrsubnet("10.9.0.0/16", 4, 16));
        let line = preceding_line();
        stack.add("a", data(func::cidrsubnet(range, 1, 0)));
        line
    });
}

#[test]
fn keys_from_another_stack_or_an_import_are_known_at_plan() {
    let app = App::new().deny_warnings();
    let id = app.stack("first").add("a", data(1)).id();
    let stack = app.stack("second");
    let imported = stack.add("b", data(1)).import_from("b").id();
    stack.add_each("c", func::toset([id]), |_, it| data(it));
    stack.add_each("d", func::toset([imported]), |_, it| data(it));
    stack.to_json().unwrap();
}

#[derive(Resource)]
#[tf(api_version = "acme.io/v1", kind = "Widget")]
struct Widget {
    #[tf(object)]
    metadata: iac_core::kubernetes::ObjectMeta,
}

#[derive(Resource)]
#[tf(
    api_version = "apiextensions.k8s.io/v1",
    kind = "CustomResourceDefinition"
)]
struct Definition {
    #[tf(object)]
    metadata: iac_core::kubernetes::ObjectMeta,
    spec: Any,
}

fn define(stack: &Stack, group: &str) {
    let spec = value!({ "group": group, "names": { "kind": "Widget" } });
    stack.add(
        "widgets",
        Definition::builder()
            .metadata(|it| it.name("widgets"))
            .spec(spec),
    );
}

#[test]
fn a_definition_and_its_object_in_one_stack() {
    let widget = || Widget::builder().metadata(|it| it.name("a"));
    warns("unknown-at-plan", "a stack of its own", |stack| {
        define(stack, "acme.io");
        stack.add("a", widget());
        preceding_line()
    });
    is_quiet(|stack| {
        define(stack, "other.io");
        stack.add("a", widget());
    });
    // kubectl applies them in order.
    let stack = App::new().deny_warnings().stack("main");
    define(&stack, "acme.io");
    stack.add("a", widget());
    stack.to_yaml().unwrap();
}

/// In an app of this size the lints have a thread of their own.
#[test]
fn a_large_app_is_warned_too() {
    warns("unknown-at-plan", "", |stack| {
        let ids = Vec::from_iter((0..200).map(|it| stack.add(format!("a{it}"), data(it)).id()));
        stack.add_if("b", ids[199].equals("x"), data(1));
        preceding_line()
    });
}
