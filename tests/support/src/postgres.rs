//! A PostgreSQL server on loopback.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{Server, free_port, install, install_in, run};

/// PostgreSQL, which wants a password of the user `iac`.
pub struct Postgres {
    server: Server,
    /// Where it listens, on `127.0.0.1`.
    pub port: u16,
    _folder: TempDir,
}

impl Postgres {
    /// Starts a server with an empty database `postgres`.
    pub fn start(password: &str) -> Self {
        const PACKAGES: &[&str] = &["postgresql=18.6"];
        const NOBODY: u32 = 65534;
        let folder = tempfile::tempdir().unwrap();
        // It refuses to run as root, and no other user can read the tools in root's home folder.
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let prefix = if is_root {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            let prefix = folder.path().join("prefix");
            install_in(&prefix, PACKAGES);
            prefix
        } else {
            install(PACKAGES)
        };
        let command = |name: &str| {
            let mut command = Command::new(prefix.join("bin").join(name));
            command
                .current_dir(folder.path())
                .env("LC_ALL", "C")
                .env("TZ", "GMT");
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        std::fs::write(folder.path().join("password"), password).unwrap();
        run(command("initdb").args([
            "-D",
            "data",
            "-U",
            "iac",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--no-sync",
        ]))
        .success();
        let port = free_port();
        let listen = ["-h", "127.0.0.1", "-p", &port.to_string()].map(String::from);
        let mut server = Server::start(
            command("postgres")
                .args(["-D", "data", "-k", "", "-F"])
                .args(&listen),
        );
        server.wait_until(|| {
            run(command("pg_isready").args(&listen).args(["-U", "iac"])).code == Some(0)
        });
        Self {
            server,
            port,
            _folder: folder,
        }
    }
}

impl Drop for Postgres {
    /// A kill would leave its workers and its shared memory behind.
    fn drop(&mut self) {
        run(Command::new("sh").args(["-c", &format!("kill -INT {}", self.server.id())]));
        let deadline = Instant::now() + Duration::from_secs(10);
        while !self.server.log().contains("is shut down") && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(20));
        }
    }
}
