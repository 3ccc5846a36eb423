//! The fewest calls that declare some moves: on a scope, else on an element, else for an instance.

use std::collections::{BTreeMap, HashMap, HashSet};

use iac_core::manifest::{Source, without_keys};
use serde_json::Value;

use super::pairs::Pair;
use super::{Move, Receiver, Rename};
use crate::Stack;
use crate::plan::document::ResourceChange;
use crate::state::copies::top_level;

/// The pairs that lead from one element to another.
struct Group<'a> {
    old: String,
    new: String,
    pairs: Vec<Pair<'a>>,
}

struct Program<'a> {
    stack: Stack<'a>,
    declared: HashMap<&'a str, &'a Source>,
    /// The elements that have an object already.
    deployed: HashSet<String>,
    /// Where each old address is about to be moved.
    claims: HashMap<String, Vec<String>>,
}

pub(super) fn for_pairs(
    stack: Stack<'_>,
    pairs: &[Pair],
    changes: &[ResourceChange],
) -> Vec<Rename> {
    let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &pair in pairs {
        let ends = (element_of(&pair.new.address), element_of(&pair.old.address));
        grouped.entry(ends).or_default().push(pair);
    }
    let groups: Vec<_> = (grouped.into_iter())
        .map(|((new, old), pairs)| Group { old, new, pairs })
        .collect();
    let existing = changes.iter().filter(|it| !it.change.before.is_null());
    let mut program = Program {
        stack,
        declared: stack
            .entry
            .sources
            .iter()
            .map(|it| (&*it.address, it))
            .collect(),
        deployed: existing.map(|it| element_of(&it.address)).collect(),
        claims: HashMap::new(),
    };
    let mut arrivals: HashMap<String, usize> = HashMap::new();
    for group in &groups {
        program
            .claims
            .entry(group.old.clone())
            .or_default()
            .push(group.new.clone());
        *arrivals.entry(group.new.clone()).or_default() += 1;
    }
    let is_whole = |group: &Group| {
        arrivals[&group.new] == 1
            && !program.deployed.contains(&group.new)
            && program.is_free_for(&group.old, &group.new)
            && group.keeps_its_keys()
    };
    let (mut wholes, partial): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_whole);

    let mut scopes: Vec<_> = stack.entry.scopes.iter().collect();
    scopes.sort_by_key(|scope| scope.address.matches('/').count());
    let mut renames = Vec::new();
    for scope in scopes {
        renames.extend(program.scope_call(scope, &mut wholes));
    }
    for Group { old, new, pairs } in wholes {
        let call = format!("moved_from({:?})", program.spell(&old, &new));
        renames.push(program.element_call(&new, call, &pairs));
    }
    for group in partial {
        renames.extend(
            group
                .pairs
                .iter()
                .map(|&pair| program.instance_call(&group.new, pair)),
        );
    }
    renames
}

impl Group<'_> {
    /// An object follows its element in and out of a `count`.
    fn keeps_its_keys(&self) -> bool {
        self.pairs.iter().all(|pair| {
            let old = &pair.old.address[self.old.len()..];
            let new = &pair.new.address[self.new.len()..];
            old == new || matches!((old, new), ("", "[0]") | ("[0]", ""))
        })
    }
}

impl Program<'_> {
    /// Whether the program could say that all of `old` went to `new`.
    fn is_free_for(&self, old: &str, new: &str) -> bool {
        let is_named = |prefix: &&str| self.declared.contains_key(&*format!("{prefix}{old}"));
        let mut claims = self.claims.get(old).into_iter().flatten();
        !["", "moved.", "removed."].iter().any(is_named) && claims.all(|to| to == new)
    }

    /// Takes the groups out of `wholes` that one call on the scope would move.
    fn scope_call(&mut self, scope: &Source, wholes: &mut Vec<Group>) -> Option<Rename> {
        let prefix = format!("{}_", scope.address.replace('/', "_"));
        let inside = format!("{}/", scope.address);
        // The type and the rest of the name, of an element that is named after this scope.
        let split = |address: &str| -> Option<(String, String)> {
            let (kind, name) = address.split_once('.')?;
            let tail = name.strip_prefix(&prefix)?;
            let own = self.declared.get(address)?.scope?;
            let own = &self.stack.entry.scopes.get(own as usize)?.address;
            (*own == scope.address || own.starts_with(&inside))
                .then(|| (kind.to_owned(), tail.to_owned()))
        };
        let old_prefix = |group: &Group| {
            let (_, tail) = split(&group.new)?;
            let start = group.old.split_once('.')?.1.strip_suffix(&tail)?;
            (start.is_empty() || (start.len() > 1 && start.ends_with('_')))
                .then(|| start.to_owned())
        };
        let mut votes: BTreeMap<String, usize> = BTreeMap::new();
        wholes
            .iter()
            .filter_map(old_prefix)
            .for_each(|it| *votes.entry(it).or_default() += 1);
        let (chosen, _) = votes.into_iter().max_by_key(|(_, count)| *count)?;

        let members = self.declared.keys().filter_map(|&new| {
            let (kind, tail) = split(new)?;
            Some((format!("{kind}.{chosen}{tail}"), new.to_owned()))
        });
        let members: Vec<_> = members.collect();
        if !members
            .iter()
            .all(|(old, new)| !self.deployed.contains(new) && self.is_free_for(old, new))
        {
            return None;
        }
        let moved = wholes.extract_if(.., |group| old_prefix(group).as_ref() == Some(&chosen));
        let pairs: Vec<_> = moved.flat_map(|group| group.pairs).collect();
        self.claims
            .extend(members.into_iter().map(|(old, new)| (old, vec![new])));
        let path = old_path(&scope.address, chosen.strip_suffix('_').unwrap_or_default());
        Some(Rename {
            call: format!("moved_from({path:?})"),
            on: Receiver::Scope(scope.address.clone()),
            location: Some(self.stack.quote(scope)),
            moves: moves(&pairs),
        })
    }

    /// An address means the same under every naming, so that is how `old` is given. But a line in a
    /// loop or a function makes elements in many scopes, and needs a path that fits them all.
    fn spell(&self, old: &str, element: &str) -> String {
        let in_own_scope = || {
            let kind = element.split_once('.')?.0;
            let prefix_of = |source: &Source| {
                let scope = self.stack.entry.scopes.get(source.scope? as usize)?;
                Some(format!("{kind}.{}_", scope.address.replace('/', "_")))
            };
            let own = *self.declared.get(element)?;
            let prefix = prefix_of(own)?;
            let id = element.strip_prefix(&prefix)?;
            let is_twin = |it: &Source| {
                (it.line, &it.file) == (own.line, &own.file)
                    && it.scope != own.scope
                    && prefix_of(it).is_some_and(|prefix| it.address == prefix + id)
            };
            let has_twin = self.stack.entry.sources.iter().any(is_twin);
            Some(format!(
                "./{}",
                old.strip_prefix(&prefix).filter(|_| has_twin)?
            ))
        };
        in_own_scope().unwrap_or_else(|| old.to_owned())
    }

    fn element_call(&self, element: &str, call: String, pairs: &[Pair]) -> Rename {
        Rename {
            call,
            on: Receiver::Element(element.to_owned()),
            location: self
                .declared
                .get(element)
                .map(|source| self.stack.quote(source)),
            moves: moves(pairs),
        }
    }

    fn instance_call(&self, element: &str, pair: Pair) -> Rename {
        let (old, new) = (&pair.old.address, &pair.new.address);
        // The first instance may be an `add_if`'s or an `add_count`'s, which are reached differently.
        let instance = match &pair.new.index {
            _ if element.starts_with("module.") => None,
            Value::Null => Some(String::new()),
            Value::String(key) => Some(format!("get({key:?}).")),
            index => (index != 0).then(|| format!("get({index}).")),
        };
        match instance {
            Some(instance) => {
                let call = format!("{instance}moved_from({:?})", self.spell(old, element));
                self.element_call(element, call, &[pair])
            }
            None => Rename {
                on: Receiver::Stack,
                ..self.element_call(element, format!("moved({old:?}, {new:?})"), &[pair])
            },
        }
    }
}

/// How the scope at `path` says that its ids, joined by `_`, were `old`.
fn old_path(path: &str, old: &str) -> String {
    let Some((parent, _)) = path.rsplit_once('/') else {
        return old.to_owned();
    };
    let in_parent = old.strip_prefix(&parent.replace('/', "_"));
    match in_parent.map(|rest| (rest, rest.strip_prefix('_'))) {
        Some(("", _)) => format!("/{parent}"),
        Some((_, Some(id))) if !id.is_empty() => format!("./{id}"),
        _ if old.is_empty() => String::new(),
        _ => format!("/{old}"),
    }
}

fn element_of(address: &str) -> String {
    top_level(&without_keys(address)).to_owned()
}

fn moves(pairs: &[Pair]) -> Vec<Move> {
    let one = |pair: &Pair| Move {
        from: pair.old.address.clone(),
        to: pair.new.address.clone(),
    };
    pairs.iter().map(one).collect()
}
