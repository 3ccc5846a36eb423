//! Which created object is which destroyed one. Where two fit equally well, neither is chosen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use iac_core::manifest::without_keys;
use serde_json::Value;

use crate::plan::attributes::{Side, is_empty};
use crate::plan::document::ResourceChange;

/// Above this many pairs of one type, only those whose addresses end alike are compared.
const MOST_COMPARISONS: usize = 250_000;

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub old: &'a ResourceChange,
    pub new: &'a ResourceChange,
}

/// Greater is more alike. Values count before names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    differing: Reverse<usize>,
    agreeing: usize,
    /// How many words the addresses share at their end, and at their start.
    words: (usize, usize),
}

/// `ignored` has the arguments in `ignore_changes`, by the address of their resource.
pub(super) fn find<'a>(
    changes: &'a [ResourceChange],
    set_on: &dyn Fn(&ResourceChange) -> &'a Value,
    ignored: &HashMap<&str, &[String]>,
) -> Vec<Pair<'a>> {
    let mut by_type: BTreeMap<&str, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for resource in changes
        .iter()
        .filter(|it| it.mode == "managed" && it.deposed.is_none())
    {
        let (old, new) = by_type.entry(&resource.r#type).or_default();
        match &resource.change.actions[..] {
            [only] if only == "delete" => old.push(resource),
            [only] if only == "create" => new.push(resource),
            _ => {}
        }
    }
    let mut candidates = Vec::new();
    for (old, new) in by_type.values() {
        let is_large = old.len().saturating_mul(new.len()) > MOST_COMPARISONS;
        let bucket = |it: &'a ResourceChange| words(&it.address).next_back().filter(|_| is_large);
        let mut buckets: HashMap<_, Vec<_>> = HashMap::new();
        old.iter()
            .for_each(|&it| buckets.entry(bucket(it)).or_default().push(it));
        for &new_one in new {
            let (set, like) = (set_on(new_one), buckets.get(&bucket(new_one)));
            let like = like.filter(|like| like.len() * new.len() <= MOST_COMPARISONS);
            let ignored = ignored.get(&*without_keys(&new_one.address));
            let ignored = ignored.copied().unwrap_or_default();
            let pairs = like
                .into_iter()
                .flatten()
                .map(|&old| Pair { old, new: new_one });
            candidates.extend(pairs.filter_map(|pair| Some((likeness(pair, set, ignored)?, pair))));
        }
    }
    let pairs = unrivalled(candidates);
    // What is known of neither object proves nothing, unless what it refers to was renamed too.
    let is_telling = |(likeness, pair): &(Likeness, Pair)| {
        let (_, after) = pair.new.change.sides();
        let mut set = set_on(pair.new).as_object().into_iter().flatten();
        likeness.agreeing > 0 || !set.any(|(name, _)| after.at(name).has_unknown())
    };
    match pairs.iter().any(is_telling) {
        true => pairs.into_iter().map(|(_, pair)| pair).collect(),
        false => Vec::new(),
    }
}

/// The pairs in which each is the other's one best match.
fn unrivalled(mut candidates: Vec<(Likeness, Pair)>) -> Vec<(Likeness, Pair)> {
    candidates.sort_by_key(|(likeness, _)| Reverse(*likeness));
    let (mut chosen, mut taken) = (Vec::new(), HashSet::new());
    for equals in candidates.chunk_by(|a, b| a.0 == b.0) {
        let free = equals
            .iter()
            .filter(|(_, pair)| pair.addresses().iter().all(|it| !taken.contains(it)));
        let free: Vec<_> = free.copied().collect();
        let mut claims: HashMap<&str, usize> = HashMap::new();
        for address in free.iter().flat_map(|(_, pair)| pair.addresses()) {
            *claims.entry(address).or_default() += 1;
        }
        let is_sole = |(_, pair): &(_, Pair)| pair.addresses().iter().all(|it| claims[it] == 1);
        chosen.extend(free.iter().copied().filter(is_sole));
        taken.extend(claims.into_keys());
    }
    chosen.sort_by_key(|(_, pair)| &pair.new.address);
    chosen
}

impl<'a> Pair<'a> {
    fn addresses(&self) -> [&'a str; 2] {
        [&self.old.address, &self.new.address]
    }
}

/// Defaults agree between any two objects, so only what the configuration sets counts in favour.
/// An ignored argument, such as a name that follows the address, would not change after a move.
fn likeness(pair: Pair, set: &Value, ignored: &[String]) -> Option<Likeness> {
    let ((before, _), (_, after)) = (pair.old.change.sides(), pair.new.change.sides());
    let (mut agreeing, mut differing, mut excused) = (0, 0, 0);
    for name in BTreeSet::from_iter(after.names()) {
        let new = after.at(name);
        if !agrees(&before.value[name], new) {
            differing += 1;
            excused += usize::from(ignored.iter().any(|it| it == name));
        } else if !set[name].is_null() && has_known(new) {
            agreeing += 1;
        }
    }
    let [old, new] = pair.addresses();
    let shared = |a: &mut dyn Iterator<Item = &str>, b: &mut dyn Iterator<Item = &str>| {
        a.zip(b).take_while(|(a, b)| a == b).count()
    };
    (differing == 0 || agreeing > differing - excused).then(|| Likeness {
        differing: Reverse(differing),
        agreeing,
        words: (
            shared(&mut words(old).rev(), &mut words(new).rev()),
            shared(
                &mut words(&without_keys(old)),
                &mut words(&without_keys(new)),
            ),
        ),
    })
}

fn words(address: &str) -> impl DoubleEndedIterator<Item = &str> {
    address.split(['.', '_', '['])
}

fn has_known(side: Side) -> bool {
    match side.value {
        Value::Array(_) => side.items().any(has_known),
        Value::Object(_) => side.names().any(|name| has_known(side.at(name))),
        other => !other.is_null(),
    }
}

/// Whether `new` can turn out to be `old`. Providers store a zero or an empty value for an unset one.
fn agrees(old: &Value, new: Side) -> bool {
    let is_unset = |value: &Value| is_empty(value) || value == false || value == 0;
    match (old, new.value) {
        _ if new.is_unknown() || old == new.value && !new.has_unknown() => true,
        (Value::Object(entries), Value::Object(_)) => {
            let mut names = entries.keys().map(String::as_str).chain(new.names());
            names.all(|name| agrees(&old[name], new.at(name)))
        }
        // The order of a set depends on values that are not known yet.
        (Value::Array(olds), Value::Array(news)) => {
            olds.len() == news.len()
                && new
                    .items()
                    .all(|new| olds.iter().any(|old| agrees(old, new)))
        }
        _ => (old.is_null() || new.value.is_null()) && is_unset(old) && is_unset(new.value),
    }
}
