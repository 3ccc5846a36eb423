//! Registers an EBS volume with Nomad, using every block of `nomad_volume`. Needs iac-nomad.

use iac_core::prelude::*;
use iac_nomad::{NomadProvider, Volume};

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let stack = app.stack("storage");
    stack.provider(NomadProvider::builder().address("http://127.0.0.1:4646"));

    let token = stack.variable::<String>("token");
    let mysql = stack.add(
        "mysql",
        Volume::builder()
            .r#type("csi")
            .plugin_id("aws-ebs0")
            .volume_id("mysql")
            .name("mysql")
            .external_id("vol-0123456789abcdef0")
            .deregister_on_destroy(false)
            .parameters([("encryptedAtRest", "true")])
            .secrets([("token", token.value())])
            .capability(|c| {
                c.access_mode("single-node-writer")
                    .attachment_mode("file-system")
            })
            .capability(|c| {
                c.access_mode("single-node-reader-only")
                    .attachment_mode("block-device")
            })
            .mount_options(|m| m.fs_type("ext4").mount_flags(["noatime"]))
            .topology_request(|request| {
                request.required(|required| {
                    required
                        .topology(|t| t.segments([("rack", "R1"), ("zone", "us-east-1a")]))
                        .topology(|t| t.segments([("rack", "R2")]))
                })
            }),
    );

    stack.output("access_mode", mysql.capability().get(0).access_mode());
    stack.output("fs_type", mysql.mount_options().fs_type());
    stack.output("segments", mysql.topologies().get(0).segments());
    app.synth()?;
    Ok(())
}
