//! Shared state in real servers on loopback: a reference across stacks, and the engine's lock.

use std::thread;
use std::time::Duration;

use iac_core::prelude::*;
use iac_core::{Complete, Value};
use iac_test_support::{Moto, Postgres, Runner};

use crate::project::{Project, datum};

const SECRET: &str = "s3cr3t-of-the-producer";

/// Deploys a producer and its reader, and tries the producer's lock while its apply holds it.
fn deploy_and_lock<V>(
    project: &Project,
    backend: impl Fn(&str, bool) -> V,
    attach: impl Fn(Runner) -> Runner,
) where
    V: Value<Type: iac_core::Backend, State: Complete>,
{
    let app = project.app();
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    source.backend(backend("source", true));
    reader.backend(backend("reader", false));
    let thing = source.add("thing", datum("shared"));
    let wait = "touch started; for _ in $(seq 1200); do [ -e go ] && break; sleep 0.1; done";
    thing.provisioner(|_| provisioner::LocalExec::builder().command(wait));
    reader.output("value", thing.output());
    app.synth().unwrap();

    let (source, reader) = (
        attach(project.runner("source")),
        attach(project.runner("reader")),
    );
    source.init();
    let second = thread::scope(|threads| {
        let first = threads.spawn(|| _ = source.apply());
        while !project.path("iac.out/stacks/source/started").exists() && !first.is_finished() {
            thread::sleep(Duration::from_millis(20));
        }
        let second = source.raw(&["plan", "-no-color", "-input=false"]);
        project.write("iac.out/stacks/source/go", "");
        second
    });
    second.failure().says("Error acquiring the state lock");
    assert_eq!(reader.init().apply().outputs()["value"], "shared");
    reader
        .raw(&["state", "pull"])
        .success()
        .says("iac_source")
        .never_says(SECRET);
    assert_eq!(project.files("iac.state").len(), 1, "only its .gitignore");
}

#[test]
fn s3_locks_and_is_read_without_its_keys() {
    let moto = Moto::start();
    moto.create_bucket("state");

    for project in Project::pair() {
        let backend = |id: &str, has_keys: bool| {
            backend::S3::builder()
                .bucket("state")
                .key(format!("{}/{id}", project.engine))
                .region("us-east-1")
                .use_lockfile(true)
                .use_path_style(true)
                .endpoints(|e| e.s3(moto.url()).sts(moto.url()).iam(moto.url()))
                .skip_metadata_api_check(true)
                .access_key(has_keys.then_some("producer"))
                .secret_key(has_keys.then_some(SECRET))
                .option("retry_mode", "standard")
        };
        deploy_and_lock(&project, backend, |runner| moto.attach(runner));
    }
}

#[test]
fn pg_locks_and_is_read_without_its_password() {
    let postgres = Postgres::start(SECRET);
    let port = postgres.port;
    for project in Project::pair() {
        let backend = |id: &str, has_password: bool| {
            let connection = match (has_password, project.format) {
                (true, Format::Json) => format!(
                    "host=127.0.0.1 port={port} user=iac password='{SECRET}' dbname=postgres sslmode=disable"
                ),
                (true, _) => {
                    format!("postgres://iac:{SECRET}@127.0.0.1:{port}/postgres?sslmode=disable")
                }
                (false, _) => format!("postgres://iac@127.0.0.1:{port}/postgres?sslmode=disable"),
            };
            backend::Pg::builder()
                .conn_str(connection)
                .schema_name(format!("{}_{id}", project.engine))
        };
        deploy_and_lock(&project, backend, |runner| runner.env("PGPASSWORD", SECRET));
    }
}
