//! The output folder, when formats change and when synthesis fails, dies or races.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use iac_core::manifest::Manifest;
use iac_core::prelude::*;
use iac_test_support::run;

use crate::project::{Project, datum};

const WRITER: &str = env!("CARGO_BIN_EXE_writer");
const FILES_IN_A_RELEASE: usize = 20;

#[test]
fn changing_the_format_leaves_everything_else_alone() {
    let project = Project::any().using(&["random"]);
    let synth = |format| {
        let app = project.app().format(format);
        app.stack("main").add("name", iac_random::Pet::builder());
        app.synth().unwrap();
    };
    synth(Format::Json);
    project.deploy("main");
    project.write("iac.out/stacks/main/mine.tf", "locals { mine = 1 }");
    let untouched = || {
        [
            "iac.state/main.tfstate",
            "iac.out/stacks/main/.terraform.lock.hcl",
            "iac.out/stacks/main/mine.tf",
        ]
        .map(|path| project.read(path))
    };
    let before = untouched();
    synth(Format::Hcl);
    assert_eq!(untouched(), before);
    assert!(
        project.path("iac.out/stacks/main/main.tf").exists()
            && !project.path("iac.out/stacks/main/main.tf.json").exists()
    );
    project.runner("main").assert_empty_plan();
}

#[test]
fn two_checkouts_give_one_output_and_a_module_reaches_its_sibling() {
    #[derive(Module)]
    #[tf(source = "./modules/a")]
    struct A {}

    for project in Project::pair() {
        let other = Project::new(project.engine, project.format);
        for project in [&project, &other] {
            project.write(
                "modules/a/main.tf",
                "module \"b\" { source = \"../b\" }\noutput \"x\" { value = module.b.x }",
            );
            project.write("modules/b/main.tf", "output \"x\" { value = \"from b\" }");
            let app = project.app();
            let stack = app.stack("main");
            let x = stack.add("a", A::builder()).get_attribute::<String>("x");
            stack.output("x", &x);
            stack.output(
                "sum",
                stack
                    .asset("modules", Asset::archive("modules"))
                    .base64sha256(),
            );
            app.stack("reader").output("x", x);
            app.synth().unwrap();
        }
        assert!(project.files("iac.out") == other.files("iac.out"));
        assert_eq!(project.deploy("main")["x"], "from b");
    }
}

#[test]
fn a_failed_synthesis_changes_nothing() {
    let project = Project::any();
    let synth = |value: &str, stacks: &[&str]| {
        project.write("note", value);
        let app = project.app();
        for stack in stacks.iter().map(|id| app.stack(id)) {
            stack.add(
                "note",
                datum(stack.asset("note", Asset::file("note")).path()),
            );
        }
        app.synth().map(drop).map_err(|error| error.to_string())
    };
    synth("one", &["a"]).unwrap();
    project.write("iac.out/stacks/blocked", "a file where a folder must go");
    project.write("iac.out/stacks/theirs/main.tf.json", "{}");
    let before = project.files("iac.out");
    for (stack, text) in [
        ("not legal", "is not legal"),
        ("blocked", "cannot write"),
        ("theirs", "was not written by iac"),
    ] {
        assert!(synth("two", &["a", stack]).unwrap_err().contains(text));
        assert!(project.files("iac.out") == before, "{stack}");
    }
}

fn with_releases() -> Project {
    let project = Project::any();
    for release in ["one", "two", "hcl"] {
        (0..FILES_IN_A_RELEASE)
            .for_each(|file| project.write(&format!("releases/{release}/{file}"), release));
    }
    project
}

/// The release of each stack, which must be whole and have all its files.
fn releases(project: &Project) -> Vec<String> {
    let manifest: Manifest = serde_json::from_str(&project.read("iac.out/manifest.json")).unwrap();
    let release = |stack: &iac_core::manifest::StackEntry| {
        let folder = format!("iac.out/{}", stack.directory);
        let configuration: serde_json::Value =
            serde_json::from_str(&project.read(&format!("{folder}/{}", stack.file))).unwrap();
        let [release, files] = ["release", "files"]
            .map(|name| configuration["output"][name]["value"].as_str().unwrap());
        let files = project.files(&format!("{folder}/{files}"));
        assert!(
            files.len() == FILES_IN_A_RELEASE
                && files.values().all(|content| content == release.as_bytes())
        );
        release.to_owned()
    };
    manifest.stacks.iter().map(release).collect()
}

/// Lets it write `releases` in turn, and kills it a little later each round.
fn kill_writer(project: &Project, releases: [&str; 2], round: u64) {
    let mut writer = project
        .program(WRITER)
        .args(releases.repeat(10_000))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut finished = BufReader::new(writer.stdout.take().unwrap());
    assert_ne!(finished.read_line(&mut String::new()).unwrap(), 0);
    thread::sleep(Duration::from_micros(round * 1_300));
    writer.kill().unwrap();
    assert_eq!(writer.wait().unwrap().code(), None);
}

#[test]
fn a_killed_synthesis_leaves_usable_output() {
    let project = with_releases();
    for round in 0..30 {
        kill_writer(&project, ["one", "two"], round);
        assert_eq!(releases(&project).len(), 4);
    }
    let outputs = project.deploy("d");
    assert_eq!(outputs["copied"], outputs["release"]);
    run(project.program(WRITER).args(["two", "one"])).success();
    assert!(
        project
            .files("iac.out")
            .keys()
            .all(|path| !path.contains(".new") && !path.contains(".old"))
    );
}

/// The names of the configurations in a stack's or module's folder.
fn configurations(project: &Project, folder: &str) -> Vec<&'static str> {
    let exists = |name: &&str| project.path(&format!("iac.out/{folder}/{name}")).exists();
    ["main.tf.json", "main.tf"]
        .into_iter()
        .filter(exists)
        .collect()
}

#[test]
fn a_kill_during_a_change_of_format_leaves_one_configuration() {
    let project = with_releases();
    for round in 0..60 {
        kill_writer(&project, ["one", "hcl"], round);
        for id in ["a", "b", "c", "d"] {
            let found = configurations(&project, &format!("stacks/{id}"));
            assert_eq!(found.len(), 1, "{found:?}");
        }
    }
}

/// A kill leaves that between its two renames, a moment too short for a test to hit.
#[test]
fn new_text_under_the_old_name_is_refused_and_then_mended() {
    for project in Project::pair() {
        let synth = |format| {
            let app = project.app().format(format);
            app.stack("main").add("kept", datum("kept"));
            app.synth().unwrap();
            let [name] = configurations(&project, "stacks/main")[..] else {
                panic!("there is not exactly one configuration");
            };
            project.path("iac.out/stacks/main").join(name)
        };
        synth(Format::Json);
        project.deploy("main");
        let runner = project.runner("main");
        for [old, new] in [[Format::Json, Format::Hcl], [Format::Hcl, Format::Json]] {
            for next in [old, new] {
                let old_name = synth(old);
                std::fs::rename(synth(new), old_name).unwrap();
                let plan = runner.raw(&["plan", "-input=false", "-no-color"]);
                assert_eq!(plan.code, Some(1), "{plan}");
                plan.says("on main.tf");
                synth(next);
                runner.assert_empty_plan();
            }
        }
    }
}

#[test]
fn two_syntheses_at_once_do_not_mix() {
    let project = with_releases();
    for _ in 0..15 {
        thread::scope(|threads| {
            for release in ["one", "two"] {
                let mut writer = project.program(WRITER);
                threads.spawn(move || run(writer.args([release; 2])).success());
            }
        });
        let found = releases(&project);
        assert!(
            found.iter().all(|release| *release == found[0]),
            "{found:?}"
        );
        assert_eq!(
            project.files("iac.out/stacks").len(),
            4 * (FILES_IN_A_RELEASE + 1)
        );
    }
}
