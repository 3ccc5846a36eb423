//! `iac.lock`: what it remembers, what it warns of, and what it makes of a damaged file.

use std::fs;
use std::path::PathBuf;

use iac_core::Synthesis;
use iac_core::manifest::History;
use iac_core::prelude::*;
use tempfile::TempDir;

use crate::project::Project;

const HEADING: &str = "\
# Written by iac; commit it. It remembers where state was and what was protected.
# In a merge or a revert, keep the lines of both sides.
format 1
";

/// A checkout, in which one version of the program is synthesized after another.
struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn try_synth(&self, build: impl FnOnce(&App)) -> iac_core::Result<Synthesis> {
        let app = App::new().root(self.0.path());
        build(&app);
        app.synth()
    }

    /// Synthesizes as in a fresh clone, where only the ledger knows the past.
    #[track_caller]
    fn synth_app(&self, build: impl FnOnce(&App)) -> Synthesis {
        let _ = fs::remove_dir_all(self.path("iac.out"));
        self.try_synth(build).unwrap()
    }

    #[track_caller]
    fn synth(&self, build: impl FnOnce(&Stack)) -> Synthesis {
        self.synth_app(|app| build(&app.stack("main")))
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path("iac.lock")).unwrap()
    }

    #[track_caller]
    fn assert_facts(&self, facts: &[&str]) {
        let lines: String = facts.iter().map(|fact| format!("{fact}\n")).collect();
        assert_eq!(self.text(), format!("{HEADING}{lines}"));
    }
}

fn protect(scope: &Scope, id: &str) -> iac_core::TerraformDataHandle {
    let resource = scope.add(id, TerraformData::builder());
    resource.prevent_destroy();
    resource
}

fn in_bucket(stack: &Stack, key: &str) {
    stack.backend(backend::S3::builder().bucket("states").key(key));
}

fn history<'a>(synthesis: &'a Synthesis, stack: &str) -> &'a History {
    &synthesis.manifest().histories[stack]
}

/// Asserts that there is one warning, of `stack` and at a line of these tests, that says all of `texts`.
#[track_caller]
fn assert_warns(synthesis: &Synthesis, stack: &str, texts: &[&str]) {
    let [warning] = synthesis.warnings() else {
        panic!("expected one warning: {:?}", synthesis.warnings())
    };
    assert_eq!(
        (warning.path(), warning.location().file()),
        (stack, file!())
    );
    for text in texts {
        assert!(warning.to_string().contains(text), "`{text}`: {warning}");
    }
}

#[test]
fn facts_are_sorted_lines_whatever_the_programs_order() {
    for ids in [["db", "web"], ["web", "db"]] {
        let checkout = Checkout::new();
        let build = |app: &App| {
            let mut stacks = ids.map(|id| (id, app.stack(id)));
            stacks.sort_by_key(|(id, _)| *id);
            let [(_, db), (_, web)] = stacks;
            in_bucket(&db, "db");
            let store = db.scope("store");
            for id in ids {
                web.output(id, protect(&store, id).id());
            }
            let each = web.add_each("each", ["a"], |_, _| TerraformData::builder());
            each.prevent_destroy();
            web.add("plain", TerraformData::builder());
        };
        assert_eq!(checkout.synth_app(build).warnings(), []);
        checkout.assert_facts(&[
            "db protects terraform_data.store_db",
            "db protects terraform_data.store_web",
            r#"db state 1 s3 {"bucket":"states","key":"db"}"#,
            "web follows db",
            "web protects terraform_data.each",
        ]);

        // A file that says all this already is not written again.
        let annotated = checkout.text() + "# Ask before you change this.\n";
        fs::write(checkout.path("iac.lock"), &annotated).unwrap();
        checkout.synth_app(build);
        assert_eq!(checkout.text(), annotated);
    }
}

#[test]
fn there_is_no_file_with_nothing_to_remember() {
    let checkout = Checkout::new();
    let plain = |stack: &Stack| drop(stack.add("db", TerraformData::builder()));
    checkout.synth(plain);
    assert!(!checkout.path("iac.lock").exists());
    checkout.synth(|stack| drop(stack.backend(backend::Local::builder())));
    assert!(!checkout.path("iac.lock").exists());

    // Dropping `prevent_destroy` from an element that stays ends its protection.
    checkout.synth(|stack| drop(protect(stack, "db")));
    checkout.assert_facts(&["main protects terraform_data.db"]);
    let synthesis = checkout.synth(plain);
    assert!(history(&synthesis, "main").protected.is_empty());
    assert!(!checkout.path("iac.lock").exists());
    assert_eq!(checkout.synth(|_| {}).warnings(), []);
}

#[test]
fn it_holds_no_credential_and_no_absolute_path() {
    let checkout = Checkout::new();
    let absolute = |path: &str| checkout.path(path).display().to_string();
    checkout.synth_app(|app| {
        let s3 = backend::S3::builder()
            .bucket("states")
            .key("main")
            .secret_key("hunter2")
            .shared_credentials_files([absolute("credentials")]);
        let s3 = s3.secret_option("odd", "hunter2");
        app.stack("s3").backend(s3.option("api_token", "hunter2"));
        let address = "https://me:hunter2@state.invalid/main?sig=hunter2";
        let http = backend::Http::builder().address(address);
        app.stack("http").backend(http.password("hunter2"));
        let pg = backend::Pg::builder().conn_str("host=db.invalid password=hunter2");
        app.stack("pg").backend(pg);
        let local = backend::Local::builder().path(absolute("kept/main.tfstate"));
        app.stack("local").backend(local);
        let kubernetes = backend::Kubernetes::builder().secret_suffix("main");
        let kubernetes = kubernetes.config_path(absolute("kubeconfig"));
        app.stack("kubernetes").backend(kubernetes.token("hunter2"));
    });
    checkout.assert_facts(&[
        r#"http state 1 http {"address":"https://state.invalid/main"}"#,
        r#"kubernetes state 1 kubernetes {"secret_suffix":"main"}"#,
        r#"local state 1 local {"path":"kept/main.tfstate","workspace_dir":"kept/main.workspaces"}"#,
        r#"pg state 1 pg {"conn_str":"host=db.invalid"}"#,
        r#"s3 state 1 s3 {"bucket":"states","key":"main"}"#,
    ]);
}

#[test]
fn a_protected_element_that_vanishes_is_a_warning_until_it_is_moved() {
    let checkout = Checkout::new();
    checkout.synth(|stack| drop(protect(&stack.scope("store"), "db")));
    for _ in 0..2 {
        let synthesis = checkout.synth(|stack| drop(protect(&stack.scope("storage"), "db")));
        let texts = [
            "`terraform_data.store_db` had `prevent_destroy`",
            "moved_from",
        ];
        assert_warns(&synthesis, "main", &texts);
    }

    let synthesis = checkout.synth(|stack| {
        let storage = stack.scope("storage");
        storage.moved_from("store");
        protect(&storage, "db");
    });
    assert_eq!(synthesis.warnings(), []);
    // A state that lags behind still has the old address.
    let guarded = ["terraform_data.storage_db", "terraform_data.store_db"];
    assert_eq!(history(&synthesis, "main").protected, guarded);
    checkout.assert_facts(&[
        "main protected terraform_data.store_db",
        "main protects terraform_data.storage_db",
    ]);
    let without_move = checkout.synth(|stack| drop(protect(&stack.scope("storage"), "db")));
    assert_eq!(without_move.warnings(), []);
}

#[test]
fn protection_goes_along_a_chain_of_moves() {
    let checkout = Checkout::new();
    checkout.synth(|stack| drop(protect(stack, "first")));
    let synthesis = checkout.synth(|stack| {
        stack.moved("terraform_data.first", "terraform_data.second");
        stack.moved("terraform_data.second", "module.part.terraform_data.db");
        stack.add("part", Part::builder());
    });
    assert_eq!(synthesis.warnings(), []);
    checkout.assert_facts(&[
        "main protected module.part.terraform_data.db",
        "main protected terraform_data.first",
        "main protected terraform_data.second",
    ]);

    let synthesis = checkout.synth(|stack| {
        stack.add("unit", Part::builder()).moved_from("part");
    });
    let protected = &history(&synthesis, "main").protected;
    assert!(protected.contains(&"module.unit.terraform_data.db".to_owned()));

    #[derive(Module)]
    #[tf(source = "./part")]
    struct Part {}
}

#[test]
fn the_end_of_a_protection_is_said_once() {
    let checkout = Checkout::new();
    checkout.synth(|stack| drop(protect(stack, "db")));
    let open = |stack: &Stack| drop(stack.add("db", TerraformData::builder()));
    let texts = ["`terraform_data.db` has no `prevent_destroy` now"];
    assert_warns(&checkout.synth(open), "main", &texts);
    assert_eq!(checkout.synth(open).warnings(), []);
}

#[test]
fn removed_ends_the_warning() {
    let checkout = Checkout::new();
    checkout.synth(|stack| drop(protect(stack, "db")));
    let synthesis = checkout.synth(|stack| _ = stack.removed("terraform_data.db"));
    assert_eq!(synthesis.warnings(), []);
    checkout.assert_facts(&["main protected terraform_data.db"]);
    assert_eq!(checkout.synth(|_| {}).warnings(), []);
}

#[test]
fn the_warning_lasts_while_local_state_holds_the_element() {
    for project in Project::pair() {
        let synth = |is_there: bool| {
            let app = project.app();
            let stack = app.stack("main");
            stack.add("other", TerraformData::builder());
            is_there.then(|| protect(&stack, "db"));
            app.synth().unwrap()
        };
        synth(true);
        project.deploy("main");
        let runner = project.runner("main");
        assert_warns(&synth(false), "main", &["the bare engine would destroy it"]);
        let applied = runner.raw(&["apply", "-auto-approve", "-no-color"]);
        applied.success().says("1 destroyed");
        assert_eq!(synth(false).warnings(), []);
    }
}

#[test]
fn a_new_place_for_state_is_a_warning_once_and_the_old_one_is_kept() {
    let checkout = Checkout::new();
    assert_eq!(
        checkout.synth(|stack| in_bucket(stack, "old")).warnings(),
        []
    );
    let moved = checkout.synth(|stack| in_bucket(stack, "new"));
    assert_warns(&moved, "main", &["has a new place", "--migrate-state"]);
    let facts = [
        r#"main state 1 s3 {"bucket":"states","key":"old"}"#,
        r#"main state 2 s3 {"bucket":"states","key":"new"}"#,
    ];
    checkout.assert_facts(&facts);
    let again = checkout.synth(|stack| in_bucket(stack, "new"));
    assert_eq!(again.warnings(), []);
    let former = &history(&again, "main").former_places;
    assert_eq!(former[0].settings["key"], "old");
    assert_eq!(former[1].settings["path"], "iac.state/main.tfstate");

    // The facts outlive the stack.
    let gone = checkout.synth_app(|_| {});
    checkout.assert_facts(&facts);
    assert_eq!(history(&gone, "main").place, None);
    assert_eq!(
        history(&gone, "main").former_places[0].settings["key"],
        "new"
    );
}

#[test]
fn leaving_default_state_and_returning_to_none_are_warnings() {
    let checkout = Checkout::new();
    checkout.synth(|_| {});
    let state = checkout.path("iac.state/main.tfstate");
    fs::write(&state, "{}").unwrap();
    let left = checkout.synth(|stack| in_bucket(stack, "main"));
    assert_warns(&left, "main", &["has a new place"]);
    assert_eq!(checkout.synth(|_| {}).warnings(), []);
    fs::remove_file(state).unwrap();
    assert_warns(&checkout.synth(|_| {}), "main", &["has a new place"]);
}

#[test]
fn a_connection_is_remembered_without_its_files() {
    for (given, kept) in [
        (
            "host=db sslkey=/keys/a sslmode=require",
            "host=db sslmode=require",
        ),
        (
            "postgres://db/a?sslkey=/keys/a&sslmode=require",
            "postgres://db/a?sslmode=require",
        ),
    ] {
        let checkout = Checkout::new();
        checkout.synth(|stack| drop(stack.backend(backend::Pg::builder().conn_str(given))));
        checkout.assert_facts(&[&format!(r#"main state 1 pg {{"conn_str":"{kept}"}}"#)]);
    }
}

#[test]
fn a_renamed_stack_is_a_warning_unless_it_keeps_its_state() {
    let named = |id: &'static str, key: &'static str| {
        move |app: &App| {
            let stack = app.stack(id);
            in_bucket(&stack, key);
            protect(&stack, "db");
        }
    };
    let checkout = Checkout::new();
    checkout.synth_app(named("old", "old"));
    let renamed = checkout.synth_app(named("new", "new"));
    assert_warns(
        &renamed,
        "new",
        &["that `old` protected", "--migrate-state"],
    );

    let checkout = Checkout::new();
    checkout.synth_app(named("old", "old"));
    assert_eq!(checkout.synth_app(named("new", "old")).warnings(), []);

    // Protection belongs to the state, whatever stack has it.
    let emptied = checkout.synth_app(|app| in_bucket(&app.stack("newer"), "old"));
    assert_warns(&emptied, "newer", &["`terraform_data.db` had"]);
}

#[test]
fn a_byte_order_mark_and_other_line_endings_are_read() {
    for (start, end) in [("\u{feff}", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")] {
        let checkout = Checkout::new();
        let first = |stack: &Stack| {
            in_bucket(stack, "main");
            protect(stack, "a");
        };
        checkout.synth(first);
        let converted = format!("{start}{}", checkout.text().replace('\n', end));
        fs::write(checkout.path("iac.lock"), &converted).unwrap();
        assert_eq!(checkout.synth(first).warnings(), []);
        assert_eq!(checkout.text(), converted);

        let synthesis = checkout.synth(|stack| {
            in_bucket(stack, "main");
            protect(stack, "b");
        });
        assert_warns(&synthesis, "main", &["`terraform_data.a` had"]);
        checkout.assert_facts(&[
            "main protects terraform_data.a",
            "main protects terraform_data.b",
            r#"main state 1 s3 {"bucket":"states","key":"main"}"#,
        ]);
    }
}

#[test]
fn a_merge_conflict_becomes_the_facts_of_both_sides() {
    let checkout = Checkout::new();
    let conflict = r#"<<<<<<< HEAD
main protects terraform_data.a
main state 1 s3 {"bucket":"states","key":"ours"}
||||||| base
=======
main protected terraform_data.a
main protects terraform_data.b
main state 1 s3 {"bucket":"states","key":"theirs"}
>>>>>>> topic
"#;
    fs::write(checkout.path("iac.lock"), format!("{HEADING}{conflict}")).unwrap();
    let synthesis = checkout.synth(|stack| {
        in_bucket(stack, "ours");
        protect(stack, "a");
        protect(stack, "b");
    });
    checkout.assert_facts(&[
        "main protects terraform_data.a",
        "main protects terraform_data.b",
        r#"main state 1 s3 {"bucket":"states","key":"ours"}"#,
        r#"main state 1 s3 {"bucket":"states","key":"theirs"}"#,
    ]);
    let former = &history(&synthesis, "main").former_places;
    assert_eq!(former[0].settings["key"], "theirs");
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_and_nothing_changes() {
    let after_a_fact = |line: &str| format!("{HEADING}main protects terraform_data.a\n{line}\n");
    let bad_lines = [
        "main",
        "main protects",
        "main protects two words",
        "main guards terraform_data.b",
        "main state one s3 {}",
        r#"main state 1 s3 {"bucket":"#,
        "format new",
    ];
    let bad_lines = bad_lines.map(|line| (after_a_fact(line).into_bytes(), "at line 5"));
    let others = [
        (
            b"format 2\nmain has unheard of facts\n".to_vec(),
            "has format 2",
        ),
        (b"\xff\xfem\0a\0".to_vec(), "is not UTF-8"),
    ];
    for (content, text) in bad_lines.into_iter().chain(others) {
        let checkout = Checkout::new();
        checkout.synth(|stack| drop(protect(stack, "a")));
        fs::write(checkout.path("iac.lock"), &content).unwrap();
        let files = [
            "iac.lock",
            "iac.out/manifest.json",
            "iac.out/stacks/main/main.tf.json",
        ];
        let read = || files.map(|file| fs::read(checkout.path(file)).unwrap());
        let before = read();

        let changed = checkout.try_synth(|app| drop(protect(&app.stack("main"), "b")));
        let error = changed.expect_err(text).to_string();
        assert!(
            error.contains("iac.lock") && error.contains(text),
            "{error}"
        );
        assert!(read() == before, "{error}");
    }
}
