//! Deploys a template to every account of an organization, using every block of
//! `aws_cloudformation_stack_set`. Needs iac-aws with the feature cloudformation.

use iac_aws::{AwsProvider, CloudformationStackSet};
use iac_core::prelude::*;

/// `${AWS::AccountId}` is CloudFormation's to fill in. A Rust string arrives as it is typed.
const TEMPLATE: &str = "\
Parameters:
  TopicPrefix: { Type: String }
Resources:
  Alerts:
    Type: AWS::SNS::Topic
    Properties:
      TopicName: !Sub ${TopicPrefix}-${AWS::AccountId}
";

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let stack = app.stack("organization");
    stack.provider(AwsProvider::builder().region("us-east-1"));

    let baseline = stack.add(
        "baseline",
        CloudformationStackSet::builder()
            .name("baseline")
            .permission_model("SERVICE_MANAGED")
            .capabilities(["CAPABILITY_NAMED_IAM"])
            .template_body(TEMPLATE)
            .parameters([("TopicPrefix", "alerts")])
            .tags([("BusinessOwner", "platform")])
            .auto_deployment(|a| a.enabled(true).retain_stacks_on_account_removal(false))
            .managed_execution(|m| m.active(true))
            .operation_preferences(|p| {
                p.failure_tolerance_count(0)
                    .max_concurrent_percentage(25)
                    .region_concurrency_type("SEQUENTIAL")
                    .region_order(["us-east-1", "eu-west-1"])
            })
            .timeouts(|t| t.update("45m")),
    );
    baseline.import_from("baseline");

    stack.output("id", baseline.stack_set_id());
    stack.output("automatic", baseline.auto_deployment().enabled());
    app.synth()?;
    Ok(())
}
