//! Operators, conditionals, null, and how values keep their types.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{evaluate, everywhere};
use crate::schemas::{Site, sites};

#[test]
fn values_keep_their_types() {
    evaluate(&[], |cases| {
        let (x, n, ids) = (cases.later("X"), cases.later(5432), cases.later(["a", "b"]));
        cases.is(template!("h:{n}"), "h:5432");
        cases.is(&n, 5432);
        cases.is(template!("{n}"), "5432");
        cases.is(template!("{}{}", "", n), "5432");
        cases.is(
            func::jsonencode(value!({ "Subnets": ids, "Port": n })),
            r#"{"Port":5432,"Subnets":["a","b"]}"#,
        );
        let tags = cases.later([("A", "1"), ("B", "2")]);
        cases.typed::<Map<String>>(
            func::merge((&tags, [("B", "3")])),
            json!({"A": "1", "B": "3"}),
        );
        cases.is(
            Expr::from_serialize(&(&x, &n, &ids, None::<u8>)),
            json!(["X", 5432, ["a", "b"], null]),
        );
        cases.is(list![x, n], json!(["X", 5432]));
        cases.is(map! { x => n, "b" => 1 }, json!({"X": 5432, "b": 1}));

        cases.is(&n + 0, 5432);
        cases.is(&n - 0, 5432);
        let empty = cases.variable::<String>("");
        cases.is(empty, "");
        cases.is(
            Site::builder().name("").port(0).public(false),
            json!({"name": "", "port": 0, "public": false}),
        );
    });
}

#[test]
fn outputs_that_look_like_nothing_are_kept() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            stack.output("no", false);
            stack.output("zero", 0);
            stack.output("empty", "");
            stack.output("none", list![]);
        });
        assert_eq!(
            runner.apply().outputs(),
            json!({"no": false, "zero": 0, "empty": "", "none": []})
        );
    });
}

#[test]
fn operators_and_conditionals() {
    evaluate(&[], |cases| {
        let (seven, yes) = (cases.later(7), cases.later(true));
        let no = !&yes;
        cases.is(&seven / 2, 3.5);
        cases.is(10 - (&seven - 1), 4);
        cases.is((&seven + 1) * 2 % 5, 1);
        cases.is(-(-&seven) - -1, 8);
        cases.is(&seven + u64::MAX - u64::MAX, 7);
        cases.is(template!("{}", Expr::<Number>::new(0.1) + 0.2), "0.3");
        cases.is(
            [
                seven.less_than(7),
                seven.at_most(7),
                seven.greater_than(7),
                seven.at_least(7),
            ],
            json!([false, true, false, true]),
        );
        cases.is(yes.or(&yes).and(&no), false);
        cases.is(!yes.and(&no), true);
        cases.is((yes.select(1, 2) + 1).at_most(3), true);
        cases.is(no.select(&yes, &no).select("a", yes.select("b", "c")), "b");
        cases.is(
            yes.select(
                value!({ "port": 80 }),
                value!({ "port": "http", "tls": true }),
            ),
            json!({"port": 80}),
        );
        cases.is(
            yes.select(value!({ "port": &seven + 1 }), value!(["other"])),
            json!({"port": 8}),
        );
        cases.is(no.select(list![], ["a"]), json!(["a"]));
        let [web, img] = sites();
        cases.is(no.select(web, img).name(), "img");

        // The branch that is not taken may be an error.
        let none = cases.variable::<Vec<Site>>(list![]);
        let has_one = func::length(&none).greater_than(0);
        cases.is(
            has_one.select(value!({ "port": none.get(0).port() }), value!({})),
            json!({}),
        );
    });
}

#[test]
fn collections_are_equal_by_content() {
    evaluate(&[], |cases| {
        let list = cases.variable::<Vec<String>>(["a"]);
        let empty = cases.variable::<Vec<String>>(list![]);
        let set = cases.variable::<Set<String>>(["b", "a"]);
        let empty_set = cases.variable::<Set<String>>(list![]);
        let map = cases.variable::<Map<u8>>([("b", 2), ("a", 1)]);
        let empty_map = cases.variable::<Map<u8>>(map! {});
        let all = cases.variable::<Vec<Site>>(sites());
        cases.is(list.equals(["a"]), true);
        cases.is(list.not_equals(["a"]), false);
        cases.is(list.equals(["b"]), false);
        cases.is(empty.equals(list![]), true);
        cases.is(set.equals(["b", "a", "b"]), true);
        cases.is(empty_set.equals(list![]), true);
        cases.is(map.equals([("a", 1), ("b", 2)]), true);
        cases.is(empty_map.equals(map! {}), true);
        cases.is(all.equals(sites()), true);
        cases.is(
            all.get(1).equals(Site::builder().name("img").port(8081)),
            true,
        );
    });
}

#[test]
fn null_handling() {
    evaluate(&[], |cases| {
        let unset = cases.stack.variable::<Option<String>>("unset").value();
        let no_site = cases.stack.variable::<Option<Site>>("no_site").value();
        let no_set = cases
            .stack
            .variable::<Option<Set<String>>>("no_set")
            .value();
        let empty = cases.later("");
        cases.is([unset.is_null(), empty.is_null()], json!([true, false]));
        cases.is(unset.or_else(&unset).or_else("last"), "last");
        cases.is(empty.or_else("unused"), "");
        cases.is(unset.if_set(func::upper), Json::Null);
        cases.is(empty.if_set(|text| template!("<{text}>")), "<>");
        cases.is(no_site.if_set(|site| site.port()).or_else(80), 80);
        cases.is(
            no_site
                .or_else(Site::builder().name("spare").port(1))
                .name(),
            "spare",
        );
        cases.is(no_set.or_else(["b", "a", "a"]), json!(["a", "b"]));
        cases.is(Expr::<Vec<String>>::new(&no_set), Json::Null);
        cases.is(empty.equals("").then(1), 1);
        cases.is(empty.equals("x").then(1), Json::Null);
        cases.is(empty.equals("").select(Expr::null(), "a"), Json::Null);
        cases.is(
            value!({ "a": null, "b": None::<&str> }),
            json!({"a": null, "b": null}),
        );
    });
}

#[test]
fn indexing_and_for_expressions() {
    evaluate(&[], |cases| {
        let all = cases.variable::<Vec<Site>>(sites());
        let set = cases.variable::<Set<String>>(["b", "a"]);
        let by_name = all.key_by(|site| site.name());
        cases.is(all.get(1).port(), 8081);
        cases.is(set.get(0), "a");
        let listed = cases.variable::<Vec<String>>(func::toset(["b", "a", "b"]));
        cases.is(listed, ["a", "b"]);
        cases.is(by_name.get("web").public(), true);
        cases.is(all.map(|site| site.name()).get(1), "img");
        cases.is(
            all.map(|site| [site.name()]).map(|names| names.get(0)),
            json!(["web", "img"]),
        );
        cases.is(
            all.map_indexed(|index, site| site.port() - index),
            json!([8080, 8080]),
        );
        cases.is(
            all.filter(|site| site.public().equals(true))
                .map(|site| site.name()),
            json!(["web"]),
        );
        cases.is(set.filter(|item| item.not_equals("a")).equals(["b"]), true);
        cases.is(
            by_name.map(|name, site| template!("{name}:{}", site.port())),
            json!({"img": "img:8081", "web": "web:8080"}),
        );
        cases.is(
            func::keys(by_name.filter(|_, site| site.port().at_most(8080))),
            json!(["web"]),
        );
        cases.is(
            func::keys(by_name.key_by(|name, _| func::upper(name))),
            json!(["IMG", "WEB"]),
        );
        cases.is(set.group_by(|_| "all"), json!({"all": ["a", "b"]}));
        cases.is(
            set.map(|outer| set.map(|inner| template!("{outer}{inner}"))),
            json!([["aa", "ab"], ["ba", "bb"]]),
        );
        let document = func::jsondecode(r#"{"a b": [{"name": "x", "port": 1}]}"#);
        cases.is(document.get("a b").get(0).cast::<Site>().port() + 1, 2);
    });
}

#[test]
fn raw_source_and_named_values() {
    evaluate(&[], |cases| {
        let ids = cases.later(["a", "b"]);
        let two = func::length(&ids);
        cases.is(raw!("length({}) < 9", ids), true);
        cases.is(raw!("{} * 2", &two + 1), 6);
        cases.is(raw!("1 + 2").cast::<Number>() * 2, 6);
        cases.is(func::upper(raw!("\"<${{{}}}>\"", ids.get(0))), "<A>");
        cases.is(
            ids.map(|id| raw!("[for item in [1] : {}]", id)),
            json!([["a"], ["b"]]),
        );
        cases.is(ids.filter(|id| raw!("{} == \"b\"", id)), json!(["b"]));
        cases.is(Expr::from_source("{ a = 1 }"), json!({"a": 1}));

        cases.is(terraform::workspace(), "default");
        cases.is([path::module(), path::root()], json!([".", "."]));
        cases.is(func::basename(path::cwd()), "main");
        let root = cases.project.root().canonicalize().unwrap();
        cases.is(
            func::abspath(project_path("a/b")),
            root.join("a/b").to_str(),
        );
        cases.is(
            func::abspath(project_path(ids.get(0))),
            root.join("a").to_str(),
        );
        cases.is(project_path("/etc/motd"), "/etc/motd");
    });
}

#[test]
fn a_key_may_be_secret() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            let secret = stack.variable::<String>("secret");
            let secret = secret.default("hunter2").sensitive().value();
            let keyed = map! { &secret => 1, "plain" => 2 };
            let nested = list![map! { "outer" => map! { template!("<{secret}>") => "${a}\r" } }];
            stack.add("keyed", TerraformData::builder().triggers_replace(&keyed));
            let kept = stack.add("kept", TerraformData::builder().input(&secret));
            let local = stack.local("local", &secret);
            let indirect = list![
                map! { local => 1 },
                map! { func::sha256(&secret) => 1 },
                map! { kept.input().cast::<String>() => 1 },
                map! { kept.output().cast::<String>() => 1 },
                map! { raw!("var.secret") => 1 },
            ];
            stack.add("indirect", TerraformData::builder().input(indirect));
            stack.add_each("each", map! { "a" => &secret }, |_, secret| {
                TerraformData::builder().input(map! { secret => 1 })
            });
            stack.output("keyed", keyed);
            stack.output("nested", stack.local("nested", nested));
        });
        let applied = runner.raw(&["apply", "-auto-approve", "-no-color"]);
        applied.success().never_says("hunter2");
        let expected = json!({
            "keyed": { "hunter2": 1, "plain": 2 },
            "nested": [{ "outer": { "<hunter2>": "${a}\r" } }],
        });
        assert_eq!(runner.outputs(), expected);
    });
}

#[test]
fn items_are_appended_to_sets_to_nulls_and_before_they_are_known() {
    #[derive(Resource)]
    #[tf(
        resource = "terraform_data",
        provider = "terraform.io/builtin/terraform"
    )]
    struct Names {
        input: Option<Set<String>>,
        triggers_replace: Option<Vec<String>>,
    }
    crate::harness::everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            let set = stack.variable::<Set<String>>("set").default(["a"]).value();
            let null = stack.variable::<Option<Vec<String>>>("absent").value();
            let names = stack.add("names", Names::builder().input(set).triggers_replace(null));
            let later = stack.add("later", TerraformData::builder());
            names.append_to(names.input(), "x");
            names.append_to(names.triggers_replace(), later.id());
            let count = func::length(names.triggers_replace());
            stack.add_count("each", count, |_| TerraformData::builder());
            stack.output("set", names.input());
        });
        runner.apply();
        assert_eq!(runner.outputs()["set"], serde_json::json!(["a", "x"]));
    });
}
