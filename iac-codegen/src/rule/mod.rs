//! What a field allows beyond its type. Rules never decide which paths share a struct.

mod print;
pub(crate) mod stored;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// What one value must satisfy. For a collection, that is each item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    /// Empty where any value will do. Numbers are spelt as Rust prints them.
    pub one_of: Vec<String>,
    pub ignore_case: bool,
    pub range: Bounds,
    pub whole: bool,
    pub length: Bounds,
    pub format: Option<Format>,
    /// Values that pass whatever the rest says.
    pub also: BTreeSet<String>,
    /// The kind of Azure object that an id stands for.
    pub identifies: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Format {
    Arn,
    Cidr,
    Json,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// The rules of one struct, by its members' names in Terraform.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StructRules {
    pub values: BTreeMap<String, Rule>,
    /// Each pair is sorted.
    pub conflicts: BTreeSet<Vec<String>>,
    /// Exactly one of each is needed. Each is sorted.
    pub groups: BTreeSet<Vec<String>>,
}

impl Bounds {
    /// Leaves out an end that an `f64` may have rounded.
    pub fn new(min: Option<f64>, max: Option<f64>) -> Self {
        let is_exact = |end: &f64| end.abs() < 2f64.powi(53);
        Self {
            min: min.filter(is_exact),
            max: max.filter(is_exact),
        }
    }

    pub fn is_open(self) -> bool {
        self == Self::default()
    }

    pub fn contains(self, value: f64) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }

    /// The least bounds that contain both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            min: self.min.zip(other.min).map(|(a, b)| a.min(b)),
            max: self.max.zip(other.max).map(|(a, b)| a.max(b)),
        }
    }

    /// What both contain.
    pub fn overlap(self, other: Self) -> Self {
        Self {
            min: self.min.into_iter().chain(other.min).reduce(f64::max),
            max: self.max.into_iter().chain(other.max).reduce(f64::min),
        }
    }

    fn is_empty(self) -> bool {
        self.min.zip(self.max).is_some_and(|(min, max)| min > max)
    }
}

impl Rule {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A rule that allows all that either allows.
    pub fn loosest(&self, other: &Self) -> Self {
        let mut one_of = Vec::new();
        if !self.one_of.is_empty() && !other.one_of.is_empty() {
            one_of.clone_from(&self.one_of);
            let new = other.one_of.iter().filter(|it| !self.one_of.contains(it));
            one_of.extend(new.cloned());
        }
        let same_kind = self.identifies == other.identifies;
        Self {
            one_of,
            ignore_case: self.ignore_case || other.ignore_case,
            range: self.range.hull(other.range),
            whole: self.whole && other.whole,
            length: self.length.hull(other.length),
            format: self.format.filter(|_| self.format == other.format),
            also: &self.also | &other.also,
            identifies: self.identifies.clone().filter(|_| same_kind),
        }
        .tidy()
    }

    /// Without the parts that say nothing, or that no value could satisfy.
    pub fn tidy(mut self) -> Self {
        self.length.min = self.length.min.filter(|min| *min > 0.0);
        for bounds in [&mut self.range, &mut self.length] {
            if bounds.is_empty() {
                *bounds = Bounds::default();
            }
        }
        self.ignore_case &= !self.one_of.is_empty();
        if self.range.is_open() && self.length.is_open() && self.format.is_none() {
            let listed = &self.one_of;
            self.also
                .retain(|it| !listed.is_empty() && !listed.contains(it));
        }
        self
    }
}

impl StructRules {
    /// Keeps what is also true of `other`, another path that uses the same struct.
    pub fn loosen(&mut self, other: &Self) {
        self.values.retain(|name, rule| {
            let theirs = other.values.get(name);
            *rule = theirs.map_or_else(Rule::default, |theirs| rule.loosest(theirs));
            !rule.is_empty()
        });
        self.conflicts.retain(|pair| other.conflicts.contains(pair));
        self.groups.retain(|group| other.groups.contains(group));
    }

    /// The members that any rule is about.
    pub fn members(&self) -> BTreeSet<&String> {
        let related = self.conflicts.iter().chain(&self.groups).flatten();
        self.values.keys().chain(related).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(values: &[&str]) -> Rule {
        Rule {
            one_of: values.iter().map(|it| (*it).to_owned()).collect(),
            ..Rule::default()
        }
    }

    fn ranged(min: Option<f64>, max: Option<f64>, whole: bool) -> Rule {
        Rule {
            range: Bounds { min, max },
            whole,
            ..Rule::default()
        }
    }

    #[test]
    fn the_loosest_rule_allows_what_either_does() {
        let lax = Rule {
            ignore_case: true,
            also: [String::new()].into(),
            ..listed(&["B", "C"])
        };
        let both = listed(&["A", "B"]).loosest(&lax);
        assert_eq!(both.one_of, ["A", "B", "C"]);
        assert!(both.ignore_case && both.also.contains(""));

        let narrow = ranged(Some(1.0), Some(5.0), true);
        let wide = ranged(Some(3.0), None, false);
        assert_eq!(narrow.loosest(&wide), ranged(Some(1.0), None, false));
        assert!(lax.loosest(&narrow).is_empty());
        assert!(lax.loosest(&Rule::default()).is_empty());
    }

    #[test]
    fn a_shared_struct_keeps_what_holds_for_every_path() {
        let pair = |a: &str, b: &str| vec![a.to_owned(), b.to_owned()];
        let mut first = StructRules {
            values: ["a", "b"].map(|it| (it.into(), listed(&["X"]))).into(),
            conflicts: [pair("a", "b"), pair("a", "c")].into(),
            groups: [pair("b", "c")].into(),
        };
        let second = StructRules {
            values: [("a".into(), listed(&["X", "Y"]))].into(),
            conflicts: [pair("a", "c")].into(),
            groups: BTreeSet::new(),
        };
        first.loosen(&second);
        assert_eq!(first, second);
    }
}
