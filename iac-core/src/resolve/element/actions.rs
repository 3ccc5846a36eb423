//! Terraform's `action` blocks, and the triggers that name them.

use crate::base::code::Code;
use crate::document::{Item, Style, Syntax};
use crate::model::meta::ActionTrigger;
use crate::model::term::locate;
use crate::resolve::since;
use crate::resolve::value::Resolver;

/// An action has its arguments in a block of their own.
pub fn configuration(resolver: &mut Resolver<'_>, arguments: Vec<Item>) -> Vec<Item> {
    resolver.needs(since::ACTIONS);
    vec![Item::block("config", arguments)]
}

pub fn trigger(resolver: &mut Resolver<'_>, trigger: &ActionTrigger) -> Item {
    if trigger.events.is_empty() {
        let remedy = "name one, such as `Moment::AfterCreate`";
        resolver.error(
            Code::InvalidMetaArgument,
            "the trigger has no moment",
            remedy,
        );
    }
    let events = trigger.events.iter().copied().map(Syntax::keyword);
    let action = Syntax::List(vec![reference(resolver, trigger)]);
    let mut body = vec![
        Item::styled("events", Style::Bare, Syntax::List(events.collect())),
        Item::styled("actions", Style::Bare, action),
    ];
    let condition = trigger.condition.as_ref().map(|it| resolver.value(it));
    body.extend(condition.map(|it| Item::attribute("condition", it)));
    Item::block("action_trigger", body)
}

/// The resource does not wait for the action, which may well read that resource.
fn reference(resolver: &mut Resolver<'_>, trigger: &ActionTrigger) -> Syntax {
    let found = locate(&trigger.action).and_then(|(it, key)| Some((resolver.own(it)?, key)));
    let Some((action, key)) = found.filter(|it| !resolver.is_foreign(it.0)) else {
        let message = "this is not an action of the same stack";
        return resolver.error(Code::InvalidMetaArgument, message, "add it to this stack");
    };
    let address = Syntax::name(resolver.addresses.of(action).clone());
    match (key, &resolver.records.elements[action].repeat) {
        (Some(key), _) => address.index(resolver.value(key)),
        (None, None) => address,
        (None, Some(_)) => resolver.error(
            Code::InvalidMetaArgument,
            "the action has many instances",
            "choose one with `get`",
        ),
    }
}
