//! Moving, adopting and forgetting.

use iac_core::prelude::*;
use iac_local::File;
use iac_random::Integer;

use crate::project::{Project, changes, datum, refused};

#[derive(Module)]
#[tf(source = "./part")]
struct Part {}

fn component(scope: &Scope) -> Expr<String> {
    scope.add_each("each", func::toset(["a"]), |key, _| datum(key));
    scope.scope("inner").add("part", Part::builder());
    scope.add("one", datum(1)).id()
}

#[test]
fn a_renamed_scope_is_only_moved_and_its_deployed_reader_still_plans() {
    for project in Project::all() {
        project.write("part/main.tf", "resource \"terraform_data\" \"x\" {}");
        let synth = |id: &str, olds: &[&str]| {
            let app = project.app();
            let scope = app.stack("main").scope(id);
            for old in olds {
                scope.moved_from(old);
            }
            let one = component(&scope);
            app.stack("reader").add("uses", datum(one));
            app.synth().unwrap();
        };
        synth("first", &[]);
        project.deploy("main");
        project.deploy("reader");
        let deployed_reader = project.files("iac.out/stacks/reader");

        // This state never saw the name in between.
        synth("third", &["first", "second"]);
        let main = project.runner("main");
        let expected = [
            "move module.first_inner_part.terraform_data.x module.third_inner_part.terraform_data.x",
            r#"move terraform_data.first_each["a"] terraform_data.third_each["a"]"#,
            "move terraform_data.first_one terraform_data.third_one",
        ];
        assert_eq!(changes(&main.init().plan()), expected);
        main.apply();
        project.runner("reader").assert_empty_plan();
        for (name, content) in deployed_reader {
            project.write(&format!("iac.out/stacks/reader/{name}"), content);
        }
        project.runner("reader").assert_empty_plan();
    }
}

#[test]
fn elements_move_by_path_address_and_key() {
    for project in Project::pair() {
        let app = project.app();
        let stack = app.stack("main");
        for id in ["renamed", "nested", "keyed", "switched", "raw", "both"] {
            stack.add(id, datum(1));
        }
        stack.add_count("counted", 1, |_| datum(1));
        app.synth().unwrap();
        project.deploy("main");

        let app = project.app();
        let stack = app.stack("main");
        stack.add("new", datum(1)).moved_from("renamed");
        let scope = stack.scope("group");
        scope.moved_from("").add("nested", datum(1));
        scope.add("either", datum(1)).moved_from("group/both");
        let keyed = stack.add_each("keyed", func::toset(["a", "b"]), |_, _| datum(1));
        keyed.get("a").moved_from("keyed");
        keyed.get("b").moved_from("terraform_data.counted[0]");
        stack.add_if("switched", true, datum(1));
        stack.add("cooked", datum(1));
        stack.moved("terraform_data.raw", "terraform_data.cooked");
        app.synth().unwrap();
        let moves = [
            ("both", "group_either"),
            ("counted[0]", r#"keyed["b"]"#),
            ("keyed", r#"keyed["a"]"#),
            ("nested", "group_nested"),
            ("raw", "cooked"),
            ("renamed", "new"),
            ("switched", "switched[0]"),
        ];
        let expected =
            moves.map(|(old, new)| format!("move terraform_data.{old} terraform_data.{new}"));
        assert_eq!(changes(&project.runner("main").plan()), expected);
    }
}

#[test]
fn objects_are_adopted_and_forgotten() {
    for project in Project::all().map(|project| project.using(&["local", "random"])) {
        let app = project.app();
        let stack = app.stack("main");
        stack.add(
            "note",
            File::builder()
                .filename(project_path("note.txt"))
                .content("kept"),
        );
        app.synth().unwrap();
        project.deploy("main");

        let app = project.app();
        let stack = app.stack("main");
        stack.removed("local_file.note");
        let die = || Integer::builder().min(1).max(1_000_000);
        let one = stack.add("one", die());
        one.import_from("42,1,1000000");
        let many = stack.add_each("many", func::toset(["7"]), |_, _| die());
        many.import_from(template!("{},1,1000000", many.key()));
        stack.output("results", list![one.result(), many.get("7").result()]);
        app.synth().unwrap();
        let runner = project.runner("main");
        let expected = [
            "forget local_file.note",
            r#"import random_integer.many["7"]"#,
            "import random_integer.one",
        ];
        assert_eq!(changes(&runner.init().plan()), expected);
        assert_eq!(
            runner.apply().outputs()["results"],
            serde_json::json!([42, 7])
        );
        assert_eq!(project.read("note.txt"), "kept");
        assert!(
            !project
                .read("iac.state/main.tfstate")
                .contains("local_file")
        );
    }
}

#[test]
fn an_import_without_a_resource_generates_its_configuration() {
    for project in Project::pair().map(|project| project.using(&["random"])) {
        let app = project.app();
        app.stack("main").import::<Integer>("found", "5,1,9");
        app.synth().unwrap();
        project
            .runner("main")
            .init()
            .raw(&["plan", "-generate-config-out=found.tf"])
            .success();
        assert!(
            project
                .read("iac.out/stacks/main/found.tf")
                .contains(r#"resource "random_integer" "found""#)
        );
    }
}

#[test]
fn statements_that_contradict_the_program_are_refused() {
    let check = |text: &str, build: fn(&Stack)| {
        let stack = App::new().stack("main");
        stack.add("kept", datum(1));
        build(&stack);
        refused(&stack, text);
    };
    check("cannot be moved from", |stack| {
        _ = stack.add("new", datum(1)).moved_from("kept")
    });
    check("cannot be forgotten", |stack| {
        _ = stack.removed("terraform_data.kept")
    });
    check("is not an address", |stack| _ = stack.removed("kept"));
    check("is not the key of an instance", |stack| {
        _ = stack.add("new", datum(1)).moved_from("old[a]")
    });
    check("is moved to `terraform_data.b` here", |stack| {
        for id in ["a", "b"] {
            stack.add(id, datum(1)).moved_from("old");
        }
    });
}

#[test]
fn moves_combine_with_scopes_counts_and_each_other() {
    for project in Project::pair() {
        let app = project.app();
        let stack = app.stack("main");
        let old = stack.scope("a");
        for id in ["gains", "keyed", "leaves", "own_key", "sibling"] {
            old.add(id, datum(1));
        }
        old.add_if("loses", true, datum(1));
        for id in ["plain", "twice"] {
            stack.add(id, datum(1));
        }
        app.synth().unwrap();
        project.deploy("main");

        let app = project.app();
        let stack = app.stack("main");
        let scope = stack.scope("b");
        scope.moved_from("a").moved_from("never");
        scope.add_if("gains", true, datum(1));
        scope.add("loses", datum(1));
        scope.add("renamed", datum(1)).moved_from("./sibling");
        let each = |id| scope.add_each(id, ["k"], |_, _| datum(1)).get("k");
        each("each").moved_from("b/keyed").moved_from("b/unused");
        each("own_key").moved_from("./own_key");
        stack.add("left", datum(1)).moved_from("b/leaves");
        stack
            .add_count("counted", 1, |_| datum(1))
            .moved_from("plain");
        stack.add("once", datum(1)).moved_from("between");
        stack.moved("terraform_data.twice", "terraform_data.once");
        assert_eq!(app.synth().unwrap().warnings(), []);
        let moves = [
            ("a_gains", "b_gains[0]"),
            ("a_keyed", r#"b_each["k"]"#),
            ("a_leaves", "left"),
            ("a_loses[0]", "b_loses"),
            ("a_own_key", r#"b_own_key["k"]"#),
            ("a_sibling", "b_renamed"),
            ("plain", "counted[0]"),
            ("twice", "once"),
        ];
        let expected =
            moves.map(|(old, new)| format!("move terraform_data.{old} terraform_data.{new}"));
        let runner = project.runner("main");
        assert_eq!(changes(&runner.plan()), expected);
        runner.apply().assert_empty_plan();
    }
}

#[test]
fn an_object_is_kept_from_any_kind_of_loop_to_any_other() {
    for project in Project::pair() {
        project.write("part/main.tf", "resource \"terraform_data\" \"x\" {}");
        let app = project.app();
        let stack = app.stack("main");
        // All of it once in place, and once in a scope that moves.
        for scope in [stack.scope("same"), stack.scope("old")] {
            for id in ["if", "if_renamed", "if_via", "if_to_if"] {
                scope.add_if(id, true, datum(1));
            }
            scope.add("plain", datum(1));
            for id in ["count", "swapped"] {
                scope.add_count(id, 2, |_| datum(1));
            }
            for id in ["to_plain", "to_if", "to_if_renamed", "to_count"] {
                scope.add_each(id, ["a.b"], |_, _| datum(1));
            }
            scope.add_if("part", true, Part::builder());
            scope.add_each("unit", ["a.b"], |_, _| Part::builder());
        }
        stack.add_each("addressed", ["a"], |_, _| datum(1));
        app.synth().unwrap();
        project.deploy("main");

        let synth = |id: &str, was: &str| {
            let app = project.app();
            let stack = app.stack("main");
            let moved = stack.scope(id);
            moved.moved_from(was);
            for scope in [stack.scope("same"), moved] {
                let each = |id, keys: &[&str]| {
                    let keys = func::toset(keys.to_vec());
                    scope.add_each(id, keys, |_, _| datum(1))
                };
                each("if", &["a"]).get("a").moved_from("./if");
                each("each", &["a"]).get("a").moved_from("./if_renamed");
                let via = each("via", &["a"]);
                via.moved_from("./if_via").get("a").moved_from("./if_via");
                let optional = scope.add_if("optional", true, datum(1));
                optional.get().moved_from("./if_to_if");
                each("plain", &["a"]).get("a").moved_from("./plain");
                let count = each("count", &["a", "b"]);
                count.get("a").moved_from("./count");
                count.get("b").moved_from("./count[1]");
                let swapped = each("swapped", &["a", "b"]);
                swapped.get("a").moved_from("./swapped[1]");
                swapped.get("b").moved_from("./swapped[0]");

                let old = |id| format!(r#"./{id}["a.b"]"#);
                scope.add("to_plain", datum(1)).moved_from(old("to_plain"));
                for (id, was) in [("to_if", "to_if"), ("maybe", "to_if_renamed")] {
                    scope.add_if(id, true, datum(1)).moved_from(old(was));
                }
                let counted = scope.add_count("to_count", 1, |_| datum(1));
                counted.get(0).moved_from(old("to_count"));
                let part = scope.add_each("part", ["a"], |_, _| Part::builder());
                part.get("a").moved_from("./part");
                let unit = scope.add("unit", Part::builder());
                unit.moved_from(old("unit"));
            }
            let addressed = stack.add_if("addressed", true, datum(1));
            addressed.moved_from(r#"terraform_data.addressed["a"]"#);
            assert_eq!(app.synth().unwrap().warnings(), []);
        };
        synth("new", "old");

        let moves = [
            ("if[0]", r#"if["a"]"#),
            ("if_renamed[0]", r#"each["a"]"#),
            ("if_via[0]", r#"via["a"]"#),
            ("if_to_if[0]", "optional[0]"),
            ("plain", r#"plain["a"]"#),
            ("count[0]", r#"count["a"]"#),
            ("count[1]", r#"count["b"]"#),
            ("swapped[1]", r#"swapped["a"]"#),
            ("swapped[0]", r#"swapped["b"]"#),
            (r#"to_plain["a.b"]"#, "to_plain"),
            (r#"to_if["a.b"]"#, "to_if[0]"),
            (r#"to_if_renamed["a.b"]"#, "maybe[0]"),
            (r#"to_count["a.b"]"#, "to_count[0]"),
        ];
        let mut expected =
            vec![r#"move terraform_data.addressed["a"] terraform_data.addressed[0]"#.to_owned()];
        for (from, to) in [("same", "same"), ("old", "new")] {
            expected.extend(moves.map(|(old, new)| {
                format!("move terraform_data.{from}_{old} terraform_data.{to}_{new}")
            }));
            let inner = "terraform_data.x";
            for (old, new) in [("part[0]", r#"part["a"]"#), (r#"unit["a.b"]"#, "unit")] {
                expected.push(format!(
                    "move module.{from}_{old}.{inner} module.{to}_{new}.{inner}"
                ));
            }
        }
        expected.sort();
        let runner = project.runner("main");
        assert_eq!(changes(&runner.init().plan()), expected);
        runner.apply().assert_empty_plan();

        // The statements stay in the program when the scope moves again.
        synth("newer", "new");
        let again = changes(&runner.init().plan());
        assert_eq!(again.len(), expected.len() / 2, "{again:?}");
        assert!(again.iter().all(|it| it.starts_with("move")), "{again:?}");
    }
}

#[test]
fn a_loop_that_changed_its_keys_can_be_renamed_later() {
    for project in Project::pair() {
        // One has seen the change of keys, and one lags behind.
        let app = project.app();
        let stack = app.stack("main");
        stack.add_each("seen", ["k"], |_, _| datum(1));
        stack.add_count("lagging", 1, |_| datum(1));
        app.synth().unwrap();
        project.deploy("main");

        let app = project.app();
        let stack = app.stack("main");
        for old in ["seen", "lagging"] {
            let each = stack.add_each(format!("was_{old}"), ["k"], |_, _| datum(1));
            each.get("k").moved_from(format!("terraform_data.{old}[0]"));
            each.moved_from(format!("terraform_data.{old}"));
        }
        app.synth().unwrap();
        let moves = [
            r#"move terraform_data.lagging[0] terraform_data.was_lagging["k"]"#,
            r#"move terraform_data.seen["k"] terraform_data.was_seen["k"]"#,
        ];
        assert_eq!(changes(&project.runner("main").plan()), moves);
    }
}

#[test]
fn a_move_that_leads_nowhere_is_refused() {
    let stack = App::new().stack("main");
    stack.add("new", datum(1));
    stack.moved("terraform_data.old", "terraform_data.nwe");
    refused(&stack, "nothing in the stack is at `terraform_data.nwe`");
    stack.moved("terraform_data.nwe", "terraform_data.old");
    let error = stack.to_json().unwrap_err().to_string();
    assert_eq!(error.matches("go in a circle").count(), 2, "{error}");
}

#[test]
fn an_old_path_that_may_mean_two_things_is_a_warning() {
    for (old, warnings) in [
        ("old", 1),
        ("main/old", 1),
        ("/old", 0),
        ("./old", 0),
        ("new", 0),
    ] {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path());
        app.stack("main")
            .scope("web")
            .add("new", datum(1))
            .moved_from(old);
        assert_eq!(app.synth().unwrap().warnings().len(), warnings, "{old}");
    }
}

#[test]
fn a_change_of_naming_does_not_abandon_default_state() {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("terraform.main.tfstate"), "{}").unwrap();
    let app = App::new().root(root.path());
    let stack = app.stack("main");
    let error = app.synth().unwrap_err().to_string();
    assert!(
        error.contains("state is in terraform.main.tfstate"),
        "{error}"
    );
    stack.backend(backend::Local::builder().path("terraform.main.tfstate"));
    app.synth().unwrap();
}
