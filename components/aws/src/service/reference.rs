//! A service as a grantee, and as an end of connections.

use iac_core::prelude::*;

use crate::base::mistake::unreachable;
use crate::iam::{Grantee, RoleRef};
use crate::network::sealed::Ends;
use crate::network::{ANYWHERE, Connection, End, FirewallRef, Peer, Ports};

/// A service that the program made, or one that [exists](crate::Service::existing).
#[derive(Clone, Debug)]
pub struct ServiceRef {
    pub(super) scope: Scope,
    pub(super) role: RoleRef,
    pub(super) tasks: FirewallRef,
    pub(super) balancer: FirewallRef,
    /// Those of its load balancer, if the program made that.
    pub(super) ports: Option<&'static [u16]>,
    pub(super) is_public: bool,
}

impl ServiceRef {
    /// Lets its tasks reach `other`, as [`FirewallRef::allow_to`] does. Another service is reached
    /// through its load balancer, on port 80 or 443.
    #[track_caller]
    pub fn allow_to(&self, other: &(impl Peer + ?Sized), ports: impl Into<Ports>) -> Connection {
        self.tasks.allow_to(other, ports)
    }

    /// Lets `other` reach its load balancer.
    #[track_caller]
    pub fn allow_from(&self, other: &(impl Peer + ?Sized), ports: impl Into<Ports>) -> Connection {
        let ports = ports.into();
        self.check_listens(&self.scope, &ports);
        self.balancer.allow_from(other, ports)
    }

    #[track_caller]
    fn check_listens(&self, scope: &Scope, ports: &Ports) {
        if let Some(own) = self
            .ports
            .filter(|own| !own.iter().any(|it| ports.has_tcp(*it)))
        {
            let own = Vec::from_iter(own.iter().map(u16::to_string)).join(" and ");
            let message = format!(
                "the load balancer of `{}` listens only on {own}",
                self.scope.path()
            );
            unreachable(scope, message, "name its port, and not the container's");
        }
    }
}

impl Grantee for ServiceRef {
    fn acting_role(&self) -> &RoleRef {
        &self.role
    }
}

impl Ends for ServiceRef {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        self.tasks.as_source(scope)
    }

    fn as_destination(&self, scope: &Scope, ports: &Ports) -> Option<End> {
        self.check_listens(scope, ports);
        match self.is_public {
            // Traffic goes to its public addresses, which no group stands for.
            true => ANYWHERE.as_source(scope),
            false => self.balancer.as_source(scope),
        }
    }
}
