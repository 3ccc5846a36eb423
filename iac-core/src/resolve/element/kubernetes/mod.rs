//! A Kubernetes kind as the arguments of a `kubernetes_manifest`.

mod additions;
mod computed;
mod nulls;
mod parts;
mod secret;
mod token;
mod unstable;

use self::unstable::Search;
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax};
use crate::model::kubernetes::built_in;
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::Record;
use crate::resolve::arguments::arguments;
use crate::resolve::place::Mode;
use crate::resolve::timing::Timing;
use crate::resolve::value::Resolver;

const MANAGER: &str = "field_manager";

pub fn manifest(
    resolver: &mut Resolver<'_>,
    record: &Record,
    api_version: &'static str,
    kind: &'static str,
) -> Vec<Item> {
    let value = &record.value;
    let mut manifest = resolver.in_mode(Mode::Payload, |resolver| resolver.expression(value));
    if let Syntax::Object(entries) = &mut manifest {
        let header = [("apiVersion", api_version), ("kind", kind)];
        entries.retain(|(key, _)| !header.iter().any(|(name, _)| key.as_text() == Some(name)));
        entries.splice(
            ..0,
            header.map(|(name, value)| (Syntax::text(name), Syntax::text(value))),
        );
    }
    let mut items = vec![Item::attribute(PAYLOAD_ARGUMENT, manifest)];
    if let Some(options) = record.meta().manifest.arguments() {
        items.extend(arguments(resolver, &options, Mode::Argument, &[]));
    }
    // Whoever made the object still owns its fields.
    if record.meta().manifest.adopts.is_some() && items.iter().all(|it| it.name() != MANAGER) {
        let force = Item::attribute("force_conflicts", Syntax::Bool(true));
        items.push(Item::block(MANAGER, vec![force]));
    }
    items
}

/// The provider fails an apply if the server stores anything but what it was sent. This tells it
/// where to expect that. It comes after the overrides, which may hold such values too.
pub fn suit_to_server<'a>(resolver: &mut Resolver<'a>, record: &'a Record, block: &mut Block) {
    let is_verbatim = resolver.records.stacks[resolver.place.stack].is_verbatim;
    let Some((api_version, kind)) = record.kubernetes_kind().filter(|_| !is_verbatim) else {
        return;
    };
    let own = computed::named(&block.body);
    let Some(Item::Attribute(object)) = block
        .body
        .iter_mut()
        .find(|it| it.name() == PAYLOAD_ARGUMENT)
    else {
        return;
    };
    let mut timing = Timing::new(resolver, record.repeat.as_deref());
    // Where the program has seen to a value, the object may be deployed as it is written.
    if (api_version, kind) == ("v1", "Secret") && !computed::covers(&own, &[secret::PLAIN.into()]) {
        secret::encode(&mut object.value, &mut timing);
    }
    let mut search = Search::default();
    let definition = built_in::kind(api_version, kind).map(|it| it.definition);
    search.object(&object.value, definition);
    for path in &search.refused {
        let message = format!(
            "in `{}`: the API server refuses an empty value or 0 here",
            computed::spelt(path)
        );
        resolver.at(record.object_line(path), |resolver| {
            resolver.warning(Code::NotAllowed, message, "give it another value");
        });
    }
    search.unsent.retain(|path| !computed::covers(&own, path));
    for path in &search.unsent {
        parts::take(&mut object.value, path);
    }
    if (api_version, kind) == ("v1", "Pod") {
        give_token(resolver, record, &mut object.value);
    }
    let mut found = additions::of(&object.value, api_version, kind);
    found.append(&mut search.found);
    if record.meta().manifest.allows_secrets {
        // A test of a secret is one too, and its mark alone would be a change.
        for condition in found.iter_mut().filter_map(|it| it.condition.as_mut()) {
            let marked = Syntax::call("sensitive", [condition.clone()]);
            *condition = Syntax::call("nonsensitive", [marked]);
        }
    }
    nulls::leave_out(&mut object.value, &mut timing);
    computed::extend(&mut block.body, found, &mut timing);
}

/// A pod's volumes cannot be changed, and one whose account mounts no token may be deployed without.
fn give_token(resolver: &mut Resolver<'_>, record: &Record, pod: &mut Syntax) {
    let is_wanted = record.meta().manifest.is_included || token::is_mounted(pod) == Some(true);
    match token::incomplete_volumes(pod) {
        Some(volumes) if is_wanted => volumes.push(token::volume()),
        Some(_) => resolver.warning(
            Code::UnknownAtPlan,
            "the plan of a bare pod with volumes must know whether the server adds one for a token",
            "set `automount_service_account_token` to `true` or `false` in its spec",
        ),
        None => {}
    }
}

fn matches(pattern: String, text: Syntax) -> Syntax {
    Syntax::call(
        "can",
        [Syntax::call("regex", [Syntax::text(pattern), text])],
    )
}
