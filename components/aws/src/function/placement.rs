//! A function inside a network.

use iac_aws::LambdaFunctionHandle;
use iac_aws::lambda_function::VpcConfig;
use iac_core::prelude::*;

use super::{Function, FunctionBuilder};
use crate::base::mistake::{refuse, unreachable};
use crate::iam::{Condition, Operator, RoleRef, Statement};
use crate::network::sealed::Ends;
use crate::network::{ANYWHERE, Connection, End, Firewall, HTTPS, NetworkRef, Peer, Ports, Tier};

/// What Lambda needs to attach a function to subnets. AWS takes these only on `*`.
const ATTACHING: [&str; 6] = [
    "ec2:AssignPrivateIpAddresses",
    "ec2:CreateNetworkInterface",
    "ec2:DeleteNetworkInterface",
    "ec2:DescribeNetworkInterfaces",
    "ec2:DescribeSubnets",
    "ec2:UnassignPrivateIpAddresses",
];

#[derive(Debug)]
pub(super) struct Placement {
    network: NetworkRef,
    subnets: Expr<Vec<String>>,
}

impl FunctionBuilder {
    /// Runs it in a network, where it may call out on port 443 and reach what [`Function::allow_to`] names.
    #[track_caller]
    pub fn network(mut self, network: &NetworkRef, tier: Tier) -> Self {
        if tier == Tier::Public {
            let message =
                "a function gets no public address, so it has no way out of a public subnet";
            unreachable(&self.scope, message, "use `Tier::Private`");
        } else if network.is_cut_off(tier) {
            let message = format!(
                "the function cannot call AWS from the {} subnets, which have no way out",
                tier.word()
            );
            let remedy = "use private subnets with a NAT gateway; \
                if it calls only what is in the network or has an endpoint there, allow the code";
            unreachable(&self.scope, message, remedy);
        }
        self.placement = Some(Placement {
            network: network.clone(),
            subnets: network.subnet_ids(tier),
        });
        self
    }
}

impl Placement {
    #[track_caller]
    pub fn apply(self, scope: &Scope, function: &LambdaFunctionHandle, role: &RoleRef) -> Firewall {
        let firewall = Firewall::new(scope, "firewall", &self.network);
        firewall.allow_to(ANYWHERE, HTTPS);
        let config = VpcConfig::builder().subnet_ids(self.subnets);
        function.put_vpc_config(config.security_group_ids([firewall.id()]));
        // Calls that the function's own code makes have this key, and Lambda's do not.
        let by_lambda = Condition::new("lambda:SourceFunctionArn", Operator::Null, ["true"]);
        role.permit([Statement::allow(ATTACHING).on("*").when(by_lambda)]);
        firewall
    }
}

impl Function {
    /// Lets it reach `other`, as [`FirewallRef::allow_to`](crate::FirewallRef::allow_to) does.
    #[track_caller]
    pub fn allow_to(&self, other: &(impl Peer + ?Sized), ports: impl Into<Ports>) -> Connection {
        match self.as_source(&self.scope) {
            Some(End::Group(firewall)) => firewall.allow_to(other, ports),
            _ => Connection::empty(self.scope.clone()),
        }
    }
}

impl Ends for Function {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        if self.firewall.is_none() {
            let message = format!("the function `{}` is in no network", self.scope.path());
            refuse(scope, message, "call `network` on its builder");
        }
        self.firewall.as_ref()?.as_source(scope)
    }

    fn as_destination(&self, scope: &Scope, _: &Ports) -> Option<End> {
        let message = "a function listens on no port";
        refuse(
            scope,
            message,
            "use `grant_invoke`, or put it behind an `HttpApi`",
        );
        None
    }
}
