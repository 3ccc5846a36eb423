//! What only one engine has, or the two got in different versions.

use iac_core::Moment;
use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};
use serde_json::json;

use crate::harness::{Project, actions, everywhere, preceding_line, refused, try_plan};

#[derive(Resource)]
#[tf(action = "local_command", provider = "hashicorp/local")]
struct Command {
    command: String,
    arguments: Option<Vec<String>>,
}

#[derive(Provider)]
#[tf(source = "hashicorp/tls")]
struct Tls {
    #[tf(block)]
    proxy: Option<Proxy>,
}

#[derive(Block)]
struct Proxy {
    url: String,
}

#[derive(Resource)]
#[tf(resource = "tls_private_key", provider = Tls)]
struct Key {
    algorithm: String,
}

#[derive(Module)]
#[tf(source = "./first")]
struct Versioned {}

#[derive(Module)]
#[tf(source = "./iac.out/modules/old")]
struct Old {
    size: Option<String>,
}

fn with(engine: Engine, providers: &'static [&'static str], test: impl Fn(&Project)) {
    everywhere(providers, |project| {
        if project.engine == engine {
            test(project);
        }
    });
}

#[test]
fn enabled_keeps_the_address_and_crosses_stacks() {
    with(Engine::Tofu, &[], |project| {
        let app = project.app();
        let stack = app.stack("main");
        let on = stack.variable::<bool>("on").value();
        let it = stack.add("it", TerraformData::builder().input("a"));
        it.enabled_if(&on);
        stack.output("value", [on.then(it.output())]);
        app.stack("reader").output("id", [it.id()]);
        let runner = project.synth_app(&app);
        let on = runner.clone().env("TF_VAR_on", "true");
        assert_eq!(on.apply().outputs()["value"], json!(["a"]));
        let off = runner.env("TF_VAR_on", "false");
        assert_eq!(
            actions(&off.plan()),
            json!({ "terraform_data.it": ["delete"] })
        );
        assert_eq!(off.apply().outputs()["value"], json!([null]));
    });
    refused("does not apply to a loop", |stack| {
        let many = stack.add_count("a", 2, |_| TerraformData::builder());
        many.enabled_if(true);
        preceding_line()
    });
}

#[test]
fn a_provider_for_each_key() {
    with(Engine::Tofu, &["tls"], |project| {
        project.write(
            "first/main.tf",
            "resource \"tls_private_key\" \"own\" {\n  algorithm = \"ED25519\"\n}\n",
        );
        let runner = project.synth(|stack| {
            let sites = stack.variable::<Set<String>>("sites");
            let each = stack.provider_each("site", sites.default(["a", "b"]).value(), |site, _| {
                Tls::builder().proxy(|it| it.url(template!("http://{site}.example")))
            });
            let keys = stack.add_each("key", ["a", "b"], |_, _| {
                Key::builder().algorithm("ED25519")
            });
            keys.use_provider(&each.get(keys.key()));
            let scope = stack.scope("b");
            scope.use_provider(&each.get("b"));
            scope.add("module", Versioned::builder());
        });
        runner.apply().assert_empty_plan();
        let state = project.read("iac.state/main.tfstate");
        let uses = |site: &str| state.matches(&format!(r#".site[\"{site}\"]"#)).count();
        assert_eq!((uses("a"), uses("b")), (1, 2), "{state}");
    });
    refused("before it reads any resource", |stack| {
        let late = stack
            .add("a", TerraformData::builder().input("a"))
            .input()
            .cast::<String>();
        stack.provider_each("site", [late], |_, _| Tls::builder());
        preceding_line()
    });
}

#[test]
fn a_variable_chooses_a_modules_source() {
    with(Engine::Tofu, &[], |project| {
        for name in ["first", "second"] {
            project.write(
                &format!("{name}/main.tf"),
                &format!("resource \"terraform_data\" \"{name}\" {{}}\n"),
            );
        }
        let runner = project.synth(|stack| {
            let name = stack.variable::<String>("name").default("second").value();
            let module = stack.add("it", Versioned::builder());
            module.module_source(template!("{}/{name}", project_path(".")));
        });
        assert_eq!(
            actions(&runner.plan()),
            json!({ "module.it.terraform_data.second": ["create"] })
        );
        let terraform = Runner::new(Engine::Terraform, project.directory(), &[]);
        terraform.raw(&["init", "-no-color"]).failure();
    });
    refused("a module's version before it reads", |stack| {
        let late = stack.add("a", TerraformData::builder()).id();
        stack.add("a", Versioned::builder()).module_version(late);
        preceding_line()
    });
}

#[test]
fn both_engines_warn_of_what_is_deprecated() {
    everywhere(&[], |project| {
        let app = project.app();
        let module = app.stack("old");
        module.emit_as_module();
        module
            .variable::<Option<String>>("size")
            .deprecated("Give ${bytes} instead.");
        module
            .output("name", "a")
            .deprecated("Read the id instead.");
        let stack = app.stack("main");
        let old = stack.add("old", Old::builder().size("1"));
        stack.add(
            "reader",
            TerraformData::builder().input(old.get_attribute::<String>("name")),
        );
        try_plan(&project.synth_app(&app), &[])
            .success()
            .says("Give ${bytes} instead.")
            .says("Read the id instead.");
    });
    refused("only the output of a module", |stack| {
        stack.output("a", 1).deprecated("Read b.");
        preceding_line()
    });
}

#[test]
fn actions_run_at_their_moments() {
    with(Engine::Terraform, &["local"], |project| {
        let deploy = |input: &str| {
            let runner = project.synth(|stack| {
                let log = |text: Expr<String>| {
                    let script = template!("echo {text} >> {}", project_path("log"));
                    Command::builder()
                        .command("sh")
                        .arguments(list!["-c", script])
                };
                let first = stack.add("first", log(Expr::new("first")));
                let each = stack.add_each("each", ["a", "b"], |key, _| log(key));
                let it = stack.add("it", TerraformData::builder().input(input));
                it.trigger([Moment::BeforeCreate], &first)
                    .trigger([Moment::AfterCreate, Moment::AfterUpdate], &each.get("a"))
                    .trigger_if(false, [Moment::AfterUpdate], &each.get("b"));
            });
            runner.apply().assert_empty_plan();
        };
        deploy("one");
        deploy("two");
        assert_eq!(project.read("log"), "first\na\na\n");
    });
}

#[test]
fn no_engine_runs_the_features_of_both() {
    refused(
        "only Terraform has actions, and only OpenTofu has `enabled`",
        |stack| {
            stack.add("a", TerraformData::builder()).enabled_if(true);
            stack.add("a", Command::builder().command("true"));
            preceding_line()
        },
    );
}

#[test]
fn opentofu_alone_heeds_its_pin() {
    everywhere(&[], |project| {
        let pin = |constraint: Option<&str>| {
            let app = project.app();
            let stack = app.stack("main");
            stack.output("a", 1);
            constraint.map(|it| stack.required_opentofu_version(it));
            app.synth().unwrap();
            let runner = Runner::new(project.engine, project.directory(), &[]);
            runner.raw(&["init", "-no-color"]).code == Some(0)
        };
        assert_eq!(pin(Some("< 1.0")), project.engine == Engine::Terraform);
        assert!(pin(None) && pin(Some(">= 1.8")));
    });
}
