//! Reaching a backend from a scratch folder, which needs no provider and changes no stack's folder.

use std::fs;

use iac_core::manifest::{OUT_DIRECTORY, StackEntry, StatePlace};
use iac_hcl::Block;
use serde_json::{Value, json};

use super::backend::DEFAULT_WORKSPACE;
use crate::process::scratch::Scratch;
use crate::{Error, ErrorKind, Project, Result, Stack};

/// Beside `stacks`, so that a relative path in a backend's settings means the same.
pub(crate) const FOLDER: &str = "scratch";
const BACKEND_FILE: &str = "backend.tf.json";

/// The settings that name the service, and so who would get a credential.
const SERVICE: [&str; 8] = [
    "endpoint",
    "endpoints",
    "conn_str",
    "host",
    "hostname",
    "address",
    "storage_account_name",
    "storage_custom_endpoint",
];

/// A folder that is connected to a backend.
pub(super) struct Visit<'a> {
    project: &'a Project,
    entry: StackEntry,
    folder: Scratch,
}

impl<'a> Visit<'a> {
    /// To the backend that a stack's configuration names, whatever its folder is connected to.
    pub fn to_backend_of(stack: Stack<'a>) -> Result<Self> {
        // What a folder of the user's says of files, or leaves unsaid, holds only there.
        let apart = stack.place().filter(|_| stack.entry.is_in_users_folder());
        if let Some(place) = apart.filter(|it| it.backend == "local") {
            return Self::to_place(stack.project, stack.id(), place, Some(stack));
        }
        let mut visit = Self::new(stack.project, stack.id())?;
        visit.borrow_from(stack, &["backend", "cloud", "encryption"])?;
        let is_cloud = stack.place().is_some_and(|place| place.backend == "cloud");
        let files = apart
            .iter()
            .flat_map(|it| &it.settings)
            .filter_map(|(name, value)| {
                let path = value
                    .as_str()
                    .filter(|it| it.starts_with("../") && !is_cloud)?;
                Some(format!("-backend-config={name}={path}"))
            });
        visit.connect(is_cloud, Some(files.chain(stack.backend_flags()).collect()))
    }

    /// To a place, with the encryption of `keys`.
    pub fn to_place(
        project: &'a Project,
        owner: &str,
        place: &StatePlace,
        keys: Option<Stack<'_>>,
    ) -> Result<Self> {
        let mut visit = Self::new(project, owner)?;
        keys.map_or(Ok(()), |keys| visit.borrow_from(keys, &["encryption"]))?;
        let mut settings = place.settings.clone();
        for value in settings.values_mut().filter(|_| place.backend == "local") {
            if let Some(path) = value.as_str() {
                *value = project.root().join(path).to_string_lossy().into();
            }
        }
        let terraform = match &*place.backend {
            "cloud" => json!({ "cloud": settings }),
            name => json!({ "backend": { name: settings } }),
        };
        let configuration = json!({ "terraform": terraform }).to_string();
        visit.folder.write(BACKEND_FILE, configuration)?;
        visit.entry.file = BACKEND_FILE.to_owned();
        visit.connect(place.backend == "cloud", None)
    }

    pub fn stack(&self) -> Stack<'_> {
        Stack {
            project: self.project,
            entry: &self.entry,
        }
    }

    fn new(project: &'a Project, id: &str) -> Result<Self> {
        let parent = project.root().join(OUT_DIRECTORY).join(FOLDER);
        fs::create_dir_all(&parent).map_err(|error| Error::io("create", &parent, error))?;
        let folder = Scratch::new_in(&parent, "visit-")?;
        let name = folder.path().file_name().unwrap_or_default();
        let mut entry = StackEntry::default();
        entry.id = id.to_owned();
        entry.directory = format!("{FOLDER}/{}", name.to_string_lossy());
        Ok(Self {
            project,
            entry,
            folder,
        })
    }

    fn borrow_from(&mut self, stack: Stack<'_>, settings: &[&str]) -> Result<()> {
        self.entry.file.clone_from(&stack.entry.file);
        self.entry.variables.clone_from(&stack.entry.variables);
        let automatic = stack.automatic_variable_files().into_iter();
        let automatic = automatic.map(|it| it.to_string_lossy().into_owned());
        self.entry.variable_files = automatic
            .chain(stack.entry.variable_files.clone())
            .collect();
        let (text, _) = stack.excerpt(settings)?;
        self.folder.write(&stack.entry.file, text)
    }

    /// `init` connects to the backend first, and then fails to find the providers that the state names.
    /// Only today's backend has `flags`, and gets the settings that the environment adds.
    fn connect(self, is_cloud: bool, flags: Option<Vec<String>>) -> Result<Self> {
        let stack = self.stack();
        stack.mark_initialized()?;
        let mut command = stack.subcommand(&["init", "-input=false", "-plugin-dir=.terraform"])?;
        command.envs((!is_cloud).then_some(("TF_WORKSPACE", DEFAULT_WORKSPACE)));
        match flags {
            Some(flags) => command.args(flags),
            None => command.env_remove("TF_CLI_ARGS_init"),
        };
        let reply = stack.run(command, &mut drop)?;
        match reply.status.success() || stack.recorded_place().is_some() {
            true => Ok(self),
            false => Err(stack.failure(&reply)),
        }
    }
}

impl Stack<'_> {
    pub(crate) fn is_encrypted(&self) -> bool {
        // Few configurations have the word, and looking for it is quicker than parsing.
        self.configuration()
            .is_ok_and(|text| text.contains("key_provider"))
            && self.excerpt(&["encryption"]).is_ok_and(|(_, found)| found)
    }

    /// `place` with the credentials that this stack's backend has, if that is in the same service.
    pub(super) fn lend_credentials(&self, place: &StatePlace) -> Option<StatePlace> {
        let own = self.place().filter(|own| own.backend == place.backend)?;
        let agree = |name: &&str| service(own, name) == service(place, name);
        if own.backend == "local" || !SERVICE.iter().all(agree) {
            return None;
        }
        let complete = Visit::to_backend_of(*self).ok()?.stack().recorded_place()?;
        let mut lent = place.clone();
        let settings = complete.settings.into_iter();
        let shared = |name: &String| own.settings.get(name) == place.settings.get(name);
        lent.settings
            .extend(settings.filter(|(name, _)| shared(name)));
        Some(lent)
    }

    /// The configuration's variables and these parts of its `terraform` block, and whether it has any
    /// of the latter.
    fn excerpt(&self, settings: &[&str]) -> Result<(String, bool)> {
        let text = self.configuration()?;
        let excerpt = match self.entry.file.ends_with(".json") {
            true => json_excerpt(&text, settings),
            false => hcl_excerpt(&text, settings),
        };
        excerpt.ok_or_else(|| {
            let summary = format!("{} is damaged", self.configuration_file().display());
            Error::new(ErrorKind::Manifest, summary).help("run `cargo iac synth`")
        })
    }
}

/// One of [`SERVICE`]. Of an address, only the host counts.
fn service(place: &StatePlace, name: &str) -> Option<Value> {
    let value = place.settings.get(name)?;
    Some(match value.as_str().filter(|_| name == "address") {
        Some(url) => url.split('/').take(3).collect(),
        None => value.clone(),
    })
}

fn json_excerpt(text: &str, settings: &[&str]) -> Option<(String, bool)> {
    let mut all: serde_json::Map<String, Value> = serde_json::from_str(text).ok()?;
    all.retain(|kind, _| kind == "variable" || kind == "terraform");
    let terraform = all.get_mut("terraform").and_then(Value::as_object_mut);
    let found = terraform.is_some_and(|terraform| {
        terraform.retain(|name, _| settings.contains(&&**name));
        !terraform.is_empty()
    });
    Some((Value::from(all).to_string(), found))
}

fn hcl_excerpt(text: &str, settings: &[&str]) -> Option<(String, bool)> {
    let body = iac_hcl::parse_body(text).ok()?;
    let source = |block: &Block| format!("{}\n", &text[block.span.clone()]);
    let variables: String = body.blocks_of("variable").map(source).collect();
    let inner = body.blocks_of("terraform").flat_map(|it| &it.body.blocks);
    let kept: String = inner
        .filter(|it| settings.contains(&&*it.kind))
        .map(source)
        .collect();
    Some((
        format!("{variables}terraform {{\n{kept}}}\n"),
        !kept.is_empty(),
    ))
}
