//! The programs in examples/providers.

use iac_test_support::{Engine, Runner};
use serde_json::json;

use crate::{FORMATS, Synthesized, normalized};

pub const AWS: &str = env!("CARGO_BIN_EXE_aws");
pub const NOMAD_VOLUME: &str = env!("CARGO_BIN_EXE_nomad_volume");
pub const SPARK_CLUSTER: &str = env!("CARGO_BIN_EXE_spark_cluster");
pub const STACK_SET: &str = env!("CARGO_BIN_EXE_stack_set");

fn validates(program: &str, stack: &str, provider: &str) {
    for format in FORMATS {
        let output = Synthesized::new(program, stack, format);
        let runner = Runner::new(Engine::Tofu, &output.folder, &[provider]);
        runner.init().validate();
    }
}

#[test]
fn the_aws_platform_validates() {
    validates(AWS, "platform", "aws");
}

#[test]
fn the_stack_set_validates() {
    validates(STACK_SET, "organization", "aws");
}

#[test]
fn the_spark_clusters_validate() {
    validates(SPARK_CLUSTER, "analytics", "azurerm");
}

/// No engine can judge this one. The values are those that CDKTF writes; see `cdktf.rs`.
#[test]
fn the_nomad_volume_has_its_blocks() {
    let document = normalized(&Synthesized::new(NOMAD_VOLUME, "storage", "json").json());
    let volume = &document["resource"]["nomad_volume"]["mysql"];
    assert_eq!(volume["type"], "csi");
    assert_eq!(volume["deregister_on_destroy"], false);
    assert_eq!(volume["secrets"], json!({ "token": "${var.token}" }));
    assert_eq!(volume["capability"][1]["attachment_mode"], "block-device");
    assert_eq!(volume["mount_options"]["mount_flags"], json!(["noatime"]));
    assert_eq!(
        volume["topology_request"]["required"]["topology"],
        json!([
            { "segments": { "rack": "R1", "zone": "us-east-1a" } },
            { "segments": { "rack": "R2" } },
        ])
    );
    assert_eq!(
        document["output"]["access_mode"]["value"],
        "${tolist(nomad_volume.mysql.capability)[0].access_mode}"
    );
}
