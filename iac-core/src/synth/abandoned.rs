//! Default state that a change of naming would leave behind.

use std::collections::HashSet;
use std::path::Path;

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::Naming;
use crate::model::store::{Records, What};

/// The naming decides where default state is. Without that state, a plan creates everything again.
pub fn states(records: &Records, root: &Path) -> Vec<Diagnostic> {
    let backends = records
        .live_elements()
        .filter(|(_, record)| matches!(record.what, What::Backend(..)));
    let has_backend: HashSet<usize> = backends
        .map(|(element, _)| records.stack_of(element))
        .collect();
    let abandoned = |stack: usize| {
        let scope = records.stack_scope(stack);
        let own = records
            .naming_of(records.stacks[stack].scope)
            .state_file(&scope.id);
        let mut files = Naming::ALL
            .iter()
            .map(|naming| naming.state_file(&scope.id));
        let other = files
            .find(|file| *file != own && root.join(file).is_file() && !root.join(&own).exists())?;
        let message = format!(
            "this stack's state is in {other}, but with its naming it would start afresh in {own}"
        );
        let remedy = "move the file there, name it with `backend::Local`, or keep the naming that it was made with";
        Some(
            Diagnostic::error(Code::UnsafeState, scope.at, message, remedy)
                .in_path(scope.id.clone()),
        )
    };
    let stacks = (0..records.stacks.len())
        .filter(|stack| !has_backend.contains(stack) && !records.stacks[*stack].is_module)
        .filter(|stack| records.stacks[*stack].folder.is_none());
    stacks.filter_map(abandoned).collect()
}
