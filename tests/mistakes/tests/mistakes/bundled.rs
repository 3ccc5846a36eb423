//! The rules that the bundled providers' fields have.

use iac_aws::{DynamodbTable, LambdaFunction, S3Bucket};
use iac_azurerm::{NetworkInterface, Subnet, VirtualNetwork};
use iac_core::prelude::*;

use crate::{is_quiet, preceding_line, warns};

#[test]
fn the_rules_of_aws() {
    let function = || {
        let function = LambdaFunction::builder().function_name("f").image_uri("a");
        function.role("arn:aws:iam::123456789012:role/a")
    };
    warns(
        "not-allowed",
        "did you mean \"PAY_PER_REQUEST\"?",
        |stack| {
            let table = stack.add("a", DynamodbTable::builder().name("orders"));
            table.set_billing_mode("PAY_PER_REQEUST");
            preceding_line()
        },
    );
    warns("out-of-range", "from 128 to", |stack| {
        stack.add("a", function().memory_size(64));
        preceding_line()
    });
    warns("out-of-range", "a whole number", |stack| {
        stack.add("a", function().timeout(2.5));
        preceding_line()
    });
    warns("bad-format", "an ARN", |stack| {
        stack.add("a", function().role("app"));
        preceding_line()
    });
    warns("conflicting-arguments", "`bucket_prefix`", |stack| {
        stack.add("a", S3Bucket::builder().bucket("a-b").bucket_prefix("a"));
        preceding_line()
    });
    is_quiet(|stack| drop(stack.add("a", function().memory_size(128).timeout(900))));
}

#[test]
fn the_ids_of_azure() {
    let interface =
        |stack: &Stack, id: fn(Expr<String>, Expr<String>, Expr<String>) -> Expr<String>| {
            let network = VirtualNetwork::builder()
                .name("main")
                .location("westeurope")
                .resource_group_name("main");
            let network = stack.add("main", network.address_space(["10.0.0.0/16"]));
            let subnet = Subnet::builder()
                .name("a")
                .resource_group_name("main")
                .virtual_network_name(network.name());
            let subnet = stack.add("a", subnet.address_prefixes(["10.0.0.0/24"]));
            let id = id(subnet.id(), subnet.name(), network.id());
            let interface = NetworkInterface::builder()
                .name("a")
                .location("westeurope")
                .resource_group_name("main");
            let interface = interface.ip_configuration(|it| {
                let it = it.name("a").private_ip_address_allocation("Dynamic");
                it.subnet_id(id)
            });
            stack.add("a", interface);
            preceding_line() - 2
        };
    warns(
        "wrong-reference",
        "`id` of `azurerm_virtual_network`",
        |stack| interface(stack, |_, _, it| it),
    );
    warns("wrong-reference", "`name` of `azurerm_subnet`", |stack| {
        interface(stack, |_, it, _| it)
    });
    is_quiet(|stack| _ = interface(stack, |it, _, _| it));
}
