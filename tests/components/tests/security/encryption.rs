//! Encryption at rest.

use iac_aws::{EbsVolume, Instance, LaunchTemplate};
use iac_core::prelude::*;

use crate::types::{
    Cache, Database, DatabaseCluster, DatabaseClusterInstance, FileSystem, Key, Queue, Redshift,
    SearchDomain, Stream,
};
use crate::{fires, fires_by_default, passes, unknown};

const VOLUME: &str = "unencrypted-volume";
const DATABASE: &str = "unencrypted-database";
const MESSAGES: &str = "unencrypted-messages";

#[test]
fn volumes_and_file_systems() {
    let volume = || EbsVolume::builder().availability_zone("eu-west-1a");
    fires(VOLUME, "encrypted", volume().size(8).encrypted(false));
    fires_by_default(VOLUME, volume().size(8));
    passes(volume().size(8).encrypted(true));
    passes(volume().size(8).encrypted(unknown::<bool>()));
    passes(volume().snapshot_id("snap-1"));

    fires_by_default(VOLUME, FileSystem::builder());
    passes(FileSystem::builder().encrypted(true));
}

#[test]
fn a_device_takes_after_its_image_unless_it_says_otherwise() {
    let instance = || Instance::builder().ami("ami-1").instance_type("t3.micro");
    fires(
        VOLUME,
        "root_block_device",
        instance().root_block_device(|it| it.encrypted(false)),
    );
    let extra = instance().ebs_block_device(|it| it.device_name("b").encrypted(false));
    fires(VOLUME, "ebs_block_device", extra);
    passes(instance());
    passes(instance().root_block_device(|it| it.volume_size(20)));
    passes(
        instance()
            .ebs_block_device(|it| it.device_name("b").encrypted(false).snapshot_id("snap-1")),
    );

    let template = |encrypted: &str| {
        LaunchTemplate::builder().block_device_mappings(|it| it.ebs(|it| it.encrypted(encrypted)))
    };
    fires(VOLUME, "block_device_mappings", template("false"));
    passes(template("true"));
}

#[test]
fn databases() {
    let database = || Database::builder().backup_retention_period(7);
    fires(
        DATABASE,
        "storage_encrypted",
        database().storage_encrypted(false),
    );
    fires_by_default(DATABASE, database());
    passes(database().storage_encrypted(true));
    passes(database().storage_encrypted(unknown::<bool>()));

    fires_by_default(DATABASE, DatabaseCluster::builder().engine("postgres"));
    passes(
        DatabaseCluster::builder()
            .engine("postgres")
            .storage_encrypted(true),
    );
    passes(DatabaseCluster::builder().engine("aurora-postgresql"));
    passes(DatabaseCluster::builder().engine(unknown::<String>()));
    passes(DatabaseClusterInstance::builder());

    fires(
        DATABASE,
        "encrypted",
        Redshift::builder().encrypted("false"),
    );
    passes(Redshift::builder());
}

#[test]
fn a_copy_inherits_encryption() {
    let cluster = || DatabaseCluster::builder().engine("mysql");
    passes(Database::builder().replicate_source_db("primary"));
    passes(Database::builder().snapshot_identifier(unknown::<String>()));
    passes(
        Database::builder()
            .restore_to_point_in_time(value!({ "use_latest_restorable_time": true })),
    );
    passes(cluster().replication_source_identifier("primary"));
    passes(cluster().global_cluster_identifier("world"));
    passes(
        Redshift::builder()
            .encrypted(false)
            .snapshot_arn(unknown::<String>()),
    );
    passes(Cache::builder().global_replication_group_id("world"));
}

#[test]
fn caches_and_search_domains() {
    fires_by_default(DATABASE, Cache::builder());
    let valkey = || Cache::builder().engine("valkey");
    fires(
        DATABASE,
        "at_rest_encryption_enabled",
        valkey().at_rest_encryption_enabled(false),
    );
    passes(valkey());
    passes(Cache::builder().at_rest_encryption_enabled(true));

    let domain = |enabled: Expr<bool>| {
        SearchDomain::builder().encrypt_at_rest(value!({ "enabled": enabled }))
    };
    fires(DATABASE, "encrypt_at_rest", domain(false.into()));
    fires_by_default(DATABASE, SearchDomain::builder());
    passes(domain(true.into()));
    passes(domain(unknown::<bool>()));
}

#[test]
fn queues_and_streams() {
    let unmanaged = || Queue::builder().sqs_managed_sse_enabled(false);
    fires(MESSAGES, "sqs_managed_sse_enabled", unmanaged());
    passes(unmanaged().kms_master_key_id(unknown::<String>()));
    passes(Queue::builder());

    fires(
        MESSAGES,
        "encryption_type",
        Stream::builder().encryption_type("NONE"),
    );
    fires_by_default(MESSAGES, Stream::builder());
    passes(Stream::builder().encryption_type("KMS"));
    passes(Stream::builder().encryption_type(unknown::<String>()));
}

#[test]
fn only_a_key_that_can_rotate_must() {
    fires(
        "no-key-rotation",
        "enable_key_rotation",
        Key::builder().enable_key_rotation(false),
    );
    fires_by_default(
        "no-key-rotation",
        Key::builder().customer_master_key_spec("SYMMETRIC_DEFAULT"),
    );
    passes(Key::builder().enable_key_rotation(true));
    passes(Key::builder().customer_master_key_spec("RSA_2048"));
    passes(Key::builder().customer_master_key_spec(unknown::<String>()));
    passes(Key::builder().custom_key_store_id("cks-1"));
}
