//! `depends_on` and `lifecycle`.

use std::sync::Arc;

use super::actions;
use super::conditions::conditions;
use super::provisioners::provisioners;
use crate::base::code::Code;
use crate::document::{Item, Style, Syntax};
use crate::model::meta::{Dependent, Meta};
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, ScopeId};
use crate::model::term::{Access, Form, Term, locate};
use crate::resolve::since;
use crate::resolve::value::Resolver;
use crate::schema::NodeKind;

pub fn meta_arguments(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    body: &mut Vec<Item>,
) {
    let meta = record.meta();
    body.extend(depends_on(resolver, index, meta));
    let lifecycle = lifecycle(resolver, index, meta);
    if !lifecycle.is_empty() {
        body.push(Item::block("lifecycle", lifecycle));
    }
    body.extend(provisioners(resolver, index, meta));
}

pub fn depends_on(resolver: &mut Resolver<'_>, index: usize, meta: &Meta) -> Option<Item> {
    let mut addresses = Vec::new();
    for target in &meta.depends_on {
        resolver.at(target.at, |resolver| match &target.value.0 {
            Dependent::Element(term) => addresses.extend(dependency(resolver, term)),
            Dependent::Scope(scope) => {
                let members = members(resolver, scope);
                addresses.extend(
                    members
                        .iter()
                        .filter(|member| **member != index)
                        .filter_map(|member| follow(resolver, *member)),
                );
            }
        });
    }
    addresses.sort_by_cached_key(crate::print::inline);
    addresses.dedup_by_key(|address| crate::print::inline(address));
    (!addresses.is_empty())
        .then(|| Item::styled("depends_on", Style::Bare, Syntax::List(addresses)))
}

fn dependency(resolver: &mut Resolver<'_>, term: &Term) -> Option<Syntax> {
    let Some((element, instance)) = locate(term) else {
        resolver.error(
            Code::InvalidMetaArgument,
            "only an element can be depended on, and this is an expression",
            "pass the handle that `add` returned",
        );
        return None;
    };
    let index = resolver.own(element)?;
    let record = &resolver.records.elements[index];
    if matches!(
        record.kind(),
        NodeKind::Provider
            | NodeKind::Backend
            | NodeKind::Output
            | NodeKind::Check
            | NodeKind::Asset
            | NodeKind::Action
    ) {
        resolver.error(
            Code::InvalidMetaArgument,
            format!("{} cannot be depended on", record.kind().noun()),
            "depend on a resource, a module or a scope",
        );
        return None;
    }
    let address = follow(resolver, index)?;
    // The engine takes only a literal key here, and waits for all instances anyway.
    Some(match instance.map(Term::form) {
        Some(Form::Text(key)) => address.index(Syntax::text(key.clone())),
        Some(Form::Number(position)) => address.index(Syntax::Number(position.clone())),
        _ => address,
    })
}

/// The address to wait for, unless the element is in another stack, which then comes first.
fn follow(resolver: &mut Resolver<'_>, element: usize) -> Option<Syntax> {
    if resolver.is_foreign(element) {
        resolver.follow_stack(resolver.records.stack_of(element));
        return None;
    }
    resolver.wait_for(element);
    Some(Syntax::name(resolver.addresses.of(element).clone()))
}

/// The resources and modules in a scope of this stack. Another stack comes first as a whole.
fn members(resolver: &mut Resolver<'_>, scope: &ScopeId) -> Arc<[usize]> {
    let records = resolver.records;
    match resolver.own_stack(scope) {
        Some(stack) if stack == resolver.place.stack => {
            let is_resource = |index: &usize| {
                records.elements[*index]
                    .resource()
                    .is_some_and(|it| it.kind != NodeKind::Action)
                    && records.elements[*index].meta().check.is_none()
            };
            let members = resolver.stack().scope_members.entry(scope.index);
            return members
                .or_insert_with(|| {
                    records
                        .elements_in(scope.index)
                        .filter(is_resource)
                        .collect()
                })
                .clone();
        }
        Some(other) => drop(resolver.follow_stack(other)),
        None => {}
    }
    [].into()
}

fn lifecycle(resolver: &mut Resolver<'_>, index: usize, meta: &Meta) -> Vec<Item> {
    let flags = [
        ("create_before_destroy", meta.create_before_destroy),
        ("prevent_destroy", meta.prevent_destroy),
    ];
    let mut items: Vec<Item> = flags
        .into_iter()
        .filter(|flag| flag.1)
        .map(|flag| Item::attribute(flag.0, Syntax::Bool(true)))
        .collect();
    if !meta.ignore_changes.is_empty() {
        let paths = meta
            .ignore_changes
            .iter()
            .map(|path| resolver.at(path.at, |resolver| ignored(resolver, index, &path.value)));
        // The resource itself has no path, and stands for all.
        let paths = paths.collect::<Vec<_>>().into_iter().collect::<Option<_>>();
        items.push(Item::styled(
            "ignore_changes",
            Style::Bare,
            paths.map_or(Syntax::keyword("all"), Syntax::List),
        ));
    }
    if !meta.replace_triggered_by.is_empty() {
        let triggers = meta.replace_triggered_by.iter().map(|trigger| {
            resolver.at(trigger.at, |resolver| {
                replacement_trigger(resolver, &trigger.value)
            })
        });
        items.push(Item::styled(
            "replace_triggered_by",
            Style::Bare,
            Syntax::List(triggers.collect()),
        ));
    }
    if let Some(enabled) = &meta.enabled {
        items.push(resolver.at(enabled.at, |resolver| {
            resolver.needs(since::ENABLED);
            if resolver.records.elements[index].repeat.is_some() {
                let remedy = "give the loop no instances instead";
                resolver.error(
                    Code::InvalidMetaArgument,
                    "`enabled_if` does not apply to a loop",
                    remedy,
                );
            }
            Item::attribute("enabled", resolver.value(&enabled.value))
        }));
    }
    for trigger in &meta.action_triggers {
        items.push(resolver.at(trigger.at, |resolver| actions::trigger(resolver, trigger)));
    }
    items.extend(conditions(resolver, "precondition", &meta.preconditions));
    resolver.place.has_self = true;
    items.extend(conditions(resolver, "postcondition", &meta.postconditions));
    resolver.place.has_self = false;
    items
}

/// The path of an attribute within its resource, or `None` for the resource itself.
fn ignored(resolver: &mut Resolver<'_>, index: usize, term: &Term) -> Option<Syntax> {
    const REMEDY: &str = "return attributes of the closure's own argument";
    const IN_SET: (&str, &str) = (
        "`ignore_changes` cannot name a part of a set",
        "ignore the whole set",
    );
    let step = |base: Option<Syntax>, name: &str| match base {
        Some(base) => Some(base.attribute(name.to_owned())),
        None => Some(Syntax::name(name.to_owned())),
    };
    let (message, remedy) = match term.last_step() {
        Some((base, Access::Payload)) => {
            return step(ignored(resolver, index, base), PAYLOAD_ARGUMENT);
        }
        Some((base, Access::Single { .. })) => return ignored(resolver, index, base),
        Some((base, Access::Attribute(key))) => match base.last_step() {
            Some((_, Access::Single { in_set: true })) => IN_SET,
            Some((list, Access::Single { .. })) => {
                let list = ignored(resolver, index, list);
                return step(list.map(|list| list.index(Syntax::number(0))), key.name());
            }
            _ => return step(ignored(resolver, index, base), key.name()),
        },
        Some((base, Access::Index(_))) if base.as_call("tolist").is_some() => IN_SET,
        Some((base, Access::Index(key))) => {
            let key = resolver.constant(key, "a key in `ignore_changes`");
            return match (ignored(resolver, index, base), key) {
                (Some(path), key) => Some(path.index(key)),
                (None, Syntax::Text(name)) if matches!(base.form(), Form::This(_)) => {
                    Some(Syntax::Name(name))
                }
                (None, _) => None,
            };
        }
        None => match term.form() {
            Form::This(element) | Form::Element(element)
                if resolver.store.owns(element) && element.index == index =>
            {
                return None;
            }
            Form::This(_) | Form::Element(_) => (
                "`ignore_changes` names an attribute of another resource",
                REMEDY,
            ),
            _ => ("`ignore_changes` takes attributes, not values", REMEDY),
        },
    };
    Some(resolver.error(Code::InvalidMetaArgument, message, remedy))
}

fn replacement_trigger(resolver: &mut Resolver<'_>, term: &Term) -> Syntax {
    let term = match term.form() {
        Form::Single { of, .. } => of,
        _ => term,
    };
    let is_in_set = |(_, access)| matches!(access, Access::Single { in_set: true });
    let element = match term.root().form() {
        Form::Element(element) if !term.steps_back().any(is_in_set) => resolver.own(element),
        _ => None,
    };
    let is_managed = element.is_some_and(|index| {
        resolver.records.elements[index].kind() == NodeKind::Resource && !resolver.is_foreign(index)
    });
    match is_managed
        .then(|| resolver.value(term))
        .filter(has_fixed_keys)
    {
        Some(trigger) => trigger,
        None => resolver.error(
            Code::InvalidMetaArgument,
            "`replace_triggered_by` takes a resource of the same stack, or an attribute of one",
            "keep the value in the `input` of a `TerraformData`, and pass that resource",
        ),
    }
}

/// Whether every key in a reference is a literal, `each.key` or `count.index`.
fn has_fixed_keys(reference: &Syntax) -> bool {
    match reference {
        Syntax::Attribute(attribute) => has_fixed_keys(&attribute.0),
        Syntax::Index(parts) => {
            let is_own_key = matches!(&parts[1], Syntax::Name(name) if matches!(&**name, "each.key" | "count.index"));
            (is_own_key || parts[1].is_constant()) && has_fixed_keys(&parts[0])
        }
        _ => true,
    }
}
