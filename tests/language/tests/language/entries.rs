//! Loops in full, splats, values of unknown type, and Terraform's exact forms.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::{Cases, evaluate, preceding_line, refused};
use crate::schemas::{Site, data, sites};

#[derive(Block)]
struct Team {
    #[tf(object)]
    sites: Vec<Site>,
    #[tf(object, set)]
    home: Option<Site>,
}

fn loops(cases: &mut Cases<'_>) {
    let ports = cases.variable::<Map<u16>>([("http", 80), ("ssh", 22), ("web", 8080)]);
    let low = ports.entries().filter(|_, port| port.less_than(1024));
    cases.is(low.to_list(|name, _| name), json!(["http", "ssh"]));
    let turned = low.to_map(|name, port| (port, name));
    cases.is(turned, json!({"22": "ssh", "80": "http"}));
    let groups = ports
        .entries()
        .to_groups(|name, _| (func::length(&name), name));
    cases.is(groups, json!({"3": ["ssh", "web"], "4": ["http"]}));

    // The first filter guards the second.
    let some = cases.variable::<Vec<Option<u8>>>(list![1, Expr::null(), 3]);
    let set = some.entries().filter(|_, item| item.is_set());
    let large = set.filter(|_, item| item.greater_than(1));
    cases.is(large.to_list(|index, _| index), json!([2]));

    let names = cases.variable::<Set<String>>(["b", "a"]);
    cases.is(names.entries().to_list(|key, _| key), json!(["a", "b"]));
    let site = cases.variable::<Site>(&sites()[0]);
    let fields = site.expr().entries().to_list(|name, _| name);
    cases.is(fields, json!(["name", "port", "public"]));
    cases.is(func::lookup(&site, "port", 0), 8080);
    let merged = func::merge((&site, [("name", "new")]));
    cases.is(merged, json!({"name": "new", "port": 8080, "public": true}));

    let any = cases.variable::<Any>(value!({ "a": { "n": 1 }, "b": { "n": 2 } }));
    cases.is(any.map(|item| item.get("n")), json!([1, 2]));
    let untyped = any.untyped().entries();
    let doubled = untyped.to_map(|key, item| (key, func::sum([item.get("n"), item.get("n")])));
    cases.is(doubled, json!({"a": 2, "b": 4}));
    let each = cases
        .stack
        .add_each("each", &any, |_, item| data(item.get("n")));
    each.precondition(each.value().get("n").is_set(), "It needs a number.");
    cases.is(each.get("b").output(), 2);
}

fn splats(cases: &mut Cases<'_>) {
    let list = cases.variable::<Vec<Site>>(sites());
    let names = cases.variable::<Vec<String>>(["web", "img"]);
    cases.is(
        func::exact::equals(list.splat(|it| it.name()), &names),
        true,
    );
    cases.is(list.splat(|it| it.port()).get(1), 8081);
    cases.is(list.splat(|it| it.port() + 1), json!([8081, 8082]));
    let nothing = cases.variable::<Option<Any>>(Expr::null());
    cases.is(nothing.splat(|it| it.get("name")), json!([]));
    cases.is(nothing.splat(|it| it.is_set()), json!([]));
    let one = cases.variable::<Any>("one");
    cases.is(one.splat(|it| it), json!(["one"]));

    let team = Team::builder().put_sites(sites()).put_home(&sites()[1]);
    let teams = cases.variable::<Vec<Team>>([team]);
    let inner = |team: TeamHandle| team.sites().splat(|it| it.name());
    cases.is(teams.splat(inner), json!([["web", "img"]]));
    cases.is(teams.splat(|team| inner(team).get(1)), json!(["img"]));
    cases.is(teams.splat(|team| team.home().name()), json!(["img"]));
    let homes = teams.get(0).home().as_list();
    cases.is(homes.splat(|it| it.port()), json!([8081]));

    let none = cases.stack.add_if("none", false, data(1));
    cases.is(none.instances().splat(|it| it.id()), json!([]));
    cases.is(none.get().id().try_or("gone"), "gone");
    cases.is(none.get().id().try_or_null(), json!(null));
}

fn exact_forms(cases: &mut Cases<'_>) {
    let yes = cases.variable::<bool>(true);
    cases.is(yes.choose(value!(80), value!("http")), "80");
    let list = cases.variable::<Vec<String>>(["a"]);
    cases.is(func::exact::equals(&list, ["a"]), false);
    cases.is(func::exact::not_equals(&list, ["a"]), true);
    cases.is(func::exact::contains([&list], ["a"]), false);
    cases.is(func::exact::index(["a", "b"], "b"), 1);
    cases.is(func::exact::replace("a1b22", "/[0-9]+/", "-"), "a-b-");

    cases.project.write("iac.out/stacks/main/near.tpl", "${n}");
    cases.is(func::file(path::relative("near.tpl")), "${n}");
    let typed = func::exact::templatefile("near.tpl", value!({ "n": [1] }));
    cases.is(typed, json!([1]));
}

#[test]
fn each_form_has_terraforms_value() {
    evaluate(&[], |cases| {
        loops(cases);
        splats(cases);
        exact_forms(cases);
    });
}

#[test]
fn one_loop_cannot_be_inside_itself() {
    refused("inside its own loop", |stack| {
        let all = list![1, 2].entries();
        stack.output("pairs", all.to_list(|_, a| all.to_list(|_, b| [a, b])));
        preceding_line()
    });
}
