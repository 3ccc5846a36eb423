//! Provisioners and connections.

use std::sync::Arc;

use crate::base::Placed;
use crate::base::code::Code;
use crate::document::{Block, Item, Style, Syntax};
use crate::model::meta::Meta;
use crate::model::term::{Body, Form, Role, Term};
use crate::resolve::arguments::arguments;
use crate::resolve::place::Mode;
use crate::resolve::value::Resolver;

/// For each provisioner that runs on another machine, the arguments of which it takes one.
const REMOTE: &[(&str, &[&str])] = &[
    ("file", &["source", "content"]),
    ("remote-exec", &["inline", "script", "scripts"]),
];

pub fn provisioners(resolver: &mut Resolver<'_>, index: usize, meta: &Meta) -> Vec<Item> {
    let mut items = Vec::new();
    resolver.place.has_self = true;
    if let Some(Placed {
        value: (kind, value),
        at,
    }) = &meta.connection
    {
        let at_destroy = meta
            .provisioners
            .iter()
            .any(|provisioner| runs_at_destroy(&provisioner.value.1));
        let arguments = resolver.at(at, |resolver| {
            provisioning(resolver, index, value, at_destroy)
        });
        items.push(connection(kind, arguments));
    }
    for Placed {
        value: (kind, value),
        at,
    } in &meta.provisioners
    {
        let arguments = resolver.at(at, |resolver| {
            // An override may add what is missing.
            if let (Form::Struct(body), []) = (value.form(), &meta.overrides[..]) {
                check_remote(resolver, kind, body, meta.connection.is_some());
            }
            provisioning(resolver, index, value, runs_at_destroy(value))
        });
        items.push(Item::from(Block::new(
            "provisioner",
            [(*kind).into()],
            arguments,
        )));
    }
    resolver.place.has_self = false;
    items
}

/// The engine finds some of these only after it has created the object, which is then tainted.
fn check_remote(resolver: &mut Resolver<'_>, kind: &str, body: &Body, shares_connection: bool) {
    let Some((_, alternatives)) = REMOTE.iter().find(|remote| remote.0 == kind) else {
        return;
    };
    let given = |names: &[&str]| -> Vec<&Term> {
        names
            .iter()
            .filter_map(|name| body.named(name))
            .filter(|value| !value.is_null())
            .collect()
    };
    let is_never_null = |value: &&&Term| {
        matches!(
            value.form(),
            Form::Text(_) | Form::Template(_) | Form::List(_) | Form::ProjectPath(_)
        )
    };
    let chosen = given(alternatives);
    if chosen.is_empty() || chosen.iter().filter(is_never_null).count() > 1 {
        resolver.error(
            Code::InvalidMetaArgument,
            format!(
                "a `{kind}` provisioner takes exactly one of `{}`",
                alternatives.join("`, `")
            ),
            "set one, and leave the others out",
        );
    }
    match given(&["ssh", "winrm"]).len() {
        0 if !shares_connection => {
            resolver.error(
                Code::InvalidMetaArgument,
                format!("a `{kind}` provisioner needs a connection"),
                "call `connection` on the resource, or `ssh` or `winrm` on the provisioner",
            );
        }
        2 => drop(resolver.error(
            Code::InvalidMetaArgument,
            "a provisioner has two connections",
            "keep `ssh` or `winrm`",
        )),
        _ => {}
    }
}

/// The arguments of a provisioner or a connection.
fn provisioning(
    resolver: &mut Resolver<'_>,
    index: usize,
    value: &Term,
    at_destroy: bool,
) -> Vec<Item> {
    let earlier = std::mem::take(&mut resolver.waits);
    let items = arguments(resolver, value, Mode::Argument, &[]);
    let each_value = resolver.records.elements[index].repeat.as_ref().is_some_and(|repeat| {
        value.has_part(&|part| matches!(part, Form::Binding(variables, Role::Value) if Arc::ptr_eq(variables, &repeat.variables)))
    });
    if at_destroy && (each_value || !resolver.waits.is_empty()) {
        resolver.error(
            Code::InvalidMetaArgument,
            "a provisioner that runs at destroy, and its connection, can only refer to the resource itself",
            "keep the value in the resource, such as in the `input` of a `TerraformData`",
        );
    }
    resolver.waits.extend(earlier);
    let item = |item| match item {
        Item::Attribute(attribute) if matches!(&*attribute.name, "when" | "on_failure") => {
            let word = match attribute.value {
                Syntax::Text(word) => Syntax::Keyword(word),
                _ => resolver.error(
                    Code::InvalidMetaArgument,
                    format!("`{}` must be a literal", &*attribute.name),
                    "pass a variant of its enum",
                ),
            };
            Item::styled(attribute.name, Style::Bare, word)
        }
        Item::Block(block) if &*block.kind == "dynamic" => {
            resolver.error(
                Code::InvalidMetaArgument,
                "a provisioner's connection cannot be conditional",
                "use `select` in its arguments",
            );
            Item::Block(block)
        }
        Item::Block(block) => connection(&block.kind, block.body),
        other => other,
    };
    items.into_iter().map(item).collect()
}

fn connection(kind: &str, mut arguments: Vec<Item>) -> Item {
    arguments.insert(0, Item::attribute("type", Syntax::text(kind.to_owned())));
    Item::block("connection", arguments)
}

fn runs_at_destroy(provisioner: &Term) -> bool {
    matches!(provisioner.form(), Form::Struct(body) if body.named("when").and_then(Term::as_text) == Some("destroy"))
}
