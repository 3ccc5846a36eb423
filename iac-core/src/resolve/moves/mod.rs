//! `moved` blocks.
//!
//! Every old address of an object, however it was declared, ends up in one chain that leads to its
//! current one: the engine takes only one move to each address. A state has the object at one of
//! them, so their order in the chain does not matter.

mod blocks;
mod chains;
mod paths;

use std::collections::{BTreeMap, HashMap};

use self::chains::{Move, destination};
pub(crate) use self::paths::former_paths;
use self::paths::{MAX_PATHS, MovedScopes, Path, is_address, old_address, old_key, old_path};
use super::address;
use super::value::Resolver;
use crate::base::Placed;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::document::Syntax;
use crate::model::meta::OfInstance;
use crate::model::store::{Record, Records, ScopeRecord};
use crate::print::inline;
use crate::schema::NodeKind;

/// The moves that one stack declares.
pub(super) struct Moves<'a> {
    scopes: MovedScopes<'a>,
    /// By old address.
    declared: BTreeMap<String, Move>,
    /// An element had too many old paths. That is reported once, and no more are worked out.
    is_past_limit: bool,
}

/// By current address, the old ones that lead to it.
pub(super) type OldAddresses = HashMap<String, Vec<String>>;

/// Whether the program says anything that could move `record`.
pub(super) fn may_move(records: &Records, record: &Record) -> bool {
    let has_past = |scope: &ScopeRecord| !scope.moved_from.is_empty() || scope.old_naming.is_some();
    let mut scopes = records.ancestors(record.scope);
    !record.meta().moves.is_empty() || scopes.any(|scope| has_past(&records.scopes[scope]))
}

impl<'a> Moves<'a> {
    /// One for each stack, with nothing declared yet.
    pub fn of_stacks(resolver: &mut Resolver<'a>) -> Vec<Self> {
        let new = |scopes| Self {
            scopes,
            declared: BTreeMap::new(),
            is_past_limit: false,
        };
        MovedScopes::find(resolver).into_iter().map(new).collect()
    }

    /// Adds the current stack's own `moved` statements, and writes all its moves.
    pub fn finish(mut self, resolver: &mut Resolver<'a>) -> OldAddresses {
        for Placed {
            value: (from, to),
            at,
        } in &resolver.records.stacks[resolver.place.stack].moved
        {
            resolver.at(at, |resolver| {
                let [from, to] = [from, to].map(|it| address::parse(resolver, it));
                if resolver.records.stacks[resolver.place.stack].is_verbatim {
                    blocks::moved_block(resolver, &inline(&from), &inline(&to));
                } else if !matches!(to, Syntax::Null) {
                    self.declare(resolver, &from, inline(&to));
                }
            });
        }
        blocks::write(resolver, &self.declared);
        let mut old_addresses = OldAddresses::new();
        for old in self.declared.keys() {
            if let Some(current) = destination(&self.declared, old) {
                old_addresses
                    .entry(current.to_owned())
                    .or_default()
                    .push(old.clone());
            }
        }
        old_addresses
    }

    /// Notes the moves that an element and the scopes of its stack declare for it.
    pub fn declare_element(
        &mut self,
        resolver: &mut Resolver<'a>,
        index: usize,
        record: &'a Record,
    ) {
        let records = resolver.records;
        if !matches!(record.kind(), NodeKind::Resource | NodeKind::Module)
            || !may_move(records, record)
        {
            return;
        }
        let current = resolver.addresses.of(index).to_string();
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
            resolver.at(at, |resolver| {
                let to = instance.as_ref().map(|key| {
                    let key = resolver.constant(key, "the key of an instance that is moved to");
                    inline(&Syntax::name(current.clone()).index(key))
                });
                // CDKTF's ids may have brackets of their own.
                let takes_key = records.naming_of(record.scope).keeps_ids();
                let bracket = old.find('[').filter(|_| takes_key);
                let (place, key) = old.split_at(bracket.unwrap_or(old.len()));
                if is_address(place) {
                    let from = address::parse(resolver, old);
                    return self.declare(resolver, &from, to.unwrap_or_else(|| current.clone()));
                }
                let path = (old_path(resolver, place, &ids), *at);
                match to {
                    _ if !key.is_empty() => {
                        if let Some(key) = old_key(resolver, key) {
                            let to = to.as_ref().unwrap_or(&current);
                            self.declare_paths(resolver, index, vec![path], Some(&key), to);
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
                resolver.at(path.1, |resolver| self.declare(resolver, &from, to));
            } else {
                self.declare_paths(resolver, index, vec![path], None, &to);
            }
        }
        self.declare_paths(resolver, index, paths, None, &current);
    }

    /// Moves to `to` from each of `paths`, and from where their scopes and naming were before.
    /// With a `key`, only that instance moves.
    fn declare_paths(
        &mut self,
        resolver: &mut Resolver<'a>,
        index: usize,
        mut paths: Vec<Path<'a>>,
        key: Option<&Syntax>,
        to: &str,
    ) {
        let records = resolver.records;
        let keyed = |from: Syntax| match key {
            Some(key) if !matches!(from, Syntax::Null) => from.index(key.clone()),
            _ => from,
        };
        if self.is_past_limit {
            return;
        }
        if let Err(at) = self.scopes.add_older(&mut paths) {
            self.is_past_limit = true;
            let message = format!(
                "with this move of a scope around it, the element has had more than {MAX_PATHS} paths"
            );
            resolver.at(at, |resolver| resolver.error(Code::InvalidMove, message, "each scope that moved doubles them; drop the `moved_from` calls that every state has applied"));
            return;
        }
        let old_naming = records
            .ancestors(records.elements[index].scope)
            .find_map(|scope| records.scopes[scope].old_naming.as_ref());
        for (path, at) in paths {
            resolver.at(at, |resolver| {
                let from = keyed(old_address(resolver, index, &path));
                self.declare(resolver, &from, to.to_owned());
            });
            if let Some(Placed { value: naming, at }) = old_naming
                && let Some(name) = Some(naming.name(&path)).filter(|name| is_name(name))
            {
                let from = keyed(Syntax::name(records.address(index, &name)));
                resolver.at(at, |resolver| self.declare(resolver, &from, to.to_owned()));
            }
        }
    }

    /// `from` is null where it was reported as no address.
    fn declare(&mut self, resolver: &mut Resolver<'a>, from: &Syntax, to: String) {
        let old = inline(from);
        if matches!(from, Syntax::Null) || old == to {
            return;
        }
        // `a.b` to `a.b[0]` gives an existing object a key.
        if !to
            .strip_prefix(&old)
            .is_some_and(|key| key.starts_with('['))
        {
            address::refuse_if_declared(resolver, &old, "moved from");
        }
        let new = Move {
            to: to.clone(),
            at: resolver.place.at,
            element: resolver.place.element,
        };
        let first = self.declared.entry(old.clone()).or_insert(new);
        if first.to != to {
            let message = format!(
                "`{old}` is moved to `{to}` here, and to `{}` at {}",
                first.to, first.at
            );
            resolver.error(
                Code::InvalidMove,
                message,
                "an object can go to one place; keep one",
            );
        }
    }
}
