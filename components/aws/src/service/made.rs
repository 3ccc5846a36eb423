//! A service, and the handles of what it is made of.

use iac_aws::{
    CloudwatchLogGroupHandle, EcsClusterHandle, EcsServiceHandle, EcsTaskDefinitionHandle,
};
use iac_core::prelude::*;

use super::{Balancer, ServiceBuilder, ServiceRef};
use crate::iam::{Grantee, Role, RoleRef};
use crate::network::sealed::Ends;
use crate::network::{End, Firewall, NetworkRef, Ports};

/// Containers on Fargate behind a load balancer. A deployment whose tasks fail is rolled back.
///
/// It is internal unless it is made [`public`](ServiceBuilder::public), and then only what is
/// allowed to can reach it. Its tasks may call out on port 443, and reach what `allow_to` names.
///
/// ```
/// use iac_aws_components::{Container, Network, Secret, Service};
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("shop");
/// let network = Network::builder(&stack, "network", "10.0.0.0/16").build();
/// let token = Secret::builder(&stack, "token").generated(40).build();
///
/// let container = Container::new("web", "example/web:1.4").port(8080).secret("TOKEN", &token);
/// let web = Service::builder(&stack, "web", &network).container(container).count(2).build();
/// web.allow_from("10.0.0.0/16", 80);
/// stack.output("url", web.url());
/// # stack.to_json()?;
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Service {
    /// Holds all that it made.
    pub scope: Scope,
    /// The service.
    pub service: EcsServiceHandle,
    /// Its own cluster, unless it was [given one](ServiceBuilder::cluster).
    pub cluster: Option<EcsClusterHandle>,
    /// What each task runs.
    pub task_definition: EcsTaskDefinitionHandle,
    /// The role of the containers' code, which gets the grants.
    pub role: Role,
    /// The role with which ECS pulls images, gets secrets and writes logs.
    pub execution_role: Role,
    /// The containers' log group, which keeps 90 days.
    pub logs: CloudwatchLogGroupHandle,
    /// The security group of the tasks.
    pub firewall: Firewall,
    /// The load balancer.
    pub balancer: Balancer,
    pub(super) url: Expr<String>,
    pub(super) reference: ServiceRef,
}

component!(Service => ServiceRef);

impl Service {
    /// Starts one in `scope`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>, network: &NetworkRef) -> ServiceBuilder {
        ServiceBuilder::new(scope.scope(id), network)
    }

    /// A service that exists, by the name of its task role and the ids of two security groups: that
    /// of its tasks, and that of its load balancer.
    #[track_caller]
    pub fn existing(
        scope: &Scope,
        id: impl AsRef<str>,
        role_name: impl IntoExpr<String>,
        tasks_group_id: impl IntoExpr<String>,
        balancer_group_id: impl IntoExpr<String>,
    ) -> ServiceRef {
        let scope = scope.scope(id);
        ServiceRef {
            role: Role::existing(&scope, "role", role_name),
            tasks: Firewall::existing(&scope, "tasks", tasks_group_id),
            balancer: Firewall::existing(&scope, "balancer", balancer_group_id),
            port: None,
            is_public: false,
            scope,
        }
    }

    /// Where it answers: at its certificate's domain, or else at its load balancer.
    pub fn url(&self) -> Expr<String> {
        self.url.clone()
    }
}

impl Grantee for Service {
    fn acting_role(&self) -> &RoleRef {
        &self.role
    }
}

impl Ends for Service {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        self.reference.as_source(scope)
    }

    fn as_destination(&self, scope: &Scope, ports: &Ports) -> Option<End> {
        self.reference.as_destination(scope, ports)
    }
}
