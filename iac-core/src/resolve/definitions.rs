//! Refuses a module written in Rust that lacks an output which its type offers.

use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::model::store::Records;

pub(super) fn check_all(records: &Records, report: &mut Report) {
    for (stack, record) in records.stacks.iter().enumerate() {
        let Some(definition) = record.definition else {
            continue;
        };
        let mut elements = records.live_elements().map(|(_, record)| record);
        let Some(call) = elements.find(|it| it.schema().is(definition)) else {
            continue;
        };
        let outputs = call.resource().and_then(|info| info.outputs?().schema());
        for field in outputs.map_or(&[][..], |outputs| outputs.fields) {
            let address = format!("output.{}", field.name);
            if records.index.addresses.find(stack, &address).is_none() {
                let message = format!("`{}` has no output `{}`", definition.name, field.name);
                let remedy =
                    "add it with `output` where the module is defined, or remove the field";
                let path = records.stack_scope(stack).id.clone();
                report.add(Diagnostic::error(call.at, message, remedy).in_path(path));
            }
        }
    }
}
