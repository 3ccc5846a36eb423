//! Dev and prod on AWS from one function. Deploy one with `cargo iac deploy 'dev-*'`.

use iac_aws::AwsProvider;
use iac_aws_components::{
    Bucket, Container, Function, HttpApi, Key, Nat, Network, Secret, Service, Table, Tier, security,
};
use iac_core::prelude::*;

struct Stage {
    name: &'static str,
    range: &'static str,
    nat: Nat,
    tasks: u8,
    is_disposable: bool,
}

const DEV: Stage = Stage {
    name: "dev",
    range: "10.1.0.0/16",
    nat: Nat::One,
    tasks: 1,
    is_disposable: true,
};

const PROD: Stage = Stage {
    name: "prod",
    range: "10.2.0.0/16",
    nat: Nat::PerZone,
    tasks: 3,
    is_disposable: false,
};

fn platform(app: &App, stage: &Stage) {
    let [network, data, shop] = ["network", "data", "app"].map(|part| {
        let stack = app.stack(format!("{}-{part}", stage.name));
        stack.provider(AwsProvider::builder().region("eu-west-1"));
        stack.add_validation(security::check);
        stack
    });

    let network = Network::builder(&network, "main", stage.range)
        .nat(stage.nat)
        .build();

    let orders = Table::builder(&data, "orders", Key::text("id"))
        .index("by-customer", Key::text("customer"), None)
        .disposable(stage.is_disposable)
        .build();
    let invoices = Bucket::builder(&data, "invoices")
        .disposable(stage.is_disposable)
        .build();
    let signing_key = Secret::builder(&data, "signing_key")
        .generated(48)
        .disposable(stage.is_disposable)
        .build();

    let container = Container::new("billing", "nginxinc/nginx-unprivileged:1.28")
        .port(8080)
        .bind("ORDERS_TABLE", orders.read())
        .bind("INVOICES_BUCKET", invoices.read_write())
        .secret("SIGNING_KEY", &signing_key);
    let billing = Service::builder(&shop, "billing", &network)
        .container(container)
        .count(stage.tasks)
        .build();

    let api = Function::builder(&shop, "api", "orders-api")
        .network(&network, Tier::Private)
        .build();
    api.bind("ORDERS_TABLE", orders.read_write());
    api.env("BILLING_URL", billing.url());
    api.allow_to(&billing, 80);

    let http = HttpApi::new(&shop, "http");
    http.route("GET /orders/{id}", &api);
    shop.output("url", http.url());
}

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    platform(&app, &DEV);
    platform(&app, &PROD);
    app.synth()?;
    Ok(())
}
