//! A Kubernetes kind as the arguments of a `kubernetes_manifest`.

use crate::document::{Item, Syntax};
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::Record;
use crate::resolve::arguments::arguments;
use crate::resolve::place::Mode;
use crate::resolve::value::Resolver;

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
    items
}
