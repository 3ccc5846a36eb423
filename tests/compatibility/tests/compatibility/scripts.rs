//! A script gets the exit codes and the JSON from today's `cargo-iac` that a release gave it.

use std::fs;
use std::process::Command;

use iac_test_support::{Engine, Server, run};
use serde_json::Value;

use crate::json::assert_covers;
use crate::site::Site;
use crate::tree::{RELEASES, TODAY, Tree};

/// Each command, after its exit code.
const SCRIPT: &[(i32, &str)] = &[
    (1, "plan --no-such-flag"),
    (1, "list --skip-synth --json"),
    (0, "iac synth --json"),
    (0, "list --json"),
    (0, "validate --json"),
    (0, "graph --format dot"),
    (0, "completions bash"),
    (1, "generate module module --out generated --check"),
    (0, "generate module module --out generated"),
    (0, "generate module module --out generated --check"),
    (1, "plan no-such-stack --json"),
    (1, "plan --all --var no_such_variable=1 --json"),
    (1, "output base --json"),
    (0, "plan --all --json"),
    (2, "plan --all --detailed-exitcode --json"),
    (1, "deploy --all --json"),
    (1, "deploy app --auto-approve --json"),
    (1, "deploy --all --auto-approve --var size=0 --json"),
    (
        0,
        "deploy --all --auto-approve --outputs-file outputs.json --json",
    ),
    (0, "plan --all --detailed-exitcode --json"),
    (0, "plan base --refresh-only --json"),
    (0, "output base --json"),
    (0, "output base --show-secrets --json"),
    (0, "output base size --json"),
    (0, "output base size"),
    (0, "output base token --show-secrets"),
    (1, "output base token --json"),
    (0, "exec base -- state list"),
    (1, "exec base -- state show terraform_data.missing"),
    (
        0,
        "plan base --var size=2 --target terraform_data.disk --json",
    ),
    (
        0,
        "plan base --replace terraform_data.disk --out plans --json",
    ),
    (0, "deploy base --plans plans --auto-approve --json"),
    (1, "deploy base --plans plans --auto-approve --json"),
    (1, "destroy base --auto-approve --json"),
    (0, "WITHOUT_APP=1 list --json"),
    (1, "WITHOUT_APP=1 deploy base --auto-approve --json"),
    (0, "WITHOUT_APP=1 destroy --all --auto-approve --json"),
];

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn a_script_gets_the_released_answers() {
    for release in RELEASES.iter() {
        let site = Site::new("scripted", "tofu", release, Engine::Tofu);
        site.keep("new");
        let released = answers(&site, release);
        site.restore("new");
        site.use_crates(&TODAY);
        for ((label, released), (_, today)) in released.iter().zip(answers(&site, &TODAY)) {
            assert_covers(&format!("`{label}` of {}", release.name), released, &today);
        }
    }
}

/// Runs the script, checks its exit codes, and returns each answer under its source.
fn answers(site: &Site, tree: &Tree) -> Vec<(&'static str, Value)> {
    let mut answers = Vec::new();
    for &(code, arguments) in SCRIPT {
        let finished = site.iac(tree, arguments);
        assert_eq!(finished.code, Some(code), "{finished}");
        // `output` prints only values, so nothing when it fails.
        if arguments.ends_with("--json") && !(arguments.starts_with("output") && code != 0) {
            answers.push((arguments, finished.json()));
        } else if arguments.starts_with("output") {
            answers.push((arguments, finished.stdout.into()));
        }
    }
    for file in ["outputs.json", "iac.out/manifest.json"] {
        let mut json: Value =
            serde_json::from_slice(&fs::read(site.root().join(file)).unwrap()).unwrap();
        // A newer manifest may say that it is one.
        json.as_object_mut().unwrap().remove("format_version");
        answers.push((file, json));
    }
    assert_interruptible(site, tree);
    answers
}

fn assert_interruptible(site: &Site, tree: &Tree) {
    let arguments = "deploy base --var pause=true --auto-approve";
    let mut deploy = Server::start(&mut site.command(tree, arguments));
    deploy.wait_until(|| site.root().join("paused").exists());
    let kill = format!("kill -INT {}", deploy.id());
    run(Command::new("sh").args(["-c", &kill])).success();
    let finished = deploy.finish();
    assert_eq!(finished.code, Some(130), "{finished}");
}
