//! How an element's inputs differ from those that a test expects.

use super::known::Viewer;
use crate::evaluate::{Evaluator, json};
use crate::model::term::{Form, NULL, Part, Term};
use crate::resolve::Quoter;

struct Comparison<'r, 'a> {
    viewer: Viewer<'r, 'a>,
    evaluator: &'r mut Evaluator<'a>,
    differences: Vec<String>,
}

/// A line for each input in `found`, the value of `element`, that is not as in `expected`.
pub fn differences<'a>(
    quoter: &mut Quoter<'a>,
    evaluator: &mut Evaluator<'a>,
    element: usize,
    expected: &Term,
    found: &Term,
) -> Vec<String> {
    let mut comparison = Comparison {
        viewer: Viewer { quoter, element },
        evaluator,
        differences: Vec::new(),
    };
    comparison.compare("", expected, found, false);
    comparison.differences
}

impl Comparison<'_, '_> {
    fn compare(&mut self, path: &str, expected: &Term, found: &Term, is_secret: bool) {
        if let Some(part) = expected.as_matcher() {
            return self.compare_part(path, part, found, is_secret);
        }
        let has_plain_keys =
            |entries: &[(Term, Term)]| entries.iter().all(|(key, _)| key.as_text().is_some());
        match (expected.unconverted().form(), found.unconverted().form()) {
            (Form::Struct(expected), Form::Struct(found)) => {
                let dot = if path.is_empty() { "" } else { "." };
                for (field, entry) in expected.fields().filter(|(field, _)| !field.computed) {
                    let (path, found) = (
                        format!("{path}{dot}{}", field.name),
                        found.named(field.name).unwrap_or(&NULL),
                    );
                    let is_secret = is_secret || field.sensitive || field.write_only;
                    match (entry.value.as_items(), found.as_items()) {
                        (Some(expected), Some(found))
                            if field.set && self.is_same_set(expected, found) => {}
                        _ => self.compare(&path, &entry.value, found, is_secret),
                    }
                }
                for extra in &expected.extras {
                    let found = found.extras.iter().find(|other| other.name == extra.name);
                    let is_secret = extra.secret || found.is_some_and(|found| found.secret);
                    self.compare(
                        &extra.name,
                        &extra.value,
                        found.map_or(&NULL, |found| &found.value),
                        is_secret,
                    );
                }
            }
            (Form::List(patterns), _)
                if are_objects(patterns) && !literal_items(found).is_empty() =>
            {
                self.compare_among(path, patterns, &literal_items(found), is_secret)
            }
            (Form::List(expected), Form::List(found)) if expected.len() == found.len() => {
                for (position, (expected, found)) in expected.iter().zip(found.iter()).enumerate() {
                    self.compare(&format!("{path}[{position}]"), expected, found, is_secret);
                }
            }
            (Form::Object(expected), Form::Object(found))
                if has_plain_keys(expected) && has_plain_keys(found) =>
            {
                // A map of blocks may have more than the pattern, as a list of them may.
                let is_open = !expected.is_empty()
                    && (expected.iter()).all(|(_, value)| matches!(value.form(), Form::Struct(_)));
                let mut keys: Vec<&str> = expected
                    .iter()
                    .chain(found.iter().filter(|_| !is_open))
                    .filter_map(|(key, _)| key.as_text())
                    .collect();
                keys.sort_unstable();
                keys.dedup();
                for key in keys {
                    let [expected, found] = [expected, found].map(|entries| {
                        entries
                            .iter()
                            .find(|(other, _)| other.as_text() == Some(key))
                            .map_or(&NULL, |(_, value)| value)
                    });
                    self.compare(&format!("{path}[{key:?}]"), expected, found, is_secret);
                }
            }
            _ => self.compare_as_written(path, [expected, found], is_secret),
        }
    }

    fn compare_as_written(&mut self, path: &str, terms: [&Term; 2], is_secret: bool) {
        let [wanted, value] = terms.map(|term| self.evaluator.ask_in_full(term));
        let is_secret = is_secret
            || wanted.is_secret
            || value.is_secret
            || terms.iter().any(|term| holds_secret(term));
        let is_computed = terms[1].form().is_computed() && value.data.first_unknown().is_none();
        let [expected, found] = terms.map(|term| match term.is_null() {
            true => Some("nothing".to_owned()),
            false => self.viewer.quoter.written(self.viewer.element, term),
        });
        let difference = match (expected, found) {
            (None, _) | (_, None) => format!("{path}: the expected value has a mistake"),
            (expected, found) if expected == found => return,
            _ if self.viewer.matches(&wanted.data, &value.data, false) => return,
            _ if is_secret => format!("{path}: the secret differs"),
            (Some(expected), Some(found)) if is_computed => {
                let value = self.viewer.json(&value.data);
                format!("{path}: expected {expected}, found {found}, which is {value}")
            }
            (Some(expected), Some(found)) => format!("{path}: expected {expected}, found {found}"),
        };
        self.differences.push(difference);
    }

    fn compare_part(&mut self, path: &str, part: &Part, found: &Term, is_secret: bool) {
        let [wanted, value] =
            [&part.wanted, found].map(|term| self.evaluator.ask_in_full(term.unconverted()));
        let found = part
            .is_in_json
            .then(|| json::document(&value.data))
            .flatten();
        let is_comparable = found.is_some() || !part.is_in_json;
        let found = found.unwrap_or(value.data);
        if is_comparable && self.viewer.matches(&wanted.data, &found, true) {
            return;
        }
        let difference = if is_secret || wanted.is_secret || value.is_secret {
            format!("{path}: the secret differs")
        } else {
            let [wanted, found] = [&wanted.data, &found].map(|it| self.viewer.json(it));
            format!("{path}: expected it to include {wanted}, found {found}")
        };
        self.differences.push(difference);
    }

    /// How `found` differs from `expected`, without noting it.
    fn trial(&mut self, path: &str, expected: &Term, found: &Term, is_secret: bool) -> Vec<String> {
        let known = self.differences.len();
        self.compare(path, expected, found, is_secret);
        self.differences.split_off(known)
    }

    /// Each pattern needs an item of its own. One without is shown beside the nearest that is left.
    fn compare_among(&mut self, path: &str, patterns: &[Term], items: &[&Term], is_secret: bool) {
        let mut trials: Vec<Vec<Vec<String>>> = Vec::new();
        for pattern in patterns {
            let row = items.iter().enumerate().map(|(position, item)| {
                self.trial(&format!("{path}[{position}]"), pattern, item, is_secret)
            });
            trials.push(row.collect());
        }
        let mut owners = vec![None; items.len()];
        let unpaired: Vec<usize> = (0..patterns.len())
            .filter(|pattern| {
                !pair(
                    *pattern,
                    &|pattern, item| trials[pattern][item].is_empty(),
                    &mut owners,
                    &mut vec![false; items.len()],
                )
            })
            .collect();
        for pattern in unpaired {
            let left = (0..items.len()).filter(|item| owners[*item].is_none());
            let Some(nearest) = left.min_by_key(|item| trials[pattern][*item].len()) else {
                let (expected, found) = (patterns.len(), items.len());
                let line = format!("{path}: expected at least {expected} items, found {found}");
                return self.differences.push(line);
            };
            owners[nearest] = Some(pattern);
            self.differences.append(&mut trials[pattern][nearest]);
        }
    }

    /// Whether the items pair up, in any order.
    fn is_same_set(&mut self, expected: &[Term], found: &[Term]) -> bool {
        let mut unpaired: Vec<&Term> = found.iter().collect();
        expected.len() == found.len()
            && expected.iter().all(|expected| {
                let fits = |found: &&Term| self.trial("", expected, found, true).is_empty();
                let position = unpaired.iter().position(fits);
                position.map(|position| unpaired.remove(position)).is_some()
            })
    }
}

/// Gives `pattern` an item that it matches, if need be by finding the item's owner another.
pub(super) fn pair(
    pattern: usize,
    fits: &impl Fn(usize, usize) -> bool,
    owners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for item in (0..owners.len()).filter(|item| fits(pattern, *item)) {
        if !std::mem::replace(&mut tried[item], true)
            && owners[item].is_none_or(|owner| pair(owner, fits, owners, tried))
        {
            owners[item] = Some(pattern);
            return true;
        }
    }
    false
}

fn are_objects(items: &[Term]) -> bool {
    let is_object = |item: &Term| matches!(item.form(), Form::Struct(_) | Form::Object(_));
    !items.is_empty() && items.iter().all(is_object)
}

/// The items that a list has whatever the engine adds to it.
fn literal_items(list: &Term) -> Vec<&Term> {
    match list.unconverted().as_call("concat") {
        Some(parts) => parts.iter().flat_map(literal_items).collect(),
        None => list.as_items().unwrap_or_default().iter().collect(),
    }
}

fn holds_secret(term: &Term) -> bool {
    let mut found = matches!(term.form(), Form::Struct(body) if body.fields().any(|(field, _)| field.sensitive || field.write_only))
        || term.as_call("sensitive").is_some();
    term.form()
        .for_each_child(&mut |child| found = found || holds_secret(child));
    found
}
