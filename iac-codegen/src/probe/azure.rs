//! The kinds of object that Azure's ids stand for.

use std::collections::{BTreeSet, HashMap};

const GROUP: &str = "/subscriptions/12345678-1234-9876-4563-123456789012/resourceGroups/a";
const GROUP_KIND: &str = "Microsoft.Resources/resourceGroups";

/// The form of id that an argument demands.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Template {
    /// Such as `Microsoft.Network/virtualNetworks/subnets`.
    pub kind: String,
    pub example: String,
}

impl Template {
    /// From the complaint of the provider's id parser, unless a part of the kind can vary.
    pub fn read(text: &str) -> Option<Self> {
        let (_, rest) = text
            .strip_prefix("parsing \"")?
            .split_once("\": parsing ")?;
        let (_, rest) = rest.split_once(" ID that matched")?;
        let example = rest.split_once("\n\n> ")?.1.lines().next()?;
        if rest.contains("Resource Scope") || rest.contains("one of the following") {
            return None;
        }
        let kind = match example.rsplit_once("/providers/") {
            Some((_, own)) => {
                let (namespace, path) = own.split_once('/')?;
                let steps = Vec::from_iter(path.split('/'));
                let types = Vec::from_iter(steps.iter().step_by(2).copied()).join("/");
                (steps.len() % 2 == 0).then(|| format!("{namespace}/{types}"))?
            }
            None => match Vec::from_iter(example.split('/'))[..] {
                ["", "subscriptions", _, "resourceGroups", _] => GROUP_KIND.to_owned(),
                _ => return None,
            },
        };
        let example = example.to_owned();
        Some(Self { kind, example })
    }

    /// Ids of other kinds: an unrelated one, and one of something inside such an object.
    pub fn strangers(&self) -> [String; 2] {
        [
            format!("{GROUP}/providers/Microsoft.Other/others/a"),
            format!("{}/others/a", self.example),
        ]
    }
}

/// The kinds that arguments demand, by the arguments' names.
#[derive(Default)]
pub(super) struct Demands<'a>(HashMap<&'a str, BTreeSet<String>>);

impl<'a> Demands<'a> {
    pub fn add(&mut self, argument: &'a str, kind: &str) {
        let ends = ["_id", "_ids"].into_iter();
        for name in ends.filter_map(|end| argument.strip_suffix(end)) {
            self.0.entry(name).or_default().insert(kind.to_owned());
        }
    }

    /// What the id of `azurerm_subnet` is, if each `subnet_id` and `subnet_ids` demands the same.
    pub fn kind_of(&self, type_name: &str) -> Option<&String> {
        let kinds = self.0.get(type_name.strip_prefix("azurerm_")?)?;
        kinds.first().filter(|_| kinds.len() == 1)
    }
}
