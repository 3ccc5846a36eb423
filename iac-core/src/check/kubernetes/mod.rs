//! What is peculiar to `kubernetes_manifest`: it shows secrets, and needs a cluster to plan.

mod characters;

use std::collections::HashSet;

use super::Audience;
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, Records, Store};
use crate::model::term::{Form, Term, locate};
use crate::resolve::Resolved;
use crate::schema::NodeKind;

pub fn is_manifest(record: &Record) -> bool {
    record
        .resource()
        .is_some_and(|info| info.kind == NodeKind::Resource && info.name == "kubernetes_manifest")
}

/// The secrets in a manifest, each blamed on the innermost setter that holds it. The provider
/// copies the manifest to its `object`, which has no mark of a secret.
pub fn secrets(record: &Record, is_secret: &mut dyn FnMut(&Term) -> bool) -> Vec<Diagnostic> {
    if !is_manifest(record) || record.meta().manifest.allows_secrets {
        return Vec::new();
    }
    let kind = record.resource().and_then(|info| info.kubernetes);
    let mut search = Search {
        is_secret,
        found: Vec::new(),
        // One that was derived by hand may not mark its fields.
        is_secret_kind: kind == Some(("v1", "Secret")),
    };
    search.value(&record.value, "", None, record.at);
    for change in &record.meta().overrides {
        let top = match change.steps() {
            [first, top, ..] if first.text() == Some(PAYLOAD_ARGUMENT) => top.text(),
            _ => change.first_name(),
        };
        search.value(&change.value, &change.path, top, change.at);
    }
    let opt_in = match kind {
        _ if record.meta().manifest.untyped_fields.is_some() => {
            "call `allow_secrets()` on the `Yaml`"
        }
        Some(_) => "call `allow_secrets()` on the object",
        None => "pass it through `func::nonsensitive`",
    };
    let refusal = |(path, at)| {
        Diagnostic::error(
            Code::MisplacedSecret,
            at,
            format!("in `{path}`: a secret in a Kubernetes manifest is shown in plans and in YAML"),
            format!(
                "keep it in a `kubernetes_secret_v1` and refer to that by name; or, to show it, {opt_in}"
            ),
        )
    };
    search.found.into_iter().map(refusal).collect()
}

struct Search<'a> {
    is_secret: &'a mut dyn FnMut(&Term) -> bool,
    is_secret_kind: bool,
    found: Vec<(String, At)>,
}

impl Search<'_> {
    /// `top` is the field of the object that `path` starts at.
    fn value(&mut self, value: &Term, path: &str, top: Option<&str>, at: At) {
        let is_data = self.is_secret_kind && matches!(top, Some("data" | "stringData"));
        match value.form() {
            Form::Null => {}
            _ if is_data => self.found.push((path.to_owned(), at)),
            Form::List(items) => items
                .iter()
                .for_each(|item| self.value(item, path, top, at)),
            Form::Struct(body) => {
                for (field, entry) in body.fields().filter(|(field, _)| !field.computed) {
                    let dot = if path.is_empty() { "" } else { "." };
                    let (path, at) = ([path, dot, field.name].concat(), entry.at.unwrap_or(at));
                    if field.sensitive && !entry.value.is_null() {
                        self.found.push((path, at));
                    } else {
                        self.value(&entry.value, &path, top.or(Some(field.name)), at);
                    }
                }
            }
            _ if (self.is_secret)(value) => self.found.push((path.to_owned(), at)),
            _ => {}
        }
    }
}

pub(super) fn manifests(
    store: &Store,
    records: &Records,
    elements: &[usize],
    audience: Audience,
    report: &mut Report,
) {
    let mut seen_locals = HashSet::new();
    for &index in elements {
        let record = &records.elements[index];
        if !is_manifest(record) {
            continue;
        }
        if let Some(at) = unnamed(record) {
            let remedy = "set it with `metadata(|m| m.name(..))`";
            let error = Diagnostic::error(
                Code::InvalidManifest,
                at,
                "the object has no `metadata.name`",
                remedy,
            );
            report.add(error.in_element(index, records.path(index)));
        }
        unknown_maps(records, index, &record.value, record.at, report);
        if audience == Audience::Engine {
            characters::check(store, records, index, &mut seen_locals, report);
        }
    }
}

/// Warns of each provider that a manifest needs before its cluster can exist.
pub(super) fn providers(app: &Resolved<'_>, report: &mut Report) {
    let (records, mut seen) = (app.records, HashSet::new());
    for (index, _) in records.live_elements().filter(|(_, it)| is_manifest(it)) {
        for &(needed, _) in &app.edges[index] {
            if records.elements[needed].kind() == NodeKind::Provider && seen.insert(needed) {
                report.extend(cluster_made_too_late(app, needed, index));
            }
        }
    }
}

/// The line of a kind's `metadata`, if that must name the object and does not.
fn unnamed(record: &Record) -> Option<At> {
    let Form::Struct(body) = record.value.form() else {
        return None;
    };
    let mut fields = body.fields();
    let (_, entry) = fields.find(|(field, _)| field.name == "metadata" && field.required)?;
    let Form::Struct(metadata) = entry.value.form() else {
        return None;
    };
    let is_set = |name| metadata.named(name).is_some_and(|value| !value.is_null());
    let may_be_named =
        is_set("name") || is_set("generateName") || !record.meta().overrides.is_empty();
    (!may_be_named).then(|| entry.at.unwrap_or(record.at))
}

/// The provider leaves an object's labels and annotations unknown until it is created, and cannot
/// plan a manifest that has a whole map unknown.
fn unknown_maps(records: &Records, element: usize, value: &Term, at: At, report: &mut Report) {
    match value.form() {
        Form::List(items) => {
            for item in items.iter() {
                unknown_maps(records, element, item, at, report);
            }
        }
        Form::Struct(body) => {
            for entry in &body.entries {
                unknown_maps(
                    records,
                    element,
                    &entry.value,
                    entry.at.unwrap_or(at),
                    report,
                );
            }
        }
        Form::Attribute(map) if matches!(map.1.name(), "labels" | "annotations") => {
            if let Form::Attribute(metadata) = map.0.form()
                && matches!(metadata.0.form(), Form::Payload(_))
                && metadata.1.name() == "metadata"
                && let Some((other, _)) = locate(&metadata.0)
                && other.index < records.elements.len()
                && records.stack_of(other.index) == records.stack_of(element)
            {
                let name = map.1.name();
                let message = format!(
                    "another object's {name} are unknown until it exists, so the first plan will fail"
                );
                let remedy = format!("use `{name}_input()`, which gives the configured ones");
                report.add(
                    Diagnostic::warning(Code::UnknownAtPlan, at, message, remedy)
                        .in_element(element, records.path(element)),
                );
            }
        }
        _ => {}
    }
}

/// A warning if `provider` is configured from something that its own stack has yet to create.
fn cluster_made_too_late(
    app: &Resolved<'_>,
    provider: usize,
    manifest: usize,
) -> Option<Diagnostic> {
    let records = app.records;
    let mut pending: Vec<_> = app.edges[provider].iter().rev().copied().collect();
    let mut seen = HashSet::new();
    while let Some((element, at)) = pending.pop() {
        if records.stack_of(element) != records.stack_of(provider) || !seen.insert(element) {
            continue;
        }
        if matches!(
            records.elements[element].kind(),
            NodeKind::Resource | NodeKind::Module
        ) {
            let [cause, manifest] = [element, manifest].map(|it| records.index.addresses.of(it));
            let message = format!(
                "this provider is configured from `{cause}` of the same stack, \
                 but `{manifest}` needs a live cluster at plan, so the first plan will fail"
            );
            let remedy = "create the cluster in one stack and its objects in another";
            return Some(
                Diagnostic::warning(Code::UnknownAtPlan, at, message, remedy)
                    .in_element(provider, records.path(provider)),
            );
        }
        pending.extend(app.edges[element].iter().map(|(next, _)| (*next, at)));
    }
    None
}
