//! Cycles of elements and of stacks.

use std::collections::HashSet;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::resolve::Resolved;

/// A long chain is shown by its ends.
const SHOWN_LINKS: usize = 12;

pub(super) fn of_elements(app: &Resolved<'_>, report: &mut Report) {
    let records = app.records;
    for cycle in &app.cycles {
        // One that leaves its stack is a cycle of stacks too, and is reported as that.
        let stacks: HashSet<usize> = cycle
            .iter()
            .map(|(element, _)| records.stack_of(*element))
            .collect();
        if let (1, Some(&(element, at))) = (stacks.len(), cycle.last()) {
            let address = |element| records.index.addresses.of(element).to_string();
            let message = format!("a reference cycle: {}", chain(cycle, address));
            let remedy = "one of these must not refer to the next; a condition or provisioner reaches its own resource through its closure";
            report.add(
                Diagnostic::error(Code::Cycle, at, message, remedy)
                    .in_element(element, records.path(element)),
            );
        }
    }
}

pub(super) fn of_stacks(app: &Resolved<'_>, report: &mut Report) {
    let id = |stack| app.records.stack_scope(stack).id.clone();
    for cycle in app.sort_stacks().1 {
        if let Some(&(stack, at)) = cycle.last() {
            let message = format!("a cycle of stacks: {}", chain(&cycle, id));
            let remedy = "move what both need into a stack of its own";
            report.add(Diagnostic::error(Code::Cycle, at, message, remedy).in_path(id(stack)));
        }
    }
}

/// `a -> b -> a`, then the line that makes each link.
fn chain(cycle: &[(usize, At)], name: impl Fn(usize) -> String) -> String {
    let is_shown = |position: &usize| {
        *position < SHOWN_LINKS / 2 || *position + SHOWN_LINKS / 2 >= cycle.len()
    };
    let mut names = String::new();
    let mut links = String::new();
    for position in (0..cycle.len()).filter(is_shown) {
        let ((from, at), (to, _)) = (cycle[position], cycle[(position + 1) % cycle.len()]);
        names.extend([
            name(from).as_str(),
            if is_shown(&(position + 1)) {
                " -> "
            } else {
                " -> ... -> "
            },
        ]);
        links.push_str(&format!(
            "\n       {} needs {} at {at}",
            name(from),
            name(to)
        ));
    }
    names
        + &cycle
            .first()
            .map(|(first, _)| name(*first))
            .unwrap_or_default()
        + &links
}
