//! Data that a setting lays open, or leaves without a copy.

use super::probe::{Check, Probe, when};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "public-acl",
        remedy: "keep the bucket private, and serve public files through CloudFront",
        probes: &[
            Probe {
                places: &[
                    ("aws_s3_bucket", "acl"),
                    ("aws_s3_bucket_acl", "acl"),
                    ("aws_s3_bucket_object", "acl"),
                    ("aws_s3_object", "acl"),
                ],
                test: |it| {
                    when(
                        it.value.is_one_of(PUBLIC_ACLS),
                        "the ACL gives access to anyone",
                    )
                },
            },
            Probe {
                places: &[("aws_s3_bucket", "grant")],
                test: |it| public_grant(it, &["uri"]),
            },
            Probe {
                places: &[("aws_s3_bucket_acl", "access_control_policy")],
                test: |it| public_grant(it, &["grant", "grantee", "uri"]),
            },
        ],
    },
    Check {
        code: "public-access-unblocked",
        remedy: "set all four switches to `true`; each is `false` when unset",
        probes: &[Probe {
            places: &[
                ("aws_s3_account_public_access_block", ACCESS_BLOCKS[0]),
                ("aws_s3_account_public_access_block", ACCESS_BLOCKS[1]),
                ("aws_s3_account_public_access_block", ACCESS_BLOCKS[2]),
                ("aws_s3_account_public_access_block", ACCESS_BLOCKS[3]),
                ("aws_s3_bucket_public_access_block", ACCESS_BLOCKS[0]),
                ("aws_s3_bucket_public_access_block", ACCESS_BLOCKS[1]),
                ("aws_s3_bucket_public_access_block", ACCESS_BLOCKS[2]),
                ("aws_s3_bucket_public_access_block", ACCESS_BLOCKS[3]),
            ],
            test: public_access_unblocked,
        }],
    },
    Check {
        code: "public-database",
        remedy: "set `publicly_accessible` to `false`, and connect from within the VPC",
        probes: &[Probe {
            places: &[
                ("aws_db_instance", "publicly_accessible"),
                ("aws_neptune_cluster_instance", "publicly_accessible"),
                ("aws_rds_cluster_instance", "publicly_accessible"),
                ("aws_redshift_cluster", "publicly_accessible"),
                ("aws_redshiftserverless_workgroup", "publicly_accessible"),
            ],
            test: |it| {
                when(
                    it.value.is_true(),
                    "the database gets an address on the internet",
                )
            },
        }],
    },
    Check {
        code: "public-snapshot",
        remedy: "share it with named accounts",
        probes: &[Probe {
            places: &[
                ("aws_ami_launch_permission", "group"),
                ("aws_db_cluster_snapshot", "shared_accounts"),
                ("aws_db_snapshot", "shared_accounts"),
            ],
            test: |it| {
                let is_public = it.value.has_text(|group| group == "all");
                when(is_public, "every AWS account may read the data in it")
            },
        }],
    },
    Check {
        code: "no-backups",
        remedy: "set the retention period to a number of days, such as 7",
        probes: &[
            Probe {
                places: &[("aws_db_instance", "backup_retention_period")],
                test: |it| {
                    // The provider sends 0 for an unset period. A replica's source has the backups.
                    let is_zero =
                        it.value.is_one_of(&["0"]) || it.defaults(&it.value) && !it.is_copy();
                    when(
                        is_zero && it.lacks_all(&["replicate_source_db"]),
                        NO_BACKUPS,
                    )
                },
            },
            Probe {
                places: &[(
                    "aws_redshift_cluster",
                    "automated_snapshot_retention_period",
                )],
                test: |it| when(it.value.is_one_of(&["0"]), NO_BACKUPS),
            },
        ],
    },
];

const NO_BACKUPS: &str = "the database keeps no automatic backups";

/// "Authenticated" means by any AWS account.
const PUBLIC_ACLS: &[&str] = &["authenticated-read", "public-read", "public-read-write"];

const ACCESS_BLOCKS: [&str; 4] = [
    "block_public_acls",
    "block_public_policy",
    "ignore_public_acls",
    "restrict_public_buckets",
];

fn public_grant(subject: &Subject, path: &[&str]) -> Option<String> {
    let is_public = |uri: &str| uri.ends_with("/AllUsers") || uri.ends_with("/AuthenticatedUsers");
    let grantees = subject.value.all(path);
    when(
        grantees.iter().any(|it| it.has_text(is_public)),
        "a grant gives access to anyone",
    )
}

/// One finding names all that are off, at the first of them.
fn public_access_unblocked(subject: &Subject) -> Option<String> {
    let is_off = |name: &&str| subject.is_off(&subject.get(name));
    let off = Vec::from_iter(ACCESS_BLOCKS.into_iter().filter(is_off));
    (off.first() == Some(&subject.argument))
        .then(|| format!("public access is not blocked by `{}`", off.join("`, `")))
}
