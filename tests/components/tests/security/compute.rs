//! Instances, containers, clusters and function URLs.

use iac_aws::{Ec2InstanceMetadataDefaults, Instance, LaunchTemplate};
use iac_core::prelude::*;

use crate::types::{EksCluster, FunctionUrl, Task};
use crate::{fires, passes, unknown};

#[test]
fn imdsv1_only_where_it_is_asked_for() {
    let instance = || Instance::builder().ami("ami-1").instance_type("t3.micro");
    fires(
        "imdsv1",
        "metadata_options",
        instance().metadata_options(|it| it.http_tokens("optional")),
    );
    fires(
        "imdsv1",
        "metadata_options",
        LaunchTemplate::builder().metadata_options(|it| it.http_tokens("optional")),
    );
    fires(
        "imdsv1",
        "http_tokens",
        Ec2InstanceMetadataDefaults::builder().http_tokens("optional"),
    );

    passes(instance().metadata_options(|it| it.http_endpoint("enabled")));
    passes(instance().metadata_options(|it| it.http_tokens("required")));
    passes(instance().metadata_options(|it| it.http_tokens(unknown::<String>())));
    passes(instance().metadata_options(|it| it.http_tokens("optional").http_endpoint("disabled")));
}

#[test]
fn privileged_containers() {
    let task = |privileged: Expr<bool>| {
        let containers = value!([{ "name": "web" }, { "name": "agent", "image": unknown::<String>(), "privileged": privileged }]);
        Task::builder().container_definitions(func::jsonencode(containers))
    };
    fires(
        "privileged-container",
        "container_definitions",
        task(true.into()),
    );
    passes(task(false.into()));
    passes(task(unknown::<bool>()));
}

#[test]
fn the_api_of_a_cluster_is_public_by_default() {
    let cluster = |network: Expr<Any>| EksCluster::builder().vpc_config(network);
    let ranges = |range: Expr<String>| cluster(value!({ "public_access_cidrs": [range] }));
    fires(
        "public-cluster-api",
        "vpc_config",
        cluster(value!({ "subnet_ids": ["subnet-1"] })),
    );
    fires(
        "public-cluster-api",
        "vpc_config",
        ranges("0.0.0.0/0".into()),
    );
    passes(ranges("192.0.2.0/24".into()));
    passes(ranges(unknown::<String>()));
    passes(cluster(value!({ "endpoint_public_access": false })));
    passes(cluster(
        value!({ "endpoint_public_access": unknown::<bool>() }),
    ));
}

#[test]
fn function_urls() {
    let url = FunctionUrl::builder;
    fires(
        "public-function-url",
        "authorization_type",
        url().authorization_type("NONE"),
    );
    passes(url().authorization_type("AWS_IAM"));
    passes(url().authorization_type(unknown::<String>()));
}
