//! The CLI installs, and a new project deploys, from the packaged crates and from a git URL. The
//! crates compile with the oldest Rust that they declare.
//!
//! Each builds everything anew, so `.ci/checks/publishing` runs them and `cargo test` does not.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use iac_test_support::{Engine, run, target_directory, workspace_root};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PUBLISHED: [&str; 20] = [
    "iac-derive",
    "iac-hcl",
    "iac-yaml",
    "iac-convert",
    "iac-core",
    "iac-codegen",
    "iac-engine",
    "iac-cli",
    "iac-aws",
    "iac-aws-components",
    "iac-azurerm",
    "iac-kubernetes",
    "iac-nomad",
    "iac-local",
    "iac-random",
    "iac-google",
    "iac-helm",
    "iac-null",
    "iac-time",
    "iac-tls",
];

/// A command in `folder`, outside the checkout, whose builds reuse each other's dependencies.
fn command(program: impl AsRef<Path>, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).current_dir(folder);
    command.env("CARGO_TARGET_DIR", target_directory().join("publishing"));
    command.env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}

fn install(folder: &Path, source: &[&str]) {
    run(command(env!("CARGO"), folder, "install --debug --root installed").args(source)).success();
}

/// Runs the installed CLI on `folder/project`, and checks the file that its stack writes.
fn deploy_and_destroy(folder: &Path) {
    let project = folder.join("project");
    let iac = |arguments| {
        let mut iac = command(folder.join("installed/bin/cargo-iac"), &project, arguments);
        run(iac
            .envs(Engine::Tofu.env(&["local", "random"]))
            .env("IAC_ENGINE", Engine::Tofu.binary()))
        .success()
    };
    iac("deploy --auto-approve");
    let written = project.join("hello.txt");
    assert!(fs::read_to_string(&written).unwrap().starts_with("Hello"));
    iac("plan --detailed-exitcode");
    iac("destroy --auto-approve");
    assert!(!written.exists());
}

fn new_project(folder: &Path) -> String {
    run(&mut command(
        folder.join("installed/bin/cargo-iac"),
        folder,
        "new project",
    ))
    .success();
    fs::read_to_string(folder.join("project/Cargo.toml")).unwrap()
}

#[test]
#[ignore = "slow; .ci/checks/publishing runs it"]
fn from_the_packaged_crates() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    // Cargo keeps each version that it has verified against, by the target folder's path, and
    // would take an earlier run's crates for these. A link gives the folder a new path.
    let (builds, link) = (target_directory().join("publishing"), folder.join("target"));
    fs::create_dir_all(&builds).unwrap();
    std::os::unix::fs::symlink(builds, &link).unwrap();
    let mut package = command(
        env!("CARGO"),
        workspace_root(),
        "package --workspace --allow-dirty",
    );
    run(package.env("CARGO_TARGET_DIR", link)).success();
    // The unpacked archives stand in for the registry.
    let mut patches = "[patch.crates-io]\n".to_owned();
    for name in PUBLISHED {
        let archive = target_directory().join(format!("publishing/package/{name}-{VERSION}.crate"));
        assert!(
            fs::metadata(&archive).unwrap().len() < 10_000_000,
            "{name} is too large to publish"
        );
        run(command("tar", folder, "-xmzf").arg(archive)).success();
        let unpacked = folder.join(format!("{name}-{VERSION}"));
        for file in ["LICENSE-MIT", "LICENSE-APACHE", "README.md"] {
            assert!(unpacked.join(file).is_file(), "{name} lacks {file}");
        }
        patches += &format!("{name} = {{ path = {unpacked:?} }}\n");
    }
    fs::create_dir(folder.join(".cargo")).unwrap();
    fs::write(folder.join(".cargo/config.toml"), patches).unwrap();

    install(folder, &["--path", &format!("iac-cli-{VERSION}")]);
    assert!(new_project(folder).contains(&format!("iac-core = {{ version = \"{VERSION}\"")));
    deploy_and_destroy(folder);
}

#[test]
#[ignore = "slow; .ci/checks/publishing runs it"]
fn from_a_git_url() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    // A repository of its own, as the checkout may be shallow.
    let repository = folder.join("iac");
    run(command("git", workspace_root(), "checkout-index --all")
        .arg(format!("--prefix={}/", repository.display())))
    .success();
    for step in [
        "init --quiet",
        "add --all",
        "-c user.name=test -c user.email=test@example.com commit --quiet --message=test",
    ] {
        run(&mut command("git", &repository, step)).success();
    }
    let url = format!("file://{}", repository.display());
    install(folder, &["--locked", "--git", &url, "iac-cli"]);
    assert!(new_project(folder).contains(&format!("git = \"{url}\"")));
    deploy_and_destroy(folder);
}

#[test]
#[ignore = "slow; .ci/checks/publishing runs it"]
fn with_the_minimum_rust_version() {
    let version = env!("CARGO_PKG_RUST_VERSION");
    let bin = iac_test_support::install(&[&format!("rust={version}")]).join("bin");
    run(Command::new(bin.join("rustc")).arg("--version")).says(&format!("rustc {version}."));
    // The toolchain brings its own linker.
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = [bin.clone()]
        .into_iter()
        .chain(env::split_paths(&inherited));
    let arguments =
        "check --locked --features iac-aws-components/full,iac-azurerm/maps,iac-kubernetes/rbac";
    run(command(bin.join("cargo"), workspace_root(), arguments)
        .args(PUBLISHED.map(|name| format!("--package={name}")))
        .env("CARGO_TARGET_DIR", target_directory().join("minimum-rust"))
        .env("RUSTC", bin.join("rustc"))
        .env("PATH", env::join_paths(path).unwrap()))
    .success();
}
