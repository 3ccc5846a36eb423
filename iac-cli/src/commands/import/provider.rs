//! The provider that finds an object: a stack's, or outside a package the environment's.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use iac_engine::{Engine, Project};
use serde_json::{Value, json};

use crate::args::Import;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use crate::{cargo, session};

pub struct Provider {
    /// What requires and configures it, as JSON.
    pub configuration: Value,
    /// The HCL that names its source, where its name does not.
    pub requirement: String,
    engine: Engine,
    environment: Vec<(OsString, Option<OsString>)>,
    project: Option<Project>,
}

impl Provider {
    /// The stack's lock file goes into `folder`.
    pub fn find(
        args: &Import,
        engine: &Engine,
        folder: &Path,
        screen: &Arc<Screen>,
    ) -> Result<Self> {
        let name = args.kind.split('_').next().unwrap_or_default();
        let implied = json!({ "source": format!("hashicorp/{name}") });
        let mut found = Self {
            configuration: json!({ "terraform": { "required_providers": { name: implied } } }),
            requirement: String::new(),
            engine: engine.clone(),
            environment: Vec::new(),
            project: None,
        };
        let program = &args.context.program;
        if cargo::package_folder().is_none()
            && program.build.manifest_path.is_none()
            && args.stack.is_none()
        {
            return Ok(found);
        }
        let project = session::open(&args.context, screen)?.engine(engine.clone());
        let stack = match (&args.stack, &project.stacks()[..]) {
            (Some(id), _) => project.stack(id)?,
            (None, [only]) => *only,
            (None, all) => {
                return Err(Failure::with_help(
                    "choose a stack with --stack",
                    format!("there are {}", ui::quoted(all.iter().map(|it| it.id()))),
                ));
            }
        };
        let file = stack.directory().join(&stack.entry().file);
        let text = fs::read(&file).map_err(|error| Failure::io("read", &file, error))?;
        let written: Value = serde_json::from_slice(&text).map_err(|_| {
            Failure::new("`import` reads a stack as JSON, and this one is written as HCL")
        })?;
        found.take_from(&written, name);
        let _ = fs::copy(
            stack.directory().join(".terraform.lock.hcl"),
            folder.join(".terraform.lock.hcl"),
        );
        found.environment = stack
            .command()?
            .get_envs()
            .map(|(name, value)| (name.to_owned(), value.map(Into::into)))
            .collect();
        found.project = Some(project);
        Ok(found)
    }

    /// The default configuration of `name`, with the variables and locals that it reads.
    fn take_from(&mut self, stack: &Value, name: &str) {
        let required = &stack["terraform"]["required_providers"][name];
        if let Some(source) = required["source"].as_str() {
            self.configuration["terraform"]["required_providers"][name] = required.clone();
            if source != format!("hashicorp/{name}") {
                self.requirement = format!(
                    "terraform {{\n  required_providers {{\n    {name} = {{ source = {source:?} }}\n  }}\n}}"
                );
            }
        }
        let blocks = &stack["provider"][name];
        let mut blocks = blocks
            .as_array()
            .map_or(std::slice::from_ref(blocks), |it| it)
            .iter();
        let Some(default) = blocks.find(|it| it.is_object() && it.get("alias").is_none()) else {
            return;
        };
        self.configuration["provider"] = json!({ name: default });
        let mut pending = vec![default.to_string()];
        while let Some(text) = pending.pop() {
            for (kind, prefix) in [("variable", "var"), ("locals", "local")] {
                for (name, value) in stack[kind].as_object().into_iter().flatten() {
                    let is_end = |at: usize| {
                        !text[at..]
                            .starts_with(|it: char| it.is_alphanumeric() || "_-".contains(it))
                    };
                    let is_read = text
                        .match_indices(&format!("{prefix}.{name}"))
                        .any(|(at, found)| is_end(at + found.len()));
                    if is_read && self.configuration[kind].get(name).is_none() {
                        self.configuration[kind][name] = value.clone();
                        pending.push(value.to_string());
                    }
                }
            }
        }
        if let Some(all) = self.configuration.as_object_mut() {
            all.retain(|_, it| !it.is_null());
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.engine.path());
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    pub fn mask(&self, text: &str) -> String {
        self.project
            .as_ref()
            .map_or_else(|| text.to_owned(), |it| it.mask(text))
    }
}
