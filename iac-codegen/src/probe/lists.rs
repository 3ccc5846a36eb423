//! Has the provider accept each value of each list. One that it refuses was misread: where a
//! message has no quotes, a value with a space in it looks like two.

use std::collections::{BTreeMap, HashSet};

use super::message::Complaint;
use super::study::{Study, Trials};

/// Validating one instance of a huge type takes about as long as this many others.
const HUGE_COST: usize = 50;

/// Adds each value of each distinct list to the trials of one field that has that list.
pub(super) fn share_out(studies: &[Study], trials: &mut [Trials]) {
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for (index, study) in studies.iter().enumerate() {
        for (&slot, field) in &study.fields {
            owners
                .entry(&field.rule.one_of)
                .or_default()
                .push((index, slot));
        }
    }
    for (values, owners) in owners {
        for value in values {
            let cost = |(index, slot): &&(usize, usize)| {
                let waiting = trials[*index].get(slot).map_or(0, |it| it.len());
                waiting + usize::from(studies[*index].subject.is_huge) * HUGE_COST
            };
            if let Some(&(index, slot)) = owners.iter().min_by_key(cost) {
                let sample = studies[index].fields[&slot].sample(value);
                trials[index].entry(slot).or_default().push_back(sample);
            }
        }
    }
}

/// The lists of which the provider says that one of their own values is not on them.
pub(super) fn misread(studies: &[Study]) -> HashSet<Vec<String>> {
    let fields = studies.iter().flat_map(|study| study.fields.values());
    let misread = fields.filter(|field| {
        let values = field.rule.one_of.iter();
        let answers = values.filter_map(|value| field.complaints(&field.sample(value)));
        answers
            .flatten()
            .any(|it| matches!(it, Complaint::OneOf(_)))
    });
    misread.map(|field| field.rule.one_of.clone()).collect()
}
