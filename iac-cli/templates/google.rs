//! Run `gcloud auth application-default login` before deploying.

use iac_core::prelude::*;
use iac_google::{GoogleProvider, StorageBucket};

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let project = stack.variable::<String>("project");
    project.description("The id of the project to deploy to");
    stack.provider(GoogleProvider::builder().project(project.value()));

    let bucket = stack.add(
        "files",
        StorageBucket::builder()
            .name(template!("{}-hello-iac", project.value()))
            .location("EU")
            .uniform_bucket_level_access(true)
            .public_access_prevention("enforced"),
    );
    stack.output("bucket", bucket.url());

    app.synth()?;
    Ok(())
}
