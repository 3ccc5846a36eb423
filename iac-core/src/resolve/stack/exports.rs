//! The blocks through which values cross stacks: the producer's outputs, and the reader's data source.
//!
//! The producer has one sensitive output that maps each export's name to `{ value, sensitive }`: a
//! null output is not stored, and remote state forgets what was sensitive.
//!
//! Under CDKTF's naming each export is an output of its own, as the state of a ported program has it.

use std::collections::HashMap;

use crate::base::At;
use crate::base::code::Code;
use crate::base::manifest::{EXPORTS_OUTPUT, READS_KEY};
use crate::document::{Block, Item, Syntax};
use crate::model::functions;
use crate::model::path::Step;
use crate::model::store::{Declaration, Repetition, What};
use crate::model::term::Operator;
use crate::resolve::export::{Export, Projection};
use crate::resolve::moves::OldAddresses;
use crate::resolve::state::Backends;
use crate::resolve::value::Resolver;

/// The blocks that write the current stack's exports and read its imports.
pub(super) fn write(
    resolver: &mut Resolver<'_>,
    backends: &Backends,
    old_addresses: &OldAddresses,
) {
    for (producer, at) in resolver.stack().facts.depends_on.clone() {
        resolver.at(at, |resolver| {
            remote_state_block(resolver, backends, producer)
        });
    }
    keep_old_export_names(resolver, old_addresses);
    let outputs = resolver
        .stack()
        .blocks
        .iter()
        .filter(|block| &*block.kind == "output");
    let outputs: HashMap<usize, Syntax> = outputs
        .filter_map(|block| Some((block.element()?, block.attribute("value")?.clone())))
        .collect();
    let exports = resolver.stack().facts.exports.clone();
    let (packed, separate): (Vec<_>, Vec<_>) = exports
        .into_iter()
        .partition(|(_, export)| export.naming.packs_exports());
    for (name, export) in separate {
        if !matches!(
            resolver.records.elements[export.element].what,
            What::Output(_)
        ) {
            let value = exported_value(resolver, &export, &outputs);
            sensitive_output(resolver, &name, value, export.at);
        }
    }
    let Some(at) = packed.first().map(|(_, export)| export.at) else {
        return;
    };
    let entry = |(name, export): (String, Export)| {
        let value = exported_value(resolver, &export, &outputs);
        let sensitive = Syntax::call("issensitive", [Syntax::call("jsonencode", [value.clone()])]);
        (
            Syntax::text(name),
            Syntax::object([("value", value), ("sensitive", sensitive)]),
        )
    };
    let value = Syntax::Object(packed.into_iter().map(entry).collect());
    resolver.needs_engine(functions::named("issensitive").since);
    sensitive_output(resolver, EXPORTS_OUTPUT, value, at);
}

/// A deployed reader knows a moved element by its old name until it is applied again, which it
/// can only be after the producer. So the export has both names for as long as the move is declared.
fn keep_old_export_names(resolver: &mut Resolver<'_>, old_addresses: &OldAddresses) {
    let stack = resolver.place.stack;
    let old_naming = resolver
        .records
        .stack_scope(stack)
        .old_naming
        .as_ref()
        .map(|naming| naming.value);
    if old_addresses.is_empty() && old_naming.is_none() {
        return;
    }
    for export in resolver.stacks[stack].facts.exports.clone().into_values() {
        let current = [resolver.addresses.of(export.element).to_string()];
        let addresses = old_addresses
            .get(&current[0])
            .map_or(&current[..], |old| old);
        for naming in [export.naming].into_iter().chain(old_naming) {
            for address in addresses {
                let alias = Export {
                    naming,
                    ..export.clone()
                };
                let name = alias.name(resolver.records, address);
                resolver.stack().facts.exports.entry(name).or_insert(alias);
            }
        }
    }
}

fn sensitive_output(resolver: &mut Resolver<'_>, name: &str, value: Syntax, at: At) {
    let body = vec![
        Item::attribute("value", value),
        Item::attribute("sensitive", Syntax::Bool(true)),
    ];
    let block = Block::new("output", [name.to_owned().into()], body);
    resolver.at(at, |resolver| {
        emit_reserved(resolver, block, &format!("output.{name}"))
    });
}

fn exported_value(
    resolver: &Resolver<'_>,
    export: &Export,
    outputs: &HashMap<usize, Syntax>,
) -> Syntax {
    let record = &resolver.records.elements[export.element];
    let whole = Syntax::name(resolver.addresses.of(export.element).clone());
    let keyed = record
        .repeat
        .as_ref()
        .map(|repeat| repeat.how == Repetition::Each);
    let part = |value| {
        export
            .steps
            .iter()
            .fold(value, |base: Syntax, step| match step {
                Step::Index(index) => base.index(Syntax::Number((*index).into())),
                Step::Name(name) => base.attribute(name.clone()),
                Step::Key(name) => base.index(Syntax::text(name.clone())),
            })
    };
    match (&export.projection, keyed) {
        // What is not enabled is null, and has no attributes.
        (Projection::Attribute(key), None) if record.meta().enabled.is_some() => {
            let is_absent = whole.clone().binary(Operator::Equal, Syntax::Null);
            is_absent.choose(Syntax::Null, part(whole.attribute(key.name().to_owned())))
        }
        (Projection::Attribute(key), None) => part(whole.attribute(key.name().to_owned())),
        (Projection::Attribute(key), Some(keyed)) => whole.each(
            keyed,
            Syntax::name("item").attribute(key.name().to_owned()),
            None,
        ),
        (Projection::Keys, Some(keyed)) => whole.each(keyed, Syntax::name("key"), None),
        _ => match &record.what {
            What::Output(declaration) => output_value(declaration, outputs.get(&export.element)),
            _ => part(whole),
        },
    }
}

/// The value of an output's block, as no expression can refer to an output.
fn output_value(declaration: &Declaration, written: Option<&Syntax>) -> Syntax {
    let value = written.cloned().unwrap_or(Syntax::Null);
    match declaration.sensitive {
        true => Syntax::call("sensitive", [value]),
        false => value,
    }
}

/// Adds a block of iac's own, unless the program has taken its address.
fn emit_reserved(resolver: &mut Resolver<'_>, block: Block, address: &str) {
    match resolver.addresses.find(resolver.place.stack, address) {
        Some(element) => {
            let message = format!("iac needs `{address}` for references across stacks");
            resolver.at(resolver.records.elements[element].at, |resolver| {
                resolver.error(Code::DuplicateId, message, "choose another id")
            });
        }
        None => resolver.emit(block, address),
    }
}

fn remote_state_block(resolver: &mut Resolver<'_>, backends: &Backends, producer: usize) {
    let Some(imports) = resolver.stack().facts.imports.get(&producer) else {
        return;
    };
    let names = imports
        .keys()
        .map(|name| Syntax::text(name.clone()))
        .collect();
    let id = Syntax::text(resolver.records.stack_scope(producer).id.clone());
    let reads = Syntax::object([("stack", id), ("exports", Syntax::List(names))]);
    let mut body = backends.remote_state_arguments(resolver, producer);
    body.push(Item::attribute(
        "defaults",
        Syntax::object([(READS_KEY, reads)]),
    ));
    let labels = [
        "terraform_remote_state".into(),
        resolver.remote_state_name(producer).into(),
    ];
    emit_reserved(
        resolver,
        Block::new("data", labels, body),
        &resolver.remote_state_address(producer),
    );
}
