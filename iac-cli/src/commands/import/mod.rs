//! `import`: Rust for an object that exists, which plans its import and no change.

mod draft;
mod provider;

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use iac_convert::Project;
use serde_json::{Value, json};

use self::draft::Draft;
use self::provider::Provider;
use super::convert::snippet;
use crate::args::Import;
use crate::failure::{Failure, Result};
use crate::fetch::Fetcher;
use crate::ui::Screen;
use crate::{package, session};

/// Each takes one mistake out of the engine's draft.
const MOST_PLANS: usize = 30;
const GENERATED: &str = "generated.tf";

pub fn import(args: &Import, screen: &Arc<Screen>) -> Result<u8> {
    let engine = session::engine(args.context.engine.as_ref())?;
    let folder =
        tempfile::tempdir().map_err(|error| Failure::io("write to", &env::temp_dir(), error))?;
    let address = format!("{}.{}", args.kind, args.name);
    if iac_hcl::parse_expression(&address).is_err()
        || address.contains(|it: char| !it.is_alphanumeric() && !"_-.".contains(it))
        || address.matches('.').count() > 1
    {
        return Err(Failure::with_help(
            format!("`{address}` is not a resource's address"),
            "a type and a name have letters, digits, `_` and `-`",
        ));
    }
    let provider = Provider::find(args, &engine, folder.path(), screen)?;
    let id = args.id.replace("${", "$${").replace("%{", "%%{");
    let mut configuration = provider.configuration.clone();
    configuration["import"] = json!({ "to": address, "id": id });
    package::write(
        &folder.path().join("main.tf.json"),
        configuration.to_string(),
    )?;

    let work = Work {
        provider: &provider,
        folder: folder.path(),
    };
    work.run(&["init", "-input=false", "-no-color"])
        .map_err(Failure::new)?;
    let first = work.plan(&[&format!("-generate-config-out={GENERATED}")]);
    let generated = fs::read_to_string(folder.path().join(GENERATED)).unwrap_or_default();
    let Some(mut draft) = Draft::new(generated) else {
        return Err(Failure::new(provider.mask(&first.err().map_or_else(
            || format!("the engine wrote nothing for {address}"),
            |it| it.text,
        ))));
    };
    let outcome = work.refine(&mut draft);

    let id = Value::from(id).to_string();
    let source = format!(
        "{}\n{}\nimport {{\n  to = {address}\n  id = {id}\n}}\n",
        provider.requirement,
        draft.text()
    );
    snippet::print(
        Project::snippet(folder.path(), source.as_bytes(), GENERATED)?,
        &Fetcher::new(engine),
        screen,
    )?;
    outcome.map(|()| 0).map_err(|cause| {
        Failure::with_help(
            provider.mask(&cause),
            "that Rust is only a start: complete it until `cargo iac plan` shows the import alone",
        )
    })
}

/// The engine, in a folder that has no state.
struct Work<'a> {
    provider: &'a Provider,
    folder: &'a Path,
}

/// What the engine said against a plan.
struct Refusal {
    text: String,
    /// The lines of the draft that it points at.
    lines: Vec<usize>,
}

impl Work<'_> {
    /// Leaves out what the provider refuses, and brings back what it would change otherwise.
    fn refine(&self, draft: &mut Draft) -> std::result::Result<(), String> {
        for _ in 0..MOST_PLANS {
            fs::write(self.folder.join(GENERATED), draft.text())
                .map_err(|error| error.to_string())?;
            match self.plan(&["-out=plan"]) {
                Err(refusal) if draft.answer(&refusal.lines, &refusal.text) => {}
                Err(refusal) => return Err(refusal.text),
                Ok(()) => match self.changed()? {
                    changed if changed.is_empty() => return Ok(()),
                    changed if draft.restore(&changed) => {}
                    changed => {
                        return Err(format!("a plan would still change {}", changed.join(", ")));
                    }
                },
            }
        }
        Err(format!(
            "{MOST_PLANS} plans found no configuration that the provider takes"
        ))
    }

    fn plan(&self, flags: &[&str]) -> std::result::Result<(), Refusal> {
        let output = self
            .command(&[&["plan", "-input=false", "-json"], flags].concat())
            .output();
        let output = output.map_err(|error| Refusal {
            text: error.to_string(),
            lines: Vec::new(),
        })?;
        let messages = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .map_while(|it| it.ok());
        let errors: Vec<_> = messages
            .map(|mut it| it["diagnostic"].take())
            .filter(|it| it["severity"] == "error")
            .collect();
        let text = |error: &Value| {
            ["summary", "detail"]
                .map(|key| error[key].as_str().unwrap_or_default())
                .join(": ")
        };
        let line = |error: &Value| {
            usize::try_from(error["range"]["start"]["line"].as_u64()?)
                .ok()
                .filter(|_| error["range"]["filename"] == GENERATED)
        };
        match output.status.success() {
            true => Ok(()),
            false => Err(Refusal {
                text: Vec::from_iter(errors.iter().map(text)).join("\n")
                    + &String::from_utf8_lossy(&output.stderr),
                lines: errors.iter().filter_map(line).collect(),
            }),
        }
    }

    /// The top-level attributes that the saved plan would change.
    fn changed(&self) -> std::result::Result<Vec<String>, String> {
        let plan: Value = serde_json::from_slice(&self.run(&["show", "-json", "plan"])?)
            .map_err(|error| error.to_string())?;
        let change = &plan["resource_changes"][0]["change"];
        if change["actions"] == json!(["no-op"]) {
            return Ok(Vec::new());
        }
        let names = change["before"]
            .as_object()
            .into_iter()
            .flat_map(|it| it.keys());
        let changed: Vec<_> = names
            .filter(|it| change["before"][it] != change["after"][it])
            .cloned()
            .collect();
        Ok(if changed.is_empty() {
            vec!["the object".to_owned()]
        } else {
            changed
        })
    }

    fn run(&self, words: &[&str]) -> std::result::Result<Vec<u8>, String> {
        let output = self
            .command(words)
            .output()
            .map_err(|error| error.to_string())?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(self
                .provider
                .mask(String::from_utf8_lossy(&output.stderr).trim())),
        }
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = self.provider.command();
        command
            .args(words)
            .current_dir(self.folder)
            .stdin(std::process::Stdio::null());
        command
            .env("CHECKPOINT_DISABLE", "1")
            .env_remove("TF_WORKSPACE")
            .env_remove("TF_DATA_DIR");
        command
    }
}
