//! The calls that the engines make, as JSON:API.

use std::fs;

use serde_json::{Value, json};

use super::RunService;
use super::worker::Run;
use crate::http::Request;

const NOT_FOUND: &str = r#"{"errors":[{"status":"404"}]}"#;

impl RunService {
    /// A run, its upload, its plan and its apply all have one id.
    pub(super) fn answer(&self, request: &Request) -> (u16, String) {
        let base = format!("http://{}", request.header("Host").unwrap());
        let path = request.path.trim_start_matches("/api/v2");
        let asked: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let related = |name: &str| {
            asked["data"]["relationships"][name]["data"]["id"]
                .as_str()
                .unwrap()
        };
        let find = |id: &str| self.runs.lock().unwrap()[id].clone();
        let keep = |id: &str, run| self.runs.lock().unwrap().insert(id.to_owned(), run);
        let upload = |id: &str| {
            let attributes =
                json!({ "status": "uploaded", "upload-url": format!("{base}/uploads/{id}") });
            object("configuration-versions", id, attributes)
        };
        let stage = |kind: &str, id: &str| {
            let log = format!("{base}/logs/{kind}/{id}");
            let attributes = json!({ "status": "finished", "has-changes": find(id).has_changes, "log-read-url": log });
            object(kind, id, attributes)
        };
        let whole = |id: &str| {
            let run = find(id);
            let included = [self.workspace(&run.workspace), stage("plans", id)];
            (
                200,
                json!({ "data": describe(id, &run), "included": included }).to_string(),
            )
        };
        let data = match (&*request.method, &path.split('/').collect::<Vec<_>>()[1..]) {
            (_, ["ping"]) => return (204, String::new()),
            (_, [.., "entitlement-set"]) => {
                object("entitlement-sets", "org", json!({ "operations": true }))
            }
            (_, [.., "run-events" | "vars" | "all-vars"]) => json!([]),
            (_, [_, _, "workspaces"]) => json!([self.workspace("dev")]),
            (
                _,
                ["organizations", _, "workspaces", name]
                | ["workspaces", name]
                | ["workspaces", name, "actions", _],
            ) => self.workspace(name),

            (_, ["workspaces", name, "current-state-version"]) if !self.state(name).is_empty() => {
                let url = format!("{base}/states/{name}");
                object(
                    "state-versions",
                    name,
                    json!({ "hosted-state-download-url": url }),
                )
            }
            ("POST", ["workspaces", name, "state-versions"]) => {
                let urls = json!({
                    "hosted-state-upload-url": format!("{base}/states/{name}"),
                    "hosted-json-state-upload-url": format!("{base}/states/unused"),
                });
                object("state-versions", name, urls)
            }
            (_, ["state-versions", name]) => object("state-versions", name, json!({})),
            ("GET", ["states", name]) => return (200, self.state(name)),
            ("PUT", ["states", name]) => {
                json!(fs::write(self.state_file(name), &request.body).is_ok())
            }

            ("POST", [.., "configuration-versions"]) => {
                let folder = tempfile::Builder::new()
                    .prefix("run-")
                    .tempdir_in(self.folder.path());
                upload(
                    folder
                        .unwrap()
                        .keep()
                        .file_name()
                        .unwrap()
                        .to_str()
                        .unwrap(),
                )
            }
            (_, ["configuration-versions", id]) => upload(id),
            (_, ["uploads", id]) => {
                json!(fs::write(self.path(id).join("upload"), &request.body).is_ok())
            }
            ("POST", ["runs"]) => {
                let id = related("configuration-version");
                keep(
                    id,
                    self.plan(id, related("workspace"), &asked["data"]["attributes"]),
                );
                return whole(id);
            }
            (_, ["runs", id]) => return whole(id),
            (_, ["runs", id, "actions", "apply"]) => {
                let mut run = find(id);
                self.discard_runs_of(&run.workspace);
                self.apply(&mut run);
                keep(id, run);
                return (202, String::new());
            }
            (_, [kind @ ("plans" | "applies"), id]) => stage(kind, id),
            (_, ["plans", id, "json-output"]) if !self.settings().hides_plans => {
                return (200, find(id).plan.to_string());
            }
            (_, ["plans", id, "json-output-redacted"]) => {
                return (200, self.redacted(&find(id)).to_string());
            }
            (_, ["logs", kind, id]) => {
                let log = if *kind == "plans" {
                    find(id).plan_log
                } else {
                    find(id).apply_log
                };
                let number = |name| request.parameter(name).unwrap().parse().unwrap();
                let log = format!("\x02{log}\x03").into_bytes().into_iter();
                let part = log.skip(number("offset")).take(number("limit"));
                return (200, String::from_utf8(part.collect()).unwrap());
            }
            _ => return (404, NOT_FOUND.to_owned()),
        };
        (200, json!({ "data": data }).to_string())
    }

    /// A saved plan does not outlive the state that it was made from.
    fn discard_runs_of(&self, workspace: &str) {
        for run in self.runs.lock().unwrap().values_mut() {
            if run.workspace == workspace && run.is_confirmable() {
                run.status = "discarded";
            }
        }
    }

    fn workspace(&self, name: &str) -> Value {
        let settings = self.settings().clone();
        let attributes = json!({
            "name": name,
            "tag-names": ["app"],
            "execution-mode": if settings.runs_locally { "local" } else { "remote" },
            "operations": !settings.runs_locally,
            "terraform-version": "latest",
            "structured-run-output-enabled": true,
            "working-directory": settings.working_directory,
            "vcs-repo": settings.follows_repository.then(|| json!({ "identifier": "org/repo" })),
            "permissions": { "can-queue-run": true, "can-queue-apply": true, "can-update": true },
        });
        let mut workspace = object("workspaces", name, attributes);
        workspace["relationships"] = json!({ "organization": link("organizations", "org") });
        workspace
    }
}

fn describe(id: &str, run: &Run) -> Value {
    let attributes = json!({
        "status": run.status,
        "has-changes": run.has_changes,
        "actions": { "is-confirmable": run.is_confirmable() },
        "permissions": { "can-apply": true },
    });
    let mut described = object("runs", id, attributes);
    described["relationships"] = json!({
        "plan": link("plans", id),
        "apply": link("applies", id),
        "workspace": link("workspaces", &run.workspace),
    });
    described
}

fn object(kind: &str, id: &str, attributes: Value) -> Value {
    json!({ "type": kind, "id": id, "attributes": attributes })
}

fn link(kind: &str, id: &str) -> Value {
    json!({ "data": { "type": kind, "id": id } })
}
