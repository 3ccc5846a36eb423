//! What users have in their state and in their accounts. A line here may be added, and never changed.

use iac_aws_components::{Bucket, Key, Network, Principal, Role, StateBucket, Table};
use iac_core::prelude::*;
use iac_test_components::estate;
use iac_test_support::{Engine, Runner};

use crate::{addresses, json_of};

#[test]
fn addresses_stay() {
    let stack = estate(&App::new().deny_warnings(), false);
    let role = Role::new(&stack, "role", Principal::service("glue.amazonaws.com"));
    role.attach("managed", "arn:aws:iam::aws:policy/ViewOnlyAccess");
    StateBucket::new(&stack, "state", "acme-state", "eu-west-1");
    let found = addresses(&stack, "").join("\n") + "\n";
    assert_eq!(found, include_str!("addresses.txt"), "\n{found}");
}

#[test]
fn the_names_that_other_stacks_read_stay() {
    let app = App::new();
    let (data, reader) = (app.stack("data"), app.stack("reader"));
    let network = Network::builder(&data, "net", "10.0.0.0/16")
        .zones(["a"])
        .build();
    let table = Table::builder(&data, "orders", Key::text("id")).build();
    reader.output(
        "subnets",
        network.subnet_ids(iac_aws_components::Tier::Private),
    );
    reader.output("others", [network.vpc_id(), table.name(), table.arn()]);
    let exports = json_of(&data)["output"]["iac_exports"]["value"].clone();
    let names = Vec::from_iter(exports.as_object().unwrap().keys());
    let expected = [
        "aws_dynamodb_table.orders_this.arn",
        "aws_dynamodb_table.orders_this.name",
        "aws_route_table_association.net_private_a_this.subnet_id",
        "aws_vpc.net_this.id",
    ];
    assert_eq!(names, expected);
}

#[test]
fn default_names_and_the_place_of_state_stay() {
    let stack = App::new().stack("Prod_EU");
    let long = stack.scope("a_scope_whose_id_is_longer_than_names_may_be");
    Bucket::builder(&stack, "files").build();
    Bucket::builder(&long, "files").build();
    StateBucket::existing("acme-state", "eu-west-1")
        .under("/shop//eu/")
        .keep(&stack);

    let json = json_of(&stack);
    let buckets = json["resource"]["aws_s3_bucket"].as_object().unwrap();
    let prefixes = Vec::from_iter(
        buckets
            .values()
            .map(|it| it["bucket_prefix"].as_str().unwrap()),
    );
    assert_eq!(
        prefixes,
        ["prod-eu-a-scope-whose-id-is-l-ecf38c-", "prod-eu-files-"]
    );
    assert_eq!(
        json["terraform"]["backend"]["s3"]["key"],
        "shop/eu/Prod_EU.tfstate"
    );
}

#[test]
fn a_whole_name_differs_by_workspace() {
    let stack = App::new().stack("Prod_EU");
    let table = Table::builder(&stack, "orders", Key::text("id"))
        .build()
        .table;
    let root = tempfile::tempdir().unwrap();
    let name =
        &json_of(&stack)["resource"]["aws_dynamodb_table"][table.node().logical_id()]["name"];
    let configuration = serde_json::json!({ "output": { "name": { "value": name } } });
    std::fs::write(root.path().join("main.tf.json"), configuration.to_string()).unwrap();

    let runner = Runner::new(Engine::Tofu, root.path(), &[]);
    assert_eq!(
        runner.init().apply().outputs()["name"],
        "prod-eu-orders-13e0db"
    );
    runner.raw(&["workspace", "new", "pr.12"]).success();
    assert_eq!(
        runner.apply().outputs()["name"],
        "prod-eu-orders-13e0db-pr-12"
    );
}
