//! Where a stack's state is, for the manifest and the ledger.

use serde_json::{Map, Value};

use super::reader::public_settings;
use super::{make_literal, paths, settings_overrides};
use crate::base::code::Code;
use crate::base::manifest::StatePlace;
use crate::base::state_place::is_locating;
use crate::document::{Block, Syntax};
use crate::model::settings::root_or_stand_in;
use crate::print::inline;
use crate::resolve::value::Resolver;

/// Notes the place of the current stack's state, from the backends that its overrides leave it.
pub(super) fn note(resolver: &mut Resolver<'_>, written: &[Block]) {
    let (records, stack) = (resolver.records, resolver.place.stack);
    resolver.enter(
        stack,
        records.index.backend(stack),
        records.backend_line(stack),
    );
    if written.len() > 1 {
        resolver.error(
            Code::InvalidBackend,
            "an override gives the stack a second backend",
            "set it with `backend`, which replaces the default one",
        );
    }
    let Some(mut backend) = written.last().cloned() else {
        return;
    };
    if !settings_overrides(resolver).is_empty()
        && resolver
            .attempt(|resolver| make_literal(resolver, &mut backend.body))
            .failed
    {
        return;
    }
    let (name, mut settings) = (
        backend.backend_name(),
        public_settings(resolver, stack, &backend),
    );
    if name != "local" {
        // Tools reach a place from a folder in `iac.out`, and a new folder is no new place.
        paths::rebase(records, stack, None, name, &mut settings);
    }
    // A place that variables choose is left open, as one that is given at `init`.
    let is_chosen = |(key, value): &(Syntax, Syntax)| {
        !value.is_constant() && key.as_text().is_some_and(|it| is_locating(name, it))
    };
    let is_open = settings.iter().any(is_chosen);
    settings.retain(|(_, value)| !is_open && value.is_constant());
    let mut place = StatePlace {
        backend: name.to_owned(),
        settings: json_entries(&settings),
    };
    if place.backend == "local" {
        let root = root_or_stand_in(&resolver.root);
        place.rebase(&root.join(records.folder(stack)), root);
    }
    let facts = &mut resolver.stack().facts;
    (facts.state_place, facts.backend) = (Some(place), Some(backend));
}

fn json_entries(entries: &[(Syntax, Syntax)]) -> Map<String, Value> {
    let entry = |(key, value): &(Syntax, Syntax)| Some((key.as_text()?.to_owned(), json(value)));
    entries.iter().filter_map(entry).collect()
}

/// A backend's settings are constants.
fn json(value: &Syntax) -> Value {
    match value {
        Syntax::Text(text) => Value::from(&**text),
        Syntax::List(items) => items.iter().map(json).collect(),
        Syntax::Object(entries) => Value::Object(json_entries(entries)),
        other => serde_json::from_str(&inline(other)).unwrap_or_default(),
    }
}
