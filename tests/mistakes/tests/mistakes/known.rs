//! What tests can say of values that are worked out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use iac_aws::{IamPolicy, S3Bucket, S3BucketHandle, SecurityGroup, Subnet, Vpc};
use iac_core::prelude::*;
use iac_core::testing::{self, including, json_including};
use serde_json::json;

fn platform() -> (Stack, S3BucketHandle) {
    let stack = App::new().stack("main");
    let vpc = stack.add("main", Vpc::builder().cidr_block("10.0.0.0/16"));
    let range = func::cidrsubnet(vpc.cidr_block(), 8, 3);
    stack.add("a", Subnet::builder().vpc_id(vpc.id()).cidr_block(&range));
    stack.add(
        "a",
        SecurityGroup::builder().ingress(|it| it.cidr_blocks([range, "10.9.0.0/16".into()])),
    );
    let tags = func::merge((map! { "Team" => "core" }, map! { "Vpc" => vpc.id() }));
    let bucket = stack.add("logs", S3Bucket::builder().tags(tags));
    let statement = value!({ "Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": template!("{}/*", bucket.arn()) });
    stack.add(
        "a",
        IamPolicy::builder().policy(func::jsonencode(value!({ "Statement": [statement] }))),
    );
    (stack, bucket)
}

fn failure<T>(test: impl FnOnce() -> T) -> String {
    let panic = catch_unwind(AssertUnwindSafe(test))
        .err()
        .expect("it passed");
    *panic.downcast().unwrap()
}

#[test]
fn a_computed_value_can_be_read_and_matched() {
    let (stack, bucket) = platform();
    testing::inspect(&stack, |tree| {
        assert_eq!(
            tree.value(tree.one::<Subnet>().cidr_block()),
            Some(json!("10.0.3.0/24"))
        );
        assert_eq!(tree.value(bucket.tags()), None);
        tree.assert_has(Subnet::builder().cidr_block("10.0.3.0/24"));
        let said = failure(|| tree.assert_has(Subnet::builder().cidr_block("10.0.4.0/24")));
        assert!(said.contains("which is \"10.0.3.0/24\""), "{said}");
    });
    assert!(
        stack
            .to_hcl()
            .unwrap()
            .contains("cidrsubnet(aws_vpc.main.cidr_block, 8, 3)")
    );
}

#[test]
fn a_part_of_a_list_a_map_or_a_document() {
    let (stack, bucket) = platform();
    let with = |statement: Expr<Any>| {
        IamPolicy::builder().policy(json_including(value!({ "Statement": [statement] })))
    };
    testing::inspect(&stack, |tree| {
        tree.assert_has(S3Bucket::builder().tags(including(map! { "Team" => "core" })));
        tree.assert_lacks(S3Bucket::builder().tags(including(map! { "Team" => "web" })));
        tree.assert_has(
            SecurityGroup::builder().ingress(|it| it.cidr_blocks(including(["10.0.3.0/24"]))),
        );
        tree.assert_lacks(
            SecurityGroup::builder().ingress(|it| it.cidr_blocks(including(["0.0.0.0/0"]))),
        );
        tree.assert_has(with(
            value!({ "Action": ["s3:PutObject"], "Resource": template!("{}/*", bucket.arn()) }),
        ));
        tree.assert_lacks(with(value!({ "Resource": bucket.arn() })));
        let said = failure(|| tree.assert_has(with(value!({ "Action": ["s3:*"] }))));
        assert!(said.contains("s3:PutObject"), "{said}");
        let document = tree.document(tree.one::<IamPolicy>().policy());
        assert_eq!(
            document["Statement"][0]["Resource"],
            "${aws_s3_bucket.logs.arn}/*"
        );
    });
}

#[test]
fn a_matcher_is_no_value() {
    let stack = App::new().stack("main");
    stack.output("a", including(["a"]));
    assert!(stack.to_json().unwrap_err().to_string().contains("matcher"));
}
