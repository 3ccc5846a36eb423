//! References of the wrong kind, and names that are taken.

use iac_aws::*;
use iac_core::prelude::*;

use crate::{is_quiet, preceding_line, warns};

fn role(stack: &Stack) -> IamRoleHandle {
    stack.add(
        "role",
        IamRole::builder().name("app").assume_role_policy("{}"),
    )
}

fn function() -> LambdaFunctionBuilder<iac_core::Given, iac_core::Given> {
    LambdaFunction::builder()
        .function_name("f")
        .filename("f.zip")
        .role("arn:aws:iam::123456789012:role/a")
}

#[test]
fn the_id_of_another_kind() {
    warns("wrong-reference", "`id` of `aws_subnet`", |stack| {
        let subnet = stack.add("a", Subnet::builder().vpc_id("vpc-1"));
        stack.add("b", SecurityGroup::builder().vpc_id(subnet.id()));
        preceding_line()
    });
    warns("wrong-reference", "`id` of `aws_vpc`", |stack| {
        let networks = stack.add_count("a", 2, |_| Vpc::builder());
        let ids = stack.local("ids", networks.map(|it| it.id()));
        let function = stack.add("f", function()).vpc_config();
        function.set_security_group_ids(["sg-1"]);
        function.set_subnet_ids(ids);
        preceding_line()
    });
}

#[test]
fn a_name_for_an_arn_and_an_arn_for_a_name() {
    for name in [IamRoleHandle::name, IamRoleHandle::id] {
        warns("wrong-reference", "pass its `arn()`", |stack| {
            stack.add("f", function().role(name(&role(stack))));
            preceding_line()
        });
    }
    warns("wrong-reference", "pass its `name()`", |stack| {
        let policy = IamRolePolicy::builder().policy("{}");
        stack.add("a", policy.role(role(stack).arn()));
        preceding_line()
    });
}

#[test]
fn attributes_that_are_equal_are_both_right() {
    is_quiet(|stack| {
        let (role, policy) = (
            role(stack),
            stack.add("a", IamPolicy::builder().policy("{}")),
        );
        stack.add(
            "b",
            IamRolePolicyAttachment::builder()
                .role(role.id())
                .policy_arn(policy.id()),
        );
        let subnet = stack.add(
            "c",
            Subnet::builder().vpc_id(stack.add("d", DefaultVpc::builder()).id()),
        );
        stack.add("e", SecurityGroup::builder().vpc_id(subnet.vpc_id()));
        stack.add("f", function().role(role.arn()));
    });
}

#[test]
fn one_name_twice() {
    let group = |name: &str| CloudwatchLogGroup::builder().name(name);
    warns("duplicate-name", "`main/a`", |stack| {
        stack.add("a", group("/app"));
        let name = template!("/{}", stack.local("name", "app"));
        stack.add("b", CloudwatchLogGroup::builder().name(name));
        preceding_line()
    });
    warns("duplicate-name", "another instance", |stack| {
        stack.add_count("a", 3, |_| S3Bucket::builder().bucket("files"));
        preceding_line()
    });
    is_quiet(|stack| {
        let other = stack.provider_alias("other", AwsProvider::builder());
        let is_on = stack.variable::<bool>("on").value();
        stack.add("a", group("/app"));
        stack.add("b", group("/app")).use_provider(&other);
        stack.add("c", group("/app").region("eu-west-1"));
        stack.add_if("d", &is_on, group("/other"));
        stack.add_if("e", !is_on, group("/other"));
        stack.add_if("f", false, group("/app"));
        stack.add("g", data::CloudwatchLogGroup::builder().name("/app"));
    });
}
