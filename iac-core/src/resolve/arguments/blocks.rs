//! Nested blocks: plain where the program gave a struct, `dynamic` where it gave an expression.
//! `order.rs` must count the same blocks.

use std::sync::Arc;

use super::body_items;
use crate::base::code::Code;
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::term::{Body, For, Form, Loop, Role, Term};
use crate::resolve::value::{Resolver, select};
use crate::schema::{FieldSchema, Schema, Shape};

/// The blocks of one field, as they are written.
struct Blocks<'f> {
    field: &'f FieldSchema,
    schema: &'static Schema,
    /// The conditions under which the current value counts, outermost first.
    guards: Vec<Syntax>,
    items: &'f mut Vec<Item>,
    plain: usize,
    has_dynamic: bool,
}

pub fn write(
    resolver: &mut Resolver<'_>,
    field: &FieldSchema,
    value: &Term,
    items: &mut Vec<Item>,
) {
    let shape = field.shape();
    let Some(schema) = shape.schema() else { return };
    let mut blocks = Blocks {
        field,
        schema,
        guards: Vec::new(),
        items,
        plain: 0,
        has_dynamic: false,
    };
    let written = resolver.attempt(|resolver| match (shape.present(), value.form()) {
        (Shape::Map(_), _) => labelled(resolver, value, &mut blocks),
        (Shape::Struct(_), Form::List(_)) => many(resolver, value, &mut blocks),
        (Shape::Struct(_), _) | (_, Form::Object(_)) => single(resolver, value, &mut blocks),
        _ => many(resolver, value, &mut blocks),
    });
    // A null for a required field is reported as that.
    if !written.failed && !value.is_null() {
        resolver.check_count(field, "block", blocks.plain, blocks.has_dynamic);
    }
}

fn single(resolver: &mut Resolver<'_>, value: &Term, blocks: &mut Blocks) {
    match value.form() {
        Form::Null => {}
        Form::When(_) | Form::Choice { .. } => branches(resolver, value, blocks, single),
        Form::Call(call)
            if value
                .as_call("one")
                .is_some_and(|it| it.iter().any(is_loop)) =>
        {
            many(resolver, &call.arguments[0], blocks)
        }
        Form::Attribute(_)
        | Form::Index(_)
        | Form::Single { .. }
        | Form::Element(_)
        | Form::Binding(..)
        | Form::Call(_)
        | Form::Fallback { .. }
        | Form::Raw(_)
        | Form::Payload(_)
        | Form::This(_) => copies(resolver, &value.clone().zero_or_one(), false, blocks),
        _ => literal(resolver, value, None, blocks),
    }
}

fn many(resolver: &mut Resolver<'_>, value: &Term, blocks: &mut Blocks) {
    let value = value.unconverted();
    if let Some(parts) = value.as_call("concat") {
        return parts.iter().for_each(|part| many(resolver, part, blocks));
    }
    // A map's values are iterated in the order of their keys, as the map itself is.
    let (collection, is_map) = match value.as_call("values") {
        Some([map]) => (map, true),
        _ => (value, false),
    };
    match collection.form() {
        Form::Null => {}
        Form::List(items) => items.iter().for_each(|item| single(resolver, item, blocks)),
        Form::When(_) | Form::Choice { .. } if !is_map => branches(resolver, value, blocks, many),
        Form::For(each) if builds_blocks(each) && each.key.is_some() == is_map => {
            mapped(resolver, each, collection.has_raw(), blocks)
        }
        Form::Bool(_) | Form::Number(_) | Form::Text(_) | Form::Struct(_) | Form::Invalid(_) => {
            literal(resolver, collection, None, blocks)
        }
        _ => copies(resolver, collection, is_map, blocks),
    }
}

/// Blocks whose labels are a map's keys.
fn labelled(resolver: &mut Resolver<'_>, value: &Term, blocks: &mut Blocks) {
    let is_plain = |(key, value): &(Term, Term)| {
        key.as_text().is_some() && matches!(value.form(), Form::Struct(_) | Form::Object(_))
    };
    match value.form() {
        Form::Null => {}
        Form::Object(entries) if blocks.guards.is_empty() && entries.iter().all(is_plain) => {
            entries
                .iter()
                .for_each(|(key, value)| literal(resolver, value, key.as_text(), blocks));
        }
        Form::When(_) | Form::Choice { .. } => branches(resolver, value, blocks, labelled),
        Form::For(each) if builds_blocks(each) => mapped(resolver, each, value.has_raw(), blocks),
        _ => copies(resolver, value, true, blocks),
    }
}

fn branches(
    resolver: &mut Resolver<'_>,
    value: &Term,
    blocks: &mut Blocks,
    write: fn(&mut Resolver<'_>, &Term, &mut Blocks),
) {
    let (condition, branches) = match value.form() {
        Form::When(parts) => (&parts[0], &parts[1..]),
        Form::Choice { parts, .. } => (&parts[0], &parts[1..]),
        _ => return,
    };
    let condition = resolver.condition(condition);
    let guards = [condition.clone(), condition.negated()];
    for (branch, guard) in branches.iter().zip(guards) {
        blocks.guards.push(guard);
        write(resolver, branch, blocks);
        blocks.guards.pop();
    }
}

fn content(resolver: &mut Resolver<'_>, value: &Term, schema: &'static Schema) -> Vec<Item> {
    match Body::of(value, schema) {
        Ok(body) => body_items(resolver, &body),
        Err(invalid) => {
            resolver.expression(&invalid);
            Vec::new()
        }
    }
}

fn literal(resolver: &mut Resolver<'_>, value: &Term, label: Option<&str>, blocks: &mut Blocks) {
    // JSON cannot put a plain block after a dynamic one of its kind, and order may matter.
    if blocks.guards.is_empty() && !blocks.has_dynamic {
        let labels: Vec<Str> = label
            .map(|label| label.to_owned().into())
            .into_iter()
            .collect();
        let body = content(resolver, value, blocks.schema);
        blocks
            .items
            .push(Item::from(Block::new(blocks.field.name, labels, body)));
        blocks.plain += 1;
    } else {
        let once = Term::list([Term::number(1)]);
        dynamic(
            resolver,
            &once,
            &Loop::new(None),
            false,
            value,
            value.has_raw(),
            blocks,
        );
    }
}

fn mapped(resolver: &mut Resolver<'_>, each: &For, has_raw: bool, blocks: &mut Blocks) {
    dynamic(
        resolver,
        &each.collection,
        &each.variables,
        each.key.is_some(),
        &each.value,
        has_raw,
        blocks,
    );
}

/// One block for each struct in `collection`, with every argument copied from it.
fn copies(resolver: &mut Resolver<'_>, collection: &Term, is_map: bool, blocks: &mut Blocks) {
    if resolver
        .place
        .copying
        .iter()
        .any(|outer| outer.is(blocks.schema))
    {
        resolver.error(
            Code::InvalidValue,
            "a block that can hold itself cannot be copied from a reference",
            "`map` the reference to a builder, level by level",
        );
        return;
    }
    let mut collection = collection.clone();
    if matches!(collection.form(), Form::For(each) if matches!(each.value.form(), Form::When(_))) {
        collection = collection.comprehension(|each| {
            each.key = is_map.then(|| each.variables.key());
            each.condition = Some(each.value.clone().not_null());
        });
    }
    let variables = Loop::new(None);
    resolver.place.copying.push(blocks.schema);
    dynamic(
        resolver,
        &collection,
        &variables,
        is_map,
        &variables.value(),
        false,
        blocks,
    );
    resolver.place.copying.pop();
}

fn dynamic(
    resolver: &mut Resolver<'_>,
    collection: &Term,
    variables: &Arc<Loop>,
    is_map: bool,
    value: &Term,
    has_raw: bool,
    blocks: &mut Blocks,
) {
    let name = blocks.field.name;
    let iterator = resolver.fresh_name(name, has_raw);
    let (key, item) = (
        Syntax::name(iterator.clone()).attribute("key"),
        Syntax::name(iterator.clone()).attribute("value"),
    );
    let for_each = resolver.bind(
        collection,
        variables,
        key.clone(),
        item,
        vec![iterator.clone()],
    );
    let content = content(resolver, value, blocks.schema);
    resolver.unbind();

    let nothing = || {
        if is_map {
            Syntax::Object(Vec::new())
        } else {
            Syntax::List(Vec::new())
        }
    };
    let exact =
        !resolver.has_declared_type(collection) && !matches!(collection.as_items(), Some([_]));
    let for_each = blocks.guards.iter().rev().fold(for_each, |inner, guard| {
        select(guard.clone(), inner, nothing(), exact)
    });
    let mut body = vec![Item::attribute("for_each", for_each)];
    if &*iterator != name {
        body.push(Item::styled(
            "iterator",
            Style::Bare,
            Syntax::Keyword(iterator),
        ));
    }
    if matches!(blocks.field.shape().present(), Shape::Map(_)) {
        body.push(Item::attribute("labels", Syntax::List(vec![key])));
    }
    body.push(Item::block("content", content));
    blocks
        .items
        .push(Item::from(Block::new("dynamic", [name.into()], body)));
    blocks.has_dynamic = true;
}

/// Whether a `for` makes exactly one literal struct of each item, under the item's own key.
pub(super) fn builds_blocks(each: &For) -> bool {
    let is_own_key = |key: &Term| matches!(key.form(), Form::Binding(variables, Role::Key) if Arc::ptr_eq(variables, &each.variables));
    each.condition.is_none()
        && each.key.as_ref().is_none_or(is_own_key)
        && matches!(each.value.form(), Form::Struct(_) | Form::Object(_))
}

/// Whether a list is made by a loop or a condition that builds blocks, or is joined from lists of which one is.
pub(super) fn is_loop(list: &Term) -> bool {
    match (
        list.form(),
        list.as_call("values").or(list.as_call("concat")),
    ) {
        (Form::For(each), _) => builds_blocks(each),
        (Form::List(items), _) => items.iter().any(|it| matches!(it.form(), Form::When(_))),
        (_, parts) => parts.is_some_and(|parts| parts.iter().any(is_loop)),
    }
}
