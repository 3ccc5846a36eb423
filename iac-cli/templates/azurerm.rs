//! Run `az login` and set ARM_SUBSCRIPTION_ID before deploying.

use iac_azurerm::{AzurermProvider, ResourceGroup};
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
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
    stack.output("group", group.id());

    app.synth()?;
    Ok(())
}
