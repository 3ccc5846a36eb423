//! `moved` blocks.
//!
//! Every old address of an object, however it was declared, ends up in one chain that leads to its
//! current one: the engine takes only one move to each address. A state has the object at one of
//! them, so their order in the chain does not matter.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Resolver;
use super::refactoring::bare;
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::{Block, Syntax};
use crate::model::meta::OfInstance;
use crate::model::path;
use crate::model::store::{Record, Repetition};
use crate::print::inline;
use crate::schema::NodeKind;

/// Where an old address is moved to.
pub(super) struct Move {
    to: String,
    at: At,
    element: Option<usize>,
}

/// Ids from below the stack, with the line that gave them.
type Path<'a> = (Vec<&'a str>, At);

/// The resource or module of the root configuration that `address` is, or is in.
fn owner(address: &str) -> &str {
    let after_type = address.find('.').map_or(0, |dot| dot + 1);
    let end = address[after_type..]
        .find(['.', '['])
        .map_or(address.len(), |end| after_type + end);
    &address[..end]
}

impl<'a> Resolver<'a> {
    /// Notes the moves that an element and the scopes of its stack declare for it.
    pub(super) fn element_moves(&mut self, index: usize, record: &'a Record) {
        let records = self.records;
        let has_old_naming = records
            .ancestors(record.scope)
            .any(|scope| records.scopes[scope].old_naming.is_some());
        if record.meta().moves.is_empty() && self.stack().moved_scopes.is_empty() && !has_old_naming
        {
            return;
        }
        let current = self.addresses.of(index).to_string();
        let ids = records.ids(index);
        let mut paths: Vec<Path> = Vec::from_iter(
            record
                .meta()
                .logical_id
                .is_none()
                .then(|| (ids.clone(), record.at)),
        );
        let mut of_instances = Vec::new();
        for OfInstance {
            instance,
            value: old,
            at,
        } in &record.meta().moves
        {
            self.at(at, |resolver| {
                let to = instance.as_ref().map(|key| {
                    let key = resolver.constant(key, "the key of an instance that is moved to");
                    inline(&Syntax::name(current.clone()).index(key))
                });
                // CDKTF's ids may have brackets of their own.
                let takes_key = records.naming_of(record.scope).keeps_ids();
                let bracket = old.find('[').filter(|_| takes_key);
                let (place, key) = old.split_at(bracket.unwrap_or(old.len()));
                if place.contains('.') && !place.starts_with('.') {
                    let from = resolver.address(old);
                    return resolver.declare_move(&from, to.unwrap_or_else(|| current.clone()));
                }
                let path = (resolver.old_path(place, &ids), *at);
                match to {
                    _ if !key.is_empty() => {
                        if let Some(key) = resolver.old_key(key) {
                            let to = to.as_ref().unwrap_or(&current);
                            resolver.move_paths(index, vec![path], Some(&key), to);
                        }
                    }
                    Some(to) => of_instances.push((path, to)),
                    None => paths.push(path),
                }
            });
        }
        for (path, to) in of_instances {
            // The older places of a path that the whole element had lead to the element already.
            if paths.iter().any(|other| other.0 == path.0) {
                let from = Syntax::name(current.clone());
                self.at(path.1, |resolver| resolver.declare_move(&from, to));
            } else {
                self.move_paths(index, vec![path], None, &to);
            }
        }
        self.move_paths(index, paths, None, &current);
    }

    /// The key in the brackets that end an old path.
    fn old_key(&mut self, brackets: &str) -> Option<Syntax> {
        match path::parse(&format!("_{brackets}")).as_deref() {
            Ok([_, path::Step::Key(key)]) => Some(Syntax::text(key.clone())),
            Ok([_, path::Step::Index(position)]) => Some(Syntax::Number((*position).into())),
            _ => {
                self.error(
                    format!("{brackets:?} is not the key of an instance"),
                    "end the old path as in `db[0]` or `db[\"a\"]`",
                );
                None
            }
        }
    }

    /// Moves to `to` from each of `paths`, and from where their scopes and naming were before.
    /// With a `key`, only that instance moves.
    fn move_paths(
        &mut self,
        index: usize,
        mut paths: Vec<Path<'a>>,
        key: Option<&Syntax>,
        to: &str,
    ) {
        let records = self.records;
        let keyed = |from: Syntax| match key {
            Some(key) if !matches!(from, Syntax::Null) => from.index(key.clone()),
            _ => from,
        };
        // Inner scopes first: an inner scope's old path is spelt with the outer one's current id.
        for scope in self.stack().moved_scopes.clone() {
            let prefix = &records.scope_ids(scope)[1..];
            let tails = paths
                .iter()
                .filter_map(|(path, _)| path.strip_prefix(prefix))
                .filter(|tail| !tail.is_empty());
            for tail in tails.map(<[_]>::to_vec).collect::<Vec<_>>() {
                for Placed { value: old, at } in &records.scopes[scope].moved_from {
                    paths.push(([ids_of(old, prefix), tail.clone()].concat(), at));
                }
            }
        }
        let old_naming = records
            .ancestors(records.elements[index].scope)
            .find_map(|scope| records.scopes[scope].old_naming.as_ref());
        for (path, at) in paths {
            self.at(at, |resolver| {
                let from = keyed(resolver.old_address(index, &path));
                resolver.declare_move(&from, to.to_owned());
            });
            if let Some(Placed { value: naming, at }) = old_naming
                && let Some(name) = Some(naming.name(&path)).filter(|name| is_name(name))
            {
                let from = keyed(Syntax::name(records.address(index, &name)));
                self.at(at, |resolver| resolver.declare_move(&from, to.to_owned()));
            }
        }
    }

    /// The ids of `old`, said of the element or scope at `own`. Warns where they may mean two things.
    fn old_path(&mut self, old: &'a str, own: &[&'a str]) -> Vec<&'a str> {
        let ids = ids_of(old, own);
        let stack_id = self.records.stack_scope(self.place.stack).id.as_str();
        let doubt = match (&ids[..], own) {
            _ if old.starts_with(['/', '.']) => None,
            ([first, _, ..], [own_first, ..]) if *first == stack_id && first != own_first => {
                Some((
                    "starts with the stack's id, and is read as a scope of that name",
                    format!("leave the stack out, or write \"/{old}\" if there was such a scope"),
                ))
            }
            ([only], [_, .., own_id]) if only != own_id => Some((
                "is read as directly in the stack, not in this scope",
                format!("write \"./{old}\" for this scope, or \"/{old}\" for the stack"),
            )),
            _ => None,
        };
        if let Some((message, remedy)) = doubt {
            let warning = Diagnostic::warning(
                self.place.at,
                format!("the old path {old:?} {message}"),
                remedy,
            );
            self.diagnostics
                .push(warning.in_path([&[stack_id], own].concat().join("/")));
        }
        ids
    }

    /// The address that the element had when its ids were `path`.
    fn old_address(&mut self, index: usize, path: &[&str]) -> Syntax {
        let name = self
            .records
            .naming_of(self.records.elements[index].scope)
            .name(path);
        if !is_name(&name) {
            let message = format!("{:?} was never the path of an element", path.join("/"));
            return self.error(message, "give the ids below the stack, joined by `/`");
        }
        Syntax::name(self.records.address(index, &name))
    }

    /// Finds each stack's scopes that have an old path, innermost first.
    pub(super) fn find_moved_scopes(&mut self) {
        let records = self.records;
        let mut moved: Vec<usize> = (0..records.scopes.len())
            .filter(|scope| !records.scopes[*scope].moved_from.is_empty())
            .collect();
        moved.sort_by_cached_key(|scope| std::cmp::Reverse(records.ancestors(*scope).count()));
        for scope in moved {
            let record = &records.scopes[scope];
            self.stacks[record.stack].moved_scopes.push(scope);
            for Placed { value: old, at } in &record.moved_from {
                self.enter(record.stack, None, at);
                self.old_path(old, &records.scope_ids(scope)[1..]);
            }
        }
    }

    /// `from` is null where it was reported as no address.
    pub(super) fn declare_move(&mut self, from: &Syntax, to: String) {
        let old = inline(from);
        if matches!(from, Syntax::Null) || old == to {
            return;
        }
        // `a.b` to `a.b[0]` gives an existing object a key.
        if !to
            .strip_prefix(&old)
            .is_some_and(|key| key.starts_with('['))
        {
            self.refuse_if_declared(&old, "moved from");
        }
        let new = Move {
            to: to.clone(),
            at: self.place.at,
            element: self.place.element,
        };
        let first = self.stack().moves.entry(old.clone()).or_insert(new);
        if first.to != to {
            let message = format!(
                "`{old}` is moved to `{to}` here, and to `{}` at {}",
                first.to, first.at
            );
            self.error(message, "an object can go to one place; keep one");
        }
    }

    /// The addresses that the current stack's moves lead to `address` from.
    pub(super) fn old_addresses(&self, address: &str) -> Vec<String> {
        let moves = &self.stacks[self.place.stack].moves;
        moves
            .keys()
            .filter(|old| destination(moves, old) == Some(address))
            .cloned()
            .collect()
    }

    /// Writes the current stack's moves.
    pub(super) fn moved_blocks(&mut self) {
        let (stack, stack_at) = (self.place.stack, self.place.at);
        let moves = rekeyed_after_renaming(&self.stack().moves);
        let mut chains: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (old, Move { at, element, .. }) in &moves {
            match destination(&moves, old) {
                Some(to) => chains.entry(to).or_default().push(old),
                None => {
                    self.enter(stack, *element, at);
                    self.error(
                        format!("the moves from `{old}` go in a circle"),
                        "keep only those that lead to a current address",
                    );
                }
            }
        }
        let removed = self.records.stacks[stack]
            .removed
            .iter()
            .map(|address| owner(&address.value));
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
                self.enter(stack, moves[old].element, moves[old].at);
                // What becomes one instance may have had a `count`, and so be at `[0]`.
                let may_have_count = has_key(next) && owner(old) == old && !self.is_counted(old);
                match unclaimed_first(old).filter(|_| may_have_count) {
                    Some(first) => {
                        self.moved_block(old, &first);
                        self.moved_block(&first, next);
                    }
                    None => self.moved_block(old, next),
                }
            }
            let is_only_renamed = targets[owner(to)] == 1
                && !passed_on.contains(to)
                && olds.last().is_some_and(|old| !has_key(old));
            match self.addresses.find(stack, owner(to)) {
                Some(element) if is_only_renamed && owner(to) == to => {
                    self.implied_move(element, to)
                }
                // One instance arrives without a key, where a `count` has none such.
                Some(_) if olds.iter().any(|old| has_key(old)) && self.is_counted(to) => {
                    if let Some(first) = unclaimed_first(to) {
                        self.moved_block(to, &first);
                    }
                }
                None if !passed_on.contains(owner(to)) => {
                    self.error(format!("nothing in the stack is at `{to}`, so what is moved there would be destroyed"), "check the address, or use `moved_from` on the element");
                }
                _ => {}
            }
        }
        self.enter(stack, None, stack_at);
    }

    /// Whether the current stack has an element with a `count` at `address`.
    fn is_counted(&self, address: &str) -> bool {
        let element = self.addresses.find(self.place.stack, address);
        element
            .and_then(|element| self.records.elements[element].repeat.as_ref())
            .is_some_and(|repeat| repeat.how != Repetition::Each)
    }

    /// The engine keeps a resource that gains or loses a `count`, but not one that any move names.
    fn implied_move(&mut self, element: usize, address: &str) {
        let record = &self.records.elements[element];
        let first = format!("{address}[0]");
        match record.repeat.as_ref().map(|repeat| repeat.how) {
            _ if record.kind() != NodeKind::Resource => {}
            Some(Repetition::Each) => {}
            Some(Repetition::Count | Repetition::If) => self.moved_block(address, &first),
            None => self.moved_block(&first, address),
        }
    }

    fn moved_block(&mut self, from: &str, to: &str) {
        let body = [("from", from), ("to", to)]
            .map(|(name, address)| bare(name, Syntax::name(address.to_owned())));
        self.emit(
            Block::new("moved", [], body.into()),
            format!("moved.{from}"),
        );
    }
}

fn has_key(address: &str) -> bool {
    address.ends_with(']')
}

/// With `a` moved to `b`, the engine takes `a[0]` to `b["k"]` for a cycle. `b[0]` says the same.
fn rekeyed_after_renaming(moves: &BTreeMap<String, Move>) -> BTreeMap<String, Move> {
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
fn order(chains: &mut BTreeMap<&str, Vec<&str>>) {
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
fn links<'m>(olds: &[&'m str], to: &'m str) -> Vec<(&'m str, &'m str)> {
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
fn destination<'m>(moves: &'m BTreeMap<String, Move>, old: &'m str) -> Option<&'m str> {
    let mut chain = std::iter::successors(Some(old), |from| Some(moves.get(*from)?.to.as_str()))
        .take(moves.len() + 1);
    chain.find(|address| !moves.contains_key(*address))
}

/// The ids of a path. One that starts with `./` or `../` starts from the scope around `own`.
fn ids_of<'a>(path: &'a str, own: &[&'a str]) -> Vec<&'a str> {
    let is_relative = matches!(path.split('/').next(), Some("." | ".."));
    let mut ids = if is_relative {
        own[..own.len().saturating_sub(1)].to_vec()
    } else {
        Vec::new()
    };
    for id in path.split('/') {
        match id {
            "" | "." => {}
            // Above the stack it stays, and makes an illegal name.
            ".." if !ids.is_empty() => drop(ids.pop()),
            _ => ids.push(id),
        }
    }
    ids
}
