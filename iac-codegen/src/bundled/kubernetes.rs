use super::Table;

/// The features are the API's groups, as for the kinds under `api`.
pub(super) const FEATURES: Table = Table(
    "
    -: annotations env labels manifest resource resources server_version

    admissionregistration: mutating_webhook validating_admission validating_webhook
    apiregistration: api_service
    apps: daemon_set daemonset deployment stateful_set
    autoscaling: horizontal_pod_autoscaler
    batch: cron_job job
    certificates: certificate_signing_request
    core: all_namespaces config_map default_service_account endpoints limit_range namespace
    core: node_taint nodes persistent_volume pod replication_controller resource_quota secret
    core: service token_request
    discovery: endpoint_slice
    networking: ingress network_policy
    node: runtime_class
    policy: pod_disruption_budget
    rbac: cluster_role role
    scheduling: priority_class
    storage: csi_driver storage_class
    ",
);
