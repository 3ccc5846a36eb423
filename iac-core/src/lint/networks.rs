//! Subnets outside their network, or over each other.

use std::collections::BTreeMap;

use super::Linter;
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::evaluate::network::Cidr;
use crate::evaluate::{Answer, Data};
use crate::model::store::Records;
use crate::model::term::{Form, Term, locate};
use crate::schema::NodeKind;

/// A network's element and, in a loop, its key.
type NetworkId = (usize, Option<String>);

#[derive(Default)]
pub(super) struct Networks {
    networks: BTreeMap<NetworkId, Network>,
    /// Some VPC gets more addresses, and it is not known which.
    has_untraced_addition: bool,
}

#[derive(Default)]
struct Network {
    ranges: Vec<Cidr>,
    /// The program creates it, and gives it a range.
    has_own_ranges: bool,
    has_unknown_ranges: bool,
    is_secret: bool,
    subnets: Vec<Subnet>,
}

struct Subnet {
    range: Cidr,
    element: usize,
    at: At,
    is_sure: bool,
}

impl<'a> Linter<'a> {
    /// Notes the addresses in an argument of the element, if it is a network's or a subnet's.
    pub(super) fn address_range(&mut self, argument: &str, term: &'a Term, at: At) {
        let (link, is_subnet) = match (argument, self.type_name()) {
            _ if self.record().kind() != NodeKind::Resource => return,
            ("cidr_block", "aws_vpc") | ("address_space", "azurerm_virtual_network") => {
                return self.network(term);
            }
            ("cidr_block", "aws_subnet") => ("vpc_id", true),
            ("address_prefixes", "azurerm_subnet") => ("virtual_network_name", true),
            // It may have no `cidr_block`, if its range comes from a pool.
            ("vpc_id", "aws_vpc_ipv4_cidr_block_association") => ("vpc_id", false),
            _ => return,
        };
        let answer = self.ask(term.unconverted());
        match (self.linked(link), is_subnet) {
            (None, true) => {}
            (None, false) => self.networks.has_untraced_addition = true,
            (Some(id), false) => self.addition(id),
            (Some(id), true) => {
                let network = self.networks.networks.entry(id).or_default();
                network.is_secret |= answer.is_secret;
                let (element, is_sure) = (self.element, self.is_sure);
                let subnet = |range| Subnet {
                    range,
                    element,
                    at,
                    is_sure,
                };
                network
                    .subnets
                    .extend(ranges(&answer.data).flatten().map(subnet));
            }
        }
    }

    fn network(&mut self, term: &'a Term) {
        let (record, answer) = (self.record(), self.ask(term.unconverted()));
        if record.repeat.is_none() || self.instance.is_some() {
            // An object that was there before may have more than the program says.
            self.add_ranges(
                (self.element, self.instance.clone()),
                &answer,
                record.meta().imports.is_empty(),
            );
        }
    }

    fn addition(&mut self, id: NetworkId) {
        let block = self.own_argument("cidr_block").map(|it| self.ask(it));
        let unset = Answer {
            data: Data::Null,
            is_secret: false,
        };
        self.add_ranges(id, &block.unwrap_or(unset), true);
    }

    fn add_ranges(&mut self, id: NetworkId, answer: &Answer, is_all: bool) {
        let is_own = id.0 == self.element;
        let network = self.networks.networks.entry(id).or_default();
        network.ranges.extend(ranges(&answer.data).flatten());
        network.is_secret |= answer.is_secret;
        network.has_own_ranges |= is_own;
        network.has_unknown_ranges |= !is_all || ranges(&answer.data).any(|it| it.is_none());
    }

    fn own_argument(&self, name: &str) -> Option<&'a Term> {
        match self.record().value.form() {
            Form::Struct(body) if !self.is_overridden(name) => body
                .fields()
                .find(|it| it.0.name == name)
                .map(|it| &it.1.value),
            _ => None,
        }
    }

    /// The network that the element's argument `link` refers to.
    fn linked(&mut self, link: &str) -> Option<NetworkId> {
        let [source] = &self.sources(self.own_argument(link)?)[..] else {
            return None;
        };
        let (element, key) = locate(source.base).filter(|it| self.store.owns(it.0))?;
        let type_name = self.records.elements[element.index].resource()?.name;
        let is_network = matches!(
            (type_name, source.field.name),
            ("aws_vpc", "id") | ("azurerm_virtual_network", "name")
        );
        let key = match key {
            Some(key) => Some(super::walk::shown_key(&self.evaluator.ask(key).data)?),
            None => None,
        };
        is_network.then_some((element.index, key))
    }
}

/// The block that a value is or the blocks that it lists, with `None` for each that is not known.
fn ranges(data: &Data) -> impl Iterator<Item = Option<Cidr>> {
    let items = data.items().unwrap_or(std::slice::from_ref(data));
    items.iter().map(|it| Cidr::parse(it.as_str()?))
}

impl Networks {
    pub fn check(self, records: &Records, report: &mut Report) {
        for ((element, _), mut network) in self.networks {
            let shown = |range: Cidr| match network.is_secret {
                true => "a secret range".to_owned(),
                false => range.to_string(),
            };
            let mut warn = |code, subnet: &Subnet, message: String, remedy: &str| {
                let warning = Diagnostic::warning(code, subnet.at, message, remedy);
                report.add(warning.in_element(subnet.element, records.path(subnet.element)));
            };
            let is_whole = network.has_own_ranges
                && !network.has_unknown_ranges
                && !self.has_untraced_addition;
            for subnet in network.subnets.iter().filter(|_| is_whole) {
                if !network.ranges.iter().any(|it| it.contains(subnet.range)) {
                    let ranges =
                        Vec::from_iter(network.ranges.iter().copied().map(shown)).join(", ");
                    let (own, path) = (shown(subnet.range), records.path(element));
                    let message =
                        format!("the subnet has {own}, which is outside `{path}` with {ranges}");
                    warn(
                        Code::SubnetOutsideNetwork,
                        subnet,
                        message,
                        "take a part of the network's range with `func::cidrsubnet`",
                    );
                }
            }
            // Two blocks are apart, or one holds the other, and then the larger is sorted first.
            network.subnets.sort_by_key(|it| it.range);
            let mut outer: Option<&Subnet> = None;
            for subnet in network.subnets.iter().filter(|it| it.is_sure) {
                let Some(holder) = outer.filter(|it| it.range.contains(subnet.range)) else {
                    outer = Some(subnet);
                    continue;
                };
                let [first, later] = if holder.element <= subnet.element {
                    [holder, subnet]
                } else {
                    [subnet, holder]
                };
                let message = format!(
                    "the subnet has {}, which overlaps {} of `{}`, set at {}",
                    shown(later.range),
                    shown(first.range),
                    records.path(first.element),
                    first.at
                );
                warn(
                    Code::SubnetOverlap,
                    later,
                    message,
                    "give each subnet a part of its own, as `func::cidrsubnets` does",
                );
            }
        }
    }
}
