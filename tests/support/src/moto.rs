//! moto, which plays AWS on loopback.

use std::io::{self, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;

use crate::{Runner, Server, free_port, install, run};

/// A script that can use moto and boto3.
fn python(script: &str) -> Command {
    let mut command = Command::new(install(&["moto=5.1.22"]).join("bin/python"));
    command.args(["-c", script]);
    command
}

/// A moto server with an empty account. It ends on drop.
#[derive(Debug)]
pub struct Moto {
    _server: Server,
    port: u16,
}

impl Moto {
    /// Installs moto if need be, starts it and waits until it listens.
    pub fn start() -> Self {
        let port = free_port();
        let mut command = python(include_str!("moto_server.py"));
        command.args(["-H", "127.0.0.1", "-p", &port.to_string()]);
        let mut server = Server::start(command.env("AWS_EC2_METADATA_DISABLED", "true"));
        server.wait_for_port(port);
        Self {
            _server: server,
            port,
        }
    }

    /// Such as `http://127.0.0.1:5000`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Makes an empty S3 bucket.
    pub fn create_bucket(&self, name: &str) {
        let address = format!("127.0.0.1:{}", self.port);
        let mut stream = TcpStream::connect(&address).expect("connect to moto");
        let headers = format!("Host: {address}\r\nContent-Length: 0\r\nConnection: close");
        write!(stream, "PUT /{name} HTTP/1.1\r\n{headers}\r\n\r\n").expect("write to moto");
        let answer = io::read_to_string(stream).expect("read from moto");
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    }

    /// Makes calls such as `["sqs", "send_message", { "QueueUrl": .. }]` in eu-west-1, and gives for
    /// each its answer, or its error's code as text. With a role's ARN they are made as that role,
    /// and moto holds them to its policies.
    #[track_caller]
    pub fn call(&self, role: Option<&str>, calls: &Value) -> Vec<Value> {
        let mut command = python(include_str!("moto_call.py"));
        command.arg(calls.to_string()).args(role).envs(self.env());
        for name in ["AWS_PROFILE", "HTTP_PROXY", "http_proxy"] {
            command.env_remove(name);
        }
        serde_json::from_value(run(&mut command).success().json()).expect("a list of answers")
    }

    /// The environment that sends every call of the AWS provider here, with made-up keys.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        let fixed = [
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_CONFIG_FILE", "/dev/null"),
            ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
            // The provider would try a call that crashes moto for an hour.
            ("AWS_MAX_ATTEMPTS", "3"),
            ("AWS_PROFILE", ""),
            ("AWS_SESSION_TOKEN", ""),
            ("NO_PROXY", ""),
            ("no_proxy", ""),
        ];
        // S3 Control is called on a host name of its own, which only a proxy can catch.
        let addresses = ["AWS_ENDPOINT_URL", "HTTP_PROXY", "http_proxy"];
        let fixed = fixed.map(|(name, value)| (name, value.to_owned()));
        let addresses = addresses.map(|name| (name, self.url()));
        fixed.into_iter().chain(addresses).collect()
    }

    /// The runner with [`Moto::env`] set.
    pub fn attach(&self, runner: Runner) -> Runner {
        let set = |runner: Runner, (name, value)| runner.env(name, value);
        self.env().into_iter().fold(runner, set)
    }
}
