//! Protection that outlives the code, and the advice that keeps a renamed object.

use iac_core::prelude::*;
use iac_test_support::Engine;
use serde_json::json;

use crate::site::{Site, datum, holder};

fn store(app: &App, name: &str) -> Scope {
    let scope = app.stack("main").scope(name);
    datum(&scope, "db", "orders").prevent_destroy();
    datum(&scope.scope("cache"), "node", "sessions");
    scope
}

#[test]
fn a_renamed_scope_is_refused_in_a_fresh_clone_with_the_line_to_add() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| drop(store(app, "store")));
        site.deploy("main").success();
        let before = site.read("iac.state/main.tfstate");
        site.clone_afresh();
        site.synth(|app| drop(store(app, "storage")));
        let refused = site.deploy("main --json").failure();
        let refused = refused
            .says("refusing to destroy `terraform_data.store_db`, which had `prevent_destroy`")
            .says("call `.moved_from(\"store\")` on the scope `storage`")
            .says("protection.rs:10")
            .never_says("--allow-destroy");
        let report = &refused.json()["stacks"][0];
        assert_eq!(report["error"]["kind"], "protected");
        assert_eq!(report["renames"].as_array().unwrap().len(), 1);
        assert_eq!(report["renames"][0]["moves"].as_array().unwrap().len(), 2);
        site.destroy("main").failure().says("had `prevent_destroy`");
        site.iac("plan --out plans").failure();
        assert!(site.files("tfplan").is_empty());
        assert_eq!(site.read("iac.state/main.tfstate"), before);

        site.synth(|app| _ = store(app, "storage").moved_from("store"));
        site.deploy("main --no-destroy")
            .success()
            .says("deployed 2 moved");
    }
}

#[test]
fn a_deleted_element_goes_only_when_it_is_named_for_that_run() {
    let site = Site::new(Engine::Tofu);
    let program = |ids: &[&str]| {
        site.synth(|app| {
            let stack = app.stack("main");
            for id in ids {
                let input = |key| TerraformData::builder().input(template!("{id}{}", key));
                stack
                    .add_each(id, ["a", "b"], |key, _| input(key))
                    .prevent_destroy();
            }
        })
    };
    program(&["disk", "disks"]);
    site.deploy("main").success();
    program(&[]);
    site.deploy("main")
        .failure()
        .says("stack.removed(\"terraform_data.disk\")")
        .says("--allow-destroy terraform_data.disks");
    site.deploy(
        "main --allow-destroy terraform_data.disk --allow-destroy terraform_data.disks[\"a\"]",
    )
    .failure()
    .says("refusing to destroy `terraform_data.disks`")
    .never_says("refusing to destroy `terraform_data.disk`");

    let both = "--allow-destroy terraform_data.disk --allow-destroy terraform_data.disks";
    site.iac(&format!("plan --out plans {both}")).success();
    site.deploy("main --plans plans")
        .failure()
        .says("had `prevent_destroy`");
    assert_eq!(site.deployed("main").len(), 2);
    site.deploy(&format!("main --plans plans {both}"))
        .success()
        .says("4 destroyed");
}

#[test]
fn protection_ends_when_the_program_says_so() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        let stack = app.stack("main");
        datum(&stack, "released", "1").prevent_destroy();
        datum(&stack, "forgotten", "2").prevent_destroy();
    });
    site.deploy("main").success();
    site.destroy("main")
        .failure()
        .says("take `prevent_destroy()` off it");
    site.synth(|app| {
        drop(datum(
            app.stack("main").removed("terraform_data.forgotten"),
            "released",
            "1",
        ))
    });
    site.deploy("main --no-destroy")
        .success()
        .says("1 forgotten");
    site.synth(|app| drop(app.stack("main")));
    site.deploy("main").success().says("1 destroyed");
}

#[test]
fn a_changed_key_gets_a_move_instead_of_the_engines_advice() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let program = |key: &str, old: Option<&str>| {
            site.synth(|app| {
                let each = |_, _| TerraformData::builder().input("orders");
                let all = app.stack("main").add_each("db", [key], each);
                all.prevent_destroy();
                if let Some(old) = old {
                    _ = all.get(key).moved_from(old);
                }
            })
        };
        program("a", None);
        site.deploy("main").success();
        program("b", None);
        site.deploy("main")
            .failure()
            .says(
                r#"call `.get("b").moved_from("terraform_data.db[\"a\"]")` on `terraform_data.db`"#,
            )
            .never_says("disable");
        program("b", Some("terraform_data.db[\"a\"]"));
        site.deploy("main").success().says("deployed 1 moved");
    }
}

#[test]
fn no_destroy_refuses_replacements_and_only_look_alikes_are_called_renames() {
    let site = Site::new(Engine::Terraform);
    let program = |entries: &[(&str, &str)]| {
        site.synth(|app| {
            let stack = app.stack("main");
            entries
                .iter()
                .for_each(|(id, value)| drop(holder(&stack, id, *value)));
        })
    };
    program(&[
        ("kept", "1"),
        ("old", "2"),
        ("gone", "3"),
        ("left", "4"),
        ("right", "4"),
    ]);
    site.deploy("main --no-destroy").success();
    // Nothing tells `up` from `down`.
    program(&[
        ("kept", "9"),
        ("new", "2"),
        ("other", "5"),
        ("up", "4"),
        ("down", "4"),
    ]);
    let refused = site.deploy("main --no-destroy --json").failure();
    let refused = refused.says("null_resource.kept is replaced because of `triggers.value`");
    let report = &refused.json()["stacks"][0];
    assert_eq!(report["error"]["kind"], "destructive");
    assert_eq!(report["renames"].as_array().unwrap().len(), 1);
    assert_eq!(
        report["renames"][0]["on"],
        json!({ "kind": "element", "name": "null_resource.new" })
    );
    site.iac("plan")
        .success()
        .says("warning: `null_resource.old` looks renamed to `null_resource.new`")
        .says("call `.moved_from(\"null_resource.old\")` on `null_resource.new`, at");
}

#[test]
fn an_argument_that_is_ignored_hides_no_rename() {
    let site = Site::new(Engine::Tofu);
    let program = |id: &str, is_ignored: bool| {
        site.synth(|app| {
            let db = TerraformData::builder()
                .input(id)
                .triggers_replace("orders");
            let db = app.stack("main").add(id, db);
            if is_ignored {
                db.ignore_changes(|it| it.input());
            }
        })
    };
    program("old", true);
    site.deploy("main").success();
    program("new", false);
    site.iac("plan").success().never_says("looks renamed");
    program("new", true);
    site.iac("plan").success().says("looks renamed");
}

#[test]
fn a_reverted_rename_is_refused_though_the_ledger_was_reverted_too() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(store(app, "store")));
    site.deploy("main").success();
    let ledger = site.read("iac.lock");
    site.synth(|app| _ = store(app, "storage").moved_from("store"));
    site.deploy("main").success();
    site.write("iac.lock", ledger);
    site.synth(|app| drop(store(app, "store")));
    site.deploy("main")
        .failure()
        .says("refusing to destroy `terraform_data.storage_db`")
        .says("`.moved_from(\"storage\")` on the scope `store`");
}

#[test]
fn a_line_that_many_scopes_share_gets_one_call_that_fits_them_all() {
    let site = Site::new(Engine::Tofu);
    let program = |id: &str, old: Option<&str>| {
        site.synth(|app| {
            let stack = app.stack("main");
            for name in ["a", "b"] {
                let db = datum(&stack.scope(name), id, name);
                db.prevent_destroy();
                if let Some(old) = old {
                    _ = db.moved_from(old);
                }
            }
        })
    };
    program("db", None);
    site.deploy("main").success();
    program("pg", None);
    let refused = site.deploy("main --json").failure().json();
    let renames = refused["stacks"][0]["renames"].as_array().unwrap().iter();
    let calls: Vec<_> = renames.map(|it| &it["call"]).collect();
    assert_eq!(calls, [r#"moved_from("./db")"#; 2]);
    program("pg", Some("./db"));
    site.deploy("main").success().says("deployed 2 moved");
}

#[test]
fn a_protected_resource_that_is_pasted_into_another_stack_gets_a_warning_there() {
    let site = Site::new(Engine::Tofu);
    let program = |holder: usize| {
        site.synth(|app| {
            let stacks = ["a", "b"].map(|id| app.stack(id));
            datum(&stacks[holder], "db", "orders").prevent_destroy();
        })
    };
    program(0);
    site.deploy("--all").success();
    program(1);
    site.iac("plan b")
        .success()
        .says("creates `terraform_data.db`, which stack `a` has deployed")
        .says("import_from");
}

#[test]
fn a_stack_that_left_with_its_protection_is_destroyed_when_that_is_allowed() {
    for (engine, format) in [
        (Engine::Tofu, Format::Json),
        (Engine::Terraform, Format::Hcl),
    ] {
        let site = Site::new(engine);
        let app = App::new().root(site.root()).format(format);
        datum(&app.stack("old"), "db", "orders").prevent_destroy();
        app.synth().unwrap();
        site.deploy("old").success();
        site.synth(|app| drop(app.stack("other")));
        site.destroy("old")
            .failure()
            .says("pass --allow-destroy terraform_data.db");
        site.destroy("old --allow-destroy terraform_data.db")
            .success()
            .says("1 destroyed");
        assert!(site.files("override").is_empty());
    }
}

#[derive(Module)]
#[tf(source = "./iac.out/modules/vault")]
struct Vault {}

#[test]
fn what_a_module_of_the_app_protects_stays_protected() {
    let site = Site::new(Engine::Tofu);
    let program = |call: &str, inner: &str, more: &dyn Fn(&Stack, VaultHandle)| {
        site.synth(|app| {
            datum(app.stack("vault").emit_as_module(), inner, "gold").prevent_destroy();
            let stack = app.stack("main");
            more(&stack, stack.add(call, Vault::builder()));
        })
    };
    program("first", "safe", &|_, _| {});
    site.deploy("main").success();
    program("second", "safe", &|_, _| {});
    site.deploy("main")
        .failure()
        .says("`.moved_from(\"module.first\")` on `module.second`");
    program("second", "safe", &|_, call| {
        _ = call.moved_from("module.first")
    });
    site.deploy("main").success().says("deployed 1 moved");

    let (old, new) = (
        "module.second.terraform_data.safe",
        "module.second.terraform_data.box",
    );
    program("second", "box", &|_, _| {});
    site.deploy("main")
        .failure()
        .says(&format!("`.moved({old:?}, {new:?})` on the stack"));
    program("second", "box", &|stack, _| _ = stack.moved(old, new));
    site.deploy("main").success().says("deployed 1 moved");
}
