//! A service's load balancer.

use iac_aws::lb_listener::DefaultAction;
use iac_aws::lb_target_group::HealthCheck;
use iac_aws::{Lb, LbHandle, LbListener, LbListenerHandle, LbTargetGroup, LbTargetGroupHandle};
use iac_core::prelude::*;

use crate::base::mistake::refuse;
use crate::base::{MAIN, naming};
use crate::network::{ANYWHERE, Firewall, HTTPS, NetworkRef, Tier};

const HTTP: u16 = 80;
/// TLS 1.2 and 1.3.
const TLS_POLICY: &str = "ELBSecurityPolicy-TLS13-1-2-2021-06";

/// Who can reach a service, and how.
#[derive(Debug)]
pub(super) struct Exposure {
    pub is_public: bool,
    pub certificate: Option<Certificate>,
    pub health_path: String,
}

#[derive(Debug)]
pub(super) struct Certificate {
    pub domain: Expr<String>,
    pub arn: Expr<String>,
}

impl Exposure {
    /// The one on which requests reach the tasks.
    pub fn port(&self) -> u16 {
        self.certificate.as_ref().map_or(HTTP, |_| HTTPS)
    }

    pub fn url(&self, balancer: &Balancer) -> Expr<String> {
        match &self.certificate {
            Some(certificate) => template!("https://{}", certificate.domain),
            None => template!("http://{}", balancer.load_balancer.dns_name()),
        }
    }
}

/// The application load balancer of a [`Service`](crate::Service).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Balancer {
    /// The load balancer.
    pub load_balancer: LbHandle,
    /// Its security group.
    pub firewall: Firewall,
    /// The tasks, and their health check.
    pub target_group: LbTargetGroupHandle,
    /// The listener on port 80. With a certificate, it sends callers on to 443.
    pub http: LbListenerHandle,
    /// The listener on port 443, if there is a certificate.
    pub https: Option<LbListenerHandle>,
}

impl Balancer {
    /// An internal one is in the `tier` of the tasks.
    #[track_caller]
    pub(super) fn new(
        scope: &Scope,
        network: &NetworkRef,
        tier: Tier,
        exposure: &Exposure,
    ) -> Self {
        if network.zones == Some(1) {
            let message = "a load balancer needs two zones, and the network has one";
            refuse(scope, message, "add another to its `zones`");
        }
        let firewall = Firewall::new(scope, "balancer", network);
        if exposure.is_public {
            firewall.allow_from(ANYWHERE, HTTP);
            firewall.allow_from(ANYWHERE, exposure.port());
        }
        let load_balancer = Lb::builder()
            .load_balancer_type("application")
            .internal(!exposure.is_public)
            .subnets(network.subnet_ids(if exposure.is_public {
                Tier::Public
            } else {
                tier
            }))
            .security_groups([firewall.id()])
            .drop_invalid_header_fields(true)
            .tags(naming::tags(scope));
        let load_balancer = scope.add(MAIN, load_balancer);

        // Each task is registered with its own port, so this one need not follow the container's.
        let target_group = LbTargetGroup::builder()
            .vpc_id(network.vpc_id())
            .target_type("ip")
            .protocol("HTTP")
            .port(HTTP)
            .deregistration_delay("30")
            .put_health_check(HealthCheck::builder().path(&exposure.health_path))
            .tags(naming::tags(scope));
        let target_group = scope.add(MAIN, target_group);
        // AWS deletes no group that a listener uses.
        target_group.create_before_destroy();

        // Each port keeps its listener when a certificate comes or goes.
        let on = LbListener::builder().load_balancer_arn(load_balancer.arn());
        let forward = DefaultAction::builder().r#type("forward");
        let mut action = forward.target_group_arn(target_group.arn());
        let mut https = None;
        if let Some(certificate) = &exposure.certificate {
            let secure = (on.clone().port(HTTPS).protocol("HTTPS"))
                .ssl_policy(TLS_POLICY)
                .certificate_arn(&certificate.arn);
            https = Some(scope.add("https", secure.put_default_action([action])));
            action = DefaultAction::builder()
                .r#type("redirect")
                .redirect(|it| it.protocol("HTTPS").port("443").status_code("HTTP_301"));
        }
        let plain = on.port(HTTP).protocol("HTTP");
        let http = scope.add("http", plain.put_default_action([action]));
        if let Some(https) = &https {
            http.depends_on(https);
        }
        Self {
            load_balancer,
            firewall,
            target_group,
            http,
            https,
        }
    }
}
