//! What synthesis warns of, from what the ledger remembers.

use super::*;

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
