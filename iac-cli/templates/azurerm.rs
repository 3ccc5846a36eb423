//! Run `az login` and set ARM_SUBSCRIPTION_ID before deploying.

use iac_azurerm::{AzurermProvider, ResourceGroup, VirtualNetwork};
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let stack = app.stack("main");
    stack.provider(AzurermProvider::builder());

    let location = stack.variable::<String>("location");
    location.default("westeurope");

    let group = stack.add(
        "main",
        ResourceGroup::builder()
            .name("hello-iac")
            .location(location.value()),
    );
    let network = stack.add(
        "main",
        VirtualNetwork::builder()
            .name("hello-iac")
            .resource_group_name(group.name())
            .location(group.location())
            .address_space(["10.0.0.0/16"]),
    );
    stack.output("network", network.id());

    app.synth()?;
    Ok(())
}
