//! Two stacks that output the workspace that the first was applied in.

use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let (first, second) = (app.stack("first"), app.stack("second"));
    second.backend(backend::Local::builder().path("state/second.tfstate"));
    let source = first.add(
        "source",
        TerraformData::builder().input(terraform::workspace()),
    );
    let copy = second.add("copy", TerraformData::builder().input(source.output()));
    first.output("workspace", source.output());
    second.output("workspace", copy.output());
    app.synth()?;
    Ok(())
}
