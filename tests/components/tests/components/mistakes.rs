//! A wrong setting gives one diagnostic, at the user's call.

use std::time::Duration;

use iac_aws::lambda_function::Environment;
use iac_aws_components::{
    Access, Bucket, BucketBuilder, Condition, Container, Firewall, Function, FunctionBuilder,
    HttpApi, Key, Nat, Network, NetworkBuilder, Operator, Principal, Queue, Role, Schedule, Secret,
    Service, ServiceBuilder, Statement, Table, TableBuilder, Tier,
};
use iac_core::prelude::*;
use iac_test_support::workspace_root;

/// Asserts one diagnostic that `says` so, has a remedy, and points at a call of `blamed` in this file.
#[track_caller]
fn refused<R>(blamed: &str, says: &str, program: impl FnOnce(&Stack) -> R) {
    let stack = crate::stack();
    program(&stack);
    let error = stack.to_json().expect_err(says);
    let [found] = error.diagnostics() else {
        panic!("{error}")
    };
    assert!(
        found.message().contains(says) && !found.remedy().is_empty(),
        "{found}"
    );
    let at = found.location();
    assert_eq!(at.file(), file!(), "{found}");
    let source = std::fs::read_to_string(workspace_root().join(file!())).unwrap();
    let call = &source.lines().nth(at.line() as usize - 1).unwrap()[at.column() as usize - 1..];
    assert!(
        call.starts_with(&format!("{blamed}(")),
        "{found}\nis at {call}"
    );
}

fn network(stack: &Stack) -> NetworkBuilder {
    Network::builder(stack, "net", "10.0.0.0/16")
}

fn bucket(stack: &Stack) -> BucketBuilder {
    Bucket::builder(stack, "files")
}

fn table(stack: &Stack) -> TableBuilder {
    Table::builder(stack, "orders", Key::text("id"))
}

fn function(stack: &Stack) -> FunctionBuilder {
    Function::builder(stack, "api", "api")
}

fn web() -> Container {
    Container::new("web", "nginx").port(80)
}

fn service(stack: &Stack, network: NetworkBuilder) -> ServiceBuilder {
    Service::builder(stack, "web", &network.build()).container(web())
}

#[test]
fn networks() {
    for (range, says) in [
        ("", "not a range"),
        ("10.0.0.0", "not a range"),
        ("10.0.0.256/16", "not a range"),
        ("fd00::/56", "not a range"),
        ("10.0.3.0/16", "at 10.0.0.0/16"),
        ("10.0.0.0/8", "cannot be 10.0.0.0/8"),
        ("10.0.0.0/29", "cannot be"),
    ] {
        refused("Network::builder", says, |it| {
            Network::builder(it, "net", range).build()
        });
    }
    refused(
        "build",
        "too many subnets for 10.0.0.0/26: it holds 4 of /28",
        |it| Network::builder(it, "net", "10.0.0.0/26").build(),
    );
    refused("build", "it holds 0 of /16", |it| {
        Network::builder(it, "net", "10.0.0.0/20")
            .subnet_prefix(16)
            .build()
    });
    refused("build", "too many subnets", |it| {
        service(it, network(it).zones(["a", "z"])).build()
    });
    for length in [0, 15, 29, 255] {
        refused("subnet_prefix", "cannot be", |it| {
            network(it).subnet_prefix(length).build()
        });
    }
    for zone in ["", "A", "é", "eu-west-1", "ab"] {
        refused("zones", "not a zone", |it| {
            network(it).zones([zone]).build()
        });
    }
    refused("zones", "two zones", |it| {
        network(it).zones(["a", "eu-west-1a"]).build()
    });
    refused("zones", "no zone", |it| network(it).zones([""; 0]).build());
    refused("build", "NAT gateway needs", |it| {
        network(it).tiers([Tier::Private]).nat(Nat::One).build()
    });
    refused("subnet_ids", "no public subnets", |it| {
        Network::existing(it, "net", "vpc-1").subnet_ids(Tier::Public)
    });
}

#[test]
fn connections() {
    let firewall = |it: &Stack, id| Firewall::existing(it, id, "sg-1");
    refused("allow_from", "not a range", |it| {
        firewall(it, "a").allow_from("office", 22)
    });
    let (first, last) = (90, 80);
    refused("allow_to", "no ports", |it| {
        firewall(it, "a").allow_to("10.0.0.0/8", first..=last)
    });
    refused("allow_from", "allows this already", |it| {
        let (a, b) = (firewall(it, "a"), firewall(it, "b"));
        (a.allow_to(&b, 80), b.allow_from(&a, 80))
    });
    refused("allow_to", "share the id `to_b-c_80`", |it| {
        let a = firewall(it, "a");
        a.allow_to(&firewall(it, "b-c"), 80);
        a.allow_to(&Firewall::existing(&it.scope("b"), "c", "sg-2"), 80)
    });
    refused("allow_from", "port 22 (SSH)", |it| {
        firewall(it, "a").allow_from("0.0.0.0/0", 22)
    });
    refused("allow_to", "in no network", |it| {
        function(it).build().allow_to(&firewall(it, "a"), 80)
    });
    refused("allow_to", "listens on no port", |it| {
        firewall(it, "a").allow_to(&function(it).build(), 80)
    });
    refused("allow_to", "the other in `main/other`", |it| {
        let other = Network::builder(it, "other", "10.1.0.0/16").build();
        Firewall::new(it, "a", &other).allow_to(&Firewall::new(it, "b", &other), 80);
        Firewall::new(it, "c", &network(it).build()).allow_to(&Firewall::new(it, "d", &other), 80)
    });
    refused("allow_to", "only on port 80", |it| {
        firewall(it, "a").allow_to(&service(it, network(it)).build(), 8080)
    });
    refused("allow_to", "only on port 443", |it| {
        let web = service(it, network(it)).certificate("example.com", crate::CERTIFICATE);
        firewall(it, "a").allow_to(&web.build(), 80)
    });
}

#[test]
fn stores() {
    for key in [
        "alias/files",
        "1234abcd",
        "arn:aws:kms:eu-west-1:123456789012:alias/files",
    ] {
        refused("encrypted_with", "not the ARN", |it| {
            bucket(it).encrypted_with(key).build()
        });
    }
    refused("sort_key", "partition key too", |it| {
        table(it).sort_key(Key::text("id")).build()
    });
    refused("index", "two types", |it| {
        table(it).index("by-id", Key::number("id"), None).build()
    });
    refused("index", "name of an index", |it| {
        table(it).index("x", Key::text("x"), None).build()
    });
    refused("index", "already", |it| {
        let table = table(it).index("by-x", Key::text("x"), None);
        table.index("by-x", Key::text("y"), None).build()
    });
    refused("Table::builder", "no name", |it| {
        Table::builder(it, "t", Key::text("")).build()
    });
    let queue = |it: &Stack| Queue::builder(it, "jobs");
    refused("retention", "cannot be 59", |it| {
        queue(it).retention(Duration::from_secs(59)).build()
    });
    refused("visibility_timeout", "cannot be", |it| {
        queue(it).visibility_timeout(Duration::MAX).build()
    });
    refused("dead_letters_after", "cannot be 0", |it| {
        queue(it).dead_letters_after(0).build()
    });
    refused("generated", "cannot be 0", |it| {
        Secret::builder(it, "token").generated(0).build()
    });
}

#[test]
fn imports_and_moves_that_would_write_over_a_part() {
    refused("build", "replaces its policy", |it| {
        let files = bucket(it).name("files").build();
        files.bucket.import_by(|it| it.bucket("files"));
        files.encryption.import_from("files");
        files.public_access_block.import_from("files");
        files.versioning.import_from("files");
    });
    refused("build", "imported, and this replaces its value", |it| {
        let token = Secret::builder(it, "token").generated(32).build();
        token.secret.import_from("arn");
        token.version.unwrap().import_from("arn|1");
    });
    refused("build", "moved, and this replaces its value", |it| {
        let token = Secret::builder(it, "token").generated(32).build();
        token
            .secret
            .moved_from("aws_secretsmanager_secret.key_this");
    });
    refused("build", "replaces its value", |it| {
        let token = Secret::builder(it, "token").generated(32).build();
        token.scope.naming(Naming::Cdktf);
        token.secret.import_from("arn");
    });
    refused("build", "moved, and this replaces its versioning", |it| {
        let files = bucket(it).build();
        files.bucket.moved_from("aws_s3_bucket.old");
        files.policy.moved_from("aws_s3_bucket_policy.old");
        files.encryption.import_from("files");
        files.public_access_block.import_from("files");
    });
    refused("build", "replaces its redrive policy", |it| {
        let jobs = Queue::builder(it, "jobs").dead_letters_after(3).build();
        jobs.queue.import_from("url");
    });
    refused("build", "default group's rules", |it| {
        network(it).build().vpc.import_from("vpc-1");
    });
}

#[test]
fn policies() {
    let role = |it: &Stack| Role::existing(it, "role", "deployer");
    let list = || Statement::allow(["s3:ListBucket"]);
    refused("add_policy", "no resource", |it| {
        role(it).add_policy("own", [list()])
    });
    refused("add_policy", "no statement", |it| {
        role(it).add_policy("own", [])
    });
    refused("add_policy", "no action", |it| {
        role(it).add_policy("own", [Statement::allow([""; 0]).on("*")])
    });
    refused("add_policy", "every action", |it| {
        role(it).add_policy("own", [Statement::allow(["*"]).on("*")])
    });
    refused("grant", "has a principal", |it| {
        role(it).grant(Access::new("a", [list().on("*").by(Principal::anyone())]));
    });
    refused("Role::with_trust", "no principal", |it| {
        Role::with_trust(it, "role", [list()])
    });
    refused("add_to_policy", "no principal", |it| {
        bucket(it).build().add_to_policy(list().on("*"));
    });
    refused("add_policy", "aws:SourceVpc", |it| {
        let from = |vpc| Condition::new("aws:SourceVpc", Operator::StringEquals, [vpc]);
        role(it).add_policy(
            "own",
            [list().on("*").when(from("vpc-1")).when(from("vpc-2"))],
        )
    });
}

#[test]
fn functions() {
    refused("memory", "cannot be 64", |it| {
        function(it).memory(64).build()
    });
    refused("timeout", "cannot be 901", |it| {
        function(it).timeout(Duration::from_secs(901)).build()
    });
    refused("timeout", "cannot be 2.5s", |it| {
        function(it).timeout(Duration::from_millis(2500)).build()
    });
    for tier in [Tier::Public, Tier::Private, Tier::Isolated] {
        refused("network", "no way out", |it| {
            function(it)
                .network(&network(it).nat(Nat::None).build(), tier)
                .build()
        });
    }
    let only_level = || Environment::builder().variables([("LEVEL", "debug")]);
    refused("put_environment", "drops the variable MODE", |it| {
        let made = function(it).build();
        made.env("MODE", "fast")
            .function
            .put_environment(only_level());
    });
    refused("env", "drops the variable LEVEL", |it| {
        let made = function(it).build();
        made.function.put_environment(only_level());
        made.env("MODE", "fast");
    });
    for (name, says) in [
        ("AWS_REGION", "sets AWS_REGION itself"),
        ("A-B", "cannot be"),
        ("", "cannot be"),
        ("MODE", "twice"),
    ] {
        refused("env", says, |it| {
            function(it).build().env("MODE", "fast").env(name, "x");
        });
    }
    refused(
        "on_queue",
        "for 60 seconds, and the function may take 61",
        |it| {
            let function = function(it).timeout(Duration::from_secs(61)).build();
            function.on_queue("jobs", &Queue::builder(it, "jobs").build())
        },
    );
    for fields in [
        "",
        "0 3 * * *",
        "0 3 * * * *",
        "0 3 ? * ? *",
        "3 24 * * ? *",
    ] {
        refused("on_schedule", "not a schedule", |it| {
            function(it)
                .build()
                .on_schedule("tick", Schedule::cron(fields))
        });
    }
    for seconds in [0, 90] {
        let schedule = Schedule::every(Duration::from_secs(seconds));
        refused("on_schedule", "cannot repeat", |it| {
            function(it).build().on_schedule("tick", schedule)
        });
    }
    for key in [
        "",
        "/orders",
        "get /orders",
        "GET orders",
        "GET /orders/",
        "GET /{id",
        "GET /{a+}/b",
        "GET /*",
        "GET /é?",
    ] {
        refused("route", "not a route", |it| {
            HttpApi::new(it, "http").route(key, &function(it).build())
        });
    }
    refused("route", "already", |it| {
        let (api, function) = (HttpApi::new(it, "http"), function(it).build());
        (
            api.route("GET /{a}", &function),
            api.route("GET /{b}", &function),
        )
    });
}

#[test]
fn services() {
    let usual = |it: &Stack| service(it, network(it));
    for (cpu, memory) in [(100, 512), (256, 4096), (512, 512), (8192, 17_408)] {
        refused("size", "Fargate has no task", |it| {
            usual(it).size(cpu, memory).build()
        });
    }
    for (container, says) in [
        (web(), "two containers are named"),
        (Container::new("proxy", "envoy").port(80), "port 80"),
        (Container::new("proxy", "envoy").port(0), "port 0"),
        (Container::new("a b", "envoy"), "cannot be"),
        (
            Container::new("proxy", "envoy").set("environment", list![]),
            "would replace",
        ),
        (
            Container::new("proxy", "envoy")
                .env("MODE", "a")
                .env("MODE", "b"),
            "twice",
        ),
    ] {
        refused("container", says, |it| {
            usual(it).container(container).build()
        });
    }
    refused("build", "no key \"enviroment\"", |it| {
        usual(it)
            .container(Container::new("proxy", "envoy").set("enviroment", list![]))
            .build()
    });
    refused("health_check", "not a path", |it| {
        usual(it).health_check("health").build()
    });
    refused("build", "no container with a port", |it| {
        Service::builder(it, "web", &network(it).build()).build()
    });
    refused("build", "two zones", |it| {
        service(it, network(it).zones(["a"])).build()
    });
    refused("build", "no way out", |it| {
        service(it, network(it).nat(Nat::None)).build()
    });
    refused("build", "HTTP", |it| usual(it).public().build());
}
