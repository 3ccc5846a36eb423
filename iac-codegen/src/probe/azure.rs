//! The kinds of object that Azure's ids stand for.

use std::collections::{BTreeSet, HashMap};

const PREFIX: &str = "azurerm_";
/// Types whose namesake arguments want something else: here, the rule of a whole namespace.
const MISNAMED: [&str; 1] = ["eventhub_authorization_rule"];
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

/// Infers the kind of a type's own id from the arguments that are named after the type.
pub(super) struct Demands<'a> {
    /// All types, without the provider's prefix.
    types: BTreeSet<&'a str>,
    /// For `subnet`, each kind that a `subnet_id` or `subnet_ids` demands, and in which type.
    votes: HashMap<&'a str, BTreeSet<(String, &'a str)>>,
}

impl<'a> Demands<'a> {
    pub fn new(type_names: impl IntoIterator<Item = &'a str>) -> Self {
        let types = type_names
            .into_iter()
            .filter_map(|it| it.strip_prefix(PREFIX));
        Self {
            types: types.collect(),
            votes: HashMap::new(),
        }
    }

    pub fn add(&mut self, type_name: &'a str, argument: &'a str, kind: &str) {
        let name = argument
            .strip_suffix("_id")
            .or(argument.strip_suffix("_ids"));
        let (Some(name), Some(owner)) = (name, type_name.strip_prefix(PREFIX)) else {
            return;
        };
        // In `servicebus_subscription_rule`, `subscription_id` means a `servicebus_subscription`.
        let (service, end) = (owner.split('_').next(), format!("_{name}"));
        let is_nearer = |other: &&str| other.ends_with(&end) && other.split('_').next() == service;
        if !self.types.iter().any(is_nearer) && !MISNAMED.contains(&name) {
            self.votes
                .entry(name)
                .or_default()
                .insert((kind.to_owned(), owner));
        }
    }

    /// The kind on which at least nine in ten of those arguments agree.
    pub fn kind_of(&self, type_name: &str) -> Option<&String> {
        let votes = self.votes.get(type_name.strip_prefix(PREFIX)?)?;
        let mut kinds = votes.iter().map(|(kind, _)| kind);
        kinds.find(|kind| 10 * votes.iter().filter(|it| it.0 == **kind).count() >= 9 * votes.len())
    }
}

#[test]
fn a_type_has_the_kind_that_its_namesakes_agree_on() {
    let types = ["azurerm_subscription", "azurerm_servicebus_subscription"];
    let mut demands = Demands::new(types);
    demands.add(
        "azurerm_servicebus_subscription_rule",
        "subscription_id",
        "topics/subscriptions",
    );
    demands.add("azurerm_lb", "subnet_ids", "subnets");
    assert_eq!(demands.kind_of("azurerm_subscription"), None);
    assert_eq!(demands.kind_of("azurerm_subnet").unwrap(), "subnets");
    demands.add(
        "azurerm_stack_hci_network_interface",
        "subnet_id",
        "logicalNetworks",
    );
    assert_eq!(demands.kind_of("azurerm_subnet"), None);
}
