//! One stack with every component and every option that adds an element.

use std::time::Duration;

use iac_aws::{AcmCertificate, AwsProvider, KmsKey};
use iac_aws_components::{
    Bucket, Container, Firewall, Function, HttpApi, Key, Nat, Network, Ports, Principal, Queue,
    Role, Schedule, Secret, Service, Statement, Table, Tier, security,
};
use iac_core::prelude::*;

/// On the `later` day it has another zone and more NAT gateways, and all in it has moved.
pub fn estate(app: &App, later: bool) -> Stack {
    let stack = app.stack("estate");
    stack.provider(AwsProvider::builder().region("eu-west-1"));
    stack.add_validation(security::check);
    let scope = stack.scope(if later { "store" } else { "shop" });
    let mut network = Network::builder(&scope, "net", "10.0.0.0/16").zones(["b", "eu-west-1c"]);
    if later {
        scope.moved_from("shop");
        network = network.zones(["a", "b", "eu-west-1c"]).nat(Nat::PerZone);
    }
    let network = network.build();

    let key = scope.add("key", KmsKey::builder().enable_key_rotation(true));
    let files = Bucket::builder(&scope, "files").encrypted_with(key.arn());
    let files = files.disposable(true).build();
    let orders = Table::builder(&scope, "orders", Key::text("id"))
        .sort_key(Key::number("at"))
        .index(
            "by-customer",
            Key::text("customer"),
            Some(Key::number("at")),
        )
        .expires_by("expires")
        .encrypted_with(key.arn())
        .disposable(true)
        .build();
    let audit = Table::builder(&scope, "audit", Key::text("id"))
        .disposable(true)
        .build();
    let jobs = Queue::builder(&scope, "jobs")
        .dead_letters_after(3)
        .disposable(true)
        .build();
    let mail = Queue::builder(&scope, "mail")
        .fifo()
        .encrypted_with(key.arn());
    let mail = mail.disposable(true).build();
    let token = Secret::builder(&scope, "token")
        .generated(32)
        .encrypted_with(key.arn());
    let token = token.disposable(true).build();

    let worker = Function::builder(&scope, "worker", "orders-api").network(&network, Tier::Private);
    let worker = worker.timeout(Duration::from_secs(20)).build();
    worker
        .bind("ORDERS", orders.read())
        .bind("FILES", files.write())
        .bind("TOKEN", token.read());
    worker.on_queue("jobs", &jobs);
    worker.on_schedule("nightly", Schedule::cron("0 3 * * ? *"));
    let http = HttpApi::new(&scope, "http");
    http.route("GET /orders/{id}", &worker);
    http.route("$default", &worker);

    let certificate = AcmCertificate::builder().domain_name("shop.example.com");
    let certificate = scope.add("certificate", certificate.validation_method("DNS"));
    let image = "123456789012.dkr.ecr.eu-west-1.amazonaws.com/shop/web:1.4";
    let container = Container::new("web", image)
        .port(8080)
        .bind("MAIL", mail.send())
        .secret("TOKEN", &token);
    let web = Service::builder(&scope, "web", &network)
        .container(container)
        .container(
            Container::new("helper", "busybox")
                .command(["true"])
                .optional(),
        )
        .public()
        .certificate(certificate.domain_name(), certificate.arn())
        .build();
    let database = Firewall::new(&scope, if later { "db" } else { "database" }, &network);
    if later {
        database.scope.moved_from("./database");
    }
    web.allow_to(&database, 5432);
    database.allow_from(&worker, 5432);
    database.allow_from("10.8.0.0/24", Ports::udp(8000..=8010));
    worker.grant_invoke(&web);

    let reporter = Role::new(&scope, "reporter", Principal::service("glue.amazonaws.com"));
    reporter.add_policy(
        "metrics",
        [Statement::allow(["cloudwatch:PutMetricData"]).on("*")],
    );
    files.grant_read(&reporter);
    audit.grant_write(&reporter);

    for (name, value) in [
        ("worker", worker.role.arn()),
        ("web", web.role.arn()),
        ("execution", web.execution_role.arn()),
        ("reporter", reporter.arn()),
        ("files", files.name()),
        ("orders", orders.name()),
        ("audit", audit.name()),
        ("jobs", jobs.url()),
        ("mail", mail.url()),
        ("token", token.arn()),
        ("function", worker.name()),
        ("api", http.api.id()),
        ("tasks", web.firewall.id()),
        ("balancer", web.balancer.firewall.id()),
        ("vpc", network.vpc_id()),
    ] {
        stack.output(name, value);
    }
    stack
}
