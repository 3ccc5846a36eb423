//! A VPC with its subnets, gateways and routes.

use std::collections::{BTreeMap, BTreeSet};

use iac_aws::{
    DefaultSecurityGroup, DefaultSecurityGroupHandle, Eip, EipHandle, InternetGateway,
    InternetGatewayHandle, NatGateway, NatGatewayHandle, Route, RouteHandle, RouteTable,
    RouteTableAssociation, RouteTableAssociationHandle, RouteTableHandle, Subnet, SubnetHandle,
    Vpc, VpcHandle,
};
use iac_core::prelude::*;
use ipnet::Ipv4Net;

use super::layout::{self, Tier, Zone};
use super::{ANYWHERE, NetworkRef};
use crate::base::mistake::{refuse, reported, within};
use crate::base::{MAIN, naming};

/// How many NAT gateways a [`Network`] has. AWS bills each by the hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nat {
    /// None, so the private subnets have no way out.
    None,
    /// One in the first zone that was named. If that zone fails, all lose their way out.
    One,
    /// One in each zone.
    PerZone,
}

/// A VPC with a subnet for each tier and zone.
///
/// ```
/// use iac_aws_components::{Nat, Network, Tier};
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("network");
/// let network = Network::builder(&stack, "main", "10.0.0.0/16")
///     .zones(["a", "b", "c"])
///     .nat(Nat::PerZone)
///     .build();
/// stack.output("database_subnets", network.subnet_ids(Tier::Isolated));
/// # stack.to_json()?;
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network {
    /// Holds all that it made.
    pub scope: Scope,
    /// The VPC.
    pub vpc: VpcHandle,
    /// The group that AWS gives whatever names none, emptied of its rules.
    pub default_security_group: DefaultSecurityGroupHandle,
    /// The gateway of the public subnets, if there are any.
    pub internet_gateway: Option<InternetGatewayHandle>,
    /// By tier, and then in the order of the zones.
    pub subnets: Vec<ZoneSubnet>,
    /// In the order of the zones.
    pub nat_gateways: Vec<ZoneNat>,
    reference: NetworkRef,
}

component!(Network => NetworkRef);

/// One subnet of a [`Network`], with a route table of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ZoneSubnet {
    /// Its tier.
    pub tier: Tier,
    /// Its zone's letter.
    pub zone: char,
    /// The subnet.
    pub subnet: SubnetHandle,
    /// Its route table.
    pub route_table: RouteTableHandle,
    /// Its way out, if it has one.
    pub route: Option<RouteHandle>,
    /// Joins the subnet to the table.
    pub association: RouteTableAssociationHandle,
}

impl ZoneSubnet {
    /// The subnet's id, once its route is in place.
    fn routed_id(&self) -> Expr<String> {
        self.association.subnet_id()
    }
}

/// One NAT gateway of a [`Network`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ZoneNat {
    /// Its zone's letter.
    pub zone: char,
    /// Its public address.
    pub address: EipHandle,
    /// The gateway.
    pub gateway: NatGatewayHandle,
}

impl Network {
    /// Starts one in `scope`, over a range such as `10.0.0.0/16`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>, range: &str) -> NetworkBuilder {
        let scope = scope.scope(id);
        NetworkBuilder {
            range: reported(&scope, layout::parse_network(range)),
            zones: Vec::from(['a', 'b'].map(|letter| Zone { letter, name: None })),
            tiers: Tier::ALL.into(),
            prefix: None,
            nat: None,
            scope,
        }
    }

    /// A VPC that exists. Name its subnets with [`NetworkRef::with_subnets`].
    #[track_caller]
    pub fn existing(
        scope: &Scope,
        id: impl AsRef<str>,
        vpc_id: impl IntoExpr<String>,
    ) -> NetworkRef {
        NetworkRef {
            scope: scope.scope(id),
            vpc_id: vpc_id.into_expr(),
            subnets: BTreeMap::new(),
            zones: None,
            lacks_nat: false,
        }
    }

    #[track_caller]
    fn add_subnet(&mut self, tier: Tier, zone: &Zone, range: Ipv4Net) {
        let scope = self.scope.scope(format!("{}_{}", tier.word(), zone.letter));
        let in_region = template!("{}{}", self.vpc.region(), zone.letter);
        let subnet = Subnet::builder()
            .vpc_id(self.vpc.id())
            .availability_zone(zone.name.as_ref().map_or(in_region, Expr::new))
            .cidr_block(range.to_string())
            .tags(naming::tags(&scope));
        let subnet = scope.add(MAIN, subnet);
        let route_table = RouteTable::builder().vpc_id(self.vpc.id());
        let route_table = scope.add(MAIN, route_table.tags(naming::tags(&scope)));
        let association = RouteTableAssociation::builder()
            .subnet_id(subnet.id())
            .route_table_id(route_table.id());
        let association = scope.add(MAIN, association);

        let out = Route::builder()
            .route_table_id(route_table.id())
            .destination_cidr_block(ANYWHERE);
        let own_nat = self.nat_gateways.iter().find(|it| it.zone == zone.letter);
        let nat = own_nat.or(self.nat_gateways.first());
        let route = match (tier, &self.internet_gateway, nat) {
            (Tier::Public, Some(gateway), _) => {
                Some(scope.add("out", out.gateway_id(gateway.id())))
            }
            (Tier::Private, _, Some(nat)) => {
                Some(scope.add("out", out.nat_gateway_id(nat.gateway.id())))
            }
            _ => None,
        };
        if let Some(route) = &route {
            association.depends_on(route);
        }
        self.subnets.push(ZoneSubnet {
            tier,
            zone: zone.letter,
            subnet,
            route_table,
            route,
            association,
        });
    }

    /// In the first `count` of the subnets so far, which are the public ones.
    #[track_caller]
    fn add_nat_gateways(&mut self, count: usize) {
        for public in self.subnets.iter().take(count) {
            let scope = self.scope.scope(format!("nat_{}", public.zone));
            let address = scope.add(
                MAIN,
                Eip::builder().domain("vpc").tags(naming::tags(&scope)),
            );
            let gateway = NatGateway::builder()
                .allocation_id(address.allocation_id())
                .subnet_id(public.routed_id())
                .tags(naming::tags(&scope));
            self.nat_gateways.push(ZoneNat {
                zone: public.zone,
                gateway: scope.add(MAIN, gateway),
                address,
            });
        }
    }
}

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
        let nat_gateways = self.nat_gateways();
        let mut network = Network {
            scope: scope.clone(),
            default_security_group: scope
                .add(MAIN, DefaultSecurityGroup::builder().vpc_id(vpc.id())),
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
