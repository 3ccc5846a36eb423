//! References across stacks, and their order.

use iac_core::prelude::*;
use iac_random::Password;
use iac_test_support::{Moto, run};
use serde_json::json;

use crate::project::{Project, datum, json_of, refused};

const LANGUAGE: &str = env!("CARGO_BIN_EXE_language");

#[test]
fn the_language_program_gives_what_its_header_says() {
    for project in Project::all().map(|project| project.using(&["local", "random"])) {
        run(&mut project.program(LANGUAGE)).success();
        project.deploy("network");
        let outputs = project.deploy("sites");
        assert_eq!(outputs["ports"], json!([8081, 8080]));
        assert_eq!(outputs["summary"], "2 sites in 10.0.1.0/24");
        for (name, port, scheme) in [("img", 8081, "http"), ("web", 8080, "https")] {
            let file = project.read(&format!("iac.out/stacks/sites/{name}.json"));
            let expected = json!({ "listen": port, "subnet": "10.0.1.0/24", "scheme": scheme, "home": "home/${aws:username}/" });
            assert_eq!(
                serde_json::from_str::<serde_json::Value>(&file).unwrap(),
                expected
            );
        }
        let password = outputs["password"].as_str().unwrap();
        assert_eq!(password.len(), 24);
        project
            .runner("sites")
            .raw(&["output", "-no-color"])
            .says("password = <sensitive>")
            .never_says(password);
    }
}

#[test]
fn state_outlives_the_output_folder_in_every_workspace() {
    for project in Project::pair() {
        project.write("Cargo.toml", "");
        project.write("deep/inside/.keep", "");
        let program = env!("CARGO_BIN_EXE_workspaces");
        run(project.program(program).current_dir(project.root())).success();
        let in_workspace =
            |stack: &str, workspace: &str| project.runner(stack).env("TF_WORKSPACE", workspace);
        for stack in ["first", "second"] {
            project
                .runner(stack)
                .init()
                .raw(&["workspace", "new", "staging"])
                .success();
            for workspace in ["default", "staging"] {
                assert_eq!(
                    in_workspace(stack, workspace).apply().outputs()["workspace"],
                    workspace
                );
            }
        }

        project.remove("iac.out");
        run(project
            .program(program)
            .env_remove("CARGO_MANIFEST_DIR")
            .current_dir(project.path("deep/inside")))
        .success();
        assert_eq!(project.files("deep").len(), 1);
        for stack in ["first", "second"] {
            project.runner(stack).init();
            for workspace in ["default", "staging"] {
                in_workspace(stack, workspace).assert_empty_plan();
            }
        }
    }
}

#[derive(Block)]
struct Listener {
    port: u16,
    name: Option<String>,
}

#[test]
fn values_keep_their_types_across_stacks() {
    for project in Project::all() {
        let app = project.app();
        let (reader, source) = (app.stack("reader"), app.stack("source"));
        let absent = source.variable::<Option<String>>("absent");
        absent.default(Expr::<String>::null());
        let zones = source.local("zones", func::toset(["b", "a"]));
        let listener = source.local(
            "listener",
            Listener {
                port: 443,
                name: None,
            },
        );
        let each = source.add_each("each", &zones, |key, _| datum(template!("zone {key}")));
        let counted = source.add_count("counted", 2, |index| datum(index * 10));
        let off = source.add_if("off", false, datum(1));
        let named = source.export("named", 9_007_199_254_740_993_u64);

        reader.output("absent", absent.value().is_null());
        reader.output("port", listener.port() + 1);
        reader.output("one", each.get("b").output());
        reader.output("all", each.map(|_, item| item.output()));
        reader.output("counted", counted.map(|item| item.output()));
        reader.output("off", off.exists());
        reader.output("named", named.value());
        let copies = reader.add_each("copy", &zones, |key, _| datum(each.get(key).output()));
        reader.output("copy", copies.get("a").output());

        let synthesis = app.synth().unwrap();
        let order: Vec<_> = synthesis
            .manifest()
            .stacks
            .iter()
            .map(|stack| &*stack.id)
            .collect();
        assert_eq!(order, ["source", "reader"]);
        project.deploy("source");
        let expected = json!({
            "absent": true, "port": 444, "one": "zone b", "all": { "a": "zone a", "b": "zone b" },
            "counted": [0, 10], "off": false, "named": 9_007_199_254_740_993_u64, "copy": "zone a",
        });
        assert_eq!(project.deploy("reader"), expected);
        project.runner("source").assert_empty_plan();
    }
}

#[test]
fn a_secret_stays_one_in_another_stack() {
    const SECRET: &str = "correct-horse";
    #[derive(Module)]
    #[tf(source = "./vault")]
    struct Vault {}

    for project in Project::pair() {
        project.write(
            "vault/main.tf",
            format!("output \"key\" {{\n value = \"{SECRET}\"\n sensitive = true\n}}"),
        );
        let app = project.app();
        let (source, reader) = (app.stack("source"), app.stack("reader"));
        let token = source.variable::<String>("token");
        token.sensitive().default(SECRET);
        let vault = source.add("vault", Vault::builder());
        let header = template!("Bearer {}", token.value());
        let outputs = [
            source.output("header", &header),
            reader.output("header", &header),
        ];
        // Rust cannot know that a module's output is a secret.
        reader.add("uses", datum(vault.get_attribute::<String>("key")));
        let synthesis = app.synth().unwrap();
        assert!(
            !format!("{app:?} {token:?} {header:?} {outputs:?} {synthesis:?}").contains(SECRET)
        );
        assert!(!reader.to_json().unwrap().contains(SECRET));

        for stack in ["source", "reader"] {
            let runner = project.runner(stack);
            let applied = runner.init().raw(&["apply", "-auto-approve", "-no-color"]);
            applied
                .success()
                .says("header = <sensitive>")
                .never_says(SECRET);
            assert_eq!(runner.outputs()["header"], format!("Bearer {SECRET}"));
        }
    }
}

#[test]
fn depending_on_another_stack_orders_it_and_names_no_address() {
    let project = Project::any();
    let app = project.app();
    let (last, middle, first) = (app.stack("last"), app.stack("middle"), app.stack("first"));
    let database = first.add("database", datum(1));
    middle.add("migration", datum(2)).depends_on(&database);
    last.depends_on(&middle);
    let synthesis = app.synth().unwrap();
    let order: Vec<_> = synthesis
        .manifest()
        .stacks
        .iter()
        .map(|stack| (&*stack.id, stack.depends_on.join(" ")))
        .collect();
    assert_eq!(
        order,
        [
            ("first", String::new()),
            ("middle", "first".into()),
            ("last", "middle".into())
        ]
    );
    assert!(!middle.to_json().unwrap().contains("database"));
    project.runner("middle").init().validate();
}

#[test]
fn a_cycle_of_stacks_shows_its_chain() {
    let app = App::new();
    let [a, b, c] = ["a", "b", "c"].map(|id| app.stack(id));
    a.output("x", b.add("x", datum(1)).id());
    let (_, line) = (b.depends_on(&c), line!());
    c.add("y", datum(a.local("y", 1)));
    let mistake = refused(&a, "a cycle of stacks: a -> b -> c -> a");
    assert!(
        mistake
            .message()
            .contains(&format!("b needs c at {}:{}", file!(), line)),
        "{mistake}"
    );
}

#[test]
fn an_export_stays_when_its_last_reader_goes() {
    for project in Project::pair() {
        let synth = |is_read: bool| {
            let app = project.app();
            let source = app.stack("source");
            let id = source.add("thing", datum(1)).id();
            source.export("thing_id", &id);
            if is_read {
                app.stack("reader").output("id", id);
            }
            app.synth().unwrap();
        };
        synth(true);
        assert_eq!(
            project.deploy("source")["thing_id"],
            project.deploy("reader")["id"]
        );
        synth(false);
        project.runner("source").assert_empty_plan();
        project.runner("reader").destroy();
    }
}

#[test]
fn a_missing_export_is_not_hidden_by_try() {
    let project = Project::any();
    let app = project.app();
    let source = app.stack("source");
    let (old, new) = (source.local("old", "old"), source.local("new", "new"));
    let reader = app.stack("reader");
    reader.output("old", old);
    app.synth().unwrap();
    project.deploy("source");
    reader.output("new", raw!("try({}, \"hidden\")", new));
    app.synth().unwrap();
    project
        .runner("reader")
        .init()
        .raw(&["plan", "-no-color"])
        .failure()
        .says("Invalid index");
}

#[test]
fn names_collide_only_within_a_type() {
    let stack = App::new().stack("names");
    stack.add("main", datum(1));
    stack.add("main", Password::builder().length(8));
    assert_eq!(json_of(&stack)["resource"].as_object().unwrap().len(), 2);
    stack.add("main", datum(2));
    refused(&stack, "`terraform_data.main` is already the address");

    let stack = App::new().stack("names");
    stack.add("1a", datum(1));
    refused(&stack, "\"1a\" is not legal");
}

#[test]
fn an_ephemeral_password_is_in_no_state() {
    #[derive(Resource)]
    #[tf(resource = "aws_ssm_parameter", provider = "hashicorp/aws")]
    struct Parameter {
        name: String,
        r#type: String,
        #[tf(write_only)]
        value_wo: Option<String>,
        value_wo_version: Option<u32>,
    }

    let moto = Moto::start();
    for project in Project::pair().map(|project| project.using(&["aws", "random"])) {
        let app = project.app();
        let stack = app.stack("main");
        let password = iac_random::ephemeral::Password::builder().length(16);
        let password = template!("ephemeral-{}", stack.add("password", password).result());
        let parameter = Parameter::builder()
            .name(project.engine.to_string())
            .r#type("SecureString");
        stack.add(
            "password",
            parameter.value_wo(&password).value_wo_version(1),
        );
        app.synth().unwrap();
        moto.attach(project.runner("main"))
            .env("AWS_REGION", "us-east-1")
            .init()
            .apply();
        let state = project.read("iac.state/main.tfstate");
        assert!(
            state.contains("arn:aws:ssm:") && !state.contains("ephemeral-"),
            "{state}"
        );

        let kept = stack.add("kept", datum(&password));
        refused(&stack, "an ephemeral value would be kept in state");
        kept.reset_input();
        _ = app.stack("other").local("password", &password);
        refused(&stack, "an ephemeral value cannot cross stacks");
    }
}

#[test]
fn a_stacks_override_cannot_read_another_stacks_ephemeral_value() {
    let app = App::new();
    let (source, reader) = (app.stack("source"), app.stack("reader"));
    let token = source.variable::<String>("token").ephemeral().value();
    reader.add_override("locals.token", token);
    let line = line!() - 1;
    let mistake = refused(&reader, "an ephemeral value cannot cross stacks");
    assert_eq!(mistake.location().line(), line);
}

#[test]
fn the_example_publishes_its_page() {
    let project = Project::any().using(&["local", "random"]);
    project.write("site/index.html", "Hello");
    let app = project.app();
    iac_example_website::build(&app);
    app.synth().unwrap();
    let release = project.deploy("release");
    project.deploy("site");
    assert_eq!(
        project.read(&format!(
            "public/{}/index.html",
            release["name"].as_str().unwrap()
        )),
        "Hello"
    );
}
