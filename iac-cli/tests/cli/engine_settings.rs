//! Flags and variables that must reach the engine, and what it says back.

use iac_core::prelude::*;
use iac_test_support::{Engine, run};

use crate::site::{Site, datum, holder};
use crate::state_server::StateServer;

#[test]
fn limits_on_a_run_reach_the_engine_or_are_refused() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let stack = app.stack("main");
            datum(&stack, "a", "1");
            datum(&stack, "b", "1");
        });
        let excluding = site.deploy("main --exclude terraform_data.b");
        if engine == Engine::Tofu {
            excluding.success();
            assert_eq!(site.deployed("main"), ["a"]);
        } else {
            excluding
                .failure()
                .says("cannot exclude an address")
                .says("OpenTofu 1.9");
        }
        run(&mut site.spied("deploy --auto-approve --parallelism 3 --no-refresh")).success();
        let log = site.read("spy.log");
        let counts = ["-parallelism=3", "-refresh=false"].map(|flag| log.matches(flag).count());
        assert_eq!(counts, [2, 1], "{log}");
    }
}

#[test]
fn a_backend_is_completed_from_the_command_line() {
    for engine in Engine::ALL {
        let (site, server) = (Site::new(engine), StateServer::start());
        site.synth(|app| {
            let stack = app.stack("main");
            server.hold(&stack, "placeholder");
            datum(&stack, "db", "orders");
        });
        site.deploy(&format!(
            "main --backend-config address={}",
            server.url("dev")
        ))
        .success();
        assert!(server.state("dev").contains("orders"));
        site.write("prod.conf", format!("address = {:?}", server.url("prod")));
        site.deploy("main --backend-config prod.conf")
            .failure()
            .says("has changed");
        site.deploy("main --backend-config prod.conf --fresh-state")
            .success()
            .says("1 created");
        assert!(server.state("prod").contains("orders"));
    }
}

#[test]
fn the_lock_file_can_be_read_only_and_validate_notices_one_that_no_longer_fits() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(holder(&app.stack("main"), "a", "1")));
    site.iac("plan --locked-providers")
        .failure()
        .says("without --locked-providers");
    site.iac("validate").success().says("Incomplete lock file");
    site.iac("exec main -- state pull").success();
    site.iac("plan --locked-providers").success();
    site.synth(|app| {
        let stack = app.stack("main");
        holder(&stack, "a", "1");
        stack.add_override("terraform.required_providers.null.version", "< 3.0");
    });
    site.iac("validate").failure().says("--upgrade");
}

#[test]
fn the_engines_log_is_shown_or_written_where_the_user_stands() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(datum(&app.stack("main"), "a", "1")));
    let plan = || site.prepared("plan");
    run(plan().env("TF_LOG", "info")).success().says("[INFO]");
    run(plan().envs([("TF_LOG", "info"), ("TF_LOG_PATH", "engine.log")])).success();
    assert!(site.read("engine.log").contains("[INFO]"));
}

#[test]
fn a_file_of_variables_that_the_engine_would_read_is_not_ignored_silently() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| _ = app.stack("main").variable::<u8>("size").default(1));
    site.write("prod.auto.tfvars", "size = 2");
    site.iac("list")
        .success()
        .says("prod.auto.tfvars is not read");
    site.iac("list --var-file prod.auto.tfvars")
        .success()
        .never_says("warning");

    site.synth(|app| {
        let stack = app.stack("main");
        stack.variable_file("prod.auto.tfvars");
        stack.output("size", stack.variable::<u8>("size").default(1).value());
    });
    site.deploy("main")
        .success()
        .says("size = 2")
        .never_says("warning");
    site.deploy("main --var size=3").success().says("size = 3");
    std::fs::remove_file(site.path("prod.auto.tfvars")).unwrap();
    site.iac("plan")
        .failure()
        .says("cannot read")
        .says("prod.auto.tfvars");
}

#[test]
fn a_number_reaches_the_settings_of_encryption() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        let stack = app.stack("main");
        let rounds = stack.variable::<u32>("rounds");
        let key = Encryption::passphrase("main", "sixteen letters or more");
        stack.encryption(key.option("iterations", &rounds));
        datum(&stack, "a", "1");
    });
    site.write("values.tfvars", "rounds = 200000");
    site.deploy("main --var-file values.tfvars")
        .success()
        .says("1 created");
}

#[test]
fn an_engine_that_takes_no_variables_with_a_saved_plan_gets_none() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        let stack = app.stack("main");
        datum(&stack, "a", stack.variable::<String>("name").value());
    });
    let old = iac_test_support::install(&["opentofu=1.9.1"]).join("bin/tofu");
    let iac = |words| run(site.prepared(words).env("IAC_ENGINE", &old)).success();
    iac("plan --out plans --var name=x");
    iac("deploy --plans plans --auto-approve --var name=x").says("not compared");
    assert_eq!(site.deployed("main"), ["a"]);
}
