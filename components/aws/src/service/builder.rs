//! Making a service with its task, roles and log group.

use iac_aws::ecs_service::{LoadBalancer, NetworkConfiguration};
use iac_aws::{
    CloudwatchLogGroupHandle, EcsCluster, EcsService, EcsTaskDefinition, EcsTaskDefinitionHandle,
};
use iac_core::prelude::*;

use super::balancer::{Certificate, Exposure};
use super::{Balancer, Container, Service, ServiceRef, size};
use crate::base::mistake::{refuse, unreachable};
use crate::base::{Architecture, MAIN, logs, naming};
use crate::iam::{Principal, Role, RoleRef, Statement};
use crate::network::{ANYWHERE, Firewall, FirewallRef, HTTPS, NetworkRef, Tier};

/// The settings of a [`Service`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct ServiceBuilder {
    scope: Scope,
    network: NetworkRef,
    tier: Tier,
    name: Option<Expr<String>>,
    cluster: Option<Expr<String>>,
    containers: Vec<Container>,
    /// CPU units and memory.
    size: (u32, u32),
    architecture: Architecture,
    count: Expr<Number>,
    exposure: Exposure,
}

impl ServiceBuilder {
    pub(super) fn new(scope: Scope, network: &NetworkRef) -> Self {
        Self {
            scope,
            network: network.clone(),
            tier: Tier::Private,
            name: None,
            cluster: None,
            containers: Vec::new(),
            size: size::SMALLEST,
            architecture: Architecture::default(),
            count: Expr::new(1),
            exposure: Exposure {
                is_public: false,
                certificate: None,
                health_path: "/".to_owned(),
            },
        }
    }

    /// Adds a container to each task. One must have a port.
    #[track_caller]
    pub fn container(mut self, container: Container) -> Self {
        for (message, remedy) in &container.mistakes {
            refuse(&self.scope, message, *remedy);
        }
        let mut others = self.containers.iter();
        if others.clone().any(|it| it.name == container.name) {
            let message = format!("two containers are named `{}`", container.name);
            refuse(&self.scope, message, "give one another name");
        } else if let Some(port) = container
            .port
            .filter(|&port| others.any(|it| it.port == Some(port)))
        {
            let message = format!("two containers listen on port {port}");
            refuse(
                &self.scope,
                message,
                "a task's containers share one address, so give one another port",
            );
        }
        self.containers.push(container);
        self
    }

    /// Its name in AWS. Without one it is named after its path, and keeps that name if it moves.
    pub fn name(mut self, name: impl IntoExpr<String>) -> Self {
        self.name = Some(name.into_expr());
        self
    }

    /// How many tasks run. The default is 1.
    pub fn count(mut self, tasks: impl IntoExpr<Number>) -> Self {
        self.count = tasks.into_expr();
        self
    }

    /// The CPU units of each task, of which a processor has 1024, and its memory in MB. The default
    /// is 256 and 512.
    #[track_caller]
    pub fn size(mut self, cpu: u32, memory: u32) -> Self {
        if let Some(remedy) = size::alternatives(cpu, memory) {
            let message = format!("Fargate has no task of {cpu} CPU units and {memory} MB");
            refuse(&self.scope, message, remedy);
        }
        self.size = (cpu, memory);
        self
    }

    /// What its images are built for. The default is x86-64.
    pub fn architecture(mut self, architecture: Architecture) -> Self {
        self.architecture = architecture;
        self
    }

    /// Where the tasks run. The default is private; in public subnets each gets a public address.
    pub fn tier(mut self, tier: Tier) -> Self {
        self.tier = tier;
        self
    }

    /// Runs it in the cluster with this ARN. By default it has its own.
    pub fn cluster(mut self, arn: impl IntoExpr<String>) -> Self {
        self.cluster = Some(arn.into_expr());
        self
    }

    /// Opens it to the internet, which replaces a deployed load balancer. Give it a
    /// [`certificate`](Self::certificate) too.
    pub fn public(mut self) -> Self {
        self.exposure.is_public = true;
        self
    }

    /// Serves HTTPS with ACM's certificate for `domain`, and redirects HTTP to that. Point the domain
    /// at `balancer.load_balancer.dns_name()` yourself.
    pub fn certificate(
        mut self,
        domain: impl IntoExpr<String>,
        arn: impl IntoExpr<String>,
    ) -> Self {
        self.exposure.certificate = Some(Certificate {
            domain: domain.into_expr(),
            arn: arn.into_expr(),
        });
        self
    }

    /// The path that a healthy task answers with 200. The default is `/`.
    #[track_caller]
    pub fn health_check(mut self, path: &str) -> Self {
        match path.starts_with('/') {
            true => self.exposure.health_path = path.to_owned(),
            false => refuse(
                &self.scope,
                format!("{path:?} is not a path"),
                "start it with `/`",
            ),
        }
        self
    }

    /// Adds the service.
    #[track_caller]
    pub fn build(self) -> Service {
        let scope = &self.scope;
        let (container, port) = self.receiver();
        self.check_way_out();
        let name = self.name.clone().unwrap_or_else(|| naming::name(scope));
        let logs = logs::under(scope, "/ecs");
        let (role, execution_role) = self.roles(&logs);
        let task_definition = self.task_definition(&name, &logs, &role, &execution_role);

        let firewall = Firewall::new(scope, "tasks", &self.network);
        let balancer = Balancer::new(scope, &self.network, self.tier, &self.exposure);
        let connections = [
            firewall.allow_to(ANYWHERE, HTTPS).scope,
            // It calls only the port that a task registers. When that changes, tasks run on both for a while.
            balancer.firewall.allow_to(&firewall, 1..=u16::MAX).scope,
        ];
        let mut cluster = None;
        if self.cluster.is_none() {
            let own = scope.add(MAIN, EcsCluster::builder().name(&name));
            // Another name would replace the service too, and helps nobody.
            own.ignore_changes(|it| it.name());
            cluster = Some(own);
        }
        let placement = NetworkConfiguration::builder()
            .subnets(self.network.subnet_ids(self.tier))
            .security_groups([firewall.id()])
            .assign_public_ip(self.tier == Tier::Public);
        let target = LoadBalancer::builder()
            .target_group_arn(balancer.target_group.arn())
            .container_name(container)
            .container_port(port);
        let service = EcsService::builder()
            .name(&name)
            .cluster(cluster.as_ref().map(|it| it.arn()).or(self.cluster.clone()))
            .task_definition(task_definition.arn())
            .launch_type("FARGATE")
            .desired_count(&self.count)
            .deployment_circuit_breaker(|it| it.enable(true).rollback(true))
            .put_network_configuration(placement)
            .put_load_balancer([target]);
        let service = scope.add(MAIN, service);
        service.depends_on(&balancer.http).depends_on(&connections);
        service.depends_on(&*role).depends_on(&*execution_role);
        if self.name.is_none() {
            service.ignore_changes(|it| it.name());
        }
        Service {
            reference: ServiceRef {
                scope: scope.clone(),
                role: RoleRef::clone(&role),
                tasks: FirewallRef::clone(&firewall),
                balancer: FirewallRef::clone(&balancer.firewall),
                port: Some(self.exposure.port()),
                is_public: self.exposure.is_public,
            },
            scope: scope.clone(),
            url: self.exposure.url(&balancer),
            service,
            cluster,
            task_definition,
            role,
            execution_role,
            logs,
            firewall,
            balancer,
        }
    }

    /// The container and the port that get the requests.
    #[track_caller]
    fn receiver(&self) -> (&str, u16) {
        let mut containers = self.containers.iter();
        let found = containers.find_map(|it| Some((it.name.as_str(), it.port?)));
        if found.is_none() {
            let remedy = "add one with `container(Container::new(name, image).port(8080))`";
            refuse(
                &self.scope,
                "the service has no container with a port",
                remedy,
            );
        }
        found.unwrap_or(("missing", 1))
    }

    #[track_caller]
    fn check_way_out(&self) {
        if self.network.is_cut_off(self.tier) {
            let message = format!(
                "tasks cannot pull their images from the {} subnets, which have no way out",
                self.tier.word()
            );
            let remedy = "use private subnets with a NAT gateway, or `tier(Tier::Public)`; \
                if the network has endpoints for ECR, S3 and logs, allow the code";
            unreachable(&self.scope, message, remedy);
        }
    }

    /// That of the code, and that of ECS.
    #[track_caller]
    fn roles(&self, logs: &CloudwatchLogGroupHandle) -> (Role, Role) {
        let tasks = Principal::service("ecs-tasks.amazonaws.com");
        let role = Role::new(&self.scope, "role", tasks.clone());
        let execution_role = Role::new(&self.scope, "execution", tasks);
        execution_role.permit([Statement::to_write_logs(&logs.arn())]);
        for container in &self.containers {
            role.permit(container.to_run.clone());
            execution_role.permit(container.to_start());
        }
        (role, execution_role)
    }

    #[track_caller]
    fn task_definition(
        &self,
        name: &Expr<String>,
        logs: &CloudwatchLogGroupHandle,
        role: &Role,
        execution_role: &Role,
    ) -> EcsTaskDefinitionHandle {
        let containers = Vec::from_iter(self.containers.iter().map(|it| it.definition(logs)));
        let architecture = match self.architecture {
            Architecture::X86_64 => "X86_64",
            Architecture::Arm64 => "ARM64",
        };
        let definition = EcsTaskDefinition::builder()
            .family(name)
            .requires_compatibilities(["FARGATE"])
            .network_mode("awsvpc")
            .cpu(self.size.0.to_string())
            .memory(self.size.1.to_string())
            .runtime_platform(|it| {
                it.operating_system_family("LINUX")
                    .cpu_architecture(architecture)
            })
            .task_role_arn(role.arn())
            .execution_role_arn(execution_role.arn())
            .container_definitions(func::jsonencode(containers))
            // A rollback needs the earlier revision to be active.
            .skip_destroy(true);
        let definition = self.scope.add(MAIN, definition);
        definition.ignore_changes(|it| it.family());
        definition
    }
}
