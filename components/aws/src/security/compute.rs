//! Instances, containers, clusters and functions that are easy to reach or to break out of.

use iac_core::Known;

use super::probe::{Check, Probe, when};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "imdsv1",
        remedy: "set `http_tokens` to `required`",
        probes: &[
            Probe {
                places: &[
                    ("aws_instance", "metadata_options"),
                    ("aws_launch_configuration", "metadata_options"),
                    ("aws_launch_template", "metadata_options"),
                ],
                test: |it| {
                    let options = it.value.items();
                    options
                        .iter()
                        .find_map(|it| tokens_optional(|name| it.get(name)))
                },
            },
            Probe {
                places: &[("aws_ec2_instance_metadata_defaults", "http_tokens")],
                test: |it| tokens_optional(|name| it.get(name)),
            },
        ],
    },
    Check {
        code: "privileged-container",
        remedy: "drop `privileged`, and add what it needs under `linuxParameters.capabilities`",
        probes: &[Probe {
            places: &[("aws_ecs_task_definition", "container_definitions")],
            test: |it| {
                let is_privileged = containers(it)
                    .iter()
                    .any(|it| it.get("privileged").is_true());
                when(
                    is_privileged,
                    "a privileged container has root access to its host",
                )
            },
        }],
    },
    Check {
        code: "public-cluster-api",
        remedy: "set `public_access_cidrs` to your own ranges, or `endpoint_public_access` to `false`",
        probes: &[Probe {
            places: &[("aws_eks_cluster", "vpc_config")],
            test: public_cluster_api,
        }],
    },
    Check {
        code: "public-function-url",
        remedy: "set `authorization_type` to `AWS_IAM`, unless the function is meant for the public",
        probes: &[Probe {
            places: &[("aws_lambda_function_url", "authorization_type")],
            test: |it| {
                when(
                    it.value.is_one_of(&["NONE"]),
                    "anyone who has the URL may invoke the function",
                )
            },
        }],
    },
];

/// Those of a task definition's `container_definitions`.
pub(super) fn containers(subject: &Subject) -> Vec<Known> {
    subject
        .value
        .document()
        .map_or_else(Vec::new, |it| it.items())
}

/// When unset, `http_tokens` comes from the account or the image, which often require them.
fn tokens_optional(option: impl Fn(&str) -> Known) -> Option<String> {
    let endpoint = option("http_endpoint");
    let is_served = endpoint.is_unset() || endpoint.is_one_of(&["enabled", "no-preference"]);
    when(
        is_served && option("http_tokens").is_one_of(&["optional"]),
        "IMDSv1 gives the instance's credentials to any request that it can be made to send",
    )
}

fn public_cluster_api(subject: &Subject) -> Option<String> {
    let is_public = |network: &Known| {
        let (switch, ranges) = (
            network.get("endpoint_public_access"),
            network.get("public_access_cidrs"),
        );
        (switch.is_true() || switch.is_unset())
            && (ranges.has_whole_internet() || subject.defaults(&ranges))
    };
    when(
        subject.value.items().iter().any(is_public),
        "the Kubernetes API is open to the whole internet",
    )
}
