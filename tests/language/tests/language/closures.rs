//! Closures of nested structs that return many, in attributes. For blocks, see `blocks`.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::evaluate;

/// Its input is an attribute of objects, as `ingress` is on `aws_security_group`.
#[derive(Resource)]
#[tf(
    resource = "terraform_data",
    provider = "terraform.io/builtin/terraform"
)]
struct Group {
    #[tf(object, rename = "input")]
    rules: Vec<Rule>,
}

#[derive(Block)]
struct Rule {
    port: u16,
}

#[derive(Block)]
struct Settings {
    #[tf(object)]
    rules: Vec<Rule>,
    #[tf(object)]
    first: Option<Rule>,
}

#[test]
fn an_attribute_stays_unset_while_no_closure_adds_an_item() {
    evaluate(&[], |cases| {
        let ports = cases.variable::<Vec<u16>>([80]);
        let no_ports = cases.variable::<Vec<u16>>(list![]);
        let no_rules = cases.variable::<Vec<Rule>>(list![]);
        let no = cases.variable::<bool>(false);
        let each = |ports: &Expr<Vec<Number>>| ports.map(|port| Rule::builder().port(port));
        let (some, none) = (each(&ports), each(&no_ports));
        let (group, port) = (Group::builder, |port| json!([{ "port": port }]));
        let groups = [
            (group().rules(|_| some.blocks()), port(80)),
            (group().rules(|_| none.blocks()), json!(null)),
            (
                group().rules(|_| none.blocks()).rules(|_| some.blocks()),
                port(80),
            ),
            (
                group().rules(|_| none.blocks()).rules(|it| it.port(22)),
                port(22),
            ),
            (
                group()
                    .rules(|_| no_rules.blocks())
                    .rules(|_| some.blocks()),
                port(80),
            ),
            (
                group()
                    .rules(|_| no_rules.blocks())
                    .rules(|_| none.blocks()),
                json!(null),
            ),
            (
                group()
                    .rules(|_| none.blocks())
                    .rules(|it| no.then(it.port(1))),
                json!(null),
            ),
            (
                group()
                    .rules(|it| no.then(it.port(1)))
                    .rules(|_| none.blocks()),
                json!(null),
            ),
            (group().rules(|_| no.then(&some).blocks()), json!(null)),
            (
                group()
                    .rules(|_| no.then(&some).blocks())
                    .rules(|_| some.blocks()),
                port(80),
            ),
            (group().put_rules(&none), json!([])),
            (
                group().put_rules(list![]).rules(|_| none.blocks()),
                json!([]),
            ),
        ];
        for (number, (group, expected)) in groups.into_iter().enumerate() {
            let group = cases.stack.add(format!("group_{number}"), group);
            cases.is(group.rules(), expected);
        }
        let later = cases.stack.add("later", group().rules(|_| none.blocks()));
        later.append_to(later.rules(), Rule::builder().port(22));
        cases.is(later.rules(), port(22));

        // No provider reads a plain value, and its type promises a list.
        let settings = Settings::builder()
            .rules(|_| none.blocks())
            .first(|_| some.blocks());
        cases.is(settings, json!({"rules": [], "first": {"port": 80}}));
    });
}

#[test]
fn a_closure_returns_any_value_that_fits_one_struct() {
    fn with(rule: impl IntoExpr<Rule>) -> impl IntoExpr<Settings> {
        Settings::builder().rules(|_| rule)
    }
    evaluate(&[], |cases| {
        let settings = with(Rule::builder().port(22));
        cases.is(
            settings.into_expr(),
            json!({"rules": [{ "port": 22 }], "first": null}),
        );
    });
}
