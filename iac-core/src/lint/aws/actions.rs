//! The actions that IAM knows.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use super::Place;
use crate::base::code::Code;
use crate::base::spelling::nearest;
use crate::evaluate::{Data, HOLE};
use crate::lint::Linter;

/// By service, its actions with spaces between them.
static SERVICES: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("actions.txt").lines();
    lines
        .filter(|it| !it.starts_with('#'))
        .filter_map(|it| it.split_once(' '))
        .collect()
});

/// AWS writes this into every new topic's policy, and does not list it.
const UNLISTED: &str = "sns:Receive";

/// Those that were found to be right.
pub(in crate::lint) type Actions = HashSet<std::sync::Arc<str>>;

impl Linter<'_> {
    pub(super) fn action(&mut self, action: &Data, place: Place) {
        let Data::Text(action) = action else { return };
        if self.actions.contains(action) || action.contains(HOLE) {
            return;
        }
        match doubt(action) {
            None => drop(self.actions.insert(action.clone())),
            Some(meant) => {
                let message = format!(
                    "IAM knows no action {}, so it allows or denies nothing",
                    place.quote(action)
                );
                let otherwise = "check it against AWS's Service Authorization Reference; if it is new, allow the code";
                self.warn(
                    Code::UnknownAction,
                    place.at,
                    message,
                    place.remedy(meant.as_deref(), otherwise),
                );
            }
        }
    }
}

/// If the action is unknown, what it may have been meant to be.
fn doubt(action: &str) -> Option<Option<String>> {
    let Some((service, name)) = action.split_once(':') else {
        return (action != "*").then_some(None);
    };
    let service = service.to_ascii_lowercase();
    let has_it = |actions: &&str| {
        actions
            .split(' ')
            .any(|it| matches(name.as_bytes(), it.as_bytes()))
    };
    match SERVICES.get(service.as_str()) {
        Some(actions) if has_it(actions) || action.eq_ignore_ascii_case(UNLISTED) => None,
        // People write `List*` and its kin for every service, whether or not it has any yet.
        Some(_) if name.contains('*') && SERVICES.values().any(has_it) => None,
        Some(actions) => {
            Some(nearest(name, actions.split(' ')).map(|it| format!("{service}:{it}")))
        }
        // It may be a new service, unless one that is spelt nearly so has the action.
        None => {
            let owners = SERVICES.iter().filter(|(_, actions)| has_it(actions));
            let meant = nearest(&service, owners.map(|(service, _)| *service))?;
            Some(Some(format!("{meant}:{name}")))
        }
    }
}

/// With `*` and `?`, and in any case.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let is_same = |part: &[u8], text: &[u8]| {
        part.len() == text.len()
            && part
                .iter()
                .zip(text)
                .all(|(a, b)| *a == b'?' || a.eq_ignore_ascii_case(b))
    };
    let mut parts = pattern.split(|it| *it == b'*');
    let (first, Some(last)) = (parts.next().unwrap_or_default(), parts.next_back()) else {
        return is_same(pattern, name);
    };
    let Some((start, mut rest)) = name.split_at_checked(first.len()) else {
        return false;
    };
    for part in parts.filter(|it| !it.is_empty()) {
        match rest.windows(part.len()).position(|it| is_same(part, it)) {
            Some(found) => rest = &rest[found + part.len()..],
            None => return false,
        }
    }
    is_same(first, start) && is_same(last, &rest[rest.len().saturating_sub(last.len())..])
}
