//! Refuses a module written in Rust that calls itself, or lacks an output which its type offers.

use std::collections::HashSet;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{self, Cycle};
use crate::base::report::Report;
use crate::model::store::{Record, Records};
use crate::schema::NodeKind;

pub(super) fn check_all(records: &Records, report: &mut Report) {
    let (mut calls, mut checked) = (vec![Vec::new(); records.stacks.len()], HashSet::new());
    let elements = records.live_elements();
    for (element, call) in elements.filter(|(_, it)| it.kind() == NodeKind::Module) {
        let Some(module) = records.defining_stack(call.schema()) else {
            continue;
        };
        calls[records.stack_of(element)].push((module, call.at));
        if checked.insert(module) {
            check_outputs(records, module, call, report);
        }
    }
    let (_, cycles) = graph::sort(calls.len(), |stack| &calls[stack]);
    report.extend(cycles.iter().filter_map(|cycle| recursion(records, cycle)));
}

fn check_outputs(records: &Records, module: usize, call: &Record, report: &mut Report) {
    let outputs = call.resource().and_then(|info| info.outputs?().schema());
    for field in outputs.map_or(&[][..], |outputs| outputs.fields) {
        let address = format!("output.{}", field.name);
        if records.index.addresses.find(module, &address).is_none() {
            let message = format!("`{}` has no output `{}`", call.schema().name, field.name);
            let remedy = "add it with `output` where the module is defined, or remove the field";
            let path = records.stack_scope(module).id.clone();
            report.add(
                Diagnostic::error(Code::InvalidModule, call.at, message, remedy).in_path(path),
            );
        }
    }
}

fn recursion(records: &Records, cycle: &Cycle) -> Option<Diagnostic> {
    let &(last, at) = cycle.last()?;
    let round = cycle.iter().chain(cycle.first());
    let names = round.filter_map(|(stack, _)| Some(records.stacks[*stack].definition?.name));
    let message = format!(
        "a module calls itself: {}",
        Vec::from_iter(names).join(" -> ")
    );
    let remedy =
        "move what they share into another module; the engine refuses this even with a count of 0";
    Some(
        Diagnostic::error(Code::InvalidModule, at, message, remedy)
            .in_path(records.stack_scope(last).id.clone()),
    )
}
