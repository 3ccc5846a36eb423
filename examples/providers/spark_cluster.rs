//! Two HDInsight Spark clusters, which between them use every block of
//! `azurerm_hdinsight_spark_cluster`. Needs iac-azurerm with the feature hdinsight.

use iac_azurerm::hdinsight_spark_cluster::metastores::Hive;
use iac_azurerm::hdinsight_spark_cluster::roles::head_node::ScriptActions;
use iac_azurerm::hdinsight_spark_cluster::roles::worker_node::Autoscale;
use iac_azurerm::{
    AzurermProvider, HdinsightSparkCluster, HdinsightSparkClusterHandle, ResourceGroup,
    ResourceGroupHandle,
};
use iac_core::IntoExpr;
use iac_core::prelude::*;

const PROVIDERS: &str =
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shared/providers";
const WORKSPACE: &str = "11111111-1111-1111-1111-111111111111";

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let stack = app.stack("analytics");
    stack.provider(AzurermProvider::builder());

    let secret = stack.variable::<String>("secret").value();
    let group = stack.add(
        "analytics",
        ResourceGroup::builder()
            .name("analytics")
            .location("westeurope"),
    );

    let by_load = Autoscale::builder().capacity(|c| c.min_instance_count(1).max_instance_count(8));
    let adhoc = cluster(&stack, "adhoc", &group, &secret, by_load);

    let by_clock = Autoscale::builder().recurrence(|r| {
        r.timezone("UTC")
            .schedule(|s| s.days(["Monday"]).time("08:00").target_instance_count(6))
            .schedule(|s| s.days(["Friday"]).time("18:00").target_instance_count(1))
    });
    let reports = cluster(&stack, "reports", &group, &secret, by_clock);
    harden(&reports, &secret);

    let scaling = reports.roles().worker_node().autoscale().recurrence();
    stack.output("scales_up_at", scaling.schedule().get(0).time());
    stack.output("endpoint", adhoc.https_endpoint());
    app.synth()?;
    Ok(())
}

fn cluster(
    scope: &Scope,
    name: &str,
    group: &ResourceGroupHandle,
    secret: &Expr<String>,
    autoscale: impl IntoExpr<Autoscale>,
) -> HdinsightSparkClusterHandle {
    // Blocks of one shape share a type, so one value serves all three roles or metastores.
    let setup = || {
        [ScriptActions::builder()
            .name("setup")
            .uri("https://example.com/setup.sh")
            .parameters("--quiet")]
    };
    let database = |name: &'static str| {
        Hive::builder()
            .server("metastore.database.windows.net")
            .database_name(name)
            .username("spark")
            .password(secret)
    };
    let cluster = HdinsightSparkCluster::builder()
        .name(name)
        .resource_group_name(group.name())
        .location(group.location())
        .cluster_version("5.1")
        .tier("Premium")
        .component_version(|v| v.spark("3.3"))
        .gateway(|g| g.username("gateway").password(secret))
        .storage_account(|s| {
            s.storage_container_id("https://analytics.blob.core.windows.net/spark")
                .storage_account_key(secret)
                .is_default(true)
        })
        .roles(|roles| {
            roles
                .head_node(|node| {
                    node.vm_size("Standard_D12_V2")
                        .username("spark")
                        .password(secret)
                        .put_script_actions(setup())
                })
                .worker_node(|node| {
                    node.vm_size("Standard_D13_V2")
                        .username("spark")
                        .password(secret)
                        .target_instance_count(3)
                        .put_autoscale(autoscale)
                        .put_script_actions(setup())
                })
                .zookeeper_node(|node| {
                    node.vm_size("Standard_A2_V2")
                        .username("spark")
                        .password(secret)
                        .put_script_actions(setup())
                })
        })
        .metastores(|stores| {
            stores
                .put_ambari(database("ambari"))
                .put_hive(database("hive"))
                .put_oozie(database("oozie"))
        })
        .monitor(|m| m.log_analytics_workspace_id(WORKSPACE).primary_key(secret))
        .extension(|e| e.log_analytics_workspace_id(WORKSPACE).primary_key(secret))
        .timeouts(|t| t.create("90m"));
    scope.add(name, cluster)
}

/// Changes a cluster that is already in the stack.
fn harden(cluster: &HdinsightSparkClusterHandle, secret: &Expr<String>) {
    use iac_azurerm::hdinsight_spark_cluster::{
        ComputeIsolation, DiskEncryption, Network, PrivateLinkConfiguration, SecurityProfile,
        StorageAccountGen2,
    };

    let identity = format!("{PROVIDERS}/Microsoft.ManagedIdentity/userAssignedIdentities/spark");
    cluster
        .put_compute_isolation(ComputeIsolation::builder().compute_isolation_enabled(true))
        .put_disk_encryption([DiskEncryption::builder().encryption_at_host_enabled(true)])
        .put_network(
            Network::builder()
                .connection_direction("Outbound")
                .private_link_enabled(true),
        )
        .put_private_link_configuration(
            PrivateLinkConfiguration::builder()
                .name("gateway")
                .group_id("gateway")
                .ip_configuration(|ip| ip.name("primary").primary(true)),
        )
        .put_security_profile(
            SecurityProfile::builder()
                .aadds_resource_id(format!("{PROVIDERS}/Microsoft.AAD/domainServices/corp"))
                .domain_name("corp.example.com")
                .domain_username("spark@corp.example.com")
                .domain_user_password(secret)
                .ldaps_urls(["ldaps://corp.example.com:636"])
                .msi_resource_id(&identity),
        )
        .put_storage_account_gen2(
            StorageAccountGen2::builder()
                .storage_resource_id(format!(
                    "{PROVIDERS}/Microsoft.Storage/storageAccounts/lake"
                ))
                .filesystem_id("https://lake.dfs.core.windows.net/reports")
                .managed_identity_resource_id(&identity)
                .is_default(false),
        );
}
