//! The functions whose result takes its type from their arguments.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::Cases;
use crate::schemas::{Site, sites};

pub fn lists(cases: &mut Cases<'_>) {
    let (ports, set) = (
        cases.later([2, 1, 2]),
        cases.variable::<Set<String>>(["b", "a"]),
    );
    let all = cases.variable::<Vec<Site>>(sites());
    cases.is(
        [
            func::alltrue([true, false]),
            func::anytrue((false, ports.get(0).equals(2))),
        ],
        [false, true],
    );
    cases.typed::<Vec<Number>>(func::reverse([1, 2]), [2, 1]);
    cases.typed::<Vec<Number>>(func::distinct(&ports), [2, 1]);
    cases.typed::<Vec<Number>>(func::slice(&ports, 1, 3), [1, 2]);
    cases.typed::<Vec<Vec<Number>>>(func::chunklist(&ports, 2), json!([[2, 1], [2]]));
    cases.typed::<Vec<String>>(func::concat((&set, ["a"], list![])), ["a", "b", "a"]);
    cases.typed::<Vec<String>>(func::concat([&set, &set]), ["a", "b", "a", "b"]);
    cases.typed::<Vec<String>>(
        func::concat(ports.map(|_| &set).filter(|_| false)),
        json!([]),
    );
    cases.typed::<Vec<Any>>(func::concat((["a"], [1])), json!(["a", 1]));
    cases.typed::<Vec<String>>(func::coalescelist((list![], &set)), ["a", "b"]);
    cases.typed::<Vec<String>>(func::flatten([[&set], [&set]]), ["a", "b", "a", "b"]);
    cases.typed::<Vec<String>>(func::tolist(&set), ["a", "b"]);
    cases.typed::<String>(func::element(&set, 3), "b");
    cases.typed::<Vec<Number>>(func::matchkeys([1, 2], &set, ["b"]), [2]);
    cases.is(
        [func::compact(["a", ""]), func::sort(["b", "a"])],
        json!([["a"], ["a", "b"]]),
    );
    cases.is(
        [
            func::length("añb"),
            func::length(&set),
            func::length([("a", 1)]),
            func::length(func::jsondecode("[]")),
        ],
        [3, 2, 1, 0],
    );
    cases.is(
        [func::contains(&ports, 1), func::contains(&set, "c")],
        [true, false],
    );
    cases.is(func::index(&set, "b"), 1);

    let [_, img] = sites();
    cases.is(func::contains(&all, &img), true);
    cases.is(func::index(&all, &img), 1);
    cases.is(func::contains([["a", "b"]], &set), true);
    cases.is(func::element(func::reverse(&all), 0).name(), "img");
    cases.is(func::flatten([&all, &all]).get(2).name(), "web");
    cases.is(
        func::one(all.filter(|site| site.port().equals(8080))).name(),
        "web",
    );
    cases.is(func::one(set.filter(|_| false)), Json::Null);
}

/// What the manual says of values of several types, and of looking for a null.
pub fn mixed(cases: &mut Cases<'_>) {
    let items = || list![1, "a"];
    cases.is(func::distinct(list![1, "1", true]), json!(["1", "true"]));
    cases.is(func::chunklist(items(), 1), json!([["1"], ["a"]]));
    cases.is(func::matchkeys(items(), ["x", "y"], ["x"]), json!(["1"]));
    cases.is(func::tolist(items()), json!(["1", "a"]));
    cases.is(
        func::tomap(map! { "a" => 1, "b" => "x" }),
        json!({ "a": "1", "b": "x" }),
    );
    cases.is(func::toset(items()), json!(["1", "a"]));
    cases.is(func::setunion(([1], ["a"])), json!(["1", "a"]));
    cases.is(func::setintersection(([1], ["1"])), json!(["1"]));
    cases.is(
        func::setsubtract(value!([1, 2]), [value!("1")]),
        json!(["2"]),
    );
    cases.is(
        func::setproduct((items(), [true])),
        json!([["1", true], ["a", true]]),
    );
    cases.is(func::coalesce((value!(80), "x")), "80");
    cases.is(
        func::concat((func::tolist([1]), func::tolist(["a"]))),
        json!(["1", "a"]),
    );
    cases.is(func::lookup(func::tomap(value!({ "a": "x" })), "b", 1), "1");
    cases.is(func::can(func::distinct(value!([1, [1]]))), false);

    cases.is(func::concat(([1], ["a"])), json!([1, "a"]));
    cases.is(func::lookup(value!({ "a": "x" }), "b", 1), 1);
    cases.is(value!(80).or_else("x"), 80);
    cases.is(
        func::merge(([("a", 1)], [("b", "x")])),
        json!({ "a": 1, "b": "x" }),
    );
    cases.is(func::flatten(value!([[1], ["a"]])), json!([1, "a"]));
    cases.is(func::reverse(items()), json!(["a", 1]));

    let holed = list!["null", None::<&str>];
    cases.is(func::contains(&holed, Expr::null()), true);
    cases.is(func::contains(["null"], Expr::null()), false);
    cases.is(func::index(&holed, Expr::null()), 1);
    let unset = cases.variable::<Option<String>>(None::<&str>);
    cases.is(func::can(func::contains(&holed, &unset)), false);
    cases.is(unset.if_set(|it| func::contains(&holed, it)), Json::Null);
}

pub fn sets(cases: &mut Cases<'_>) {
    let set = cases.variable::<Set<String>>(["b", "a"]);
    cases.typed::<Set<Number>>(func::toset([2, 1, 2]), [1, 2]);
    cases.typed::<Set<String>>(func::setunion((&set, ["c", "a"])), ["a", "b", "c"]);
    cases.typed::<Set<String>>(func::setunion(set.map(|item| [item])), ["a", "b"]);
    cases.typed::<Set<String>>(func::setintersection((&set, ["c", "a"])), ["a"]);
    cases.typed::<Set<String>>(func::setsubtract(&set, ["a"]), ["b"]);
    cases.typed::<Vec<Vec<Any>>>(func::setproduct((&set, [1])), json!([["a", 1], ["b", 1]]));
    cases.typed::<String>(func::setproduct([&set, &set]).get(1).get(1), "b");
}

pub fn maps(cases: &mut Cases<'_>) {
    let map = cases.variable::<Map<u8>>([("b", 2), ("a", 1)]);
    let none = cases.stack.variable::<Option<Map<u8>>>("none").value();
    let by_name = cases
        .variable::<Vec<Site>>(sites())
        .key_by(|site| site.name());
    cases.is(func::keys(&map), ["a", "b"]);
    cases.typed::<Vec<Number>>(func::values(&map), [1, 2]);
    cases.typed::<Number>(func::lookup(&map, "c", 9), 9);
    cases.typed::<Number>(func::lookup(&map, "c", Expr::null()), Json::Null);
    cases.is(
        func::lookup(&by_name, "other", Site::builder().name("spare").port(1)).name(),
        "spare",
    );
    cases.typed::<Map<Number>>(
        func::merge((&map, none, [("b", 3)], map! {})),
        json!({"a": 1, "b": 3}),
    );
    cases.typed::<Map<Any>>(
        func::merge((&map, value!({ "b": "x" }))),
        json!({"a": 1, "b": "x"}),
    );
    cases.typed::<Map<Number>>(
        func::merge(func::keys(&map).map(|key| [(key, 0)])),
        json!({"a": 0, "b": 0}),
    );
    cases.typed::<Map<bool>>(func::zipmap(["a"], [true]), json!({"a": true}));
    cases.typed::<Map<Number>>(func::tomap([("a", 1)]), json!({"a": 1}));
    cases.is(
        func::transpose([("a", ["x"]), ("b", ["x"])]),
        json!({"x": ["a", "b"]}),
    );
}

pub fn values(cases: &mut Cases<'_>) {
    let (empty, all) = (cases.later(""), cases.variable::<Vec<Site>>(sites()));
    cases.is(
        [func::can(all.get(1)), func::can(all.get(2))],
        [true, false],
    );
    cases.typed::<String>(func::coalesce((Expr::null(), &empty, "c")), "c");
    cases.typed::<Number>(func::coalesce([1, 2]), 1);
    cases.typed::<String>(func::r#try((all.get(5).name(), "none")), "none");
    cases.is(func::r#try([all.get(5), all.get(1)]).port(), 8081);
    cases.typed::<Any>(func::r#try((func::jsondecode("{}").get("a"), 1)), 1);
    cases.is(
        list![
            func::tobool("true"),
            func::tonumber("1.5"),
            func::tostring(1)
        ],
        json!([true, 1.5, "1"]),
    );
    cases.is(
        [func::issensitive(func::sensitive(1)), func::issensitive(1)],
        [true, false],
    );
    cases.is(func::nonsensitive(func::sensitive(all.get(0))).port(), 8080);
    let ephemeral = cases.stack.variable::<String>("ephemeral");
    ephemeral.default("gone").ephemeral();
    cases.is(
        func::ephemeralasnull(list![ephemeral, "kept"]),
        json!([null, "kept"]),
    );
}
