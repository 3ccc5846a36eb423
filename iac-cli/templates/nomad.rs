//! Deploys to the Nomad agent at the `address` variable. Set NOMAD_TOKEN if it needs one.

use iac_core::prelude::*;
use iac_nomad::{Job, NomadProvider};

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let address = stack.variable::<String>("address");
    address.default("http://127.0.0.1:4646");
    stack.provider(NomadProvider::builder().address(address.value()));

    let specification = value!({
        "ID": "hello",
        "Name": "hello",
        "TaskGroups": [{
            "Name": "web",
            "Tasks": [{ "Name": "server", "Driver": "docker", "Config": { "image": "nginx:alpine" } }],
        }],
    });
    let job = stack.add(
        "hello",
        Job::builder()
            .json(true)
            .jobspec(func::jsonencode(specification)),
    );
    stack.output("job", job.id());

    app.synth()?;
    Ok(())
}
