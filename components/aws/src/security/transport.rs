//! Traffic that others can read on its way.

use iac_core::Known;

use super::probe::{Check, Probe, when};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "plain-http",
        remedy: "serve HTTPS, and redirect HTTP to it",
        probes: &[
            Probe {
                places: &[
                    ("aws_alb_listener", "protocol"),
                    ("aws_lb_listener", "protocol"),
                ],
                test: plain_listener,
            },
            Probe {
                places: &[
                    ("aws_cloudfront_distribution", "default_cache_behavior"),
                    ("aws_cloudfront_distribution", "ordered_cache_behavior"),
                ],
                test: |it| {
                    let policies = it.value.all(&["viewer_protocol_policy"]);
                    let is_plain = policies.iter().any(|it| it.is_one_of(&["allow-all"]));
                    when(
                        is_plain,
                        "`viewer_protocol_policy` lets viewers use plain HTTP",
                    )
                },
            },
        ],
    },
    Check {
        code: "weak-tls",
        remedy: "choose a policy that starts at TLS 1.2, such as a listener's \
                 `ELBSecurityPolicy-TLS13-1-2-2021-06` or CloudFront's `TLSv1.2_2021`",
        probes: &[
            Probe {
                places: &[
                    ("aws_alb_listener", "ssl_policy"),
                    ("aws_lb_listener", "ssl_policy"),
                ],
                test: weak_listener,
            },
            Probe {
                places: &[("aws_cloudfront_distribution", "viewer_certificate")],
                test: weak_distribution,
            },
            Probe {
                places: &[("aws_api_gateway_domain_name", "security_policy")],
                test: |it| when(it.value.is_one_of(&["TLS_1_0"]), OLD_TLS),
            },
            Probe {
                places: &[
                    ("aws_elasticsearch_domain", "domain_endpoint_options"),
                    ("aws_opensearch_domain", "domain_endpoint_options"),
                ],
                test: |it| {
                    let policies = it.value.all(&["tls_security_policy"]);
                    when(
                        policies.iter().any(|it| it.has_text(names_old_tls)),
                        OLD_TLS,
                    )
                },
            },
        ],
    },
];

const OLD_TLS: &str = "the policy accepts versions of TLS before 1.2";
const OLD_TLS_BY_DEFAULT: &str = "the default policy accepts versions of TLS before 1.2";

/// Those that start at TLS 1.0 without saying so.
const OLD_LISTENER_POLICIES: &[&str] = &[
    "ELBSecurityPolicy-2015-05",
    "ELBSecurityPolicy-2016-08",
    "ELBSecurityPolicy-FS-2018-06",
];

const OLD_VIEWER_PROTOCOLS: &[&str] = &["SSLv3", "TLSv1", "TLSv1_2016", "TLSv1.1_2016"];

fn names_old_tls(policy: &str) -> bool {
    policy.contains("-1-0-") || policy.contains("-1-1-")
}

fn plain_listener(subject: &Subject) -> Option<String> {
    let actions = subject.get("default_action").all(&["type"]);
    let is_http = subject.value.is_one_of(&["HTTP"])
        || subject.defaults(&subject.value) && subject.lacks_all(&["certificate_arn"]);
    if !is_http || !actions.iter().any(|it| it.is_one_of(&["forward"])) {
        return None;
    }
    let is_public = |balancer: &Known| {
        let (internal, kind) = (balancer.get("internal"), balancer.get("load_balancer_type"));
        (internal.is_unset() || internal.is_false())
            && (kind.is_unset() || kind.is_one_of(&["application"]))
    };
    let balancers = subject
        .get("load_balancer_arn")
        .referent(&["aws_alb", "aws_lb"]);
    when(
        !balancers.is_empty() && balancers.iter().all(is_public),
        "the listener forwards plain HTTP from the internet",
    )
}

fn weak_listener(subject: &Subject) -> Option<String> {
    let policy = &subject.value;
    if !subject.get("protocol").is_one_of(&["HTTPS", "TLS"]) {
        return None;
    }
    when(
        policy.is_one_of(OLD_LISTENER_POLICIES) || policy.has_text(names_old_tls),
        OLD_TLS,
    )
    .or_else(|| when(subject.defaults(policy), OLD_TLS_BY_DEFAULT))
}

fn weak_distribution(subject: &Subject) -> Option<String> {
    // CloudFront's own certificate leaves no choice of version.
    let is_own = |it: &Known| subject.is_off(&it.get("cloudfront_default_certificate"));
    let certificate = subject.value.items().into_iter().find(is_own)?;
    let version = certificate.get("minimum_protocol_version");
    when(version.is_one_of(OLD_VIEWER_PROTOCOLS), OLD_TLS)
        .or_else(|| when(subject.defaults(&version), OLD_TLS_BY_DEFAULT))
}
