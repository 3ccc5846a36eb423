//! A stack with custom resources is deployed after the one that has their definition.

use std::collections::{BTreeSet, HashMap};

use super::value::Resolver;

pub(super) fn follow_definitions(resolver: &mut Resolver<'_>) {
    let records = resolver.records;
    if !records.index.resource_types.contains("kubernetes_manifest") {
        return;
    }
    let is_in_stack = |element: usize| !records.stacks[records.stack_of(element)].is_module;
    let mut homes = HashMap::<_, BTreeSet<usize>>::new();
    for (element, record) in records.live_elements().filter(|it| is_in_stack(it.0)) {
        if let Some(kind) = record.defined_kind() {
            homes
                .entry(kind)
                .or_default()
                .insert(records.stack_of(element));
        }
    }
    for (element, record) in records.live_elements().filter(|it| is_in_stack(it.0)) {
        let kind = record.kubernetes_kind();
        let kind = kind.and_then(|(version, kind)| Some((version.split_once('/')?.0, kind)));
        // Several stacks with one definition are for several clusters, which only the program tells apart.
        let homes = kind
            .and_then(|it| homes.get(&it))
            .filter(|it| it.len() == 1);
        let stack = records.stack_of(element);
        if let Some(&home) = homes.and_then(BTreeSet::first)
            && !resolver.stacks[stack].facts.depends_on.contains_key(&home)
            && !follows(resolver, home, stack)
        {
            resolver.enter(stack, Some(element), record.at);
            resolver.follow_stack(home);
        }
    }
}

/// Whether `stack` is `other`, or is deployed after it.
fn follows(resolver: &Resolver<'_>, stack: usize, other: usize) -> bool {
    let (mut pending, mut seen) = (vec![stack], BTreeSet::new());
    while let Some(next) = pending.pop() {
        if seen.insert(next) {
            pending.extend(resolver.stacks[next].facts.depends_on.keys());
        }
    }
    seen.contains(&other)
}
