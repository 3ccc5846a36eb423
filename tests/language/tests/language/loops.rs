//! `for_each` and `count`.

use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{actions, evaluate, everywhere};
use crate::schemas::{Site, data, sites};

#[test]
fn instances_are_read_by_key_index_or_all_at_once() {
    evaluate(&[], |cases| {
        let stack = cases.stack.clone();
        let all = cases.variable::<Vec<Site>>(sites());
        let each = stack.add_each("each", all.key_by(|site| site.name()), |name, site| {
            data(template!("{name}:{}", site.port()))
        });
        cases.is(each.get("web").output(), "web:8080");
        cases.is(
            each.map(|_, it| it.output()),
            json!({"img": "img:8081", "web": "web:8080"}),
        );
        cases.is(func::length(&each), 2);
        cases.is(
            func::keys(each.instances().filter(|name, _| name.not_equals("web"))),
            ["img"],
        );

        let chained = stack.add_each("chained", &each, |_, first| data(first.output()));
        cases.is(chained.get("img").output(), "img:8081");
        let listed = stack.add_each("listed", ["b", "a", "b"], |key, value| {
            data(all.map(|site| template!("{key}{value}{}", site.name())))
        });
        cases.is(
            listed.map(|_, it| it.output()),
            json!({"a": ["aaweb", "aaimg"], "b": ["bbweb", "bbimg"]}),
        );
        let none = stack.add_each("none", list![], |key, _| data(key));
        cases.is(&none, json!({}));

        let counted = stack.add_count("counted", func::length(&all), |index| {
            data(all.get(index).port())
        });
        cases.is(counted.get(1).output(), 8081);
        cases.is(counted.map(|it| it.output()), [8080, 8081]);
        cases.is(stack.add_count("zero", 0, data), json!([]));

        let public = all.get(0).public();
        let (on, off) = (
            stack.add_if("on", &public, data("here")),
            stack.add_if("off", !&public, data("here")),
        );
        cases.is([on.exists(), off.exists()], [true, false]);
        cases.is(on.get().output(), "here");
        cases.is(on.map(|it| it.output()), "here");
        cases.is(off.map(|it| it.output()), Json::Null);
    });
}

#[test]
fn a_lacking_instance_is_no_mistake_where_it_is_not_evaluated() {
    evaluate(&[], |cases| {
        let stack = cases.stack.clone();
        let each = stack.add_each("each", ["web", "e\u{301}"], |_, _| data("here"));
        let lacking = || each.get("img").id();
        let no = cases.variable::<bool>(false);
        cases.is(each.get("\u{e9}").output(), "here");
        cases.is(func::can(lacking()), false);
        cases.is(func::r#try((lacking(), "other")), "other");
        cases.is(no.select(lacking(), "other"), "other");
        cases.is(no.then(lacking()), Json::Null);
        cases.is(stack.add_if("off", &no, data(lacking())).exists(), false);
        cases.is(stack.add_count("zero", 0, |_| data(lacking())), json!([]));
        let off = stack.add_if("never", false, data(1));
        cases.is(off.map(|it| it.output()), Json::Null);

        let changed = stack.add_each("changed", [("a", 1)], |_, number| data(number));
        changed.add_override("for_each", map! { "b" => 2 });
        cases.is(changed.get("b").output(), 2);
    });
}

#[derive(Block)]
struct ValidationOption {
    domain_name: String,
    record_value: String,
}

#[test]
fn known_keys_are_enough_to_plan() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            let all = stack
                .variable::<Vec<Site>>("sites")
                .default(sites())
                .value();
            stack.add_each("site", all.key_by(|site| site.name()), |_, site| data(site));

            // Like a certificate's options: a set whose items are only partly known at plan.
            let certificate = stack.add("certificate", TerraformData::builder());
            let option = |domain| {
                ValidationOption::builder()
                    .domain_name(domain)
                    .record_value(certificate.id())
            };
            let options = stack.local("options", Set::from(["a.test", "b.test"].map(option)));
            stack.add_each(
                "record",
                options.key_by(|option| option.domain_name()),
                |_, option| data(option.record_value()),
            );
        });
        let create = ["create"];
        let expected = json!({
            "terraform_data.certificate": create,
            "terraform_data.record[\"a.test\"]": create,
            "terraform_data.record[\"b.test\"]": create,
            "terraform_data.site[\"img\"]": create,
            "terraform_data.site[\"web\"]": create,
        });
        assert_eq!(actions(&runner.plan()), expected);
    });
}
