//! Whether a builder's setter drops an earlier value by mistake. Changing a default that a helper
//! or a copied builder has is no mistake, so that must be told apart.

use super::{Body, Entry, Form, Term};
use crate::base::At;

impl Body {
    /// The line whose value is lost if the setter at `at` gives the field `value`.
    pub(super) fn dropped_by(&self, index: u16, value: &Term, at: At) -> Option<At> {
        let earlier =
            Some(&self.entries[self.position(index).ok()?]).filter(|it| !it.value.is_null())?;
        let is_lost = match (earlier.value.form(), value.form()) {
            (Form::Object(old), Form::Object(new)) => {
                let is_kept = |key: &str| {
                    new.iter()
                        .any(|it| it.0.as_text().is_none_or(|it| it == key))
                };
                !new.is_empty() && !old.iter().filter_map(|it| it.0.as_text()).all(is_kept)
            }
            (Form::Struct(old), Form::Struct(new)) => {
                old.entries.iter().any(|it| new.get(it.index).is_none())
            }
            _ => false,
        };
        earlier
            .at
            .filter(|_| is_lost || self.is_one_chain(earlier, at))
    }

    /// Whether the two setters are on one line, or rustfmt has set them in one column with only
    /// other setters between them.
    fn is_one_chain(&self, earlier: &Entry, at: At) -> bool {
        let Some(first) = earlier.at.filter(|it| it.file() == at.file()) else {
            return false;
        };
        let has_setter = |line| {
            let mut places = self.entries.iter().filter_map(|it| it.at);
            places.any(|it| (it.file(), it.line(), it.column()) == (at.file(), line, at.column()))
        };
        match first.line() == at.line() {
            true => first.column() < at.column(),
            false => first.line() < at.line() && (first.line()..at.line()).all(has_setter),
        }
    }
}
