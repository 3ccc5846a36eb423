//! Rust programs built as a user would: in a crate outside the workspace.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::install::lock;
use crate::{Finished, run};

/// The folder of the workspace's `Cargo.toml`.
pub fn workspace_root() -> &'static Path {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate is two levels below the root")
}

/// The target folder of the running test. Outside crates build there too, to reuse dependencies.
pub fn target_directory() -> PathBuf {
    let test = env::current_exe().expect("find the running test");
    let target = test.ancestors().find(|up| up.join("CACHEDIR.TAG").exists());
    target.map_or_else(|| workspace_root().join("target"), Path::to_path_buf)
}

/// A binary crate in a temporary folder, which is removed on drop.
///
/// ```no_run
/// let program = iac_test_support::Program::new("hello", "fn main() {}")
///     .project_crate("iac-core", &[])
///     .project_crate("providers/aws", &["s3"]);
/// program.run().success();
/// let stack = program.root().join("iac.out/stacks/hello");
/// ```
#[derive(Debug)]
pub struct Program {
    name: String,
    edition: &'static str,
    folder: TempDir,
    dependencies: String,
    files: Vec<(String, String)>,
}

impl Program {
    /// A package of that name with `main` as its `src/main.rs`.
    pub fn new(name: &str, main: impl Into<String>) -> Self {
        let program = Self {
            name: name.to_owned(),
            edition: "2024",
            folder: tempfile::tempdir().expect("create a folder for the crate"),
            dependencies: String::new(),
            files: Vec::new(),
        };
        program.file("src/main.rs", main)
    }

    /// Uses another edition of Rust than the workspace's.
    #[must_use]
    pub fn edition(self, edition: &'static str) -> Self {
        Self { edition, ..self }
    }

    /// Depends on the crate in a folder of the workspace. `providers/aws` is `iac-aws`.
    #[must_use]
    pub fn project_crate(self, folder: &str, features: &[&str]) -> Self {
        let name = folder.replace("providers/", "iac-");
        let path = workspace_root().join(folder);
        self.dependency(&format!(
            "{name} = {{ path = {path:?}, features = {features:?} }}"
        ))
    }

    /// Adds a line to `[dependencies]`, such as `serde_json = "1"`.
    #[must_use]
    pub fn dependency(mut self, line: &str) -> Self {
        self.dependencies += &format!("{line}\n");
        self
    }

    /// Adds or replaces a file. Each build writes it.
    #[must_use]
    pub fn file(mut self, path: &str, text: impl Into<String>) -> Self {
        self.files.push((path.to_owned(), text.into()));
        self
    }

    /// The crate's folder, under which synthesis writes `iac.out`.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// Runs Cargo on the crate, for example with `["check"]`. It may fail.
    #[track_caller]
    pub fn cargo(&self, arguments: &[&str]) -> Finished {
        let _turn = self.write();
        run(self.cargo_command().args(arguments))
    }

    /// Builds the program and returns a command that runs it as `cargo run` would.
    #[track_caller]
    pub fn command(&self) -> Command {
        let _turn = self.write();
        run(self.cargo_command().arg("build")).success();
        let binary = self.root().join(format!("{}.bin", self.name));
        // Another process copies, since a file that this one had open for writing could be
        // inherited by a concurrent fork and fail to start with "text file busy".
        let built = target_directory().join("debug").join(&self.name);
        run(Command::new("cp").arg(built).arg(&binary)).success();
        let mut command = Command::new(binary);
        command.current_dir(self.root());
        command.env("CARGO_MANIFEST_DIR", self.root());
        command
    }

    /// Builds and runs the program. The build must succeed; the run may fail.
    #[track_caller]
    pub fn run(&self) -> Finished {
        run(&mut self.command())
    }

    fn cargo_command(&self) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(self.root());
        command.env("CARGO_TARGET_DIR", target_directory());
        command
    }

    /// Writes the crate and returns a lock. Packages of one name share their build products and
    /// Cargo compares times, so the files must be newer than any other's build until ours is done.
    fn write(&self) -> fs::File {
        let turn = lock(&target_directory().join(format!("tmp/{}.lock", self.name)));
        let manifest = format!(
            "[package]\nname = {:?}\nedition = {:?}\n\n[workspace]\n\n\
             [profile.dev]\ndebug = \"line-tables-only\"\n\n[dependencies]\n{}",
            self.name, self.edition, self.dependencies
        );
        let versions = fs::read_to_string(workspace_root().join("Cargo.lock"));
        let generated = [
            ("Cargo.toml".to_owned(), manifest),
            ("Cargo.lock".to_owned(), versions.expect("read Cargo.lock")),
        ];
        for (path, text) in generated.iter().chain(&self.files) {
            let path = self.root().join(path);
            fs::create_dir_all(path.parent().unwrap_or(self.root()))
                .and_then(|()| fs::write(&path, text))
                .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
        }
        turn
    }
}
