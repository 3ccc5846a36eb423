//! A user's project, whose crates and `cargo-iac` can each come from any tree.

use std::path::{Path, PathBuf};
use std::process::Command;

use iac_test_support::{Engine, Finished, run};
use tempfile::TempDir;

use crate::tree::{Tree, build_in, remove};

pub struct Site {
    /// The package's name. Cargo would mix up two packages that share one.
    name: String,
    folder: TempDir,
    engine: Engine,
    output: PathBuf,
    pub env: Vec<(&'static str, &'static str)>,
}

impl Site {
    /// A copy of a folder in `fixtures`, with the crates of `release`.
    pub fn new(fixture: &str, variant: &str, release: &Tree, engine: Engine) -> Self {
        let site = Self {
            name: format!("{fixture}-{}-{variant}", release.name),
            folder: tempfile::tempdir().unwrap(),
            engine,
            output: release.output("sites"),
            env: Vec::new(),
        };
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        copy("-R", &fixtures.join(fixture), &site.root());
        site.use_crates(release);
        site
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    pub fn use_crates(&self, tree: &Tree) {
        let crates = ["iac-core", "providers/local", "providers/random"];
        tree.write_package(&self.root(), &self.name, &crates);
    }

    /// The `cargo-iac` of `tree`, with a line that is split at spaces and may start with `NAME=value`.
    pub fn command(&self, tree: &Tree, arguments: &str) -> Command {
        let mut command = Command::new(tree.cli());
        let mut words = arguments.split(' ').peekable();
        let setting = words.next_if(|word| word.contains('='));
        command.envs(setting.and_then(|word| word.split_once('=')));
        command.args(words).current_dir(self.root());
        command.envs(self.engine.env(&["local", "random"]));
        command.env("IAC_ENGINE", self.engine.binary());
        command.envs(self.env.iter().copied());
        build_in(&mut command, &self.output);
        command
    }

    #[track_caller]
    pub fn iac(&self, tree: &Tree, arguments: &str) -> Finished {
        run(&mut self.command(tree, arguments))
    }

    /// Keeps a copy of every file under `label`.
    pub fn keep(&self, label: &str) {
        copy("-a", &self.root(), &self.folder.path().join(label));
    }

    /// Goes back to the files that were kept under `label`.
    pub fn restore(&self, label: &str) {
        remove(&self.root());
        copy("-a", &self.folder.path().join(label), &self.root());
    }
}

fn copy(mode: &str, from: &Path, to: &Path) {
    run(Command::new("cp").arg(mode).args([from, to])).success();
}
