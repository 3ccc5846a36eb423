//! A function's zip, run against a stand-in for Lambda's runtime API.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Server, install, run};

/// The program in a function's zip.
#[derive(Debug)]
pub struct Bootstrap(TempDir);

impl Bootstrap {
    /// Unpacks a zip, which must hold nothing else.
    pub fn of(zip: &Path) -> Self {
        let folder = tempfile::tempdir().expect("create a folder for the function");
        let unzip = install(&["unzip=6.0"]).join("bin/unzip");
        run(Command::new(unzip).arg(zip).current_dir(&folder)).success();
        assert_eq!(folder.path().read_dir().into_iter().flatten().count(), 1);
        Self(folder)
    }

    /// Where it is.
    pub fn path(&self) -> PathBuf {
        self.0.path().join("bootstrap")
    }

    /// The newest glibc that it asks for, such as `[2, 30]`.
    pub fn glibc(&self) -> Vec<u32> {
        let needs = run(Command::new("readelf")
            .arg("--version-info")
            .arg(self.path()))
        .success();
        let words = needs.stdout.split_whitespace();
        let version = |word: &str| {
            let numbers = word.strip_prefix("GLIBC_")?.split('.');
            numbers.map(|it| it.parse().ok()).collect()
        };
        words.filter_map(version).max().expect("it links to glibc")
    }

    /// Starts it with `variables`, has an HTTP API call it with `GET path`, and gives its answer.
    pub fn get(&self, path: &str, parameters: &Value, variables: &Value) -> Value {
        let event = json!({
            "version": "2.0",
            "routeKey": "$default",
            "rawPath": path,
            "rawQueryString": "",
            "headers": { "host": "localhost" },
            "pathParameters": parameters,
            "isBase64Encoded": false,
            "requestContext": { "stage": "$default", "timeEpoch": 0, "http": { "method": "GET", "path": path } },
        });
        let listener = TcpListener::bind("127.0.0.1:0").expect("listen on loopback");
        let address = listener.local_addr().expect("find the port");
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            let mut posts = listener
                .incoming()
                .filter_map(|it| serve(it.ok()?, &event).ok()?);
            sender.send(posts.next())
        });

        let mut command = Command::new(self.path());
        let own = variables.as_object().into_iter().flatten();
        command
            .env_clear()
            .envs(own.map(|(name, it)| (name, it.as_str().unwrap_or_default())));
        command
            .env("AWS_LAMBDA_RUNTIME_API", address.to_string())
            .envs([
                ("AWS_LAMBDA_FUNCTION_NAME", "test"),
                ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
                ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "256"),
            ]);
        let mut posted = None;
        Server::start(&mut command).wait_until(|| {
            posted = posted.take().or(answers.try_recv().ok().flatten());
            posted.is_some()
        });
        let (request, body) = posted.expect("an answer");
        assert!(
            request.contains("/runtime/invocation/1/response"),
            "{request} {body}"
        );
        body
    }
}

/// Gives out the event, or takes what the function posts and returns its first line and its body.
fn serve(stream: TcpStream, event: &Value) -> io::Result<Option<(String, Value)>> {
    let mut reader = BufReader::new(&stream);
    let lines = (&mut reader).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|it| !it.is_empty()));
    if head.first().is_some_and(|it| it.starts_with("POST")) {
        let length = (head.iter()).find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
        let body = serde_json::from_reader(reader.take(length.unwrap_or_default()))?;
        // The connection stays open, so the function waits for an answer until it is ended.
        std::mem::forget(stream);
        return Ok(Some((head[0].clone(), body)));
    }
    let body = event.to_string();
    let headers = "lambda-runtime-aws-request-id: 1\r\nlambda-runtime-deadline-ms: 4102444800000\r\n\
        lambda-runtime-invoked-function-arn: arn:aws:lambda:eu-west-1:123456789012:function:test\r\n\
        content-type: application/json\r\nconnection: close";
    write!(
        &stream,
        "HTTP/1.1 200 OK\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )?;
    Ok(None)
}
