//! A value as far as the program alone decides it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::base::{At, Number};
use crate::model::path::Step;

#[derive(Clone, PartialEq)]
pub(super) enum Data {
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
        part_of: Option<Arc<str>>,
    },
    Unknown(Unknown),
}

/// Only an error if it ends up in a document.
#[derive(Clone, PartialEq)]
pub(super) struct Unknown {
    /// Completes "YAML cannot hold ...".
    pub what: Rc<str>,
    pub at: At,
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
                let (mut entries, part_of) = (entries.clone(), part_of.clone());
                let entry = Rc::make_mut(&mut entries).entry(step.text()?.to_owned());
                let slot = entry.or_insert(Self::Null);
                *slot = slot.with(rest, value)?;
                Some(Self::Map { entries, part_of })
            }
            _ => None,
        }
    }
}
