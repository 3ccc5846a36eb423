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
    /// Where its load balancer serves it, if the program made that.
    pub(super) port: Option<u16>,
    pub(super) is_public: bool,
}

impl ServiceRef {
    /// Lets its tasks reach `other`, as [`FirewallRef::allow_to`] does. Another service is reached
    /// through its load balancer, on port 443 if it has a certificate and otherwise on 80.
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
        if let Some(port) = self.port.filter(|it| !ports.has_tcp(*it)) {
            let message = format!("`{}` is served only on port {port}", self.scope.path());
            let remedy = "name that port of its load balancer, and not the container's";
            unreachable(scope, message, remedy);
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
