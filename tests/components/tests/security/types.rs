//! Structs such as a user would derive, for the services that these tests do not compile.

use iac_core::prelude::*;

macro_rules! resources {
    ($($name:ident = $type:literal { $($field:ident)* })*) => {$(
        #[derive(Resource)]
        #[tf(resource = $type, provider = iac_aws::AwsProvider)]
        pub struct $name {
            $(pub $field: Option<Any>,)*
            #[tf(computed)]
            pub arn: String,
        }
    )*};
}

resources! {
    Alb = "aws_alb" { internal }
    AlbListener = "aws_alb_listener" { load_balancer_arn protocol default_action }
    ApiDomain = "aws_api_gateway_domain_name" { security_policy }
    Cache = "aws_elasticache_replication_group" { at_rest_encryption_enabled engine global_replication_group_id }
    Database = "aws_db_instance" {
        backup_retention_period publicly_accessible replicate_source_db restore_to_point_in_time
        snapshot_identifier storage_encrypted
    }
    DatabaseCluster = "aws_rds_cluster" { engine global_cluster_identifier replication_source_identifier storage_encrypted }
    DatabaseClusterInstance = "aws_rds_cluster_instance" { publicly_accessible }
    DatabaseSnapshot = "aws_db_snapshot" { shared_accounts }
    Distribution = "aws_cloudfront_distribution" { default_cache_behavior ordered_cache_behavior viewer_certificate }
    EksCluster = "aws_eks_cluster" { vpc_config }
    FileSystem = "aws_efs_file_system" { encrypted }
    Function = "aws_lambda_function" { environment }
    FunctionUrl = "aws_lambda_function_url" { authorization_type }
    Key = "aws_kms_key" { custom_key_store_id customer_master_key_spec enable_key_rotation policy }
    LayerPermission = "aws_lambda_layer_version_permission" { organization_id principal }
    Lb = "aws_lb" { internal load_balancer_type }
    Listener = "aws_lb_listener" { certificate_arn default_action load_balancer_arn protocol ssl_policy }
    Permission = "aws_lambda_permission" {
        event_source_token function_url_auth_type invoked_via_function_url principal principal_org_id
        source_account source_arn
    }
    Queue = "aws_sqs_queue" { kms_master_key_id policy sqs_managed_sse_enabled }
    Redshift = "aws_redshift_cluster" { automated_snapshot_retention_period encrypted snapshot_arn }
    SearchDomain = "aws_opensearch_domain" { domain_endpoint_options encrypt_at_rest }
    Stream = "aws_kinesis_stream" { encryption_type }
    Task = "aws_ecs_task_definition" { container_definitions }
}

impl Database {
    /// One in which no check finds anything.
    pub fn sound() -> DatabaseBuilder {
        Self::builder()
            .storage_encrypted(true)
            .backup_retention_period(7)
    }
}
