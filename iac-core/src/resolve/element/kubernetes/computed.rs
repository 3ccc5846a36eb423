//! Adds to `computed_fields`. The provider sends such a value, and takes whatever the server stores.

use super::unstable::Unstable;
use crate::document::{Item, Syntax};
use crate::model::kubernetes::COMPUTED_BY_DEFAULT;
use crate::resolve::timing::Timing;

const ARGUMENT: &str = "computed_fields";

/// The paths that the program itself gave.
pub(super) fn named(body: &[Item]) -> Vec<Syntax> {
    match body.iter().find(|it| it.name() == ARGUMENT) {
        Some(Item::Attribute(it)) => match &it.value {
            Syntax::List(paths) => paths.clone(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

pub(super) fn covers(named: &[Syntax], path: &[String]) -> bool {
    let path = spelt(path);
    let mut outer = named.iter().filter_map(Syntax::as_text);
    outer.any(|outer| is_within(&path, outer))
}

/// While no value is unstable, the argument stays as it was, so what is deployed plans no change.
pub(super) fn extend(body: &mut Vec<Item>, found: Vec<Unstable>, timing: &mut Timing<'_>) {
    let position = body.iter().position(|it| it.name() == ARGUMENT);
    let own = position.and_then(|it| match &body[it] {
        Item::Attribute(attribute) => Some(attribute.value.clone()),
        Item::Block(_) => None,
    });
    let mut paths = match &own {
        Some(Syntax::List(paths)) => paths.clone(),
        Some(_) => return,
        None => COMPUTED_BY_DEFAULT.map(Syntax::text).into(),
    };
    let (given, mut uncertain) = (paths.len(), Vec::new());
    for Unstable { path, condition } in found {
        let path = spelt(&path);
        let is_covered = |(position, other): (usize, &Syntax)| {
            let other = other.as_text().unwrap_or_default();
            // A program that names a part of it has seen to it.
            is_within(&path, other) || (position < given && is_within(other, &path))
        };
        match condition {
            _ if paths.iter().enumerate().any(is_covered) => {}
            Some(condition) => uncertain.push((path, condition)),
            None => paths.push(Syntax::text(path)),
        }
    }
    let differs = paths.len() > given;
    if own.is_some() && !differs {
        // The provider passes over a list that is unknown as a whole, and so over the program's own.
        uncertain.retain(|(_, condition)| !timing.of(condition).is_late);
    }
    let conditions = Vec::from_iter(uncertain.iter().map(|it| it.1.clone()));
    let stand_in = paths.first().cloned();
    let stand_in = stand_in.unwrap_or_else(|| Syntax::text("status"));
    let choice =
        |(path, condition): (_, Syntax)| condition.choose(Syntax::text(path), stand_in.clone());
    paths.extend(uncertain.into_iter().map(choice));
    let value = match conditions.is_empty() {
        _ if differs => Syntax::List(paths),
        true => return,
        false => Syntax::call("anytrue", [Syntax::List(conditions)])
            .choose(Syntax::List(paths), own.unwrap_or(Syntax::Null)),
    };
    let item = Item::attribute(ARGUMENT, value);
    match position {
        Some(position) => body[position] = item,
        None => {
            let first_block = body.iter().position(|it| it.as_block().is_some());
            body.insert(first_block.unwrap_or(body.len()), item);
        }
    }
}

/// As the provider reads it: `spec.ports[0].name`.
pub(super) fn spelt(path: &[String]) -> String {
    let step = |it: &String| match it.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("[{it}]"),
        false => format!(".{it}"),
    };
    String::from_iter(path.iter().map(step))[1..].to_owned()
}

fn is_within(path: &str, outer: &str) -> bool {
    let rest = path.strip_prefix(outer).filter(|_| !outer.is_empty());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
