//! Commands that finish, and servers that do not.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use tempfile::NamedTempFile;

/// Runs a command to its end. Panics only if it cannot start.
#[track_caller]
pub fn run(command: &mut Command) -> Finished {
    match command.output() {
        Ok(output) => Finished {
            command: describe(command),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        },
        Err(error) => panic!("cannot start `{}`: {error}", describe(command)),
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

/// What a command did. Its `Display` shows all of it.
#[derive(Clone, Debug)]
pub struct Finished {
    command: String,
    /// The exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Finished {
    /// Asserts that it exited with 0.
    #[track_caller]
    pub fn success(self) -> Self {
        assert!(self.code == Some(0), "{self}");
        self
    }

    /// Asserts that it did not exit with 0.
    #[track_caller]
    pub fn failure(self) -> Self {
        assert!(self.code != Some(0), "expected a failure: {self}");
        self
    }

    /// Asserts that either stream holds `text`, however its lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.contains(text), "expected `{text}`: {self}");
        self
    }

    /// Asserts that neither stream holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.contains(text), "did not expect `{text}`: {self}");
        self
    }

    /// Its standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}): {self}"),
        }
    }

    fn contains(&self, text: &str) -> bool {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        [&self.stdout, &self.stderr]
            .iter()
            .any(|stream| unwrapped(stream).contains(&unwrapped(text)))
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` exited with {:?}\n--- stdout\n{}\n--- stderr\n{}",
            self.command, self.code, self.stdout, self.stderr
        )
    }
}

/// A loopback port that is free at this moment.
pub fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .and_then(|listener| listener.local_addr())
        .expect("bind a loopback port")
        .port()
}

/// A child process that is ended on drop. Its output is shown if the test panics.
#[derive(Debug)]
pub struct Server {
    command: String,
    child: Child,
    log: NamedTempFile,
}

impl Server {
    /// Starts the command.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().expect("create a log file");
        let stream = || -> File { log.as_file().try_clone().expect("share the log file") };
        command.stdin(Stdio::null());
        match command.stdout(stream()).stderr(stream()).spawn() {
            Ok(child) => Self {
                command: describe(command),
                child,
                log,
            },
            Err(error) => panic!("cannot start `{}`: {error}", describe(command)),
        }
    }

    /// The process's id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has written so far, on both streams.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// Waits for it to end by itself. Both of its streams are in the result's `stdout`.
    pub fn finish(mut self) -> Finished {
        let status = self.child.wait().expect("wait for a child process");
        Finished {
            command: self.command.clone(),
            code: status.code(),
            stdout: self.log(),
            stderr: String::new(),
        }
    }

    /// Waits until it accepts connections on a loopback port.
    #[track_caller]
    pub fn wait_for_port(&mut self, port: u16) {
        self.wait_until(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
    }

    /// Waits until `ready` is true. Panics if the process ends first, or after three minutes.
    #[track_caller]
    pub fn wait_until(&mut self, mut ready: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(180);
        while !ready() {
            if let Some(status) = self.child.try_wait().expect("poll a child process") {
                panic!("`{}` ended early: {status}", self.command);
            }
            assert!(Instant::now() < deadline, "`{}` is not ready", self.command);
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either fails only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            eprintln!("--- output of `{}`\n{}", self.command, self.log());
        }
    }
}
