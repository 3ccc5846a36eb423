//! What the generated methods write, read and change.

use std::collections::{BTreeSet, HashMap};

use iac_core::prelude::*;
use serde_json::json;

use crate::schema::*;

fn literal<T: iac_core::Type>(input: Option<Expr<T>>) -> Option<T> {
    input?.literal()
}

#[test]
fn unset_null_and_empty_are_three_things() {
    let stack = stack();
    stack.add(
        "a",
        service()
            .port(None::<u16>)
            .tier(Expr::null())
            .hosts(list![])
            .tags(map! {})
            .weight(0),
    );
    assert_eq!(
        body(&stack),
        json!({ "name": "web", "weight": 0, "tier": null, "tags": {}, "hosts": [] })
    );
}

#[test]
fn a_plain_struct_writes_what_its_builder_does() {
    let (literal, built) = (stack(), stack());
    literal.add(
        "a",
        Service {
            name: "web".into(),
            tier: Some(Tier::BestEffort),
            tags: Some(HashMap::from([
                ("b".into(), "2".into()),
                ("a".into(), "1".into()),
            ])),
            zones: Some(BTreeSet::from(["z".into()])),
            extra: Some(json!({ "n": 1 }).into()),
            peer: vec![Peer {
                host_name: "p".into(),
                ttl: Some(5),
            }],
            owners: Some(
                [(
                    "o".into(),
                    Peer {
                        host_name: "h".into(),
                        ttl: None,
                    },
                )]
                .into(),
            ),
            id: "computed, so ignored".into(),
            ..Service::default()
        },
    );
    built.add(
        "a",
        service()
            .owners([("o", Peer::builder().host_name("h"))])
            .peer(|peer| peer.host_name("p").ttl(5))
            .extra(value!({ "n": 1 }))
            .zones(["z"])
            .tags([("a", "1"), ("b", "2")])
            .tier(Tier::BestEffort),
    );
    assert_eq!(literal.to_json().unwrap(), built.to_json().unwrap());
    let expected = json!({
        "name": "web", "tier": "best-effort", "tags": { "a": "1", "b": "2" }, "zones": ["z"], "extra": { "n": 1 },
        "owners": { "o": { "hostName": "h", "TTL": null } }, "peer": { "hostName": "p", "TTL": 5 },
    });
    assert_eq!(body(&built), expected);
}

#[test]
fn a_getter_is_a_reference_and_an_input_is_what_was_configured() {
    let stack = stack();
    let web = stack.add(
        "a",
        service()
            .port(80)
            .zones(["z"])
            .health(|health| health.path("/")),
    );
    assert_eq!(web.port().literal(), None);
    assert_eq!(literal(web.port_input()), Some(80.into()));
    assert_eq!(literal(web.zones_input()), Some(["z".to_owned()].into()));
    assert_eq!(
        literal(web.health_input()),
        Some(Health {
            path: "/".into(),
            seconds: None
        })
    );
    assert_eq!(literal(web.health().path_input()).as_deref(), Some("/"));
    assert!(web.weight_input().is_none());

    let other = stack.add("b", Service::builder().name(web.id()));
    assert!(
        other
            .name_input()
            .is_some_and(|name| name.literal().is_none())
    );
}

#[test]
fn handles_change_blocks_at_any_depth() {
    let stack = stack();
    let web = stack.add(
        "a",
        service()
            .port(80)
            .route(|route| route.path("/a"))
            .route(|route| route.path("/b")),
    );
    web.route().get(1).fallback().fallback().set_path("/deep");
    web.route().get(0).reset_path();
    web.health().reset_seconds();
    web.reset_port()
        .set_hosts(["h"])
        .put_owners([("o", Peer::builder().host_name("h"))]);
    web.owners().get("o").set_ttl(9);
    let expected = json!({
        "name": "web", "hosts": ["h"], "owners": { "o": { "hostName": "h", "TTL": 9 } },
        "route": [{}, { "path": "/b", "fallback": { "fallback": { "path": "/deep" } } }],
    });
    assert_eq!(body(&stack), expected);
}

#[test]
fn put_replaces_and_the_closure_appends() {
    let stack = stack();
    let first = service()
        .route(|route| route.path("/gone"))
        .put_route([Route::builder().path("/a")]);
    stack.add("a", first.clone().route(|route| route.path("/b")));
    stack.add("b", first);
    let services = &json(&stack)["resource"]["example_service"];
    assert_eq!(
        services["a"]["route"],
        json!([{ "path": "/a" }, { "path": "/b" }])
    );
    assert_eq!(services["b"]["route"], json!({ "path": "/a" }));
}

#[test]
fn a_handle_appends_to_its_own_lists_and_to_no_other() {
    let stack = stack();
    let a = stack.add("a", service().route(|it| it.path("/first")));
    a.append_to(a.route(), Route::builder().path("/second"))
        .append_to(a.peer(), Peer::builder().host_name("one"))
        .append_to(a.zones(), "x")
        .append_to(a.zones(), "y");
    let expected = self::stack();
    let routes = service()
        .route(|it| it.path("/first"))
        .route(|it| it.path("/second"));
    expected.add("a", routes.peer(|it| it.host_name("one")).zones(["x", "y"]));
    assert_eq!(body(&stack), body(&expected));

    let b = stack.add("b", service());
    let other = line_of!(a.append_to(b.hosts(), "x"));
    let literal = line_of!(a.append_to(["x"], "y"));
    assert_mistakes(
        &stack,
        &[
            ("no field of the element", other),
            ("no field of the element", literal),
        ],
    );
}

#[test]
fn a_reference_follows_a_later_rename() {
    let stack = stack();
    let web = stack.scope("front").add("a", service());
    stack.output("peer", web.peer().get(0).host_name());
    stack.output("path", web.health().path());
    assert_eq!(
        json(&stack)["output"]["path"]["value"],
        "${example_service.front_a.health[0].path}"
    );
    web.override_logical_id("renamed");
    assert_eq!(
        json(&stack)["output"]["peer"]["value"],
        "${tolist(example_service.renamed.peer)[0].hostName}"
    );
    assert_eq!(
        web.reset_override_logical_id().node().address(),
        "example_service.front_a"
    );
}

#[test]
fn a_component_takes_literals_and_references_alike() {
    fn site(scope: &Scope, name: impl IntoExpr<String>, port: impl IntoExpr<Number>) {
        scope.output("url", template!("{name}:{port}"));
        scope.add(
            "a",
            Service::builder()
                .name(&name)
                .hosts([&name])
                .port(port.into_expr() + 1),
        );
    }
    let stack = stack();
    site(&stack, stack.variable::<String>("name"), 80);
    assert_eq!(json(&stack)["output"]["url"]["value"], "${var.name}:80");
    assert_eq!(
        body(&stack),
        json!({ "name": "${var.name}", "port": "${80 + 1}", "hosts": ["${var.name}"] })
    );
}

#[test]
fn handles_go_to_other_threads_and_outlive_the_app() {
    let web = stack().add("a", service());
    let shared = web.clone();
    std::thread::spawn(move || {
        shared.set_port(443);
    })
    .join()
    .unwrap();
    assert_eq!(literal(web.port_input()), Some(443.into()));
}

#[test]
fn an_aspect_that_holds_a_handle_does_not_keep_the_app() {
    let witness = std::sync::Arc::new(());
    let stack = stack();
    let held = (stack.add("a", service()), witness.clone());
    stack.add_aspect(move |_| drop(held.clone()));
    stack.to_json().unwrap();
    drop(stack);
    assert_eq!(std::sync::Arc::strong_count(&witness), 1);
}

#[test]
fn the_engines_json_reads_back_into_the_struct() {
    let state = json!({
        "name": "web", "port": 80, "weight": 0.5, "tier": "GOLD", "tags": null, "id": "i-1", "route": [],
        "health": [{ "path": "/", "seconds": null }], "peer": [{ "hostName": "p", "TTL": 5 }], "unknown": true,
    });
    let expected = Service {
        name: "web".into(),
        port: Some(80),
        weight: Some(0.5),
        tier: Some(Tier::Gold),
        health: Some(Health {
            path: "/".into(),
            seconds: None,
        }),
        peer: vec![Peer {
            host_name: "p".into(),
            ttl: Some(5),
        }],
        id: "i-1".into(),
        ..Service::default()
    };
    assert_eq!(iac_core::from_json::<Service>(&state).unwrap(), expected);

    let wrong = json!({ "name": "web", "peer": [{ "hostName": "p", "TTL": -1 }] });
    let error = iac_core::from_json::<Service>(&wrong)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`value.peer[0].TTL` should be a `u32`"),
        "{error}"
    );
    assert!(iac_core::from_json::<Service>(&json!({ "port": 1 })).is_err());
    assert!(iac_core::from_json::<Service>(&json!(null)).is_err());
}

#[test]
fn providers_have_aliases_and_scopes_choose_them() {
    #[derive(Provider)]
    #[tf(source = "example/example", version = "~> 2.0")]
    struct Example {
        region: String,
    }
    let stack = stack();
    let default = stack.provider(Example::builder().region("us"));
    let europe = stack.scope("europe");
    europe.use_provider(&stack.provider_alias("eu", Example::builder().region("eu")));
    europe.add("a", service());
    europe.add("b", service()).use_provider(&default);

    let json = json(&stack);
    assert_eq!(
        json["provider"]["example"],
        json!([{ "region": "us" }, { "alias": "eu", "region": "eu" }])
    );
    assert_eq!(
        json["resource"]["example_service"]["europe_a"]["provider"],
        "example.eu"
    );
    assert_eq!(
        json["resource"]["example_service"]["europe_b"],
        json!({ "name": "web" })
    );
    assert_eq!(
        json["terraform"]["required_providers"],
        json!({ "example": { "source": "example/example", "version": "~> 2.0" } })
    );
}

#[test]
fn the_order_of_adding_does_not_show_in_the_output() {
    let build = |ids: [&str; 3]| {
        let stack = stack();
        for id in ids {
            let zones: std::collections::HashSet<_> =
                (0..20).map(|zone| zone.to_string()).collect();
            stack.output(
                id,
                stack.local(id, stack.add(id, service().zones(zones)).id()),
            );
        }
        (stack.to_json().unwrap(), stack.to_hcl().unwrap())
    };
    assert_eq!(build(["a", "b", "c"]), build(["c", "a", "b"]));
}

#[test]
fn the_input_of_a_secret_field_stays_secret() {
    #[derive(Resource)]
    #[tf(resource = "example_user", provider = "example/example")]
    struct User {
        #[tf(sensitive)]
        password: String,
    }
    let stack = stack();
    let user = stack.add("a", User::builder().password("hunter2"));
    assert_eq!(literal(user.password_input()).as_deref(), Some("hunter2"));
    stack.output("typed", user.password_input().unwrap());
    stack.output("untyped", user.node().input("password").unwrap());
    let outputs = &json(&stack)["output"];
    assert_eq!(
        [
            &outputs["typed"]["sensitive"],
            &outputs["untyped"]["sensitive"]
        ],
        [true, true]
    );
}

#[test]
#[allow(clippy::needless_borrows_for_generic_args)]
fn borrowed_options_and_several_dependencies_are_taken() {
    let stack = stack();
    let (port, weight) = (Some(80), None::<f64>);
    let others = vec![stack.add("b", service()), stack.add("c", service())];
    let web = stack.add("a", service().port(&port).weight(&weight));
    web.depends_on(&others).add_override("name", None::<String>);
    let expected = json!({ "name": "web", "port": 80, "depends_on": ["example_service.b", "example_service.c"] });
    assert_eq!(body(&stack), expected);
}
