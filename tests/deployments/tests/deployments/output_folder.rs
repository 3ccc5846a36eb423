//! Where synthesis writes, and what a failed one leaves.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use iac_core::prelude::*;
use iac_test_support::{Program, line_of, run};

fn app(root: &Path, stacks: &[&str], value: impl IntoExpr<Number>) -> App {
    let app = App::new().root(root);
    stacks
        .iter()
        .for_each(|id| drop(app.stack(id).output("value", &value)));
    app
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                [(path.clone(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

#[test]
fn a_mistake_leaves_output_and_state_untouched() {
    let root = tempfile::tempdir().unwrap();
    app(root.path(), &["a"], 1).synth().unwrap();
    fs::write(root.path().join("iac.state/a.tfstate"), "state").unwrap();
    let before = files(root.path());
    assert!(app(root.path(), &["a", "b"], f64::NAN).synth().is_err());
    assert_eq!(files(root.path()), before);
}

#[test]
fn an_unwritable_folder_is_a_diagnostic_and_changes_nothing() {
    let root = tempfile::tempdir().unwrap();
    app(root.path(), &["a"], 1).synth().unwrap();
    // Permissions do not stop the superuser, but a file in the folder's place stops everyone.
    fs::write(root.path().join("iac.out/stacks/c"), "in the way").unwrap();
    let before = files(root.path());
    let (result, line) = (app(root.path(), &["a", "b", "c"], 2).synth(), line!());
    let error = result.unwrap_err();
    let [diagnostic] = error.diagnostics() else {
        panic!("{error}")
    };
    assert!(
        diagnostic.message().starts_with("cannot write")
            && diagnostic.message().contains("stacks/c"),
        "{error}"
    );
    assert_eq!(
        (diagnostic.location().file(), diagnostic.location().line()),
        (file!(), line)
    );
    assert_eq!(files(root.path()), before);
    assert!(!root.path().join("iac.out/stacks/b").exists());
}

#[test]
fn a_file_that_iac_did_not_write_is_never_replaced() {
    let root = tempfile::tempdir().unwrap();
    let own = root.path().join("iac.out/stacks/a/main.tf.json");
    fs::create_dir_all(own.parent().unwrap()).unwrap();
    fs::write(&own, "{}").unwrap();
    assert!(
        app(root.path(), &["a"], 1)
            .synth()
            .unwrap_err()
            .to_string()
            .contains("was not written by iac")
    );
    assert_eq!(fs::read_to_string(own).unwrap(), "{}");
}

#[test]
fn a_stack_that_left_stays_and_is_marked_even_after_the_manifest_is_lost() {
    let root = tempfile::tempdir().unwrap();
    app(root.path(), &["old", "kept"], 1).synth().unwrap();
    for damage in [None, Some("{ cut")] {
        damage
            .into_iter()
            .for_each(|text| fs::write(root.path().join("iac.out/manifest.json"), text).unwrap());
        let synthesis = app(root.path(), &["kept"], 1).synth().unwrap();
        let stacks: Vec<_> = synthesis
            .manifest()
            .stacks
            .iter()
            .map(|stack| (&*stack.id, stack.removed))
            .collect();
        assert_eq!(stacks, [("kept", false), ("old", true)]);
        assert!(
            root.path()
                .join("iac.out/stacks/old/main.tf.json")
                .is_file()
        );
    }
}

#[test]
fn the_output_of_a_newer_iac_is_left_alone() {
    let root = tempfile::tempdir().unwrap();
    app(root.path(), &["a"], 1).synth().unwrap();
    fs::write(
        root.path().join("iac.out/manifest.json"),
        r#"{"format_version": 2}"#,
    )
    .unwrap();
    assert!(
        app(root.path(), &["a"], 1)
            .synth()
            .unwrap_err()
            .to_string()
            .contains("has format 2")
    );
}

#[test]
fn the_manifest_leads_from_the_written_lines_to_the_rust_line() {
    for format in [Format::Json, Format::Hcl] {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path()).format(format);
        let stack = app.stack("a");
        let lines = [
            (
                "local.first",
                "one",
                line_of!(stack.local("first", [("k", "one")])),
            ),
            (
                "local.second",
                "two",
                line_of!(stack.local("second", "two")),
            ),
            (
                "output.third",
                "three",
                line_of!(stack.output("third", "three")),
            ),
        ];
        let synthesis = app.synth().unwrap();
        let entry = &synthesis.manifest().stacks[0];
        let text =
            fs::read_to_string(synthesis.stack_directory("a").unwrap().join(&entry.file)).unwrap();
        for (address, word, line) in lines {
            let written = 1 + text.lines().position(|line| line.contains(word)).unwrap() as u32;
            let holders = entry
                .sources
                .iter()
                .filter(|source| (source.written_at.0..=source.written_at.1).contains(&written));
            let found: Vec<_> = holders
                .map(|source| (&*source.address, &*source.file, source.line))
                .collect();
            assert_eq!(found, [(address, file!(), line)]);
        }
    }
}

#[test]
fn git_sees_only_the_lock_files() {
    let root = tempfile::tempdir().unwrap();
    app(root.path(), &["a"], 1).synth().unwrap();
    fs::create_dir(root.path().join("iac.out/stacks/a/.terraform")).unwrap();
    for file in [
        "iac.state/a.tfstate",
        "iac.out/stacks/a/.terraform.lock.hcl",
        "iac.out/stacks/a/.terraform/plugin",
    ] {
        fs::write(root.path().join(file), "").unwrap();
    }
    let git = |arguments: &[&str]| {
        run(std::process::Command::new("git")
            .args(arguments)
            .current_dir(root.path()))
        .success()
        .stdout
    };
    git(&["init", "--quiet"]);
    assert_eq!(
        git(&["ls-files", "--others", "--exclude-standard"]),
        "iac.out/.gitignore\niac.out/stacks/a/.terraform.lock.hcl\n"
    );
}

#[test]
fn the_root_never_depends_on_where_the_program_starts() {
    let main = r#"fn main() -> iac_core::Result<()> {
        let app = std::env::args().skip(1).fold(iac_core::App::new(), iac_core::App::root);
        app.stack("a");
        print!("{}", app.synth()?.root().display());
        Ok(())
    }"#;
    let program = Program::new("roots", main).project_crate("iac-core", &[]);
    let binary = program.command().get_program().to_owned();
    let elsewhere = tempfile::tempdir().unwrap();
    let (project, elsewhere) = (&program.root().canonicalize().unwrap(), elsewhere.path());
    let start = |folder: &Path, variables: &[(&str, &Path)], argument: Option<&Path>| {
        let mut command = std::process::Command::new(&binary);
        run(command
            .current_dir(folder)
            .env_clear()
            .envs(variables.iter().copied())
            .args(argument))
    };
    let root = |folder, variables, argument| {
        PathBuf::from(start(folder, variables, argument).success().stdout)
    };

    let (source, given) = (project.join("src"), elsewhere.join("given"));
    let (cargo, both) = (
        [("CARGO_MANIFEST_DIR", &**project)],
        [("CARGO_MANIFEST_DIR", &**project), ("IAC_ROOT", elsewhere)],
    );
    assert_eq!(root(&source, &[], None), *project);
    assert_eq!(root(elsewhere, &cargo, None), *project);
    assert_eq!(
        root(elsewhere, &cargo, Some(Path::new("infra"))),
        project.join("infra")
    );
    assert_eq!(root(&source, &both, None), elsewhere);
    assert_eq!(root(&source, &both, Some(&given)), given);
    assert!(
        start(elsewhere, &[], None)
            .stderr
            .contains("the project's root is unknown")
    );
    assert!(
        start(&source, &[("IAC_FORMAT", Path::new("yaml"))], None)
            .stderr
            .contains("set it to `json` or `hcl`")
    );
}
