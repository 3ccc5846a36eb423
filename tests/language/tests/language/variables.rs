//! Variables, and the outputs that are made from secrets.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::{everywhere, try_plan};
use crate::schemas::{Password, Site, data};

#[derive(Enum, Clone, Copy)]
#[tf(rename_all = "lowercase")]
enum Tier {
    Free,
    Paid,
}

#[derive(Block)]
struct Service {
    tier: Tier,
    offset: Option<i8>,
    #[tf(object)]
    sites: Vec<Site>,
    #[tf(object)]
    spare: Option<Site>,
    limits: Map<u8>,
    zones: Set<String>,
    extra: Option<Any>,
}

fn typed_variables(stack: &Stack) {
    let service = stack.variable::<Service>("service");
    service
        .description("Costs ${5}, \"net\"")
        .default(Service::builder().tier(Tier::Free));
    for number in 0..5 {
        stack.variable::<Option<Service>>(format!("wrong_{number}"));
    }
    let port = stack.variable::<u16>("port");
    port.default(80).nullable(false).validate(
        |port| port.not_equals(22),
        template!("Port {port} is for ${{SSH}}."),
    );
    let high = stack.variable::<u64>("high");
    high.default(u64::MAX)
        .validate(|high| high.at_least(&port), "It is below the port.");
    stack.variable::<Vec<u8>>("pins").default([1]).sensitive();
    let mixed = stack.variable::<Vec<Any>>("mixed");
    mixed.default(list![1, "a"]);
    let tier = stack.variable::<Option<Tier>>("tier");
    stack.output(
        "all",
        value!({ "service": service, "port": port, "high": high, "mixed": mixed, "tier": tier }),
    );
    stack.output("is_paid", service.value().tier().equals(Tier::Paid));
}

#[test]
fn a_variable_has_the_constraints_of_its_rust_type() {
    everywhere(&[], |project| {
        let runner = project.synth(typed_variables);
        let service = json!({"tier": "free", "offset": null, "sites": [], "spare": null, "limits": {}, "zones": [], "extra": null});
        let all = json!({"service": service, "port": 80, "high": u64::MAX, "mixed": [1, "a"], "tier": null});
        assert_eq!(
            runner.apply().outputs(),
            json!({"all": all, "is_paid": false})
        );
        assert_eq!(
            runner.plan()["configuration"]["root_module"]["variables"]["service"]["description"],
            "Costs ${5}, \"net\""
        );

        let given = r#"{"port": null, "service": {"tier": "paid", "sites": [{"name": "a", "port": "1"}], "zones": ["b", "a", "b"]}}"#;
        project.write("iac.out/stacks/main/terraform.tfvars.json", given);
        let all = &runner.apply().outputs()["all"];
        assert_eq!(all["port"], 80);
        assert_eq!(
            all["service"]["sites"],
            json!([{"name": "a", "port": 1, "public": null}])
        );
        assert_eq!(all["service"]["zones"], json!(["a", "b"]));

        let wrong = [
            r#"wrong_0={tier="gold"}"#,
            r#"wrong_1={tier="free", offset=-129}"#,
            r#"wrong_2={tier="free", sites=[{name="a", port=65536}]}"#,
            r#"wrong_3={tier="free", spare={name="a", port=1.5}}"#,
            r#"wrong_4={tier="free", limits={a=-1}}"#,
            "pins=[12345]",
            "port=22",
            "tier=Free",
        ];
        try_plan(&runner, &wrong)
            .failure()
            .says(r#"wrong_0.tier must be one of "free", "paid""#)
            .says("wrong_1.offset must be a whole number from -128 to 127")
            .says("wrong_2.sites[*].port must be a whole number from 0 to 65535")
            .says("wrong_3.spare.port must be a whole number")
            .says("wrong_4.limits[*] must be a whole number from 0 to 255")
            .says("pins[*] must be a whole number")
            .never_says("12345")
            .says("value of tier must be one of")
            .says("Port 22 is for ${SSH}.");
        try_plan(&runner, &["high=79"])
            .failure()
            .says("It is below the port.");
        try_plan(&runner, &["service={}"])
            .failure()
            .says(r#"attribute "tier" is required"#);
    });
}

#[derive(Block)]
struct Login {
    user: String,
    #[tf(sensitive)]
    password: String,
}

/// One output for each value, named by its position.
macro_rules! outputs {
    ($stack:ident, $prefix:literal: $($value:expr),* $(,)?) => {
        for (position, value) in [$(Expr::<Any>::new(&$value)),*].into_iter().enumerate() {
            $stack.output(format!("{}_{position}", $prefix), value);
        }
    };
}

#[test]
fn an_output_made_from_a_secret_is_sensitive() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| {
            let token = stack.variable::<String>("token").default("hunter2").sensitive().value();
            let login = stack.variable::<Login>("login").default(Login::builder().user("u").password("hunter2")).value();
            let password = stack.add("password", Password::builder().length(8).keepers([("token", &token)]));
            let passwords = stack.add_each("each", ["a"], |_, _| Password::builder().length(8));
            let kept = stack.add("kept", TerraformData::builder().triggers_replace(&token));
            let copied = stack.add("copied", data(&token));
            let overridden = stack.add("overridden", data(map! {}));
            overridden.add_override("input.token", &token);
            let holder = stack.local("holder", Site::builder().name(&token).port(1));
            let map = map! { "a" => token };

            outputs![stack, "secret":
                token, login.password(), password.result(), password.fqn(), password.keepers(), passwords.fqn(),
                passwords.map(|_, it| it.result()), passwords.get("a").get_attribute::<String>("result"),
                password.fqn().get("result"), password.fqn().cast::<Map<Any>>().get("result"),
                kept.triggers_replace(), copied.output(), overridden.input(), overridden.output(), holder.name(), func::jsonencode(&holder), template!("<{token}>"),
                func::length(&token), func::sensitive(1), token.equals("").select(1, 2), func::values(&map),
                func::lookup(&map, "a", ""), func::r#try((&token, "")), map.map(|_, value| func::upper(value)),
                func::toset([&token]), func::nonsensitive(func::sensitive([&token])), raw!("upper({})", token),
                func::nonsensitive(func::sensitive([func::r#try((&token, ""))])), func::zipmap([&token], [1]),
            ];
            outputs![stack, "plain":
                password.length(), passwords.map(|_, it| it.length()), func::keys(&passwords), func::length(&passwords),
                kept.id(), holder.port(), func::nonsensitive(func::sha256(&token)), func::keys(&map), func::issensitive(&token),
                func::nonsensitive(func::jsonencode(&holder)).equals(""),
            ];
            stack.output("secret_declared", 1).sensitive();
        });
        runner
            .raw(&["apply", "-auto-approve", "-no-color"])
            .success()
            .never_says("hunter2");
        for (name, output) in runner.raw(&["output", "-json"]).json().as_object().unwrap() {
            assert_eq!(output["sensitive"], name.starts_with("secret"), "{name}");
        }
    });
}
