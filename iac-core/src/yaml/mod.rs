//! Kubernetes kinds as plain YAML. No engine runs, so references are followed here.

mod print;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::manifest::YAML_VARIABLE;
use crate::base::report::Report;
use crate::base::{At, graph};
use crate::check::Audience;
use crate::evaluate::{Data, Evaluator};
use crate::model::meta::Override;
use crate::model::settings;
use crate::model::store::{Record, Records, Store};
use crate::model::term::MAX_DEPTH;
use crate::resolve::Resolved;
use crate::schema::NodeKind;
use crate::synth::compile;

/// kubectl applies documents in order, and nothing can come before these.
const FIRST_KINDS: [&str; 2] = ["Namespace", "CustomResourceDefinition"];
/// Far more than a cluster takes. Locals that repeat each other can stand for any number.
const MAX_VALUES: usize = 1_000_000;

/// The objects in `scope`, each a YAML document.
pub(crate) fn text(store: &Arc<Store>, records: &Records, scope: usize) -> Result<String> {
    let (app, report) = compile::app(store, records, Audience::Yaml);
    report.finish()?;
    documents(&app, scope)
}

/// Writes the objects of every stack for the tool that ran the program, if it asked for them.
pub(crate) fn write_if_asked(store: &Arc<Store>, records: &Records, at: At) -> Result<()> {
    let Some(path) = settings::variable(YAML_VARIABLE) else {
        return Ok(());
    };
    let (app, mut report) = compile::app(store, records, Audience::Yaml);
    let scopes = records.stacks.iter().map(|stack| stack.scope);
    let live = scopes.filter(|scope| !records.scopes[*scope].retired);
    let mut texts: Vec<_> = live.map(|it| documents(&app, it)).collect::<Result<_>>()?;
    texts.retain(|text| !text.is_empty());
    if let Err(cause) = std::fs::write(&path, texts.join("---\n")) {
        let message = format!("cannot write {}: {cause}", path.display());
        let remedy = format!("set {YAML_VARIABLE} to a file in a folder that exists");
        report.add(Diagnostic::error(Code::CannotWrite, at, message, remedy));
    }
    report.finish().map(drop)
}

fn documents(app: &Resolved<'_>, scope: usize) -> Result<String> {
    let records = app.records;
    let (order, _) = graph::sort(app.edges.len(), |element| &app.edges[element]);
    let mut is_wanted = vec![false; records.elements.len()];
    records
        .elements_in(scope)
        .for_each(|it| is_wanted[it] = true);
    let mut wanted: Vec<usize> = order.iter().copied().filter(|it| is_wanted[*it]).collect();
    wanted.sort_by_key(|element| {
        let kind = records.elements[*element]
            .resource()
            .and_then(|it| it.kubernetes);
        let first = FIRST_KINDS
            .iter()
            .position(|first| Some(*first) == kind.map(|it| it.1));
        first.unwrap_or(FIRST_KINDS.len())
    });

    let mut evaluator = Evaluator::exhaustive(app.store, records, &order);
    let (mut documents, mut errors) = (Vec::new(), Report::default());
    for element in wanted {
        let record = &records.elements[element];
        let mut found = Vec::new();
        if record
            .resource()
            .is_some_and(|info| info.kubernetes.is_some())
        {
            for object in evaluator.objects(element) {
                let mut budget = MAX_VALUES;
                match find_unknown(&object, &mut Vec::new(), &mut budget, &mut found) {
                    Some(()) => documents.push(print::document(&object)),
                    None => found.push(too_large(record)),
                }
            }
        } else {
            found.extend(left_out(record));
        }
        errors.extend(
            found
                .into_iter()
                .map(|it| it.in_element(element, records.path(element))),
        );
    }
    let overrides = &records.stacks[records.scopes[scope].stack].overrides;
    let is_of_resources = |change: &&Override| match change.steps() {
        [only] => only.text() == Some("resource"),
        steps => steps
            .iter()
            .any(|step| step.text() == Some("kubernetes_manifest")),
    };
    errors.extend(overrides.iter().filter(is_of_resources).map(|it| {
        let remedy = "call `add_override(\"manifest...\", ..)` on the object itself";
        Diagnostic::error(
            Code::NotYaml,
            it.at,
            "a stack's override does not reach YAML",
            remedy,
        )
    }));
    errors.finish()?;
    Ok(documents.join("---\n"))
}

/// Reports what is unknown in `data`. `None` if it is past the limits.
fn find_unknown<'a>(
    data: &'a Data,
    trail: &mut Vec<&'a str>,
    budget: &mut usize,
    found: &mut Vec<Diagnostic>,
) -> Option<()> {
    *budget = budget
        .checked_sub(1)
        .filter(|_| trail.len() < MAX_DEPTH.into())?;
    let children: Vec<(&str, &Data)> = match data {
        Data::List { items, .. } => items.iter().map(|item| ("", item)).collect(),
        Data::Map { entries, .. } => keyed(entries),
        Data::Unknown(unknown) => {
            let (what, at) = (&unknown.what, unknown.at);
            let names: Vec<_> = trail.iter().copied().filter(|it| !it.is_empty()).collect();
            let place = match names.is_empty() {
                true => String::new(),
                false => format!("in `{}`: ", names.join(".")),
            };
            let message = format!("{place}YAML cannot hold {what}");
            let remedy =
                "use a value that is written in the program, or apply this object with the engine";
            found.push(Diagnostic::error(Code::NotYaml, at, message, remedy));
            Vec::new()
        }
        _ => Vec::new(),
    };
    for (name, child) in children {
        trail.push(name);
        find_unknown(child, trail, budget, found)?;
        trail.pop();
    }
    Some(())
}

/// The entries that are written. The provider drops nulls, too.
fn keyed(entries: &BTreeMap<String, Data>) -> Vec<(&str, &Data)> {
    let present = entries.iter().filter(|(_, value)| !value.is_null());
    present.map(|(key, value)| (key.as_str(), value)).collect()
}

fn too_large(record: &Record) -> Diagnostic {
    let message = format!(
        "the object has more than {MAX_VALUES} values, or is more than {MAX_DEPTH} levels deep"
    );
    Diagnostic::error(Code::NotYaml, record.at, message, "split it into several")
}

/// An object of the cluster that is no kind would be missed without a word.
fn left_out(record: &Record) -> Option<Diagnostic> {
    let info = record
        .resource()
        .filter(|it| it.kind == NodeKind::Resource)?;
    info.name.starts_with("kubernetes_").then(|| {
        Diagnostic::error(
            Code::NotYaml,
            record.at,
            format!(
                "`{}` is one of the provider's own types, which have no YAML",
                info.name
            ),
            "use the kind under `iac_kubernetes::api`, or call `to_yaml` on a scope without it",
        )
    })
}
