//! A Terraform project in a temporary folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use iac_test_support::{Engine, Finished, run, target_directory, workspace_root};
use tempfile::TempDir;

pub struct Trial {
    _folder: TempDir,
    pub root: PathBuf,
    pub engine: Engine,
    pub env: Vec<(String, OsString)>,
}

impl Trial {
    /// Packages of one name share their build products, so each trial needs its own `name`.
    pub fn new(name: &str, engine: Engine, providers: &[&str]) -> Self {
        let folder = tempfile::Builder::new()
            .prefix("a trial $x;")
            .tempdir()
            .unwrap();
        let root = folder.path().join(format!("{name}-{engine}"));
        let trial = Self {
            _folder: folder,
            root,
            engine,
            env: engine.env(providers),
        };
        trial.lock_versions();
        trial
    }

    /// A copy of one of `projects`.
    pub fn of(project: &str, engine: Engine, providers: &[&str]) -> Self {
        let trial = Self::new(project, engine, providers);
        copy(&fixture(project), &trial.root);
        trial
    }

    /// The workspace's versions keep its dependencies from compiling again.
    pub fn lock_versions(&self) {
        self.write(
            "Cargo.lock",
            fs::read(workspace_root().join("Cargo.lock")).unwrap(),
        );
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        fs::write(self.root.join(name), contents).unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(words.split(' '))
            .current_dir(&self.root)
            .stdin(Stdio::null());
        command.envs(self.env.iter().map(|(name, value)| (name, value)));
        command
            .env("IAC_ENGINE", self.engine.binary())
            .env("GOGC", "400");
        command
            .env("CARGO_TARGET_DIR", target_directory())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    pub fn iac(&self, words: &str) -> Finished {
        run(&mut self.command(env!("CARGO_BIN_EXE_cargo-iac"), words))
    }

    /// The bare engine, which must succeed.
    #[track_caller]
    pub fn bare(&self, words: &str) -> Finished {
        run(&mut self.command(self.engine.binary(), &format!("{words} -no-color"))).success()
    }

    #[track_caller]
    pub fn apply(&self, folder: &str) {
        self.bare(&format!("-chdir={folder} init -input=false"));
        self.bare(&format!("-chdir={folder} apply -auto-approve -input=false"));
    }

    #[track_caller]
    pub fn assert_no_changes(&self, flags: &str) {
        self.iac(format!("plan --all --detailed-exitcode {flags}").trim_end())
            .success();
    }

    #[track_caller]
    pub fn assert_tidy(&self) {
        run(&mut self.command(env!("CARGO"), "fmt --check")).success();
        run(&mut self.command(env!("CARGO"), "clippy --quiet --no-deps -- -D warnings")).success();
    }
}

pub fn fixture(project: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/convert/projects")
        .join(project)
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for child in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match child.path().is_dir() {
            true => copy(&child.path(), &to.join(child.file_name())),
            false => drop(fs::copy(child.path(), to.join(child.file_name())).unwrap()),
        }
    }
}
