//! A project in a temporary folder, and the pieces that the tests build stacks from.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use iac_core::prelude::*;
use iac_test_support::{Engine, Finished, run, target_directory, workspace_root};
use tempfile::TempDir;

const PROVIDERS: &[&str] = &["local", "null", "random"];

#[derive(Resource)]
#[tf(resource = "null_resource", provider = "hashicorp/null")]
pub struct Step {
    pub triggers: Option<Map<String>>,
    #[tf(computed)]
    pub id: String,
}

#[derive(Resource)]
#[tf(resource = "local_file", provider = "hashicorp/local")]
pub struct File {
    pub filename: String,
    pub content: String,
}

/// A resource that runs a shell command in the project's root when it is created.
#[track_caller]
pub fn step(scope: &Scope, id: &str, command: impl IntoExpr<String>) -> StepHandle {
    let step = scope.add(id, Step::builder());
    step.provisioner(|_| {
        provisioner::LocalExec::builder()
            .command(command)
            .working_dir(project_path("."))
    });
    step
}

/// A resource that is replaced when `value` changes.
#[track_caller]
pub fn holder(scope: &Scope, id: &str, value: impl IntoExpr<String>) -> StepHandle {
    scope.add(
        id,
        Step::builder().triggers(map! { "value" => Expr::<String>::new(value) }),
    )
}

/// A resource that needs no provider, and holds `value`.
#[track_caller]
pub fn datum(
    scope: &Scope,
    id: &str,
    value: impl IntoExpr<String>,
) -> iac_core::TerraformDataHandle {
    scope.add(
        id,
        TerraformData::builder().input(Expr::<String>::new(value)),
    )
}

pub struct Site {
    folder: TempDir,
    pub engine: Engine,
}

impl Site {
    pub fn new(engine: Engine) -> Self {
        // A name that would come apart in a shell.
        let folder = tempfile::Builder::new().prefix("a site $x;").tempdir();
        let folder = folder.unwrap();
        Self { folder, engine }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Leaves only what version control holds, and the state.
    pub fn clone_afresh(&self) {
        fs::remove_dir_all(self.path("iac.out")).unwrap();
    }

    /// Every file whose name has `part` in it, at any depth.
    pub fn files(&self, part: &str) -> Vec<PathBuf> {
        let (mut files, mut folders) = (Vec::new(), vec![self.root().to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let kind = entry.file_type().unwrap();
                if kind.is_dir() {
                    folders.push(entry.path());
                } else if kind.is_file() && entry.file_name().to_str().unwrap().contains(part) {
                    files.push(entry.path());
                }
            }
        }
        files
    }

    /// Synthesizes in this process, which saves a build.
    #[track_caller]
    pub fn synth(&self, program: impl FnOnce(&App)) {
        let app = App::new().root(self.root());
        program(&app);
        app.synth().unwrap();
    }

    /// `cargo iac` with these words, in the root.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-iac"));
        command.arg("iac").args(words.split(' '));
        command.current_dir(self.root()).stdin(Stdio::null());
        command.envs(self.engine.env(PROVIDERS));
        command.env("IAC_ENGINE", self.engine.binary());
        // The engines live briefly, and spend a quarter of that collecting garbage.
        command.env("GOGC", "400");
        command.env("CARGO_TARGET_DIR", target_directory());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// A command on what [`Site::synth`] wrote.
    pub fn prepared(&self, words: &str) -> Command {
        let (verb, rest) = words.split_once(' ').unwrap_or((words, ""));
        self.command(format!("{verb} --skip-synth {rest}").trim_end())
    }

    /// The same, with the engine's arguments and interrupts recorded in `spy.log`.
    pub fn spied(&self, words: &str) -> Command {
        let mut command = self.prepared(words);
        command.env(
            "IAC_ENGINE",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/spy.sh"),
        );
        command.env("SPY_ENGINE", self.engine.binary());
        command.env("SPY_LOG", self.path("spy.log"));
        command
    }

    /// The same, with a shell command run in the engine's place before each of its subcommands `at`.
    /// Temporary files go to `tmp`.
    pub fn sabotaged(&self, words: &str, at: &str, sabotage: &str) -> Command {
        let mut command = self.prepared(words);
        fs::create_dir_all(self.path("tmp")).unwrap();
        command.env(
            "IAC_ENGINE",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/saboteur.sh"),
        );
        command.env("REAL_ENGINE", self.engine.binary());
        command.envs([("SABOTAGE_AT", at), ("SABOTAGE", sabotage)]);
        command.envs([("SITE", self.root()), ("TMPDIR", &self.path("tmp"))]);
        command
    }

    #[track_caller]
    pub fn iac(&self, words: &str) -> Finished {
        run(&mut self.prepared(words))
    }

    #[track_caller]
    pub fn deploy(&self, words: &str) -> Finished {
        self.iac(&format!("deploy --auto-approve --brief {words}"))
    }

    #[track_caller]
    pub fn destroy(&self, words: &str) -> Finished {
        self.iac(&format!("destroy --auto-approve --brief {words}"))
    }

    /// Runs `new` in the root. The workspace's versions keep its dependencies from compiling again.
    pub fn create(&self, name: &str, template: &str) {
        run(&mut self.command(&format!("new . --name {name} --template {template}"))).success();
        fs::copy(workspace_root().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
    }

    /// The names of the resources in a stack's default state.
    pub fn deployed(&self, stack: &str) -> Vec<String> {
        let state = fs::read(self.path(&format!("iac.state/{stack}.tfstate")));
        let state: serde_json::Value =
            serde_json::from_slice(&state.unwrap_or_default()).unwrap_or_default();
        let resources = state["resources"].as_array().into_iter().flatten();
        let managed = resources.filter(|resource| resource["mode"] == "managed");
        managed
            .map(|r| r["name"].as_str().unwrap().to_owned())
            .collect()
    }
}
