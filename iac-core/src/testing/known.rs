//! Values that are worked out, as tests compare and show them.

use serde_json::Value as Json;

use super::compare::pair;
use crate::evaluate::{Data, Unknown};
use crate::model::term::Form;
use crate::resolve::Quoter;

/// Looks at values as one element has them.
pub(super) struct Viewer<'r, 'a> {
    pub quoter: &'r mut Quoter<'a>,
    pub element: usize,
}

impl Viewer<'_, '_> {
    /// An unknown value is the same as one that is written alike.
    pub fn matches(&mut self, pattern: &Data, found: &Data, is_partial: bool) -> bool {
        match (pattern, found) {
            (Data::Unknown(one), Data::Unknown(other)) => self
                .written(one)
                .is_some_and(|it| Some(it) == self.written(other)),
            (
                Data::Map {
                    entries: wanted, ..
                },
                Data::Map { entries, .. },
            ) => {
                (is_partial || wanted.len() == entries.len())
                    && wanted.iter().all(|(key, wanted)| {
                        entries
                            .get(key)
                            .is_some_and(|it| self.matches(wanted, it, is_partial))
                    })
            }
            (Data::List { items: wanted, .. }, Data::List { items, is_set }) => {
                if !is_partial && wanted.len() != items.len() {
                    return false;
                } else if !is_partial && !is_set {
                    return wanted
                        .iter()
                        .zip(&**items)
                        .all(|(a, b)| self.matches(a, b, false));
                }
                let mut row = |wanted| {
                    Vec::from_iter(items.iter().map(|it| self.matches(wanted, it, is_partial)))
                };
                let fits = Vec::from_iter(wanted.iter().map(&mut row));
                let mut owners = vec![None; items.len()];
                (0..wanted.len()).all(|it| {
                    pair(
                        it,
                        &|a, b| fits[a][b],
                        &mut owners,
                        &mut vec![false; items.len()],
                    )
                })
            }
            _ => pattern.equals(found) == Some(true),
        }
    }

    /// With each unknown part as the text `${expression}`.
    pub fn json(&mut self, data: &Data) -> Json {
        to_json(data, &mut |unknown| {
            let written = self.written(unknown).unwrap_or_default();
            let is_template = unknown
                .term
                .as_ref()
                .is_some_and(|it| matches!(it.form(), Form::Template(_)));
            match written
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
            {
                Some(text) if is_template => text.to_owned(),
                _ => format!("${{{written}}}"),
            }
        })
    }

    fn written(&mut self, unknown: &Unknown) -> Option<String> {
        self.quoter.written(self.element, unknown.term.as_ref()?)
    }
}

pub(super) fn to_json(data: &Data, unknown: &mut impl FnMut(&Unknown) -> String) -> Json {
    match data {
        Data::Null => Json::Null,
        Data::Bool(value) => (*value).into(),
        Data::Number(number) => number.to_string().parse().unwrap_or_default(),
        Data::Text(_) => data.normal_text().into(),
        Data::List { items, .. } => items.iter().map(|it| to_json(it, unknown)).collect(),
        Data::Map { entries, .. } => entries
            .iter()
            .map(|(key, it)| (key.clone(), to_json(it, unknown)))
            .collect(),
        Data::Unknown(cause) => unknown(cause).into(),
    }
}
