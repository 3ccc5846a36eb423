//! A secret is planted by every route, and looked for in all that is printed or written.

use std::fs;

use iac_core::prelude::*;
use iac_test_support::{Engine, run};
use serde_json::{Value, json};

use crate::site::{File, Site, datum, step};
use crate::state_server::{Mood, PASSWORD, StateServer};

#[derive(Resource)]
#[tf(resource = "random_password", provider = "hashicorp/random")]
struct Password {
    length: u8,
    special: bool,
    #[tf(computed, sensitive)]
    result: String,
}

#[derive(Resource)]
#[tf(resource = "local_sensitive_file", provider = "hashicorp/local")]
struct SecretFile {
    filename: String,
    #[tf(sensitive)]
    content: String,
}

/// Every planted text starts and ends with this, so that half of one is found too.
const STEM: &str = "PLANTED";
const PIN: u64 = 48151620;
/// Too short to be masked by value.
const SHORT: &str = "ß";

/// It has a letter for each way of quoting.
fn planted(route: &str, round: u8) -> String {
    format!("{STEM} {route} \"<&>\\ ${{{round}}} {STEM}")
}

fn program(app: &App, server: &StateServer, round: u8, is_broken: bool) {
    let vault = app.stack("vault");
    let secret = |name: &str| vault.variable::<String>(name).sensitive().value();
    let password = vault.add(
        "password",
        Password::builder().length(20 + round).special(false),
    );
    let kept = datum(&vault, "kept", password.result());
    vault.output("password", password.result());
    if round > 1 {
        vault.add("echo", TerraformData::builder().input(kept.output()));
        let reader = app.stack("reader");
        reader.add("echo", TerraformData::builder().input(kept.output()));
        datum(&reader, "shown", func::nonsensitive(password.result()));
    }
    datum(&vault, "short", secret("short"));
    vault.variable::<String>("ephemeral").ephemeral();
    let document = func::jsondecode(secret("document"));
    vault.add(
        "part",
        TerraformData::builder().input(func::nonsensitive(document.get("inner"))),
    );
    let pin = vault.variable::<u64>("pin").sensitive().value();
    vault.add(
        "pin",
        TerraformData::builder().input(func::nonsensitive(pin)),
    );
    vault
        .variable::<String>("preset")
        .sensitive()
        .default(planted("default", round));
    let literal = SecretFile::builder().filename(project_path("source/literal"));
    vault.add("literal", literal.content(planted("literal", round)));

    // Stands for a provider that copies a secret to where the engine knows of none.
    let copied = func::nonsensitive(secret("from_file"));
    vault.add(
        "copies",
        TerraformData::builder().input(map! { &copied => func::jsonencode(&copied) }),
    );
    vault
        .output("copied", datum(&vault, "copy", &copied).output())
        .sensitive();
    vault.check("warns", copied.equals(""), template!("it is {copied}"));
    let chatty = step(
        &vault,
        &format!("chatty{round}"),
        "cat source/all; echo $SERVICE_TOKEN $TF_VAR_from_environment",
    );
    chatty.depends_on(&datum(&vault, "inherited", secret("from_environment")));
    if is_broken {
        let file = File::builder().filename("refused").content("");
        vault
            .add("refused", file)
            .add_override("file_permission", &copied);
        datum(
            &vault,
            "unread",
            func::file(func::nonsensitive(password.result())),
        );
    }
    server.hold(&app.stack("remote"), "remote");
}

#[test]
fn no_planted_secret_is_printed_or_written() {
    for (engine, format) in [
        (Engine::Tofu, Format::Hcl),
        (Engine::Terraform, Format::Json),
    ] {
        let (site, server) = (Site::new(engine), StateServer::start());
        server.be(Mood::Guarded);
        let mut printed = String::new();
        let mut needles =
            Vec::from([STEM, PASSWORD, SHORT, &PIN.to_string()[..7]].map(String::from));
        for round in [1, 2, 3] {
            let synth = |is_broken: bool| {
                let app = App::new().root(site.root()).format(format);
                program(&app, &server, round, is_broken);
                printed_warnings(&app)
            };
            let values = json!({
                "from_file": planted("file", round),
                "document": json!({ "inner": planted("part", round) }).to_string(),
                "ephemeral": planted("ephemeral", round),
                "short": format!("{SHORT}{round}"),
                "pin": PIN + u64::from(round),
            });
            site.write("source/values.json", values.to_string());
            let others = [
                planted("default", round),
                planted("literal", round),
                PASSWORD.to_owned(),
            ];
            let all = format!("{values}\n{}\n", others.join("\n"));
            site.write("source/all", all.replace(SHORT, ""));
            let mut iac = |words: &str| {
                let mut command = site.spied(&format!("{words} --var-file source/values.json"));
                command.env("TF_VAR_from_environment", planted("environment", round));
                let finished = run(command.env("SERVICE_TOKEN", planted("credential", round)));
                let text = format!("{finished}\n");
                // A stated limit: the engine's own text repeats it where the engine has no mark.
                printed += &match words.contains("--engine-text") {
                    true => text.replace(&format!(" output = \"{SHORT}"), ""),
                    false => text,
                };
                finished
            };
            let warnings = synth(false);
            iac("plan --all --all-attributes --engine-text --json --out plans")
                .success()
                .says("it is (sensitive value)");
            iac("deploy --all --auto-approve --json --outputs-file outputs.json")
                .success()
                .says("chatty");
            iac("output vault").success();
            iac("plan vault").success();
            let state: Value = site.read("iac.state/vault.tfstate").parse().unwrap();
            needles.push(
                state["outputs"]["password"]["value"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
            );
            if round == 3 {
                iac("plan --all --destroy --all-attributes --engine-text").success();
                synth(true);
                iac("plan vault --json")
                    .failure()
                    .says("no file exists")
                    .says("file_permission");
            }
            printed += &warnings;
        }

        for needle in &needles {
            let found: Vec<_> = printed
                .lines()
                .filter(|line| line.contains(needle))
                .collect();
            assert!(found.is_empty(), "{engine} printed {found:#?}");
        }
        for file in site.files("") {
            let name = file.file_name().unwrap().to_str().unwrap();
            let is_state = name.contains(".tfstate") || name.ends_with(".tfplan");
            if is_state || file.starts_with(site.path("source")) {
                continue;
            }
            let mut text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
            // The program itself asks for its literals to be written there.
            if name.starts_with("main.tf") {
                let is_literal = |line: &&str| {
                    [" literal ", " default ", PASSWORD]
                        .iter()
                        .any(|it| line.contains(it))
                };
                text = text.lines().filter(|line| !is_literal(line)).collect();
            }
            assert!(
                !needles.iter().any(|needle| text.contains(needle)),
                "{file:?}: {text}"
            );
        }
    }
}

fn printed_warnings(app: &App) -> String {
    format!("{:?}", app.synth().unwrap().warnings())
}
