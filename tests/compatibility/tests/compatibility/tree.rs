//! Today's sources and those of each release, and how they are built side by side.
//!
//! Cargo tells a workspace's crates apart by their path below its root, and then trusts file times.
//! So a release lies one folder deeper in its workspace, and is never taken for today's crates.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use iac_test_support::{run, target_directory, workspace_root};
use toml::Table;

/// The sources of iac at one commit.
pub struct Tree {
    /// `today`, or the start of the commit's hash.
    pub name: String,
    pub root: PathBuf,
    /// The folder of the workspace's `Cargo.toml` and `Cargo.lock`.
    pub workspace: PathBuf,
    commit: &'static str,
    cli: OnceLock<PathBuf>,
}

pub static TODAY: LazyLock<Tree> = LazyLock::new(|| Tree {
    name: "today".to_owned(),
    root: workspace_root().to_owned(),
    workspace: workspace_root().to_owned(),
    commit: "",
    cli: OnceLock::new(),
});

pub static RELEASES: LazyLock<Vec<Tree>> = LazyLock::new(|| {
    let lines = include_str!("../../releases.txt").lines().map(str::trim);
    let commits = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let releases: Vec<_> = commits.map(Tree::release).collect();
    assert!(!releases.is_empty(), "releases.txt lists no commit");
    releases
});

impl Tree {
    fn release(commit: &'static str) -> Self {
        let is_hash = commit.len() == 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        assert!(is_hash, "`{commit}` in releases.txt is not a full hash");
        let name = commit[..7].to_owned();
        let workspace = scratch().join(&name).join("sources");
        let release = Self {
            root: workspace.join(&name),
            name,
            workspace,
            commit,
            cli: OnceLock::new(),
        };
        let manifest = release.unpack(&release.workspace);
        write(release.workspace.join("Cargo.toml"), manifest.to_string());
        release
    }

    /// Unpacks the release into `workspace/<name>`, and returns the manifest for `workspace`.
    pub fn unpack(&self, workspace: &Path) -> Table {
        let (commit, root) = (self.commit, workspace.join(&self.name));
        remove(workspace);
        fs::create_dir_all(&root).unwrap();
        let archive = workspace.join("archive.tar");
        let mut git = Command::new("git");
        git.args(["archive", commit, "--output"]).arg(&archive);
        run(git.current_dir(workspace_root())).success();
        // The files get the commit's time, so an earlier build of them stays fresh.
        let mut tar = Command::new("tar");
        run(tar.arg("-xf").arg(&archive).arg("-C").arg(&root)).success();
        fs::remove_file(archive).unwrap();

        fs::rename(root.join("Cargo.lock"), workspace.join("Cargo.lock")).unwrap();
        let mut manifest = read_manifest(&root);
        fs::remove_file(root.join("Cargo.toml")).unwrap();
        let deepen = |path: &mut toml::Value| {
            *path = format!("{}/{}", self.name, path.as_str().unwrap()).into();
        };
        let table = &mut manifest["workspace"];
        let members = table["members"].as_array_mut().unwrap();
        members.iter_mut().for_each(deepen);
        let dependencies = table["dependencies"].as_table_mut().unwrap().iter_mut();
        let paths = dependencies.filter_map(|(_, dependency)| dependency.get_mut("path"));
        paths.for_each(deepen);
        manifest
    }

    /// A folder for what is built from this tree.
    pub fn output(&self, purpose: &str) -> PathBuf {
        scratch().join(&self.name).join(purpose)
    }

    /// This tree's `cargo-iac`, built on first use.
    pub fn cli(&self) -> &Path {
        self.cli.get_or_init(|| {
            let output = self.output("cli");
            let arguments = ["build", "--locked", "--package=iac-cli"];
            run(cargo(&self.workspace, &output).args(arguments)).success();
            output.join("debug/cargo-iac")
        })
    }

    /// Makes `folder` a package that depends on these folders of the tree, such as `iac-core`.
    pub fn write_package(&self, folder: &Path, name: &str, crates: &[&str]) {
        let mut manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n\n[workspace]\n\n\
             [profile.dev]\ndebug = \"line-tables-only\"\n\n[dependencies]\n"
        );
        for path in crates {
            let features = Vec::from_iter(path.starts_with("components/").then_some("full"));
            let (name, path) = (crate_in(path), self.root.join(path));
            manifest += &format!("{name} = {{ path = {path:?}, features = {features:?} }}\n");
        }
        write(folder.join("Cargo.toml"), manifest);
        self.lock_versions(folder);
    }

    /// Gives the workspace in `folder` this tree's versions of other people's crates.
    pub fn lock_versions(&self, folder: &Path) {
        fs::copy(self.workspace.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    }
}

/// The name of the crate in a folder of the tree.
pub fn crate_in(folder: &str) -> String {
    match folder.strip_prefix("components/") {
        Some(provider) => format!("iac-{provider}-components"),
        None => folder.replace("providers/", "iac-"),
    }
}

/// Cargo in `folder`. See [`build_in`] for `output`.
pub fn cargo(folder: &Path, output: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    build_in(cargo.current_dir(folder), output);
    cargo
}

/// Shares what is compiled with the other tests, but keeps programs and documents in `output`,
/// where those of another tree do not replace them.
pub fn build_in(command: &mut Command, output: &Path) {
    command.env("CARGO_BUILD_BUILD_DIR", target_directory());
    command.env("CARGO_TARGET_DIR", output);
}

pub fn read_manifest(folder: &Path) -> Table {
    let path = folder.join("Cargo.toml");
    let text = fs::read_to_string(&path);
    let text = text.unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    text.parse().unwrap()
}

pub fn write(path: PathBuf, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn remove(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
}

/// What is in a folder, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn scratch() -> PathBuf {
    target_directory().join("compatibility")
}
