//! The provider finds its credentials as the AWS CLI does, for example through AWS_PROFILE.

use iac_aws::{AwsProvider, S3Bucket, S3BucketVersioning};
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let region = stack.variable::<String>("region");
    region.default("us-east-1");
    stack.provider(AwsProvider::builder().region(region.value()));

    let bucket = stack.add("files", S3Bucket::builder().bucket_prefix("files-"));
    stack.add(
        "files",
        S3BucketVersioning::builder()
            .bucket(bucket.id())
            .versioning_configuration(|versioning| versioning.status("Enabled")),
    );
    stack.output("bucket", bucket.bucket());

    app.synth()?;
    Ok(())
}
