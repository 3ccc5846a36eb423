//! The old paths that `moved_from` gives, and those that follow from a scope's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::Syntax;
use crate::model::path;
use crate::model::store::{Records, ScopeRecord};
use crate::resolve::value::Resolver;

/// Each scope around an element that was moved doubles the element's old paths.
pub(super) const MAX_PATHS: usize = 4096;

/// Ids from below the stack, with the line that gave them.
pub(super) type Path<'a> = (Vec<&'a str>, At);

/// The scopes of one stack that have an old path.
#[derive(Default)]
pub(super) struct MovedScopes<'a> {
    /// By a scope's ids. A smaller number is a deeper scope.
    by_ids: HashMap<Vec<&'a str>, Vec<(usize, &'a ScopeRecord)>>,
}

impl<'a> MovedScopes<'a> {
    /// Those of each stack. `visit` gets each scope's record and ids, the deepest first.
    fn of(records: &'a Records, mut visit: impl FnMut(&'a ScopeRecord, &[&'a str])) -> Vec<Self> {
        let mut stacks: Vec<Self> = records.stacks.iter().map(|_| Self::default()).collect();
        let mut moved: Vec<usize> = (0..records.scopes.len())
            .filter(|scope| !records.scopes[*scope].moved_from.is_empty())
            .collect();
        moved.sort_by_cached_key(|scope| Reverse(records.ancestors(*scope).count()));
        for (rank, scope) in moved.into_iter().enumerate() {
            let (record, ids) = (
                &records.scopes[scope],
                records.scope_ids(scope).split_off(1),
            );
            visit(record, &ids);
            stacks[record.stack]
                .by_ids
                .entry(ids)
                .or_default()
                .push((rank, record));
        }
        stacks
    }

    /// Those of each stack, with a warning for each old path that may mean two things.
    pub fn find(resolver: &mut Resolver<'a>) -> Vec<Self> {
        Self::of(resolver.records, |record, ids| {
            for Placed { value: old, at } in &record.moved_from {
                resolver.enter(record.stack, None, at);
                old_path(resolver, old, ids);
            }
        })
    }

    /// Adds to `paths` where each was before the scopes around it moved. Past [`MAX_PATHS`], it
    /// fails with the line of the move that went too far.
    pub fn add_older(&self, paths: &mut Vec<Path<'a>>) -> Result<(), At> {
        // Inner scopes go first: an inner scope's old path is spelt with the outer one's current id.
        // For each scope that is yet to come, this has its depth and the paths that are in it.
        let mut pending: BTreeMap<usize, (&ScopeRecord, usize, Vec<usize>)> = BTreeMap::new();
        let (mut looked_up, mut next_rank) = (0, 0);
        loop {
            for (position, (ids, _)) in paths.iter().enumerate().skip(looked_up) {
                for depth in 0..ids.len() {
                    let scopes = self.by_ids.get(&ids[..depth]).into_iter().flatten();
                    for &(rank, scope) in scopes.filter(|(rank, _)| *rank >= next_rank) {
                        let (.., inside) =
                            pending.entry(rank).or_insert((scope, depth, Vec::new()));
                        inside.push(position);
                    }
                }
            }
            let Some((rank, (scope, depth, inside))) = pending.pop_first() else {
                return Ok(());
            };
            (looked_up, next_rank) = (paths.len(), rank + 1);
            for position in inside {
                for Placed { value: old, at } in &scope.moved_from {
                    if paths.len() >= MAX_PATHS {
                        return Err(at);
                    }
                    let (prefix, tail) = paths[position].0.split_at(depth);
                    paths.push(([&ids_of(old, prefix), tail].concat(), at));
                }
            }
        }
    }
}

/// Every path that an element has had, from its stack's id down.
pub(crate) fn former_paths(records: &Records, index: usize) -> Vec<String> {
    let (record, ids) = (&records.elements[index], records.ids(index));
    if !super::may_move(records, record) {
        return Vec::new();
    }
    let moves = record.meta().moves.iter();
    let own = moves.filter(|it| !is_address(&it.value) && !it.value.contains('['));
    let own = own.map(|it| (ids_of(&it.value, &ids), it.at));
    let mut paths = Vec::from_iter([(ids.clone(), record.at)].into_iter().chain(own));
    let stack = records.stack_of(index);
    // Synthesis reports an element that has too many.
    _ = MovedScopes::of(records, |_, _| {})[stack].add_older(&mut paths);
    let stack = &records.stack_scope(stack).id;
    let former = paths.iter().filter(|it| it.0 != ids);
    former
        .map(|it| format!("{stack}/{}", it.0.join("/")))
        .collect()
}

/// Whether what `moved_from` was given is an address, and not a path.
pub(super) fn is_address(old: &str) -> bool {
    old.contains('.') && !old.starts_with('.')
}

/// The key in the brackets that end an old path.
pub(super) fn old_key(resolver: &mut Resolver<'_>, brackets: &str) -> Option<Syntax> {
    match path::parse(&format!("_{brackets}")).as_deref() {
        Ok([_, path::Step::Key(key)]) => Some(Syntax::text(key.clone())),
        Ok([_, path::Step::Index(position)]) => Some(Syntax::Number((*position).into())),
        _ => {
            resolver.error(
                Code::InvalidMove,
                format!("{brackets:?} is not the key of an instance"),
                "end the old path as in `db[0]` or `db[\"a\"]`",
            );
            None
        }
    }
}

/// The ids of `old`, said of the element or scope at `own`. Warns where they may mean two things.
pub(super) fn old_path<'a>(
    resolver: &mut Resolver<'a>,
    old: &'a str,
    own: &[&'a str],
) -> Vec<&'a str> {
    let ids = ids_of(old, own);
    let stack_id = resolver
        .records
        .stack_scope(resolver.place.stack)
        .id
        .as_str();
    let doubt = match (&ids[..], own) {
        _ if old.starts_with(['/', '.']) => None,
        ([first, _, ..], [own_first, ..]) if *first == stack_id && first != own_first => Some((
            "starts with the stack's id, and is read as a scope of that name",
            format!("leave the stack out, or write \"/{old}\" if there was such a scope"),
        )),
        ([only], [_, .., own_id]) if only != own_id => Some((
            "is read as directly in the stack, not in this scope",
            format!("write \"./{old}\" for this scope, or \"/{old}\" for the stack"),
        )),
        _ => None,
    };
    if let Some((message, remedy)) = doubt {
        let warning = Diagnostic::warning(
            Code::AmbiguousMove,
            resolver.place.at,
            format!("the old path {old:?} {message}"),
            remedy,
        );
        resolver
            .report
            .add(warning.in_path([&[stack_id], own].concat().join("/")));
    }
    ids
}

/// The address that the element had when its ids were `path`.
pub(super) fn old_address(resolver: &mut Resolver<'_>, index: usize, path: &[&str]) -> Syntax {
    let name = resolver
        .records
        .naming_of(resolver.records.elements[index].scope)
        .name(path);
    if !is_name(&name) {
        let message = format!("{:?} was never the path of an element", path.join("/"));
        return resolver.error(
            Code::InvalidMove,
            message,
            "give the ids below the stack, joined by `/`",
        );
    }
    Syntax::name(resolver.records.address(index, &name))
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
