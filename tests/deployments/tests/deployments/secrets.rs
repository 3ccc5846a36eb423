//! What is a secret to the program is one to the bare engine, and nothing else becomes one.

use iac_core::prelude::*;
use iac_random::Password;
use iac_test_support::Finished;

use crate::project::{Project, changes, datum, json_of};

const SECRET: &str = "hunter2";

/// The provider does not call its `prefix` sensitive, nor its `id`, which starts with that.
#[derive(Resource)]
#[tf(resource = "random_pet", provider = "hashicorp/random")]
struct Pet {
    #[tf(sensitive)]
    prefix: Option<String>,
    #[tf(sensitive)]
    keepers: Option<Map<String>>,
    length: Option<u32>,
    #[tf(computed, sensitive)]
    id: String,
}

/// The provider does call its `result` sensitive.
#[derive(Resource)]
#[tf(resource = "random_password", provider = "hashicorp/random")]
struct OwnPassword {
    length: u32,
    #[tf(computed, sensitive)]
    result: String,
}

#[derive(Block)]
struct Login {
    user: String,
    #[tf(sensitive)]
    password: Option<String>,
}

#[derive(Module)]
#[tf(source = "./vault", outputs = VaultOutputs)]
struct Vault {
    given: Option<Any>,
}

#[derive(Block)]
struct VaultOutputs {
    #[tf(sensitive)]
    key: String,
}

const VAULT: &str = r#"
variable "given" { default = {} }
resource "terraform_data" "each" {
  for_each = toset(try(keys(var.given), []))
}
resource "terraform_data" "text" { input = try(tostring(var.given), "") }
output "key" { value = "key-hunter2" }
"#;

fn projects() -> [Project; 2] {
    Project::pair().map(|project| {
        project.write("vault/main.tf", VAULT);
        project.using(&["local", "random"])
    })
}

fn plan(project: &Project, stack: &str) -> Finished {
    let runner = project.runner(stack);
    runner.init().raw(&["plan", "-no-color"]).success()
}

/// Takes the marks out that synthesis adds to arguments, as in a release that added none.
fn drop_marks(project: &Project, stack: &str) {
    let name = match project.format {
        Format::Hcl => "main.tf",
        _ => "main.tf.json",
    };
    let path = format!("iac.out/stacks/{stack}/{name}");
    let text = project.read(&path).replace("sensitive(data.", "KEPT(data.");
    let text = text.replace("issensitive(", "isKEPT(");
    let text = text.replace("nonsensitive(", "nonKEPT(");
    // Unlike plain brackets, a call may end in a comma.
    let text = text.replace("sensitive(", "try(");
    project.write(&path, text.replace("KEPT(", "sensitive("));
}

/// Adds a resource for each value, to see what a plan prints of it.
macro_rules! show {
    ($stack:expr, $($id:literal => $value:expr),+ $(,)?) => {
        $($stack.add($id, datum($value));)+
    };
}

fn secret(stack: &Stack) -> Expr<String> {
    let secret = stack.variable::<String>("secret");
    secret.default(SECRET).sensitive().value()
}

#[test]
fn a_kept_password_is_not_printed_in_its_own_stack_or_another() {
    for naming in [Naming::Joined, Naming::Cdktf] {
        for project in projects() {
            let app = project.app().naming(naming);
            let (source, reader) = (app.stack("source"), app.stack("reader"));
            let password = source.add("password", Password::builder().length(20).special(false));
            let kept = source.add("kept", datum(password.result()));
            let both = value!({ "user": "admin", "password": password.result() });
            let both = source.add("both", datum(both));
            let pet = source.add("pet", Pet::builder().prefix(SECRET));
            let (local, variable) = (source.local("local", kept.output()), secret(&source));
            source.export("exported", kept.output());
            show!(reader,
                "direct" => password.result(),
                "variable" => &variable,
                "kept" => kept.output(),
                "whole" => both.output(),
                "part" => both.output().get("password"),
                "local" => &local,
                "pet" => pet.id(),
                "public" => both.output().get("user"),
            );
            app.synth().unwrap();
            let outputs = project.deploy("source");
            let password = outputs["exported"].as_str().unwrap();

            let printed = plan(&project, "reader").says("input = \"admin\"");
            printed.never_says(password).never_says(SECRET);
            drop_marks(&project, "reader");
            plan(&project, "reader").says(password).says(SECRET);

            source.add("again", datum(kept.output()));
            app.synth().unwrap();
            plan(&project, "source")
                .says("1 to add")
                .never_says(password);
        }
    }
}

#[test]
fn a_secret_is_hidden_whichever_way_it_goes() {
    for project in projects() {
        let app = project.app();
        let stack = app.stack("main");
        let secret = secret(&stack);
        let kept = stack.add("kept", datum(&secret));
        let both = value!({ "user": "admin", "list": ["public", &secret] });
        let both = stack.add("both", datum(both)).output();
        let many = stack.add_each("many", ["a"], |_, _| datum(&secret));
        let overridden = stack.add("overridden", datum(1));
        overridden.add_override("input", &secret);
        let pet = stack.add("pet", Pet::builder().prefix(SECRET));
        let vault = stack.add("vault", Vault::builder());
        app.synth().unwrap();
        project.deploy("main");

        let text = kept.output().cast::<String>();
        let login = || Login::builder().user("admin").password(SECRET);
        let logins = stack.local("logins", list![login()]);
        let on = stack.variable::<bool>("on").default(true).value();
        let list = both.get("list").cast::<Vec<String>>();
        show!(stack,
            "template" => template!("Bearer {text}"),
            "function" => func::lower(&text),
            "encoded" => func::jsonencode(&both),
            "raw" => raw!("trimspace({})", &text),
            "nested" => value!({ "shown": "beside", "inner": [&text] }),
            "key" => map! { &text => 1 },
            "chosen" => on.select(&text, "other"),
            "when" => on.then(&text),
            "fallback" => text.or_else("other"),
            "item" => list.get(1),
            "mapped" => list.map(|item| template!("<{item}>")),
            "keyed" => list.key_by(|item| item),
            "joined" => func::concat((&list, ["more"])),
            "local" => stack.local("local", &text),
            "instances" => many.map(|_, it| it.output()),
            "instance" => many.get("a").output(),
            "of_override" => overridden.output(),
            "own_field" => pet.id(),
            "own_argument" => pet.prefix(),
            "by_name" => pet.get_attribute::<String>("id"),
            "own_resource" => &pet,
            "of_module" => vault.outputs().key(),
            "literal_struct" => login(),
            "encoded_struct" => func::jsonencode(login()),
            "local_struct" => &logins,
            "field" => logins.get(0).password(),
            "cast" => func::jsondecode(format!(r#"{{"password": "{SECRET}"}}"#))
                .cast::<Login>()
                .password(),
        );
        stack.add_each("each", map! { "a" => &text }, |_, value| datum(value));
        stack.add("override", datum(1)).add_override("input", &text);
        stack.add("to_module", Vault::builder().given(&text));
        let command = provisioner::LocalExec::builder().command(template!("echo {text}"));
        stack.add("provisioned", datum(1)).provisioner(|_| command);
        // The engine refuses an output that holds a mark and does not say so.
        let copy = stack.add("copy", datum(logins.get(0)));
        stack.output("user", copy.input().cast::<Login>().user());
        app.synth().unwrap();

        let runner = project.runner("main");
        // A refresh prints each resource's id, whatever its marks.
        let apply = ["apply", "-auto-approve", "-no-color", "-refresh=false"];
        let applied = runner.init().raw(&apply);
        applied.success().says("\"beside\"").never_says(SECRET);
        runner.assert_empty_plan();
    }
}

#[test]
fn what_was_deployed_without_a_leak_plans_empty() {
    for naming in [Naming::Joined, Naming::Cdktf] {
        for project in projects() {
            let app = project.app().naming(naming);
            let (source, reader) = (app.stack("source"), app.stack("reader"));
            let secret = secret(&source);
            let kept = source.add("kept", datum(&secret)).output().cast::<String>();
            let both = value!({ "user": "admin", "list": ["public", &secret] });
            let both = source.add("both", datum(both)).output();
            let own = source.add("own", OwnPassword::builder().length(8));
            let logins = list![Login::builder().user("admin").password(SECRET)];
            let logins = source.local("logins", logins);
            let local = source.local("local", &kept);
            for stack in [&source, &reader] {
                let off = stack.variable::<bool>("off").default(false).value();
                let file = iac_local::SensitiveFile::builder().content(&kept);
                stack.add("file", file.filename("secret.txt"));
                stack.output("kept_output", &local);
                show!(stack,
                    "user" => both.get("user"),
                    "first" => both.get("list").get(0),
                    "looked_up" => func::lookup(both.cast::<Map<Any>>(), "user", ""),
                    "keys" => func::keys(both.cast::<Map<Any>>()),
                    "length" => func::length(&kept),
                    "hash" => func::sha256(&kept),
                    "compared" => kept.equals("").select("empty", "set"),
                    "not_chosen" => off.select(&kept, "other"),
                    "not_then" => off.then(&kept),
                    "declassified" => func::nonsensitive(&kept),
                    "users" => logins.map(|login| login.user()),
                );
            }
            let pet = source.add("pet", Pet::builder());
            let nothing = source.variable::<Option<String>>("nothing").value();
            show!(source,
                "marked" => own.result(),
                "marked_text" => template!("<{}>", own.result()),
                "marked_resource" => &own,
                "unset" => pet.keepers(),
                "unset_field" => Login::builder().user("admin").password(nothing),
            );
            let by_user = logins.key_by(|login| login.user());
            source.add_each("each", &by_user, |_, login| datum(login.user()));
            source.add(
                "vault",
                Vault::builder().given(source.local("by_user", by_user)),
            );

            app.synth().unwrap();
            for stack in ["source", "reader"] {
                drop_marks(&project, stack);
                project.deploy(stack);
            }
            app.synth().unwrap();
            for stack in ["source", "reader"] {
                project.runner(stack).assert_empty_plan();
            }
        }
    }
}

#[test]
fn a_leak_that_was_deployed_is_mended_in_place() {
    for project in projects() {
        let app = project.app();
        let stack = app.stack("main");
        let kept = stack.add("kept", datum(secret(&stack)));
        let copy = datum(kept.output()).triggers_replace(kept.output());
        stack.add("copy", copy);
        app.synth().unwrap();
        drop_marks(&project, "main");
        project.deploy("main");
        app.synth().unwrap();
        let runner = project.runner("main");
        assert_eq!(changes(&runner.plan()), ["update terraform_data.copy"]);
        plan(&project, "main").never_says(SECRET);
    }
}

#[test]
fn a_secret_that_the_engine_knows_gets_no_mark() {
    let stack = App::new().stack("main");
    let password = stack.add("password", Password::builder().length(8));
    let kept = stack.add("kept", datum(password.result()));
    show!(stack,
        "whole" => &password,
        "variable" => secret(&stack),
        "input" => kept.input(),
        "id" => kept.id(),
    );
    assert!(!stack.to_json().unwrap().contains("sensitive("));
}

#[test]
fn a_secret_is_followed_along_a_chain_of_any_length() {
    let stack = App::new().stack("main");
    // It is written first, before anything is known of the chain.
    let last = stack.add("last", datum(1));
    let mut value = stack.add("kept", datum(secret(&stack))).output();
    for link in 0..5_000 {
        value = stack.local(
            format!("link_{link}"),
            value!({ "a": &value, "b": [&value] }),
        );
    }
    last.set_input(value);
    let input = &json_of(&stack)["resource"]["terraform_data"]["last"]["input"];
    assert_eq!(input, "${sensitive(local.link_4999)}");
}
