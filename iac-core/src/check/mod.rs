//! The checks that need the whole app: cycles, missing instances, and where secrets and ephemeral values go.

mod characters;
mod graph;
mod instances;
mod manifests;
mod marks;
mod secrets;

use std::collections::HashSet;

use crate::base::At;
use crate::base::diagnostic::Diagnostic;
use crate::model::store::Store;
use crate::resolve::Resolver;
use crate::schema::NodeKind;

/// A long chain is shown by its ends.
const SHOWN_LINKS: usize = 12;

/// Checks the elements, and marks the outputs that are made from secrets.
pub(crate) fn elements(resolver: &mut Resolver<'_>, store: &Store) {
    let records = resolver.records;
    // The engine orders a module's inputs and outputs one by one, so two modules may feed each other.
    let edges = |element: usize| {
        if records.elements[element].kind() == NodeKind::Module {
            &[][..]
        } else {
            &resolver.edges[element][..]
        }
    };
    let (order, cycles) = graph::sort(records.elements.len(), edges);
    for cycle in cycles {
        // One that leaves its stack is a cycle of stacks too, and is reported as that.
        let stacks: HashSet<usize> = cycle
            .iter()
            .map(|(element, _)| records.stack_of(*element))
            .collect();
        if let (1, Some(&(element, at))) = (stacks.len(), cycle.last()) {
            let message = format!(
                "a reference cycle: {}",
                chain(&cycle, |element| resolver.addresses.of(element).to_string())
            );
            let remedy = "one of these must not refer to the next; a condition or provisioner reaches its own resource through its closure";
            resolver
                .diagnostics
                .push(Diagnostic::error(at, message, remedy).in_path(records.path(element)));
        }
    }
    secrets::check(resolver, store, &order);
    instances::check(resolver, store);
    manifests::check(resolver);
}

/// Checks what only the engine's providers cannot do, and YAML can.
pub(crate) fn for_engine(resolver: &mut Resolver<'_>, store: &Store) {
    characters::check(resolver, store);
}

/// The elements, each after those that it waits for.
pub(crate) fn element_order(resolver: &Resolver<'_>) -> Vec<usize> {
    graph::sort(resolver.edges.len(), |element| &resolver.edges[element]).0
}

/// The stacks, each after those that it depends on.
pub(crate) fn stack_order(resolver: &mut Resolver<'_>) -> Vec<usize> {
    let records = resolver.records;
    let edges: Vec<Vec<(usize, At)>> = resolver
        .stacks
        .iter()
        .map(|stack| stack.depends_on.clone().into_iter().collect())
        .collect();
    let (order, cycles) = graph::sort(edges.len(), |stack| &edges[stack]);
    for cycle in cycles {
        let Some(&(stack, at)) = cycle.last() else {
            continue;
        };
        let message = format!(
            "a cycle of stacks: {}",
            chain(&cycle, |stack| records.stack_scope(stack).id.clone())
        );
        let remedy = "move what both need into a stack of its own";
        resolver.diagnostics.push(
            Diagnostic::error(at, message, remedy).in_path(records.stack_scope(stack).id.clone()),
        );
    }
    order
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
