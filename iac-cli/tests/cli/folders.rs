//! Stacks in a folder of the user's, from their first deployment to their last.

use iac_core::prelude::*;
use iac_engine::Project;
use iac_test_support::Engine;

use crate::site::{Site, datum, step};
use crate::state_server::StateServer;

const BOTH: [(Engine, Format); 2] = [
    (Engine::Tofu, Format::Hcl),
    (Engine::Terraform, Format::Json),
];

#[test]
fn values_and_secrets_cross_between_folders_in_a_workspace() {
    for (engine, format) in BOTH {
        let site = Site::new(engine);
        site.write(
            "envs/net/terraform.tfvars",
            "name = \"first\"\ntoken = \"hunter2-hunter2\"",
        );
        site.write("envs/net/z.auto.tfvars.json", r#"{"name": "auto"}"#);
        let app = App::new().root(site.root()).format(format);
        let net = app.stack("net");
        net.in_folder("envs/net").verbatim();
        let token = net.variable::<String>("token").sensitive().value();
        let kept = datum(&net, "kept", token).output().cast::<String>();
        step(&net, "leak", template!("echo said {kept}"));
        let name = net.variable::<String>("name");
        let vpc = net.add_count("vpc", 1, |_| TerraformData::builder().input(&name));
        let names = vpc.instances().splat(|it| it.output().cast::<String>());
        let web = datum(&app.stack("web"), "server", names.get(0));
        let top = app.stack("top");
        top.in_folder(".").output("name", web.output());
        app.synth().unwrap();

        site.iac("deploy --all --auto-approve --workspace dev")
            .success()
            .says("said")
            .never_says("hunter2");
        let name = site.iac("output top name --workspace dev").success();
        assert_eq!(name.stdout.trim(), "auto");
        let state = "envs/net/terraform.tfstate.d/dev/terraform.tfstate";
        assert!(site.read(state).contains("vpc"));
        site.iac("destroy --all --auto-approve --workspace dev")
            .success()
            .never_says("hunter2");
        assert!(!site.read(state).contains("vpc"));
    }
}

#[test]
fn state_follows_a_stack_from_folder_to_folder_and_to_a_backend() {
    for (engine, format) in BOTH {
        let (site, server) = (Site::new(engine), StateServer::start());
        let synth = |folder: Option<&str>, is_remote: bool| {
            let app = App::new().root(site.root()).format(format);
            let stack = app.stack("main");
            stack.output("id", datum(&stack, "db", "orders").id());
            folder.map(|folder| stack.in_folder(folder));
            is_remote.then(|| server.hold(&stack, "main"));
            app.synth().unwrap();
        };
        synth(None, false);
        site.deploy("main").success();
        let id = site.iac("output main id").success().stdout;
        for (folder, is_remote, old) in [
            (Some("envs/a"), false, "iac.state/main.tfstate"),
            (Some("envs/a"), true, "envs/a/terraform.tfstate"),
            (Some("envs/a"), false, "/main"),
        ] {
            synth(folder, is_remote);
            site.deploy("main")
                .failure()
                .says("the backend of stack `main` has changed")
                .says(if is_remote { "--migrate-state" } else { old });
            site.iac("plan --migrate-state")
                .success()
                .says("no changes");
            assert_eq!(site.iac("output main id").success().stdout, id);
        }
        site.deploy("main").success().says("no changes");
    }
}

#[test]
fn a_stack_that_loses_its_folder_or_leaves_keeps_its_state_in_sight() {
    let site = Site::new(Engine::Tofu);
    let main = |app: &App| {
        let stack = app.stack("main");
        datum(&stack, "db", "orders");
        stack
    };
    site.synth(|app| drop(main(app)));
    site.synth(|app| _ = main(app).in_folder("live"));
    site.deploy("main").success();

    site.synth(|app| drop(main(app)));
    assert!(!site.path("live/main.tf.json").exists());
    site.deploy("main")
        .failure()
        .says("live/terraform.tfstate records");

    site.synth(|app| _ = main(app).in_folder("live"));
    site.synth(|app| drop(app.stack("other")));
    site.iac("list")
        .success()
        .says("`main` has left the program");
    site.destroy("main").success().says("1 destroyed");
    site.iac("list")
        .success()
        .never_says("has left the program");
}

#[derive(Module)]
#[tf(define = label, source = "./modules/label")]
struct Label {}

fn label(module: &Stack, _: &LabelHandle) {
    module.output("text", func::file(template!("{}/text.txt", path::module())));
}

/// `diff`, `--since` and `watch` all ask this.
#[test]
fn a_folders_files_affect_its_stack_and_what_is_written_there_does_not() {
    let site = Site::new(Engine::Tofu);
    let outline = |folder: &str| {
        site.synth(|app| {
            app.stack("top").in_folder(".").output("one", 1);
            app.stack("live")
                .in_folder(folder)
                .add("label", Label::builder());
        });
        Project::open(site.root()).unwrap().outline().unwrap()
    };
    let before = outline("live");
    let affected = |file: &str| {
        let diffs = before.diff(&before, &[site.path(file)]);
        Vec::from_iter(diffs.into_iter().map(|it| it.stack))
    };
    assert_eq!(affected("terraform.tfvars"), ["top"]);
    assert_eq!(affected("live/init.sh"), ["top", "live"]);
    assert_eq!(affected("modules/label/text.txt"), ["top", "live"]);
    for file in [
        "main.tf.json",
        "live/terraform.tfstate.d/dev/terraform.tfstate",
        "live/.terraform/environment",
        "modules/label/main.tf.json",
        "iac.lock",
        "iac.out/.gitignore",
        file!(),
    ] {
        assert_eq!(affected(file), [""; 0], "{file}");
    }
    let [moved] = &outline("prod").diff(&before, &[])[..] else {
        panic!("only `live` has moved")
    };
    assert_eq!(moved.blocks[0].after.as_deref(), Some("./prod\n"));
}
