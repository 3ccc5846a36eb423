//! Security groups, and the rules between them.

use std::collections::BTreeMap;

use iac_aws::{
    SecurityGroup, SecurityGroupHandle, VpcSecurityGroupEgressRule,
    VpcSecurityGroupEgressRuleHandle, VpcSecurityGroupIngressRule,
    VpcSecurityGroupIngressRuleHandle, data,
};
use iac_core::prelude::*;

use super::identity::{self, Identity};
use super::{ANYWHERE, End, NetworkRef, Peer, Ports, sealed};
use crate::base::mistake::{refuse, unreachable};
use crate::base::{MAIN, Shared, naming};

/// A security group that lets nothing in or out until it is told to.
///
/// ```
/// use iac_aws_components::{Firewall, Network};
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("main");
/// let network = Network::builder(&stack, "network", "10.0.0.0/16").build();
/// let database = Firewall::new(&stack, "database", &network);
/// Firewall::new(&stack, "workers", &network).allow_to(&database, 5432);
/// database.allow_from("10.8.0.0/24", 5432);
/// assert!(stack.to_hcl()?.contains("workers_to_database_5432_in"));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Firewall {
    /// Holds all that it made.
    pub scope: Scope,
    /// The group. Do not give it `ingress` or `egress`, which would remove the other rules.
    pub group: SecurityGroupHandle,
    reference: FirewallRef,
}

component!(Firewall => FirewallRef);

impl Firewall {
    /// Adds one in `network`.
    #[track_caller]
    pub fn new(scope: &Scope, id: impl AsRef<str>, network: &NetworkRef) -> Self {
        let scope = scope.scope(id);
        let group = SecurityGroup::builder()
            .name_prefix(naming::prefix(&scope))
            .vpc_id(network.vpc_id())
            .tags(naming::tags(&scope));
        let group = scope.add(MAIN, group);
        group.ignore_changes(|it| it.name_prefix());
        // AWS deletes no group that is in use, and this has its users let go of it first.
        group.create_before_destroy();
        let mut reference =
            FirewallRef::new(scope.clone(), Identity::Scope(group.node()), group.id());
        reference.network = network.zones.map(|_| network.scope.path());
        Self {
            reference,
            scope,
            group,
        }
    }

    /// Looks up the security group with this id.
    #[track_caller]
    pub fn existing(
        scope: &Scope,
        id: impl AsRef<str>,
        group_id: impl IntoExpr<String>,
    ) -> FirewallRef {
        let scope = scope.scope(id);
        let group = scope.add(MAIN, data::SecurityGroup::builder().id(group_id));
        FirewallRef::new(scope, Identity::Scope(group.node()), group.id())
    }
}

/// The rules that let one end reach another. Replies need none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Connection {
    /// Holds the rules. Its id names the other end, and follows that end's `moved_from`.
    pub scope: Scope,
    /// The rule of the group that traffic leaves, unless it comes from a range.
    pub egress: Option<VpcSecurityGroupEgressRuleHandle>,
    /// The rule of the group that it enters, unless it goes to a range.
    pub ingress: Option<VpcSecurityGroupIngressRuleHandle>,
}

/// A security group that the program made, or one that [exists](Firewall::existing).
#[derive(Clone, Debug)]
pub struct FirewallRef {
    scope: Scope,
    identity: Identity,
    id: Expr<String>,
    /// The path of its network, if the program made that.
    network: Option<String>,
    /// Those in its scope, by their ends and ports. AWS refuses a rule that it has already.
    connections: Shared<BTreeMap<[String; 3], Connection>>,
}

impl FirewallRef {
    pub(super) fn new(scope: Scope, identity: Identity, id: Expr<String>) -> Self {
        Self {
            scope,
            identity,
            id,
            network: None,
            connections: Shared::default(),
        }
    }

    /// The scope that it and its rules are in, as for `moved_from`.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The id of the group.
    pub fn id(&self) -> Expr<String> {
        self.id.clone()
    }

    /// Lets this reach `other`. The rules of both ends are in this one's stack, so call it on
    /// the end that is deployed later.
    #[track_caller]
    pub fn allow_to(&self, other: &(impl Peer + ?Sized), ports: impl Into<Ports>) -> Connection {
        let ports = ports.into();
        self.connect(other.as_destination(&self.scope, &ports), true, &ports)
    }

    /// Lets `other` reach this. The rules of both ends are in this one's stack.
    #[track_caller]
    pub fn allow_from(&self, other: &(impl Peer + ?Sized), ports: impl Into<Ports>) -> Connection {
        self.connect(other.as_source(&self.scope), false, &ports.into())
    }

    #[track_caller]
    fn connect(&self, other: Option<End>, is_outward: bool, ports: &Ports) -> Connection {
        let Some(other) = other else {
            return Connection::empty(self.scope.clone());
        };
        if ports.numbers.is_empty() {
            let message = format!("there are no ports in {:?}", ports.numbers);
            refuse(&self.scope, message, "give the lower one first");
        }
        let own = End::Group(self.clone());
        let (word, source, destination) = match is_outward {
            true => ("to", &own, &other),
            false => ("from", &other, &own),
        };
        let key = [source.path(), destination.path(), ports.id()];
        if let Some(same) = self.connections.lock().get(&key) {
            return same.clone();
        }
        if let End::Group(group) = &other
            && let Some(same) = group.connections.lock().get(&key)
        {
            let message = format!("`{}` allows this already", same.scope.path());
            refuse(
                &self.scope,
                message,
                "keep either `allow_to` or `allow_from`",
            );
        }
        self.check_same_network(&other);
        let ports_id = ports.id();
        let id_of = move |name: &str| format!("{word}_{name}_{ports_id}");
        let id = id_of(&match &other {
            End::Range(range) if range == ANYWHERE => "anywhere".to_owned(),
            End::Range(range) => naming::words(range),
            End::Group(_) => identity::name(&own.path(), &other.path()),
        });
        if (self.connections.lock().values()).any(|it| it.scope.id() == id) {
            let message = format!(
                "`{}` and another end would share the id `{id}`",
                other.path()
            );
            refuse(&self.scope, message, "give one of the two ends another id");
            return Connection::empty(self.scope.clone());
        }
        let scope = self.scope.scope(id);
        if let End::Group(group) = &other {
            self.identity.follow_moves(&group.identity, &scope, id_of);
        }
        let connection = Connection::new(scope, source, destination, ports);
        self.connections.lock().insert(key, connection.clone());
        connection
    }

    #[track_caller]
    fn check_same_network(&self, other: &End) {
        if let End::Group(group) = other
            && let (Some(own), Some(other)) = (&self.network, &group.network)
            && own != other
        {
            let message = format!("one end is in the network `{own}`, and the other in `{other}`");
            let remedy = "put both in one; if the two are peered, allow the code";
            unreachable(&self.scope, message, remedy);
        }
    }
}

impl Connection {
    /// For one that was reported as a mistake.
    pub(crate) fn empty(scope: Scope) -> Self {
        Self {
            scope,
            egress: None,
            ingress: None,
        }
    }

    #[track_caller]
    fn new(scope: Scope, source: &End, destination: &End, ports: &Ports) -> Self {
        // The provider's two types of rule have the same arguments and no common trait.
        macro_rules! rule {
            ($rule:ty, $id:literal, $group:expr, $other:expr) => {
                match $group.group_id() {
                    None => None,
                    Some(group) => Some(
                        scope.add(
                            $id,
                            <$rule>::builder()
                                .security_group_id(group)
                                .referenced_security_group_id($other.group_id())
                                .cidr_ipv4($other.range())
                                .ip_protocol(ports.protocol)
                                .from_port(ports.numbers.start())
                                .to_port(ports.numbers.end()),
                        ),
                    ),
                }
            };
        }
        Self {
            egress: rule!(VpcSecurityGroupEgressRule, "out", source, destination),
            ingress: rule!(VpcSecurityGroupIngressRule, "in", destination, source),
            scope,
        }
    }
}

impl End {
    fn path(&self) -> String {
        match self {
            Self::Group(group) => group.identity.path(),
            Self::Range(range) => range.clone(),
        }
    }

    fn group_id(&self) -> Option<Expr<String>> {
        match self {
            Self::Group(group) => Some(group.id()),
            Self::Range(_) => None,
        }
    }

    fn range(&self) -> Option<String> {
        matches!(self, Self::Range(_)).then(|| self.path())
    }
}

impl sealed::Ends for FirewallRef {
    fn as_source(&self, _: &Scope) -> Option<End> {
        Some(End::Group(self.clone()))
    }
}

impl sealed::Ends for Firewall {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        self.reference.as_source(scope)
    }
}
