//! From the rules of each path to those of each struct, which several paths may share.

use std::collections::HashMap;
use std::fmt;

use crate::Result;
use crate::probe::{self, Subject, Validator};
use crate::rule::{Rule, StructRules};
use crate::shape::{ShapeId, Shapes, StructId};

/// The structs that one type, or the provider's configuration, is made of.
pub(super) struct Usage {
    /// Its keyword and its name, if it is a resource or a data source.
    pub subject: Option<(&'static str, String)>,
    pub shape: ShapeId,
    pub structs: HashMap<ShapeId, StructId>,
}

/// What probing a provider came to. `Display` says it in a sentence or two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleCounts {
    /// The generated fields that have a rule. A struct that several paths share counts once.
    pub fields: usize,
    /// Those among `fields` whose only rule is that a number be whole.
    pub only_whole: usize,
    /// The probed paths, such as `ingress.from_port` of one resource, whose field has a rule.
    pub paths: usize,
    /// The rules that the provider's messages suggested and a test then disproved, wholly or in part.
    pub dropped: usize,
    /// The rules to which a test added an exception, such as `""` or another case.
    pub loosened: usize,
    /// The types that have no rules because the provider panicked on them.
    pub crashing: Vec<String>,
}

impl fmt::Display for RuleCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} fields have a rule ({} only need a whole number), at {} paths; \
             testing dropped {} rules and loosened {}",
            self.fields, self.only_whole, self.paths, self.dropped, self.loosened
        )?;
        match self.crashing.is_empty() {
            true => Ok(()),
            false => write!(f, "; the provider panics on {}", self.crashing.join(", ")),
        }
    }
}

pub(super) fn learn(
    shapes: &Shapes,
    usages: &[Usage],
    type_names: &[&str],
    validator: Validator,
) -> Result<(HashMap<StructId, StructRules>, RuleCounts)> {
    let subjects = Vec::from_iter(usages.iter().filter_map(|usage| {
        let (keyword, name) = usage.subject.as_ref()?;
        Some(Subject::new(keyword, name, shapes, usage.shape))
    }));
    let findings = probe::probe(&subjects, type_names, validator)?;

    let mut structs = HashMap::<StructId, StructRules>::new();
    let mut probed = Vec::new();
    let mut found = findings.rules.into_iter();
    for usage in usages {
        let paths = usage.subject.as_ref().and_then(|_| found.next());
        let paths = paths.unwrap_or_default();
        for (shape, id) in &usage.structs {
            let own = paths.iter().filter(|(of, _)| of == shape);
            let mut own = Vec::from_iter(own.map(|(_, rules)| rules));
            probed.extend(own.iter().map(|_| id));
            // Nothing is known to hold where nothing was probed.
            let none = StructRules::default();
            if own.is_empty() {
                own.push(&none);
            }
            for rules in own {
                let shared = structs.entry(id.clone()).and_modify(|it| it.loosen(rules));
                shared.or_insert_with(|| rules.clone());
            }
        }
    }

    let counts = RuleCounts {
        fields: structs.values().map(|it| it.members().len()).sum(),
        only_whole: structs.values().map(only_whole).sum(),
        paths: probed.iter().map(|id| structs[*id].members().len()).sum(),
        dropped: findings.dropped,
        loosened: findings.loosened,
        crashing: findings.crashing,
    };
    Ok((structs, counts))
}

fn only_whole(rules: &StructRules) -> usize {
    let whole = Rule {
        whole: true,
        ..Rule::default()
    };
    let mut others = rules.clone();
    others.values.retain(|_, rule| *rule != whole);
    rules.members().len() - others.members().len()
}
