//! The components against moto, with the real provider and a real build of the function.

use std::path::Path;
use std::process::Command;

use iac_aws::{AcmCertificate, AwsProvider, EcsCluster};
use iac_aws_components::{
    Bucket, Container, Firewall, Function, HttpApi, Network, Principal, Queue, Role, Schedule,
    Secret, Service, Table, Tier,
};
use iac_core::prelude::*;
use iac_test_support::{Engine, Moto, Runner, path_with_cargo_lambda, run};
use serde_json::{Value, json};

fn synthesize(root: &Path, arguments: &[&str]) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_estate"));
    program.args(arguments).env("IAC_ROOT", root);
    run(program.env("PATH", path_with_cargo_lambda())).success();
}

/// The addresses for which the plan has `action`.
fn planned(plan: &Value, action: &str) -> Vec<String> {
    let changes = plan["resource_changes"].as_array().unwrap().iter();
    let changes = changes.filter(|it| {
        it["change"]["actions"]
            .as_array()
            .unwrap()
            .contains(&action.into())
    });
    changes
        .map(|it| it["address"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
#[ignore = "slow; .ci/checks/components runs it"]
fn the_estate_applies_grants_what_it_says_and_moves_without_loss() {
    let (root, moto) = (tempfile::tempdir().unwrap(), Moto::start());
    synthesize(root.path(), &[]);
    let folder = root.path().join("iac.out/stacks/estate");
    let runner = moto.attach(Runner::new(Engine::Terraform, folder, &["aws"]));
    let outputs = runner.init().apply().assert_empty_plan().outputs();

    assert_secret_is_only_in_aws(&moto, root.path(), &outputs);
    assert_existing_ones_are_wrapped(&moto, &outputs);

    synthesize(root.path(), &["later"]);
    let plan = runner.plan();
    assert_eq!(planned(&plan, "delete"), [""; 0]);
    let mut created = planned(&plan, "create");
    created.retain(|it| !it.contains("_a_") && !it.contains("_nat_c_"));
    assert_eq!(created, [""; 0]);
    assert_eq!(runner.apply().outputs(), outputs);

    assert_grants_hold(&moto, &outputs);
}

#[test]
#[ignore = "slow; .ci/checks/components runs it"]
fn a_service_gains_and_loses_a_certificate_and_changes_its_port() {
    let (root, moto) = (tempfile::tempdir().unwrap(), Moto::start());
    let synthesize = |port, is_secure| {
        let app = App::new().root(root.path()).deny_warnings();
        let stack = app.stack("shop");
        stack.provider(AwsProvider::builder().region("eu-west-1"));
        let network = Network::builder(&stack, "net", "10.0.0.0/16").tiers([Tier::Public]);
        let certificate = AcmCertificate::builder().domain_name("shop.example.com");
        let certificate = stack.add("certificate", certificate.validation_method("DNS"));
        let login = stack.variable::<String>("login");
        login.ephemeral();
        let login = Secret::builder(&stack, "login").value(&login).build();
        stack.output("login_arn", login.arn());
        let cluster = stack.add("cluster", EcsCluster::builder().name("shared"));
        let container = Container::new("web", "nginx").secret_field("USER", &login, "user");
        let mut web = Service::builder(&stack, "web", &network.build())
            .tier(Tier::Public)
            .cluster(cluster.arn())
            .container(container.port(port));
        if is_secure {
            web = web.certificate(certificate.domain_name(), certificate.arn());
        }
        web.build();
        app.synth().unwrap().stack_directory("shop").unwrap()
    };
    let runner = moto.attach(Runner::new(Engine::Tofu, synthesize(8080, false), &["aws"]));
    let login = r#"{"user":"shop"}"#;
    let runner = runner.env("TF_VAR_login", login);
    let secret = &runner.init().apply().outputs()["login_arn"];
    let calls = json!([
        ["secretsmanager", "get_secret_value", { "SecretId": secret }],
        ["ecs", "list_services", { "cluster": "shared" }],
    ]);
    let answers = moto.call(None, &calls);
    assert_eq!(answers[0]["SecretString"], login);
    assert_eq!(answers[1]["serviceArns"].as_array().unwrap().len(), 1);

    synthesize(8080, true);
    assert_eq!(planned(&runner.plan(), "delete"), [""; 0]);
    runner.apply().assert_empty_plan();

    synthesize(3000, false);
    let gone = [
        "aws_ecs_task_definition.web_this",
        "aws_lb_listener.web_https",
    ];
    assert_eq!(planned(&runner.plan(), "delete"), gone);
    runner.apply().assert_empty_plan();
}

fn assert_secret_is_only_in_aws(moto: &Moto, root: &Path, outputs: &Value) {
    let get = json!([["secretsmanager", "get_secret_value", { "SecretId": outputs["token"] }]]);
    let answer = &moto.call(None, &get)[0];
    let value = answer["SecretString"].as_str().unwrap();
    assert_eq!(value.len(), 32);
    let state = std::fs::read_to_string(root.join("iac.state/estate.tfstate")).unwrap();
    assert!(!state.contains(value));
}

/// A second project looks up what the first has made, and builds on it.
fn assert_existing_ones_are_wrapped(moto: &Moto, outputs: &Value) {
    let text = |name: &str| outputs[name].as_str().unwrap();
    let last = |name: &str| text(name).rsplit(['/', ':']).next().unwrap();
    let root = tempfile::tempdir().unwrap();
    let app = App::new().root(root.path()).deny_warnings();
    let stack = app.stack("guest");
    stack.provider(AwsProvider::builder().region("eu-west-1"));
    let role = Role::new(&stack, "guest", Principal::service("glue.amazonaws.com"));
    let function = Function::existing(&stack, "function", text("function"));
    let secret = last("token").rsplit_once('-').unwrap().0;
    let accesses = [
        Bucket::existing(&stack, "files", text("files")).read(),
        Table::existing(&stack, "audit", text("audit")).read(),
        Queue::existing(&stack, "mail", last("mail")).send(),
        Secret::existing(&stack, "token", secret).read(),
        function.invoke(),
    ];
    accesses.into_iter().for_each(|it| _ = role.grant(it));
    let web = Service::existing(&stack, "web", last("web"), text("tasks"), text("balancer"));
    Table::existing(&stack, "orders", text("orders")).grant_write(&web);
    let network = Network::existing(&stack, "net", text("vpc"));
    let guests = Firewall::new(&stack, "guests", &network);
    guests.allow_to(&web, 443);
    web.allow_to(&guests, 7000);
    stack.output("group", guests.id());
    function.on_schedule("hourly", Schedule::cron("0 * * * ? *"));
    HttpApi::existing(&stack, "http", text("api")).route("POST /guests", &function);
    stack.output("role", role.arn());
    let folder = app.synth().unwrap().stack_directory("guest").unwrap();

    let runner = moto.attach(Runner::new(Engine::Tofu, folder, &["aws"]));
    let own = runner.init().apply().outputs();
    let calls = Calls(outputs);
    let allowed = [
        calls.list_files(),
        calls.scan("audit"),
        calls.send(),
        calls.get_secret(),
    ];
    assert_only(moto, &own["role"], &allowed, &[calls.scan("orders")]);
    assert_only(moto, &outputs["web"], &[calls.put("orders")], &[]);
    assert_lets_in(moto, &outputs["balancer"], &own["group"], 443);
    assert_lets_in(moto, &own["group"], &outputs["tasks"], 7000);
    runner.destroy();
}

#[track_caller]
fn assert_lets_in(moto: &Moto, group: &Value, source: &Value, port: u16) {
    let describe = json!([["ec2", "describe_security_groups", { "GroupIds": [group] }]]);
    let rules = &moto.call(None, &describe)[0]["SecurityGroups"][0]["IpPermissions"];
    let is_it =
        |it: &Value| it["ToPort"] == port && it["UserIdGroupPairs"][0]["GroupId"] == *source;
    assert!(rules.as_array().unwrap().iter().any(is_it), "{rules}");
}

fn assert_grants_hold(moto: &Moto, outputs: &Value) {
    let it = Calls(outputs);
    // Its policy refuses all but TLS, which moto does not serve.
    let policy = json!([["s3", "delete_bucket_policy", { "Bucket": outputs["files"] }]]);
    assert!(moto.call(None, &policy)[0].is_object());

    let allowed = [
        it.scan("orders"),
        it.scan_index(),
        it.put_file(),
        it.receive(),
        it.get_secret(),
    ];
    let denied = [
        it.put("orders"),
        it.scan("audit"),
        it.get_file(),
        it.list_files(),
        it.send(),
    ];
    assert_only(moto, &outputs["worker"], &allowed, &denied);
    let denied = [it.receive(), it.get_secret(), it.put("orders")];
    assert_only(moto, &outputs["web"], &[it.send()], &denied);
    assert_only(
        moto,
        &outputs["execution"],
        &[it.get_secret()],
        &[it.send()],
    );
    let allowed = [it.get_file(), it.list_files(), it.put("audit")];
    assert_only(
        moto,
        &outputs["reporter"],
        &allowed,
        &[it.put_file(), it.scan("audit"), it.scan_index()],
    );
}

#[track_caller]
fn assert_only(moto: &Moto, role: &Value, allowed: &[Value], denied: &[Value]) {
    let calls = [allowed, denied].concat();
    let answers = moto.call(role.as_str(), &json!(calls));
    assert_eq!(answers.len(), calls.len());
    for (call, answer) in calls.iter().zip(answers) {
        let is_as_expected = match allowed.contains(call) {
            true => answer.is_object(),
            false => answer == "AccessDenied" || answer == "403",
        };
        assert!(is_as_expected, "{role} got {answer} for {call}");
    }
}

/// Calls on what the outputs name.
struct Calls<'a>(&'a Value);

impl Calls<'_> {
    fn scan(&self, table: &str) -> Value {
        json!(["dynamodb", "scan", { "TableName": self.0[table] }])
    }

    fn scan_index(&self) -> Value {
        json!(["dynamodb", "scan", { "TableName": self.0["orders"], "IndexName": "by-customer" }])
    }

    fn put(&self, table: &str) -> Value {
        let item = json!({ "id": { "S": "1" }, "at": { "N": "1" } });
        json!(["dynamodb", "put_item", { "TableName": self.0[table], "Item": item }])
    }

    fn put_file(&self) -> Value {
        json!(["s3", "put_object", { "Bucket": self.0["files"], "Key": "a/b", "Body": "text" }])
    }

    fn get_file(&self) -> Value {
        json!(["s3", "get_object", { "Bucket": self.0["files"], "Key": "a/b" }])
    }

    fn list_files(&self) -> Value {
        json!(["s3", "list_objects_v2", { "Bucket": self.0["files"] }])
    }

    fn send(&self) -> Value {
        let message = json!({ "QueueUrl": self.0["mail"], "MessageBody": "a", "MessageGroupId": "a", "MessageDeduplicationId": "a" });
        json!(["sqs", "send_message", message])
    }

    fn receive(&self) -> Value {
        json!(["sqs", "receive_message", { "QueueUrl": self.0["jobs"] }])
    }

    fn get_secret(&self) -> Value {
        json!(["secretsmanager", "get_secret_value", { "SecretId": self.0["token"] }])
    }
}
