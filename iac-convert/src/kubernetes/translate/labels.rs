//! Labels that a file repeats, which get a variable.

use iac_yaml::manifests::Source;
use iac_yaml::value::Value;

use std::collections::{BTreeMap, HashMap};

/// The fields that hold labels, and what to call a variable for each.
const FIELDS: [(&str, &str); 3] = [
    ("labels", "labels"),
    ("matchLabels", "selector"),
    ("selector", "selector"),
];

type Pairs<'a> = BTreeMap<&'a str, &'a str>;

#[derive(Default)]
pub struct Labels<'a> {
    uses: HashMap<Pairs<'a>, usize>,
    variables: HashMap<Pairs<'a>, String>,
}

impl<'a> Labels<'a> {
    pub fn of(source: &'a Source) -> Self {
        let mut labels = Self::default();
        source.objects.iter().for_each(|it| labels.count(&it.body));
        labels
    }

    /// If `value` of the field `key` is labels that are repeated, what to call them.
    pub fn role(&self, key: &str, value: &'a Value) -> Option<&'static str> {
        let (_, role) = FIELDS.iter().find(|it| it.0 == key)?;
        (*self.uses.get(&pairs(value)?)? > 1).then_some(role)
    }

    pub fn variable(&self, value: &'a Value) -> Option<String> {
        self.variables.get(&pairs(value)?).cloned()
    }

    pub fn bind(&mut self, value: &'a Value, variable: &str) {
        self.variables
            .extend(pairs(value).map(|it| (it, variable.to_owned())));
    }

    fn count(&mut self, value: &'a Value) {
        for (key, entry) in value.entries() {
            if FIELDS.iter().any(|it| it.0 == &**key)
                && let Some(pairs) = pairs(entry)
            {
                *self.uses.entry(pairs).or_default() += 1;
            }
        }
        value.children().for_each(|it| self.count(it));
    }
}

fn pairs(value: &Value) -> Option<Pairs<'_>> {
    let entries = value.entries().iter();
    let pairs: Option<Pairs<'_>> = entries
        .map(|(key, it)| Some((&**key, it.as_text()?)))
        .collect();
    pairs.filter(|it| !it.is_empty())
}
