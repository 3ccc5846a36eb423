//! Data at rest that is not encrypted. What AWS always encrypts has no check.

use super::probe::{Check, Probe, when};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "unencrypted-volume",
        remedy: "set `encrypted` to `true`; changing it later replaces the volume",
        probes: &[
            Probe {
                places: &[("aws_ebs_volume", "encrypted")],
                test: |it| when(it.is_off(&it.value) && !it.is_copy(), PLAIN_VOLUME),
            },
            Probe {
                places: &[
                    ("aws_instance", "ebs_block_device"),
                    ("aws_instance", "root_block_device"),
                    ("aws_launch_configuration", "ebs_block_device"),
                    ("aws_launch_configuration", "root_block_device"),
                ],
                test: |it| plain_device(it, &[]),
            },
            Probe {
                places: &[("aws_launch_template", "block_device_mappings")],
                test: |it| plain_device(it, &["ebs"]),
            },
            Probe {
                places: &[("aws_efs_file_system", "encrypted")],
                test: |it| when(it.is_off(&it.value), "the file system is not encrypted"),
            },
        ],
    },
    Check {
        code: "unencrypted-database",
        remedy: "switch encryption at rest on; for most engines, doing so later replaces the database",
        probes: &[
            Probe {
                places: &[
                    ("aws_db_instance", "storage_encrypted"),
                    ("aws_docdb_cluster", "storage_encrypted"),
                    ("aws_neptune_cluster", "storage_encrypted"),
                ],
                test: plain_database,
            },
            Probe {
                places: &[("aws_rds_cluster", "storage_encrypted")],
                // AWS encrypts a new Aurora cluster with a key of its own.
                test: |it| {
                    plain_database(it)
                        .filter(|_| it.get("engine").is_one_of(&["mysql", "postgres"]))
                },
            },
            Probe {
                places: &[("aws_redshift_cluster", "encrypted")],
                test: |it| plain_database(it).filter(|_| it.value.is_false()),
            },
            Probe {
                places: &[(
                    "aws_elasticache_replication_group",
                    "at_rest_encryption_enabled",
                )],
                test: plain_cache,
            },
            Probe {
                places: &[
                    ("aws_elasticsearch_domain", "encrypt_at_rest"),
                    ("aws_opensearch_domain", "encrypt_at_rest"),
                ],
                test: |it| {
                    let is_disabled = it.value.all(&["enabled"]).iter().any(Questions::is_false);
                    when(
                        is_disabled || it.defaults(&it.value),
                        "the domain is not encrypted at rest",
                    )
                },
            },
        ],
    },
    Check {
        code: "unencrypted-messages",
        remedy: "give it a KMS key, or leave a queue's `sqs_managed_sse_enabled` unset",
        probes: &[
            Probe {
                places: &[("aws_sqs_queue", "sqs_managed_sse_enabled")],
                test: |it| {
                    let is_plain = it.value.is_false() && it.lacks_all(&["kms_master_key_id"]);
                    when(is_plain, "the queue's messages are not encrypted")
                },
            },
            Probe {
                places: &[("aws_kinesis_stream", "encryption_type")],
                test: |it| {
                    let is_plain = it.value.is_one_of(&["NONE"]) || it.defaults(&it.value);
                    when(
                        is_plain,
                        "the stream's records are not encrypted unless `encryption_type` is `KMS`",
                    )
                },
            },
        ],
    },
    Check {
        code: "no-key-rotation",
        remedy: "set `enable_key_rotation` to `true`; what was encrypted before stays readable",
        probes: &[Probe {
            places: &[("aws_kms_key", "enable_key_rotation")],
            test: unrotated_key,
        }],
    },
];

const PLAIN_VOLUME: &str =
    "the volume is not encrypted, unless the account encrypts all by default";

/// A device that does not say takes after its image, which may be encrypted.
fn plain_device(subject: &Subject, path: &[&str]) -> Option<String> {
    let devices = subject.value.all(path);
    let mut new = devices.iter().filter(|it| it.get("snapshot_id").is_unset());
    when(new.any(|it| it.get("encrypted").is_false()), PLAIN_VOLUME)
}

fn plain_database(subject: &Subject) -> Option<String> {
    let is_plain = subject.is_off(&subject.value) && !subject.is_copy();
    when(
        is_plain,
        &format!(
            "the database is not encrypted unless `{}` is `true`",
            subject.argument
        ),
    )
}

fn plain_cache(subject: &Subject) -> Option<String> {
    // Valkey is encrypted by default, and Redis, the default engine, is not.
    let engine = subject.get("engine");
    let is_redis = engine.is_unset() || engine.is_one_of(&["redis"]);
    plain_database(subject).filter(|_| is_redis || subject.value.is_false())
}

/// KMS rotates only the symmetric encryption keys that it holds itself.
fn unrotated_key(subject: &Subject) -> Option<String> {
    let spec = subject.get("customer_master_key_spec");
    let can_rotate = (spec.is_unset() || spec.is_one_of(&["SYMMETRIC_DEFAULT"]))
        && subject.lacks_all(&["custom_key_store_id"]);
    when(
        can_rotate && subject.is_off(&subject.value),
        "the key is never rotated",
    )
}
