//! Public buckets, databases and snapshots, and backups.

use iac_aws::{
    AmiLaunchPermission, S3AccountPublicAccessBlock, S3Bucket, S3BucketAcl,
    S3BucketPublicAccessBlock, S3Object,
};
use iac_core::prelude::*;

use crate::types::{Database, DatabaseClusterInstance, DatabaseSnapshot, Redshift};
use crate::{fires, fires_by_default, passes, unknown};

const GROUPS: &str = "http://acs.amazonaws.com/groups";

#[test]
fn canned_acls() {
    let acl = || S3BucketAcl::builder().bucket("files");
    for name in ["public-read", "public-read-write", "authenticated-read"] {
        fires("public-acl", "acl", acl().acl(name));
    }
    fires(
        "public-acl",
        "acl",
        S3Object::builder()
            .bucket("files")
            .key("a")
            .acl("public-read"),
    );
    passes(acl().acl("private"));
    passes(acl().acl(unknown::<String>()));
    passes(S3Bucket::builder());
}

#[test]
#[expect(deprecated, reason = "the bucket's own `grant` still works")]
fn grants() {
    let acl = |group: &str| {
        S3BucketAcl::builder()
            .bucket("files")
            .access_control_policy(|it| {
                it.owner(|it| it.id("me")).grant(|it| {
                    it.permission("READ")
                        .grantee(|it| it.r#type("Group").uri(format!("{GROUPS}/{group}")))
                })
            })
    };
    fires(
        "public-acl",
        "access_control_policy",
        acl("global/AllUsers"),
    );
    fires(
        "public-acl",
        "access_control_policy",
        acl("global/AuthenticatedUsers"),
    );
    passes(acl("s3/LogDelivery"));

    let everyone = format!("{GROUPS}/global/AllUsers");
    let bucket =
        S3Bucket::builder().grant(|it| it.r#type("Group").permissions(["READ"]).uri(everyone));
    fires("public-acl", "grant", bucket);
}

#[test]
fn a_public_access_block_needs_all_four_switches() {
    let code = "public-access-unblocked";
    let three = || {
        let block = S3BucketPublicAccessBlock::builder().bucket("files");
        block
            .block_public_acls(true)
            .ignore_public_acls(true)
            .restrict_public_buckets(true)
    };
    let said = fires(
        code,
        "block_public_policy",
        three().block_public_policy(false),
    );
    assert_eq!(
        said,
        "public access is not blocked by `block_public_policy`"
    );
    fires_by_default(code, three());
    let said = fires_by_default(code, S3AccountPublicAccessBlock::builder());
    assert_eq!(said.matches("public_").count(), 4, "{said}");

    passes(three().block_public_policy(true));
    passes(three().block_public_policy(unknown::<bool>()));
}

#[test]
fn public_databases() {
    let (code, blamed) = ("public-database", "publicly_accessible");
    fires(code, blamed, Database::sound().publicly_accessible(true));
    fires(
        code,
        blamed,
        DatabaseClusterInstance::builder().publicly_accessible(true),
    );
    passes(Database::sound());
    passes(Database::sound().publicly_accessible(false));
    passes(Database::sound().publicly_accessible(unknown::<bool>()));
}

#[test]
fn public_snapshots_and_images() {
    let image = || AmiLaunchPermission::builder().image_id("ami-1");
    fires("public-snapshot", "group", image().group("all"));
    passes(image().account_id("111122223333"));

    let snapshot = DatabaseSnapshot::builder;
    fires(
        "public-snapshot",
        "shared_accounts",
        snapshot().shared_accounts(value!(["all"])),
    );
    passes(snapshot().shared_accounts(value!(["111122223333", unknown::<String>()])));
}

#[test]
fn backups() {
    let database = || Database::builder().storage_encrypted(true);
    fires(
        "no-backups",
        "backup_retention_period",
        database().backup_retention_period(0),
    );
    fires_by_default("no-backups", database());
    passes(database().backup_retention_period(1));
    passes(database().backup_retention_period(unknown::<Number>()));
    passes(
        database()
            .backup_retention_period(0)
            .replicate_source_db("primary"),
    );
    passes(database().snapshot_identifier("last"));

    let warehouse = Redshift::builder().automated_snapshot_retention_period(0);
    fires(
        "no-backups",
        "automated_snapshot_retention_period",
        warehouse,
    );
}
