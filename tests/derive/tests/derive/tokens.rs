//! Expressions that travel through plain strings.

use iac_core::prelude::*;
use serde_json::json;

use crate::schema::*;

fn id_and_port(stack: &Stack) -> (String, String) {
    let web = stack.add("web", service());
    (web.id().token(), web.port().token())
}

#[test]
fn tokens_become_expressions_in_values_and_keys() {
    let stack = stack();
    let (id, port) = id_and_port(&stack);
    let tags = [(format!("k-{id}"), port.clone())].into();
    stack.add(
        "a",
        Service {
            name: format!("[{id}]:{port} ${{x}}"),
            tags: Some(tags),
            ..Service::default()
        },
    );
    let expected = json!({
        "name": "[${example_service.web.id}]:${example_service.web.port} $${x}",
        "tags": { "k-${example_service.web.id}": "${tostring(example_service.web.port)}" },
    });
    assert_eq!(body(&stack), expected);
}

#[test]
fn an_expression_keeps_its_type_through_serde() {
    #[derive(serde::Serialize)]
    struct Settings {
        port: Expr<Number>,
        hosts: Expr<Vec<String>>,
        large: u128,
    }
    let stack = stack();
    let web = stack.add("web", service());
    stack.output(
        "a",
        Expr::from_serialize(&Settings {
            port: web.port(),
            hosts: web.hosts(),
            large: u128::MAX,
        }),
    );
    let text = stack.to_json().unwrap();
    for part in [
        r#""port": "${example_service.web.port}""#,
        r#""hosts": "${example_service.web.hosts}""#,
        &u128::MAX.to_string(),
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn every_cut_that_leaves_a_trace_is_refused() {
    let stack = stack();
    let (id, _) = id_and_port(&stack);
    let mut damaged = vec![
        id.to_uppercase(),
        id.to_lowercase(),
        id.replace('-', "_"),
        id.replace('/', ""),
        id.replace('0', ""),
    ];
    damaged.extend(
        (6..id.len())
            .flat_map(|length| [id[..length].to_owned(), id[id.len() - length..].to_owned()]),
    );
    let expected = damaged.iter().enumerate().map(|(position, text)| {
        let line = line_of!(stack.output(format!("o{position}"), format!("a {text} b")));
        ("cut, edited or changed case", line)
    });
    assert_mistakes(&stack, &expected.collect::<Vec<_>>());
}

#[test]
fn a_token_in_json_text_points_to_from_serialize() {
    let stack = stack();
    let (id, port) = id_and_port(&stack);
    let quoted = line_of!(stack.output("a", json!({ "Resource": [id] }).to_string()));
    let bare = line_of!(stack.output("b", format!("{{\"port\": {port}}}")));
    assert_mistakes(
        &stack,
        &[("inside JSON text", quoted), ("inside JSON text", bare)],
    );
    assert!(
        stack.to_json().unwrap_err().diagnostics()[0]
            .remedy()
            .contains("from_serialize")
    );
}

#[test]
fn tokens_that_cannot_be_text_are_refused() {
    let gone = id_and_port(&stack()).0;
    let stack = stack();
    let hosts = stack.add("a", service()).hosts().token();
    let list = line_of!(stack.output("a", &hosts));
    let foreign = line_of!(stack.output("b", gone));
    let described = line_of!(stack.output("c", 1).description(&hosts));
    assert_mistakes(
        &stack,
        &[
            ("collection or struct", list),
            ("another app", foreign),
            ("description holds a token", described),
        ],
    );
}

#[test]
fn text_that_looks_like_a_token_stays_text() {
    let stack = stack();
    id_and_port(&stack);
    let forged = "~^aBcDeFgHiJ-_./0000000000/._-aBcDeFgHiJ^~";
    stack.output("a", forged);
    assert_eq!(json(&stack)["output"]["a"]["value"], forged);
}
