//! Puts the moves of a stack in chains, one for each current address.

use std::collections::{BTreeMap, HashMap};

use crate::base::At;

/// Where an old address is moved to.
pub(super) struct Move {
    pub to: String,
    pub at: At,
    pub element: Option<usize>,
}

/// The resource or module of the root configuration that `address` is, or is in.
pub(super) fn owner(address: &str) -> &str {
    let after_type = address.find('.').map_or(0, |dot| dot + 1);
    let end = address[after_type..]
        .find(['.', '['])
        .map_or(address.len(), |end| after_type + end);
    &address[..end]
}

pub(super) fn has_key(address: &str) -> bool {
    address.ends_with(']')
}

/// With `a` moved to `b`, the engine takes `a[0]` to `b["k"]` for a cycle. `b[0]` says the same.
pub(super) fn rekeyed_after_renaming(moves: &BTreeMap<String, Move>) -> BTreeMap<String, Move> {
    let mut restated = BTreeMap::new();
    for (old, declared) in moves {
        let to = destination(moves, old).unwrap_or(&declared.to);
        let (whole, key) = old.split_at(owner(old).len());
        let is_renamed = whole != owner(to) && destination(moves, whole) == Some(owner(to));
        let from = match is_renamed && key.starts_with('[') && has_key(to) {
            true => format!("{}{key}", owner(to)),
            false => old.clone(),
        };
        if from == *old || !(from == to || moves.contains_key(&from)) {
            let to = to.to_owned();
            restated.insert(from, Move { to, ..*declared });
        }
    }
    restated
}

/// Puts each chain in order, and drops the instances that go along with a whole element to a later
/// link of their own chain: the engine takes the two moves for a cycle.
pub(super) fn order(chains: &mut BTreeMap<&str, Vec<&str>>) {
    let mut carried = HashMap::new();
    for (to, olds) in chains.iter_mut() {
        // Those without a key go later, to move all instances, and the element's own address last.
        olds.sort_by_key(|old| (owner(old) == owner(to), !has_key(old)));
        let mut wholes = olds.iter().chain([to]).filter(|it| !has_key(it));
        if let Some(last) = wholes.next_back() {
            carried.extend(wholes.map(|whole| (*whole, *last)));
        }
    }
    for (to, olds) in chains.iter_mut() {
        let all = olds.clone();
        olds.retain(|old| {
            let (whole, key) = old.split_at(owner(old).len());
            let later = carried.get(whole).filter(|_| key.starts_with('['));
            later.is_none_or(|later| {
                let arrives = format!("{later}{key}");
                *to != arrives && !all.contains(&&*arrives)
            })
        });
    }
}

/// Each old address of a chain, with the one that it is moved to.
pub(super) fn links<'m>(olds: &[&'m str], to: &'m str) -> Vec<(&'m str, &'m str)> {
    let chain = |olds: &[&'m str], to| {
        let nexts = olds.iter().copied().skip(1).chain([to]);
        olds.iter().copied().zip(nexts).collect::<Vec<_>>()
    };
    // The element's own old keys join from the side, or only one instance would get past them.
    let own = owner(to);
    let arrives_whole = (own == to || olds.contains(&own))
        && olds.iter().any(|old| owner(old) != own && !has_key(old));
    let (side, main): (Vec<_>, Vec<_>) = olds
        .iter()
        .partition(|old| arrives_whole && owner(old) == own && has_key(old));
    [chain(&main, to), chain(&side, own)].concat()
}

/// Where the moves from `old` end, unless they go in a circle.
pub(super) fn destination<'m>(moves: &'m BTreeMap<String, Move>, old: &'m str) -> Option<&'m str> {
    let mut chain = std::iter::successors(Some(old), |from| Some(moves.get(*from)?.to.as_str()))
        .take(moves.len() + 1);
    chain.find(|address| !moves.contains_key(*address))
}
