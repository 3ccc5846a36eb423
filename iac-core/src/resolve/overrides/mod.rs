//! Overrides: changes to the written blocks, by path.

mod language;
mod value;

use self::language::{BARE, BLOCKS, LITERAL};
use self::value::set;
use super::arguments::{blocks, body_items, module_source};
use super::place::{Mode, Sink};
use super::value::Resolver;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::document::{Attribute, Block, Item, Str, Style, Syntax};
use crate::model::meta::Override;
use crate::model::path::Step;
use crate::model::store::{Record, What};
use crate::model::term::{Form, Term};
use crate::schema::{NodeKind, Schema, Shape};

/// The block that a path has reached.
#[derive(Clone, Copy)]
struct Parent<'a> {
    /// Empty at the top of the document.
    kind: &'a str,
    schema: Option<&'static Schema>,
    /// It is the `terraform` block, or inside it.
    is_settings: bool,
}

type Outcome = Result<(), String>;

pub fn override_element(resolver: &mut Resolver<'_>, record: &Record, block: &mut Block) {
    // The schema of a payload or an action is not that of the block around it.
    let schema = Some(record.schema()).filter(|_| {
        record
            .resource()
            .is_none_or(|info| !info.has_payload() && info.kind != NodeKind::Action)
    });
    let parent = Parent {
        kind: &block.kind,
        schema,
        is_settings: matches!(record.what, What::Backend(..)),
    };
    apply_all(resolver, &record.meta().overrides, &mut block.body, parent);
}

pub fn override_stack(
    resolver: &mut Resolver<'_>,
    overrides: &[Override],
    blocks: Vec<Block>,
) -> Vec<Block> {
    let mut items = blocks.into_iter().map(Item::from).collect();
    apply_all(
        resolver,
        overrides,
        &mut items,
        Parent {
            kind: "",
            schema: None,
            is_settings: false,
        },
    );
    let blocks = items.into_iter().filter_map(|item| match item {
        Item::Block(block) if &*block.kind != "locals" || !block.body.is_empty() => Some(*block),
        _ => None,
    });
    blocks.collect()
}

fn apply_all(
    resolver: &mut Resolver<'_>,
    overrides: &[Override],
    items: &mut Vec<Item>,
    parent: Parent<'_>,
) {
    for Override {
        path,
        steps,
        value,
        at,
    } in overrides
    {
        resolver.at(at, |resolver| {
            let outcome = steps.as_ref().map_err(String::clone).and_then(|steps| {
                resolver.in_mode(Mode::Argument, |resolver| {
                    apply(resolver, items, parent, steps, value)
                })
            });
            if let Err(why) = outcome {
                let shown: String = path.chars().take(120).collect();
                resolver.error(
                    Code::InvalidOverride,
                    format!("cannot override `{shown}`: {why}"),
                    "compare the path with `node().to_json()`",
                );
            }
        });
    }
}

fn apply(
    resolver: &mut Resolver<'_>,
    items: &mut Vec<Item>,
    parent: Parent<'_>,
    steps: &[Step],
    value: &Term,
) -> Outcome {
    let [first, rest @ ..] = steps else {
        return Ok(());
    };
    let name = first
        .text()
        .filter(|name| is_name(name))
        .ok_or("a block's argument is named by a word")?;
    let field = parent.schema.and_then(|schema| schema.named(name));
    if let Some(field) = field {
        resolver.note_if_secret(field, value);
    }
    let existing = items
        .iter()
        .find(|item| item.as_block().map_or(item.name(), Block::effective_kind) == name);
    let built_in = BLOCKS
        .iter()
        .find(|block| (block.0, block.1) == (parent.kind, name))
        .map(|block| block.2);
    let labels = match (existing, field) {
        _ if name == "dynamic" => Some(1),
        (Some(Item::Attribute(_)), _) => None,
        (_, Some(field)) => field
            .block
            .then(|| usize::from(matches!(field.shape().present(), Shape::Map(_)))),
        (Some(Item::Block(block)), None) if &*block.kind == name => Some(block.labels.len()),
        (Some(Item::Block(_)), None) => Some(0),
        (None, None) if parent.kind.is_empty() => {
            Some(built_in.ok_or(format!("`{name}` is not a kind of top-level block"))?)
        }
        (None, None) => built_in.or(looks_like_block(parent, rest, value).then_some(0)),
    };
    if !rest.is_empty() && field.is_some_and(|field| field.shape().is_scalar()) {
        return Err(format!("`{name}` has no parts"));
    }
    match labels {
        Some(labels) => apply_to_blocks(resolver, items, parent, name, labels, rest, value),
        None => apply_to_attribute(resolver, items, parent, name, rest, value),
    }
}

fn apply_to_blocks(
    resolver: &mut Resolver<'_>,
    items: &mut Vec<Item>,
    parent: Parent<'_>,
    kind: &str,
    labels: usize,
    steps: &[Step],
    value: &Term,
) -> Outcome {
    // `provisioner[0]` counts all provisioners; `provisioner.file` names one.
    let named: Vec<&str> = steps.iter().take(labels).map_while(Step::text).collect();
    let steps = &steps[named.len()..];
    let field = parent.schema.and_then(|schema| schema.named(kind));
    let schema = match kind {
        "dynamic" => parent
            .schema
            .and_then(|schema| schema.named(named.first()?)?.shape().schema()),
        "content" if parent.kind == "dynamic" => parent.schema,
        _ => field.and_then(|field| field.shape().schema()),
    };
    let inner = Parent {
        kind,
        schema,
        is_settings: parent.is_settings || (parent.kind, kind) == ("", "terraform"),
    };
    let local = steps
        .first()
        .and_then(Step::text)
        .filter(|_| (parent.kind, kind) == ("", "locals"));
    let is_chosen = |item: &Item| {
        item.as_block().is_some_and(|block| {
            let has_labels = block
                .labels
                .iter()
                .zip(&named)
                .all(|(label, name)| &**label == *name);
            &*block.kind == kind
                && has_labels
                && local.is_none_or(|name| block.body.iter().any(|item| item.name() == name))
        })
    };
    let is_dynamic = |item: &Item| {
        item.as_block()
            .is_some_and(|block| &*block.kind != kind && block.effective_kind() == kind)
    };
    let new_block = || {
        Block::new(
            kind.to_owned(),
            named
                .iter()
                .map(|name| Str::from((*name).to_owned()))
                .collect::<Vec<_>>(),
            Vec::new(),
        )
    };
    let needs_labels = || format!("a `{kind}` block needs {labels} labels after it");

    if steps.is_empty() {
        items.retain(|item| !is_chosen(item) && !is_dynamic(item));
        let values = value.as_items().unwrap_or(std::slice::from_ref(value));
        let is_literal =
            |value: &Term| matches!(value.form(), Form::Struct(_) | Form::Object(_) | Form::Null);
        return match field {
            _ if value.is_null() => Ok(()),
            _ if named.len() < labels => Err(needs_labels()),
            Some(field) if !values.iter().all(is_literal) => {
                blocks::write(resolver, field, value, items);
                Ok(())
            }
            _ => values
                .iter()
                .filter(|value| !value.is_null())
                .try_for_each(|value| {
                    let body = loose_body(resolver, inner, value)?;
                    items.push(Item::from(Block {
                        body,
                        ..new_block()
                    }));
                    Ok(())
                }),
        };
    }
    if items.iter().any(is_dynamic) {
        return Err(format!(
            "`{kind}` is a dynamic block; reach into it as `dynamic.{kind}.content`"
        ));
    }

    let chosen: Vec<usize> = (0..items.len())
        .filter(|position| is_chosen(&items[*position]))
        .collect();
    let (index, steps) = match steps {
        [Step::Index(index), rest @ ..] => (*index, rest),
        _ if chosen.len() > 1 => {
            return Err(format!(
                "there are {} `{kind}` blocks; choose one with an index",
                chosen.len()
            ));
        }
        _ => (0, steps),
    };
    let position = match chosen.get(index) {
        Some(position) => *position,
        None if index > chosen.len() => {
            return Err(format!(
                "there are {} `{kind}` blocks, so none is at index {index}",
                chosen.len()
            ));
        }
        None if value.is_null() => return Ok(()),
        None if named.len() < labels => return Err(needs_labels()),
        None => {
            items.push(Item::from(new_block()));
            items.len() - 1
        }
    };
    match (&mut items[position], steps) {
        (_, []) if value.is_null() => drop(items.remove(position)),
        (Item::Block(block), []) => block.body = loose_body(resolver, inner, value)?,
        (Item::Block(block), _) => apply(resolver, &mut block.body, inner, steps, value)?,
        (Item::Attribute(_), _) => {}
    }
    Ok(())
}

/// A block's content from a struct, or from an object whose keys the schema need not know.
fn loose_body(
    resolver: &mut Resolver<'_>,
    block: Parent<'_>,
    value: &Term,
) -> Result<Vec<Item>, String> {
    match value.form() {
        Form::Struct(body) => Ok(body_items(resolver, body)),
        Form::Object(entries) => {
            let mut items = Vec::new();
            for (key, value) in entries.iter() {
                let name = key
                    .as_text()
                    .ok_or("the name of a block's argument must be a literal")?;
                apply(
                    resolver,
                    &mut items,
                    block,
                    &[Step::Name(name.to_owned())],
                    value,
                )?;
            }
            Ok(items)
        }
        _ => Err(format!(
            "`{}` is a block, so its value must be a builder or a literal object",
            block.kind
        )),
    }
}

/// Where the value of the attribute `name` goes. The language's own must get no new mark.
fn sink_of(resolver: &Resolver<'_>, parent: Parent<'_>, name: &str) -> Sink {
    let is_printed = resolver.prints_arguments() || matches!(parent.kind, "resource" | "data");
    let is_language = matches!(name, "count" | "for_each")
        || matches!(
            parent.kind,
            "dynamic" | "lifecycle" | "precondition" | "postcondition"
        );
    match parent
        .schema
        .and_then(|schema| Some((schema, schema.named(name)?)))
    {
        _ if !is_printed || is_language => Sink::Unseen,
        Some((schema, field)) => Sink::Typed(schema).of_field(schema, field),
        None => Sink::Open,
    }
}

fn apply_to_attribute(
    resolver: &mut Resolver<'_>,
    items: &mut Vec<Item>,
    parent: Parent<'_>,
    name: &str,
    steps: &[Step],
    value: &Term,
) -> Outcome {
    let position = items.iter().position(|item| item.name() == name);
    let place = (parent.kind, name);
    let style = match position.map(|position| &items[position]) {
        Some(Item::Attribute(attribute)) => attribute.style,
        _ if BARE.contains(&place)
            || (name == "depends_on" && BLOCKS.iter().any(|block| block.1 == parent.kind)) =>
        {
            Style::Bare
        }
        _ if parent.is_settings || LITERAL.contains(&place) => Style::Literal,
        _ => Style::Template,
    };
    let new = (!value.is_null()).then(|| match (style, place) {
        (Style::Literal, ("module", "source")) => {
            match resolver.constant(value, "a module's source") {
                Syntax::Text(source) => module_source(resolver, &source),
                other => other,
            }
        }
        (Style::Literal, _) => resolver.constant(value, &format!("`{name}`")),
        (Style::Bare, _) => bare(resolver.value(value)),
        (Style::Template, _) => {
            let sink = sink_of(resolver, parent, name);
            resolver.going_to(sink, |resolver| resolver.expression(value))
        }
    });
    match (position, new) {
        (None, None) => Ok(()),
        (Some(position), None) if steps.is_empty() => {
            items.remove(position);
            Ok(())
        }
        (position, new) => {
            let position = position.unwrap_or_else(|| {
                items.push(Item::styled(name.to_owned(), style, Syntax::Null));
                items.len() - 1
            });
            match &mut items[position] {
                Item::Attribute(Attribute { value, .. }) => set(value, steps, new),
                Item::Block(_) => Ok(()),
            }
        }
    }
}

/// For a name that nothing is known of.
fn looks_like_block(parent: Parent<'_>, rest: &[Step], value: &Term) -> bool {
    let has_only_attributes = matches!(
        parent.kind,
        "locals" | "module" | "required_providers" | "backend" | "variable" | "output"
    );
    let is_struct = |value: &Term| matches!(value.form(), Form::Struct(_));
    !has_only_attributes
        && match rest {
            [Step::Name(_), ..] | [Step::Index(_), Step::Name(_), ..] => true,
            [] => {
                is_struct(value)
                    || value
                        .as_items()
                        .and_then(<[_]>::first)
                        .is_some_and(is_struct)
            }
            _ => false,
        }
}

/// Strings as the expressions that they spell.
fn bare(syntax: Syntax) -> Syntax {
    match syntax {
        Syntax::Text(source) => Syntax::Keyword(source),
        Syntax::List(items) => Syntax::List(items.into_iter().map(bare).collect()),
        Syntax::Object(entries) => Syntax::Object(
            entries
                .into_iter()
                .map(|(key, value)| (bare(key), bare(value)))
                .collect(),
        ),
        other => other,
    }
}

/// Whether one of a stack's `overrides` could change or remove the top-level `block`.
pub(super) fn may_reach(overrides: &[Override], block: &Block) -> bool {
    overrides.iter().any(|change| {
        let named = change.steps().iter().map_while(Step::text);
        let own = [&block.kind].into_iter().chain(&block.labels);
        named.zip(own).all(|(name, own)| name == &**own)
    })
}
