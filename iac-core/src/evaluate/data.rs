//! A value as far as the program alone decides it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Unknown;
use crate::base::Number;
use crate::model::path::Step;
use crate::model::term::MAX_DEPTH;

#[derive(Clone)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    List {
        items: Rc<[Data]>,
        is_set: bool,
    },
    Map {
        entries: Rc<BTreeMap<String, Data>>,
        /// It is part of this element, to which the cluster or the provider may add.
        part_of: Option<usize>,
    },
    Unknown(Unknown),
}

impl Data {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List {
            items: items.into_iter().collect(),
            is_set: false,
        }
    }

    pub fn map(entries: impl IntoIterator<Item = (String, Self)>) -> Self {
        Self::Map {
            entries: Rc::new(entries.into_iter().collect()),
            part_of: None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The text that the engine makes of a scalar.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }

    /// The same, as the engine keeps it: normalized.
    pub fn normal_text(&self) -> Option<String> {
        let text = self.text()?;
        Some(if text.is_ascii() {
            text
        } else {
            text.nfc().collect()
        })
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The number that the engine makes of a scalar.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn whole(&self) -> Option<i64> {
        self.number()?.as_i64()
    }

    /// Whether two scalars are equal, or a scalar and something else. Collections have types, too.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        Some(match (self, other) {
            (Self::Unknown(_), _) | (_, Self::Unknown(_)) => return None,
            (Self::Null, Self::Null) => true,
            (Self::Bool(one), Self::Bool(other)) => one == other,
            (Self::Number(one), Self::Number(other)) => one == other,
            (Self::Text(_), Self::Text(_)) => self.normal_text() == other.normal_text(),
            (Self::List { .. } | Self::Map { .. }, Self::List { .. } | Self::Map { .. }) => {
                return None;
            }
            _ => false,
        })
    }

    /// The items of a list, or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let values = self.entries().into_iter().flat_map(BTreeMap::values);
        self.items().into_iter().flatten().chain(values)
    }

    /// Whether it is safe to recurse into: shared parts can make it of any size.
    pub fn has_at_most(&self, mut values: usize) -> bool {
        fn fits(data: &Data, depth: u16, left: &mut usize) -> bool {
            *left = left.saturating_sub(1);
            *left > 0 && depth > 0 && data.children().all(|it| fits(it, depth - 1, left))
        }
        fits(self, MAX_DEPTH, &mut values)
    }

    pub fn first_unknown(&self) -> Option<&Unknown> {
        match self {
            Self::Unknown(unknown) => Some(unknown),
            _ => self.children().find_map(Self::first_unknown),
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List { items, .. } => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&BTreeMap<String, Self>> {
        match self {
            Self::Map { entries, .. } => Some(entries),
            _ => None,
        }
    }

    /// The keys and values that a loop over this gets.
    pub fn pairs(&self) -> Option<Vec<(Self, Self)>> {
        Some(match self {
            Self::List { items, is_set } => {
                let key = |index: usize, item: &Self| match is_set {
                    true => item.clone(),
                    false => Self::Number(index.into()),
                };
                let items = items.iter().enumerate();
                items.map(|(at, it)| (key(at, it), it.clone())).collect()
            }
            _ => {
                let entries = self.entries()?.iter();
                let pair =
                    |(key, it): (&String, &Self)| (Self::Text(key.as_str().into()), it.clone());
                entries.map(pair).collect()
            }
        })
    }

    /// This with `value` at the end of `steps`, or `None` if they lead nowhere.
    pub fn with(&self, steps: &[Step], value: Self) -> Option<Self> {
        let Some((step, rest)) = steps.split_first() else {
            return Some(value);
        };
        match (self, step) {
            (Self::Unknown(_), _) => Some(self.clone()),
            (Self::Null, _) if value.is_null() => Some(Self::Null),
            (Self::Null, Step::Index(_)) => Self::list([]).with(steps, value),
            (Self::Null, _) => Self::map([]).with(steps, value),
            (Self::List { items, .. }, Step::Index(index)) => {
                let mut items = items.to_vec();
                if *index == items.len() {
                    items.push(Self::Null);
                }
                let item = items.get_mut(*index)?;
                *item = item.with(rest, value)?;
                Some(Self::list(items.into_iter().filter(|it| !it.is_null())))
            }
            (Self::Map { entries, part_of }, _) => {
                let (mut entries, part_of) = (entries.clone(), *part_of);
                let entry = Rc::make_mut(&mut entries).entry(step.text()?.to_owned());
                let slot = entry.or_insert(Self::Null);
                *slot = slot.with(rest, value)?;
                Some(Self::Map { entries, part_of })
            }
            _ => None,
        }
    }
}

impl From<String> for Data {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Data {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}
