//! A stand-in on loopback for HCP Terraform. It has a real engine run what is uploaded.

mod api;
mod worker;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use iac_core::prelude::*;
use iac_test_support::Engine;
use tempfile::TempDir;

use self::worker::Run;
use crate::http;
use crate::site::Site;

/// Never looked up: the engine's configuration says where its API is.
pub const HOST: &str = "runs.invalid";
const HEADERS: &str = "Content-Type: application/vnd.api+json\r\n\
                       TFP-API-Version: 2.6\r\nTFP-AppName: HCP Terraform\r\n";

/// The settings of every workspace.
#[derive(Clone, Default)]
pub struct Settings {
    pub runs_locally: bool,
    pub follows_repository: bool,
    /// Only an administrator gets a plan's JSON.
    pub hides_plans: bool,
    pub working_directory: &'static str,
}

pub struct RunService {
    engine: Engine,
    folder: TempDir,
    settings: Mutex<Settings>,
    runs: Mutex<BTreeMap<String, Run>>,
    applying: Mutex<()>,
}

impl RunService {
    pub fn start(engine: Engine) -> Arc<Self> {
        let service = Arc::new(Self {
            engine,
            folder: tempfile::tempdir().unwrap(),
            settings: Mutex::default(),
            runs: Mutex::default(),
            applying: Mutex::default(),
        });
        let served = Arc::downgrade(&service);
        let address = http::serve(HEADERS, move |request| {
            served.upgrade().unwrap().answer(request)
        });
        let api = format!("\"http://{address}/api/v2/\"");
        let configuration = format!(
            "host {HOST:?} {{\n  services = {{ \"tfe.v2\" = {api}, \"tfe.v2.1\" = {api} }}\n}}\n\
             credentials {HOST:?} {{\n  token = \"token\"\n}}\n"
        );
        fs::write(service.path("cli.tfrc"), configuration).unwrap();
        service
    }

    pub fn settings(&self) -> MutexGuard<'_, Settings> {
        self.settings.lock().unwrap()
    }

    /// Keeps the stack in a workspace of its id.
    pub fn hold(&self, stack: &Stack, id: &str) {
        let cloud = backend::Cloud::builder().hostname(HOST).organization("org");
        stack.backend(cloud.workspaces(|it| it.name(id)));
    }

    /// `cargo iac`, with an engine that knows this service.
    pub fn command(&self, site: &Site, words: &str) -> Command {
        let mut command = site.prepared(words);
        command.env("TF_CLI_CONFIG_FILE", self.path("cli.tfrc"));
        command
    }

    pub fn state(&self, workspace: &str) -> String {
        fs::read_to_string(self.state_file(workspace)).unwrap_or_default()
    }

    /// How many runs of a workspace somebody could apply now, in the service's own pages.
    pub fn confirmable_runs(&self, workspace: &str) -> usize {
        let runs = self.runs.lock().unwrap();
        let own = runs.values().filter(|run| run.workspace == workspace);
        own.filter(|run| run.is_confirmable()).count()
    }

    pub fn finish_runs(&self) {
        drop(self.applying.lock().unwrap());
    }

    fn state_file(&self, workspace: &str) -> PathBuf {
        self.path(&format!("{workspace}.tfstate"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
