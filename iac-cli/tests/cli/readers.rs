//! One change across stacks: previewed whole, and carried through by one run.

use iac_core::prelude::*;
use iac_test_support::{Engine, run};
use serde_json::{Value, json};

use crate::site::{Site, datum, holder};
use crate::stacks::outcomes;

pub fn changes(stack: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["action"], it["address"]).replace('"', "");
    stack["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn is_before(text: &str, first: &str, second: &str) -> bool {
    text.find(first).unwrap() < text.find(second).unwrap()
}

#[test]
fn readers_are_previewed_in_a_new_environment_and_after_a_change() {
    for (engine, format) in [
        (Engine::Tofu, Format::Json),
        (Engine::Terraform, Format::Hcl),
    ] {
        let site = Site::new(engine);
        let synth = |version: &str| {
            let app = App::new().root(site.root()).format(format);
            let (net, web, dns) = (app.stack("net"), app.stack("web"), app.stack("dns"));
            let vpc = holder(&net, "vpc", version);
            let zones = net.local("zones", func::toset(["a", "${b}"]));
            let secret = net.local("secret", func::sensitive(format!("hidden-{version}")));
            let server = holder(&web, "server", vpc.id());
            web.add_each("zone", &zones, |key, _| TerraformData::builder().input(key));
            datum(&web, "key", &secret);
            datum(&dns, "record", server.id());
            app.synth().unwrap();
        };
        synth("1");
        let plan = site.iac("plan --all --json --out plans").success();
        let plan = plan.says("Preview for `web`").never_says("hidden-").json();
        assert_eq!(
            outcomes(&plan),
            ["net planned", "web waiting", "dns waiting"]
        );
        assert_eq!(plan["stacks"][1]["preview"], true);
        assert_eq!(changes(&plan["stacks"][1]).len(), 4);
        assert_eq!(
            changes(&plan["stacks"][2]),
            ["create terraform_data.record"]
        );
        let input = &plan["stacks"][2]["changes"][0]["attributes"][0];
        assert_eq!(input["after"], json!({ "kind": "unknown" }));
        site.deploy("web --plans plans")
            .failure()
            .says("is waiting");
        assert!(site.files("assumed").is_empty());

        site.deploy("--all").success();
        synth("2");
        let plan = site
            .iac("plan --all --json")
            .success()
            .never_says("hidden-")
            .json();
        assert_eq!(
            outcomes(&plan),
            ["net planned", "web planned", "dns planned"]
        );
        let expected = ["replace null_resource.server", "update terraform_data.key"];
        assert_eq!(changes(&plan["stacks"][1]), expected);
        assert_eq!(
            changes(&plan["stacks"][2]),
            ["update terraform_data.record"]
        );
    }
}

#[test]
fn a_preview_that_the_engine_cannot_make_says_why() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        let vpc = datum(&app.stack("net"), "vpc", "1");
        app.stack("web")
            .add_each("each", func::toset([vpc.id()]), |_, _| {
                TerraformData::builder()
            });
    });
    let plan = site.iac("plan --all --json").success();
    let plan =
        plan.says("`web` cannot be previewed before its producers are deployed: Invalid for_each");
    assert_eq!(outcomes(&plan.json()), ["net planned", "web waiting"]);
}

#[test]
fn a_swapped_reference_is_deployed_in_one_run_and_the_old_object_goes_last() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |id: &str, by_id: bool| {
            site.synth(|app| {
                let disk = datum(&app.stack("data"), id, id);
                let value = if by_id {
                    disk.id()
                } else {
                    disk.output().cast::<String>()
                };
                datum(&app.stack("web"), "server", value);
            })
        };
        synth("old", true);
        site.deploy("--all").success();
        synth("old", false);
        site.iac("plan --all")
            .success()
            .says("update terraform_data.server");
        site.deploy("--all").success();

        synth("new", false);
        site.deploy("data").failure().says("`web` still reads");
        let deployed = site
            .deploy("--all --json")
            .success()
            .never_says("targeting");
        assert!(is_before(
            &deployed.stderr,
            "created terraform_data.new",
            "updating terraform_data.server"
        ));
        assert!(is_before(
            &deployed.stderr,
            "updated terraform_data.server",
            "destroying terraform_data.old"
        ));
        let report = deployed.json();
        assert_eq!(outcomes(&report), ["data deployed", "web deployed"]);
        assert_eq!(
            changes(&report["stacks"][0]),
            ["create terraform_data.new", "delete terraform_data.old"]
        );
        site.iac("plan --all --detailed-exitcode").success();
    }
}

#[test]
fn an_object_stays_for_as_long_as_its_reader_fails_to_let_go() {
    let site = Site::new(Engine::Tofu);
    let synth = |id: &str, holds: bool| {
        site.synth(|app| {
            let disk = datum(&app.stack("data"), id, id);
            datum(&app.stack("web"), "server", disk.id())
                .precondition(disk.id().equals("").equals(!holds), "No.");
        })
    };
    synth("old", true);
    site.deploy("--all").success();
    synth("new", false);
    for _ in 0..2 {
        site.deploy("--all").failure().says("`web` still reads");
        assert_eq!(site.deployed("data"), ["new", "old"]);
    }
    synth("new", true);
    site.deploy("--all").success();
    assert_eq!(site.deployed("data"), ["new"]);
}

#[test]
fn destroy_depends_on_what_is_deployed() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |producer: usize, linked: bool| {
            site.synth(|app| {
                let stacks = [app.stack("a"), app.stack("b")];
                let first = datum(&stacks[producer], "x", "1");
                datum(
                    &stacks[1 - producer],
                    "x",
                    if linked { first.id() } else { "1".into() },
                );
            })
        };
        // A reference that was never deployed, and then one that is deployed the other way round.
        for is_deployed_linked in [false, true] {
            synth(0, is_deployed_linked);
            site.deploy("--all").success();
            synth(1, true);
            site.destroy("--all").success();
            assert!(site.deployed("a").is_empty() && site.deployed("b").is_empty());
        }
    }
}

#[test]
fn what_depended_on_another_stack_goes_first_though_the_program_has_forgotten_that() {
    let site = Site::new(Engine::Tofu);
    let deploy_both = || {
        site.synth(|app| {
            let net = datum(&app.stack("a-net"), "net", "1");
            datum(&app.stack("b-vm"), "vm", "1").depends_on(&net);
        });
        site.deploy("--all").success();
    };
    let (vm, net) = (
        "destroyed terraform_data.vm",
        "destroying terraform_data.net",
    );
    deploy_both();
    site.synth(|app| drop(["a-net", "b-vm"].map(|id| app.stack(id))));
    assert!(is_before(&site.deploy("--all").success().stderr, vm, net));
    deploy_both();
    site.synth(|app| drop(app.stack("other")));
    assert!(is_before(&site.destroy("--all").success().stderr, vm, net));
}

#[test]
fn engine_starts_grow_with_the_stacks_and_strangers_are_not_read() {
    const STACKS: usize = 6;
    let site = Site::new(Engine::Tofu);
    let synth = |linked: bool| {
        site.synth(|app| {
            _ = (0..STACKS).fold(Expr::from("first"), |previous, index| {
                let input = if linked || index != 1 {
                    previous
                } else {
                    "none".into()
                };
                datum(&app.stack(format!("dev-{index}")), "link", input).id()
            });
            datum(&app.stack("prod"), "x", "1");
        })
    };
    let starts = |words: &str| {
        site.write("spy.log", "");
        run(&mut site.spied(words)).success();
        site.read("spy.log").lines().count()
    };
    synth(true);
    site.write("iac.state/prod.tfstate", "{");
    assert!(starts("plan dev-*") <= 6 * STACKS);
    assert!(starts("deploy dev-* --auto-approve") <= 6 * STACKS);
    synth(false);
    assert!(starts("deploy dev-* --auto-approve") <= 6 * STACKS);
    assert!(starts("destroy dev-* --auto-approve") <= 6 * STACKS);
}

#[test]
fn the_public_part_of_a_local_with_a_secret_is_public_in_another_stack() {
    #[derive(Block, Clone)]
    struct Login {
        name: String,
        password: String,
    }
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            let (db, web) = (app.stack("db"), app.stack("web"));
            let password = db.variable::<String>("password").sensitive().value();
            let login = Login::builder().name("orders").password(&password);
            let login = db.local("login", login);
            let tags = db.local("tags", map! { "the team" => "shop", "key" => &password });
            let names = func::toset([login.name(), tags.get("the team")]);
            web.add_each("user", names, |key, _| TerraformData::builder().input(key));
            db.output("name", login.name());
            web.output("name", login.name());
            datum(&web, "key", login.password());
        });
        for words in ["plan", "deploy --auto-approve"] {
            site.iac(&format!("{words} --all --var password=hunter-two-22"))
                .says(r#"terraform_data.user["orders"]"#)
                .says(r#"terraform_data.user["shop"]"#)
                .never_says("hunter-two-22");
        }
        for id in ["db", "web"] {
            site.iac(&format!("output {id}")).success().says("orders");
        }
        assert_eq!(site.deployed("web"), ["key", "user"]);
    }
}
