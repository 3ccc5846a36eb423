//! Refuses a stack's folder that is outside the project, or that another stack has.

use std::collections::HashMap;

use crate::base::Placed;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::{OUT_DIRECTORY, STATE_DIRECTORY};
use crate::base::report::Report;
use crate::model::store::Records;
use crate::model::term::token;

pub(super) fn check_all(records: &Records, report: &mut Report) {
    let mut owners = HashMap::new();
    for (stack, record) in records.stacks.iter().enumerate() {
        let (Some(Placed { value: given, at }), scope) =
            (&record.folder, records.stack_scope(stack))
        else {
            continue;
        };
        if scope.retired {
            continue;
        }
        let folder = records.folder(stack);
        let is_outside = given.starts_with('/')
            || given.contains(['\\', ':'])
            || folder.split('/').any(|name| name == "..");
        let start = folder.split('/').next().unwrap_or_default();
        // Some file systems ignore case.
        let owner = *owners.entry(folder.to_lowercase()).or_insert(stack);
        let (message, remedy) = if is_outside || token::is_in(given) {
            (
                format!("{given:?} is not a folder inside the project"),
                "give a path from the project's root, with `/` and without `..`",
            )
        } else if [OUT_DIRECTORY, STATE_DIRECTORY].contains(&&*start.to_lowercase()) {
            (format!("{start} belongs to iac"), "choose another folder")
        } else if owner != stack {
            let other = &records.stack_scope(owner).id;
            (
                format!("{given:?} is already the folder of `{other}`"),
                "give each its own folder",
            )
        } else {
            continue;
        };
        report.add(
            Diagnostic::error(Code::InvalidSetting, at, message, remedy).in_path(scope.id.clone()),
        );
    }
}
