//! Plans and applies an upload, with the workspace's state in a file.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use iac_test_support::{Finished, run};
use serde_json::{Value, json};

use super::RunService;

#[derive(Clone, Default)]
pub(super) struct Run {
    pub workspace: String,
    pub status: &'static str,
    pub has_changes: bool,
    pub plan_log: String,
    pub apply_log: String,
    pub plan: Value,
    folder: PathBuf,
}

impl Run {
    pub fn is_confirmable(&self) -> bool {
        self.status == "planned_and_saved"
    }
}

impl RunService {
    /// `asked` has the attributes of the request for the run.
    pub(super) fn plan(&self, upload: &str, workspace: &str, asked: &Value) -> Run {
        let root = self.path(upload);
        run(Command::new("tar")
            .args(["-xzf", "upload"])
            .current_dir(&root))
        .success();
        let folder = root.join(self.settings().working_directory);
        let backend = json!({ "backend": { "local": { "path": self.state_file(workspace) } } });
        let backend = json!({ "terraform": backend }).to_string();
        fs::write(folder.join("service_override.tf.json"), backend).unwrap();
        let list = |name: &str| asked[name].as_array().cloned().unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let line = |it: &Value| format!("{} = {}\n", text(&it["key"]), text(&it["value"]));
        let values: String = list("variables").iter().map(line).collect();
        fs::write(folder.join("terraform.tfvars"), values).unwrap();

        let mut words = ["plan", "-json", "-detailed-exitcode", "-out=plan"]
            .map(String::from)
            .to_vec();
        words.extend((asked["is-destroy"] == true).then(|| "-destroy".to_owned()));
        words.extend((asked["refresh-only"] == true).then(|| "-refresh-only".to_owned()));
        words.extend(
            list("target-addrs")
                .iter()
                .map(|it| format!("-target={}", text(it))),
        );
        let mut run = Run {
            workspace: workspace.to_owned(),
            folder,
            ..Run::default()
        };
        let init = self.work(&run, &["init", "-no-color"]);
        let plan = self.work(&run, &words);
        run.has_changes = plan.code == Some(2);
        run.status = match plan.code {
            Some(2) if asked["save-plan"] == true => "planned_and_saved",
            Some(0 | 2) => "planned_and_finished",
            _ => "errored",
        };
        run.plan_log = init.stderr + &plan.stdout;
        if run.status != "errored" {
            run.plan = self.work(&run, &["show", "-json", "plan"]).json();
        }
        run
    }

    pub(super) fn apply(&self, run: &mut Run) {
        let _turn = self.applying.lock().unwrap();
        let apply = self.work(run, &["apply", "-json", "plan"]);
        run.status = if apply.code == Some(0) {
            "applied"
        } else {
            "errored"
        };
        // The engines skip the lines with which the service introduces itself.
        run.apply_log = format!("\n\n\n{}", apply.stdout);
    }

    /// What the engines render for a person.
    pub(super) fn redacted(&self, run: &Run) -> Value {
        let schemas = self.work(run, &["providers", "schema", "-json"]).json();
        json!({
            "plan_format_version": "1.2",
            "provider_format_version": "1.0",
            "provider_schemas": schemas["provider_schemas"],
            "resource_changes": run.plan["resource_changes"],
            "output_changes": run.plan["output_changes"],
        })
    }

    fn work(&self, of: &Run, words: &[impl AsRef<std::ffi::OsStr>]) -> Finished {
        let mut command = self.engine.command(&[]);
        command.env("TF_CLI_CONFIG_FILE", self.path("cli.tfrc"));
        run(command
            .env("TF_INPUT", "0")
            .args(words)
            .current_dir(&of.folder))
    }
}
