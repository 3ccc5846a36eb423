//! The chains of moves as `moved` blocks.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::chains::{Move, destination, has_key, links, order, owner, rekeyed_after_renaming};
use crate::base::code::Code;
use crate::document::{Block, Syntax};
use crate::model::store::Repetition;
use crate::resolve::address::bare;
use crate::resolve::value::Resolver;
use crate::schema::NodeKind;

/// Writes the current stack's moves.
pub(super) fn write(resolver: &mut Resolver<'_>, declared: &BTreeMap<String, Move>) {
    let (stack, stack_at) = (resolver.place.stack, resolver.place.at);
    let moves = rekeyed_after_renaming(declared);
    let mut chains: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (old, Move { at, element, .. }) in &moves {
        match destination(&moves, old) {
            Some(to) => chains.entry(to).or_default().push(old),
            None => {
                resolver.enter(stack, *element, at);
                resolver.error(
                    Code::InvalidMove,
                    format!("the moves from `{old}` go in a circle"),
                    "keep only those that lead to a current address",
                );
            }
        }
    }
    let removed = resolver.records.stacks[stack]
        .removed
        .iter()
        .map(|address| owner(&address.value.0));
    let passed_on: HashSet<&str> = moves.keys().map(|old| owner(old)).chain(removed).collect();
    let mut targets: HashMap<&str, usize> = HashMap::new();
    chains
        .keys()
        .for_each(|to| *targets.entry(owner(to)).or_default() += 1);

    order(&mut chains);
    // The first instance at an address, unless the program's own moves speak of it.
    let unclaimed_first = |address: &str| {
        Some(format!("{address}[0]"))
            .filter(|first| !moves.contains_key(first) && !chains.contains_key(&**first))
    };

    for (&to, olds) in &chains {
        for (old, next) in links(olds, to) {
            resolver.enter(stack, moves[old].element, moves[old].at);
            // What becomes one instance may have had a `count`, and so be at `[0]`.
            let may_have_count = has_key(next) && owner(old) == old && !is_counted(resolver, old);
            match unclaimed_first(old).filter(|_| may_have_count) {
                Some(first) => {
                    moved_block(resolver, old, &first);
                    moved_block(resolver, &first, next);
                }
                None => moved_block(resolver, old, next),
            }
        }
        let is_only_renamed = targets[owner(to)] == 1
            && !passed_on.contains(to)
            && olds.last().is_some_and(|old| !has_key(old));
        match resolver.addresses.find(stack, owner(to)) {
            Some(element) if is_only_renamed && owner(to) == to => {
                implied_move(resolver, element, to)
            }
            // One instance arrives without a key, where a `count` has none such.
            Some(_) if olds.iter().any(|old| has_key(old)) && is_counted(resolver, to) => {
                if let Some(first) = unclaimed_first(to) {
                    moved_block(resolver, to, &first);
                }
            }
            None if !passed_on.contains(owner(to)) => {
                resolver.error(Code::InvalidMove, format!("nothing in the stack is at `{to}`, so what is moved there would be destroyed"), "check the address, or use `moved_from` on the element");
            }
            _ => {}
        }
    }
    resolver.enter(stack, None, stack_at);
}

/// Whether the current stack has an element with a `count` at `address`.
fn is_counted(resolver: &Resolver<'_>, address: &str) -> bool {
    let element = resolver.addresses.find(resolver.place.stack, address);
    element
        .and_then(|element| resolver.records.elements[element].repeat.as_ref())
        .is_some_and(|repeat| repeat.how != Repetition::Each)
}

/// The engine keeps a resource that gains or loses a `count`, but not one that any move names.
fn implied_move(resolver: &mut Resolver<'_>, element: usize, address: &str) {
    let record = &resolver.records.elements[element];
    let first = format!("{address}[0]");
    match record.repeat.as_ref().map(|repeat| repeat.how) {
        _ if record.kind() != NodeKind::Resource => {}
        Some(Repetition::Each) => {}
        Some(Repetition::Count | Repetition::If) => moved_block(resolver, address, &first),
        None => moved_block(resolver, &first, address),
    }
}

pub(super) fn moved_block(resolver: &mut Resolver<'_>, from: &str, to: &str) {
    let body = [("from", from), ("to", to)]
        .map(|(name, address)| bare(name, Syntax::name(address.to_owned())));
    resolver.emit(
        Block::new("moved", [], body.into()),
        format!("moved.{from}"),
    );
}
