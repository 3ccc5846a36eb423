//! The built-in kinds, and what the API server does with their fields' zero values.
//!
//! Regeneration learns this from a real server. A line is `kind API_VERSION KIND TYPE SCOPE`, or
//! `type NAME FIELD=..`, where a field is `[` or `{` for a collection, what it holds, and a mark for
//! its [`Zero`]. A single value whose zero is kept is not listed.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(crate) const OBJECT_META: &str = "meta.v1.ObjectMeta";

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::read(include_str!("built_in.txt")));

#[derive(Default)]
struct Table {
    kinds: HashMap<(&'static str, &'static str), Kind>,
    types: HashMap<&'static str, Vec<Field>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub definition: &'static str,
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    pub is_namespaced: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub collection: Option<Collection>,
    pub item: Item,
    pub zero: Zero,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Collection {
    List,
    Map,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Item {
    Text,
    Number,
    Bool,
    Quantity,
    Other,
    Struct(&'static str),
}

/// What becomes of `""`, `0`, `false`, `[]` or `{}`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Zero {
    Kept,
    /// The server drops it, or puts a default in its place. That is so for every empty collection.
    Changed,
    Refused,
}

pub(crate) fn kind(api_version: &str, kind: &str) -> Option<Kind> {
    let kinds: &HashMap<(&str, &str), Kind> = &TABLE.kinds;
    kinds.get(&(api_version, kind)).copied()
}

pub(crate) fn fields(definition: &str) -> &'static [Field] {
    TABLE.types.get(definition).map_or(&[], Vec::as_slice)
}

impl Table {
    fn read(text: &'static str) -> Self {
        let mut table = Self::default();
        for line in text.lines() {
            match Vec::from_iter(line.split(' '))[..] {
                ["kind", api_version, name, definition, scope] => {
                    let kind = Kind {
                        definition,
                        is_namespaced: scope == "namespaced",
                    };
                    table.kinds.insert((api_version, name), kind);
                }
                ["type", name, ref fields @ ..] => {
                    let fields = fields.iter().copied().filter_map(Field::read);
                    table.types.insert(name, fields.collect());
                }
                _ => {}
            }
        }
        table
    }
}

impl Field {
    fn read(word: &'static str) -> Option<Self> {
        let (name, rest) = word.split_once('=')?;
        let collection = match rest.chars().next()? {
            '[' => Some(Collection::List),
            '{' => Some(Collection::Map),
            _ => None,
        };
        let zero = match rest.chars().next_back()? {
            '!' => Zero::Refused,
            mark if mark == '~' || collection.is_some() => Zero::Changed,
            _ => Zero::Kept,
        };
        let item = match rest.trim_matches(['[', '{', '!', '~']) {
            "text" => Item::Text,
            "number" => Item::Number,
            "bool" => Item::Bool,
            "quantity" => Item::Quantity,
            "other" => Item::Other,
            definition => Item::Struct(definition),
        };
        Some(Self {
            name,
            collection,
            item,
            zero,
        })
    }
}
