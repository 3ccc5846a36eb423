//! Uses what `tests/providers/generated.rs` generates beside it.

#![deny(warnings)]

mod google;
mod helm;
mod network;
mod odd;
mod time;
mod tls;

use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    applied(&app.stack("applied"));
    validated(&app.stack("validated"));
    odd(&app.stack("odd"));
    app.synth()?;
    Ok(())
}

fn applied(stack: &Stack) {
    let key = stack.add("key", tls::PrivateKey::builder().algorithm("ED25519"));
    let certificate = tls::SelfSignedCert::builder()
        .private_key_pem(key.private_key_pem())
        .validity_period_hours(1)
        .allowed_uses(["server_auth"])
        .subject(|subject| subject.common_name("example.test"));
    let certificate = stack.add("certificate", certificate);
    stack.output("common_name", certificate.subject().get(0).common_name());

    let later = time::Offset::builder()
        .base_rfc3339("2030-01-01T00:00:00Z")
        .offset_years(1);
    let later = stack.add("later", later);
    stack.output("next_year", time::func::rfc3339_parse(later.rfc3339()).year());

    let subnets = || {
        map! {
            "web" => network::Subnets::builder().index(0),
            "db" => network::Subnets::builder().index(1).public(false),
        }
    };
    let main = stack.add("main", network::Network::builder().name("main").subnets(subnets()));
    let second = network::Network::builder()
        .name("second")
        .subnets(subnets())
        .r#type(func::jsonencode(main.outputs().public()))
        .max_hosts(10)
        .password(main.outputs().password());
    let second = stack.add("second", second);
    stack.output("network", main.outputs().name());
    stack.output("public", main.outputs().public());
    stack.output("second", second.outputs().name());
}

fn validated(stack: &Stack) {
    stack.provider(google::GoogleProvider::builder().project("example"));
    stack.provider(helm::HelmProvider::builder().kubernetes(|k| k.host("https://127.0.0.1:1")));
    let bucket = google::StorageBucket::builder()
        .name("example-logs")
        .location("EU")
        .lifecycle_rule(|rule| rule.action(|a| a.r#type("Delete")).condition(|c| c.age(30)));
    let bucket = stack.add("logs", bucket);
    let cluster = google::ContainerCluster::builder()
        .name("main")
        .node_config(|node| node.shielded_instance_config(|s| s.enable_secure_boot(true)));
    let cluster = stack.add("main", cluster);
    let release = helm::Release::builder()
        .name("logs")
        .chart("logs")
        .set(|set| set.name("bucket").value(bucket.url()))
        .set(|set| set.name("ca").value(cluster.master_auth().cluster_ca_certificate()));
    stack.add("logs", release);
}

fn odd(stack: &Stack) {
    use odd::nesting::{ByName, Grid, Labelled, Points};
    use odd::paths;

    let names = odd::Names::builder()
        .r#type("1")
        .self_("2")
        .a_b("3")
        .a_b_("4")
        .camel_case("5")
        .set_name("6")
        .set(|block| block.of_set("7"))
        .image_builder(|block| block.of_image_builder("8"))
        .r#match(|block| block.of_match("9"));
    stack.add("it", names);
    let nesting = odd::Nesting::builder()
        .first(|first| first)
        .many(|item| item.key("a"))
        .ordered(|item| item.value("1"))
        .ordered(|item| item.value("2"))
        .labelled([("Label", Labelled::builder().value("3"))])
        .by_name([("b", ByName::builder().key("b"))])
        .points([("origin", Points::builder().x(0))])
        .grid([[Grid::builder().y(1)]])
        .pair(value!(["c", 4]));
    stack.add("it", nesting);
    let shared = paths::right::next::next::Next::builder();
    let paths = odd::Paths::builder().left(|a| a.next(|b| b.next(|c| c.put_next(shared))));
    stack.add("it", paths);
    stack.add("it", odd::String::builder());
    stack.add("it", odd::ImageBuilder::builder());
    stack.add("it", odd::Data::builder());
    stack.add("it", odd::data::Image::builder().id("1"));
    stack.add("it", odd::ephemeral::Lease::builder());

    let start = odd::func::MovePoint::builder().x(1);
    stack.output("moved", odd::func::r#move(start, "walk", [1, 2]).get(0).y());
}
