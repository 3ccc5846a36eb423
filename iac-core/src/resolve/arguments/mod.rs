//! A struct as the content of a block: attributes and nested blocks.

pub(super) mod blocks;
pub(super) mod order;

use super::place::{Mode, Sink};
use super::value::Resolver;
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax};
use crate::model::term::{Body, Form, Term};

/// The content of a block for the struct `value`. An argument that is named like one of the
/// `keywords` goes in a `_` block.
pub fn arguments(
    resolver: &mut Resolver<'_>,
    value: &Term,
    mode: Mode,
    keywords: &[&str],
) -> Vec<Item> {
    let Form::Struct(body) = value.form() else {
        resolver.expression(value);
        return Vec::new();
    };
    let mut items = resolver.in_mode(mode, |resolver| body_items(resolver, body));
    let is_keyword = |item: &mut Item| {
        keywords.contains(&item.as_block().map_or(item.name(), Block::effective_kind))
    };
    let escaped: Vec<Item> = items.extract_if(.., is_keyword).collect();
    if !escaped.is_empty() {
        items.push(Item::block("_", escaped));
    }
    items
}

/// Writes `body` as attributes and nested blocks.
pub fn body_items(resolver: &mut Resolver<'_>, body: &Body) -> Vec<Item> {
    resolver.check_required(body);
    let mut items = Vec::with_capacity(body.entries.len());
    let sink = match resolver.prints_arguments() {
        true => Sink::Typed(body.schema),
        false => Sink::Unseen,
    };
    for (field, entry) in body.fields().filter(|(field, _)| !field.computed) {
        resolver.in_field(field, entry, |resolver| {
            if field.block {
                blocks::write(resolver, field, &entry.value, &mut items);
            } else {
                let value = resolver.going_to(sink.of_field(body.schema, field), |resolver| {
                    resolver.field_value(field, &entry.value)
                });
                items.push(Item::attribute(field.name, value));
            }
        });
    }
    for field in body.schema.fields.iter().filter(|field| field.always) {
        if !items
            .iter()
            .filter_map(Item::as_block)
            .any(|block| block.effective_kind() == field.name)
        {
            items.push(Item::block(field.name, Vec::new()));
        }
    }
    items
}

/// A local source is relative to the root, and the engine runs in the stack's folder.
pub fn module_source(resolver: &mut Resolver<'_>, source: &str) -> Syntax {
    let local = source.replace('\\', "/");
    if source.contains("${") || source.contains("%{") {
        resolver.error(Code::InvalidModule, "OpenTofu would evaluate the `${` or `%{` in this module's source, and Terraform would not", "use a source without it")
    } else if local == "." || local == ".." || local.starts_with("./") || local.starts_with("../") {
        let (records, stack) = (resolver.records, resolver.place.stack);
        // The engine takes a source for a path only if it starts with `./` or `../`.
        Syntax::text(
            match records.path_from(stack, local.trim_start_matches("./")) {
                path if path.split('/').all(|name| matches!(name, "." | "..")) => path + "/",
                path if path.starts_with("../") => path,
                path => format!("./{path}"),
            },
        )
    } else {
        Syntax::text(source.to_owned())
    }
}
