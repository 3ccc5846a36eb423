//! Plain HTTP and old versions of TLS.

use iac_core::prelude::*;

use crate::types::{
    Alb, AlbListener, ApiDomain, Distribution, Lb, LbBuilder, Listener, ListenerBuilder,
    SearchDomain,
};
use crate::{finds, finds_nothing, fires, fires_by_default, passes, stack, unknown};

fn acting(action: &str) -> ListenerBuilder {
    Listener::builder().default_action(value!([{ "type": action }]))
}

fn behind(balancer: LbBuilder, listener: ListenerBuilder) -> Stack {
    let stack = stack();
    let balancer = stack.add("balancer", balancer);
    stack.add("listener", listener.load_balancer_arn(balancer.arn()));
    stack
}

#[test]
fn a_listener_that_forwards_http_from_the_internet() {
    let http = || acting("forward").protocol("HTTP");
    finds(&behind(Lb::builder(), http()), "plain-http", "protocol");
    finds(
        &behind(Lb::builder().internal(false), acting("forward")),
        "plain-http",
        "add",
    );

    finds_nothing(&behind(Lb::builder().internal(true), http()));
    finds_nothing(&behind(Lb::builder().internal(unknown::<bool>()), http()));
    finds_nothing(&behind(Lb::builder(), acting("redirect").protocol("HTTP")));
    finds_nothing(&behind(
        Lb::builder(),
        acting("forward").certificate_arn(unknown::<String>()),
    ));
    finds_nothing(&behind(
        Lb::builder().load_balancer_type("gateway"),
        acting("forward"),
    ));
    passes(http().load_balancer_arn(unknown::<String>()));
}

#[test]
fn the_other_names_of_balancer_and_listener() {
    let stack = stack();
    let balancer = stack.add("balancer", Alb::builder().internal(false));
    let listener = AlbListener::builder()
        .load_balancer_arn(balancer.arn())
        .protocol("HTTP");
    stack.add(
        "listener",
        listener.default_action(value!({ "type": "forward" })),
    );
    finds(&stack, "plain-http", "protocol");
}

#[test]
fn a_distribution_that_serves_http() {
    let behavior = |policy: &str| value!({ "viewer_protocol_policy": policy });
    let distribution = |policy| Distribution::builder().default_cache_behavior(behavior(policy));
    fires(
        "plain-http",
        "default_cache_behavior",
        distribution("allow-all"),
    );
    let ordered = value!([behavior("https-only"), behavior("allow-all")]);
    fires(
        "plain-http",
        "ordered_cache_behavior",
        distribution("https-only").ordered_cache_behavior(ordered),
    );
    passes(distribution("redirect-to-https"));
}

#[test]
fn the_tls_policy_of_a_listener() {
    let https = || Listener::builder().protocol("HTTPS");
    for name in ["2016-08", "TLS-1-1-2017-01", "TLS13-1-0-2021-06"] {
        fires(
            "weak-tls",
            "ssl_policy",
            https().ssl_policy(format!("ELBSecurityPolicy-{name}")),
        );
    }
    fires_by_default("weak-tls", https());
    for name in [
        "TLS13-1-2-2021-06",
        "TLS13-1-3-2021-06",
        "FS-1-2-Res-2020-10",
    ] {
        passes(https().ssl_policy(format!("ELBSecurityPolicy-{name}")));
    }
    passes(https().ssl_policy(unknown::<String>()));
    passes(Listener::builder().protocol("TCP"));
}

#[test]
fn the_tls_policy_of_other_services() {
    let distribution =
        |certificate: Expr<Any>| Distribution::builder().viewer_certificate(certificate);
    let version = |name: &str| distribution(value!({ "minimum_protocol_version": name }));
    fires("weak-tls", "viewer_certificate", version("TLSv1.1_2016"));
    fires(
        "weak-tls",
        "viewer_certificate",
        distribution(value!({ "acm_certificate_arn": unknown::<String>() })),
    );
    passes(version("TLSv1.2_2021"));
    passes(distribution(
        value!({ "cloudfront_default_certificate": true }),
    ));
    passes(distribution(unknown::<Any>()));

    fires(
        "weak-tls",
        "security_policy",
        ApiDomain::builder().security_policy("TLS_1_0"),
    );
    passes(ApiDomain::builder().security_policy("TLS_1_2"));

    let domain = |policy: &str| {
        let domain = SearchDomain::builder().encrypt_at_rest(value!({ "enabled": true }));
        domain.domain_endpoint_options(value!({ "tls_security_policy": policy }))
    };
    fires(
        "weak-tls",
        "domain_endpoint_options",
        domain("Policy-Min-TLS-1-0-2019-07"),
    );
    passes(domain("Policy-Min-TLS-1-2-2019-07"));
}
