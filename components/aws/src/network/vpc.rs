//! A VPC with its subnets, gateways and routes.

use std::collections::BTreeMap;

use iac_aws::{
    DefaultSecurityGroupHandle, Eip, EipHandle, InternetGatewayHandle, NatGateway,
    NatGatewayHandle, Route, RouteHandle, RouteTable, RouteTableAssociation,
    RouteTableAssociationHandle, RouteTableHandle, Subnet, SubnetHandle, VpcHandle,
};
use iac_core::prelude::*;
use ipnet::Ipv4Net;

use super::layout::{Tier, Zone};
use super::{ANYWHERE, NetworkBuilder, NetworkRef};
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
    pub(super) reference: NetworkRef,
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
    pub(super) fn routed_id(&self) -> Expr<String> {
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
        NetworkBuilder::new(scope.scope(id), range)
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
    pub(super) fn add_subnet(&mut self, tier: Tier, zone: &Zone, range: Ipv4Net) {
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
    pub(super) fn add_nat_gateways(&mut self, count: usize) {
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
