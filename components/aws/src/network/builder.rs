//! The settings of a network, and which subnets and gateways follow from them.

use std::collections::{BTreeMap, BTreeSet};

use iac_aws::{DefaultSecurityGroup, InternetGateway, Vpc};
use iac_core::prelude::*;
use ipnet::Ipv4Net;

use super::layout::{self, Tier, Zone};
use super::{Nat, Network, NetworkRef, ZoneSubnet};
use crate::base::adoption::warn_of_overwriting;
use crate::base::mistake::{refuse, reported, within};
use crate::base::{MAIN, naming};

/// The settings of a [`Network`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct NetworkBuilder {
    scope: Scope,
    /// None once it was reported as wrong.
    range: Option<Ipv4Net>,
    zones: Vec<Zone>,
    tiers: BTreeSet<Tier>,
    prefix: Option<u8>,
    nat: Option<Nat>,
}

impl NetworkBuilder {
    #[track_caller]
    pub(super) fn new(scope: Scope, range: &str) -> Self {
        Self {
            range: reported(&scope, layout::parse_network(range)),
            zones: Vec::from(['a', 'b'].map(|letter| Zone { letter, name: None })),
            tiers: Tier::ALL.into(),
            prefix: None,
            nat: None,
            scope,
        }
    }

    /// Its zones, by letter or by name. The default is `a` and `b` of the provider's region.
    #[track_caller]
    pub fn zones(mut self, zones: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut parsed = Vec::<Zone>::new();
        for zone in zones {
            let Some(zone) = reported(&self.scope, Zone::parse(zone.as_ref())) else {
                return self;
            };
            if parsed.iter().any(|it| it.letter == zone.letter) {
                let message = format!("two zones have the letter `{}`", zone.letter);
                refuse(&self.scope, message, "name each once");
                return self;
            }
            parsed.push(zone);
        }
        match parsed.is_empty() {
            true => refuse(&self.scope, "the network has no zone", "name at least one"),
            false => self.zones = parsed,
        }
        self
    }

    /// The tiers that it has. The default is all three.
    pub fn tiers(mut self, tiers: impl IntoIterator<Item = Tier>) -> Self {
        self.tiers = tiers.into_iter().collect();
        self
    }

    /// The size of each subnet, such as 20 for a `/20`. The default is a 32nd of the range, and at
    /// least a `/28`. Another size replaces every subnet.
    #[track_caller]
    pub fn subnet_prefix(mut self, length: u8) -> Self {
        let (least, most) = layout::PREFIXES.into_inner();
        let allowed = least.into()..=most.into();
        within(&self.scope, "a subnet's prefix", length.into(), allowed);
        self.prefix = Some(length).filter(|it| layout::PREFIXES.contains(it));
        self
    }

    /// The default is [`Nat::One`], if it has public and private subnets.
    pub fn nat(mut self, nat: Nat) -> Self {
        self.nat = Some(nat);
        self
    }

    /// Adds the network.
    #[track_caller]
    pub fn build(self) -> Network {
        let scope = &self.scope;
        let vpc = Vpc::builder()
            .cidr_block(self.range.map(|it| it.to_string()))
            .enable_dns_hostnames(true)
            .tags(naming::tags(scope));
        let vpc = scope.add(MAIN, vpc);
        let mut internet_gateway = None;
        if self.tiers.contains(&Tier::Public) {
            let gateway = InternetGateway::builder().vpc_id(vpc.id());
            internet_gateway = Some(scope.add(MAIN, gateway.tags(naming::tags(scope))));
        }
        let default_group = scope.add(MAIN, DefaultSecurityGroup::builder().vpc_id(vpc.id()));
        warn_of_overwriting(
            scope,
            vpc.node(),
            default_group.node(),
            "default group's rules",
            None,
        );
        let nat_gateways = self.nat_gateways();
        let mut network = Network {
            scope: scope.clone(),
            default_security_group: default_group,
            internet_gateway,
            subnets: Vec::new(),
            nat_gateways: Vec::new(),
            reference: NetworkRef {
                scope: scope.clone(),
                vpc_id: vpc.id(),
                subnets: BTreeMap::new(),
                zones: Some(self.zones.len()),
                lacks_nat: nat_gateways == 0,
            },
            vpc,
        };
        let ranges = self.ranges();
        for &tier in &self.tiers {
            for (zone, range) in ranges.get(&tier).into_iter().flatten() {
                network.add_subnet(tier, zone, *range);
            }
            if tier == Tier::Public {
                network.add_nat_gateways(nat_gateways);
            }
            let own = network.subnets.iter().filter(|it| it.tier == tier);
            let ids = Expr::new(Vec::from_iter(own.map(ZoneSubnet::routed_id)));
            network.reference.subnets.insert(tier, ids);
        }
        network
    }

    #[track_caller]
    fn nat_gateways(&self) -> usize {
        let has_both = self
            .tiers
            .is_superset(&[Tier::Public, Tier::Private].into());
        match (self.nat, has_both) {
            (Some(Nat::None), _) | (None, false) => 0,
            (Some(Nat::One) | None, true) => 1,
            (Some(Nat::PerZone), true) => self.zones.len(),
            (Some(_), false) => {
                let message = "a NAT gateway needs public and private subnets";
                refuse(&self.scope, message, "add both to `tiers`, or drop `nat`");
                0
            }
        }
    }

    /// It is empty if they do not all fit.
    #[track_caller]
    fn ranges(&self) -> BTreeMap<Tier, Vec<(&Zone, Ipv4Net)>> {
        let Some(network) = self.range else {
            return BTreeMap::new();
        };
        let prefix = self.prefix.unwrap_or(layout::default_prefix(network));
        let of_tier = |&tier: &Tier| {
            let zones = self.zones.iter();
            let ranges =
                zones.map(|it| Ok((it, layout::subnet(network, prefix, it.letter, tier)?)));
            Ok((tier, ranges.collect::<Result<_, _>>()?))
        };
        reported(&self.scope, self.tiers.iter().map(of_tier).collect()).unwrap_or_default()
    }
}
