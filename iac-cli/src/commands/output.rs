//! `output`, and the outputs that `deploy` shows and writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use iac_engine::{OutputValue, Project, Report};
use serde_json::{Map, Value};
use tempfile::NamedTempFile;

use crate::args::{Deploy, Output, Selection};
use crate::failure::{Failure, Result};
use crate::session;
use crate::ui::{self, Screen, paint};

type Outputs = BTreeMap<String, OutputValue>;

pub fn show(args: &Output, screen: &Arc<Screen>) -> Result<u8> {
    let project = session::start(&args.context, &Selection::default(), screen)?.project;
    let stack = match &args.stack {
        Some(id) => project.stack(id)?,
        None => session::only_stack(&project, "name one")?,
    };
    let (id, outputs) = (stack.id(), stack.outputs()?);
    if outputs.is_empty() && stack.resources()?.is_empty() {
        let summary = format!(
            "stack `{id}` is not deployed in workspace `{}`",
            stack.workspace()
        );
        return Err(Failure::with_help(
            summary,
            format!("run `cargo iac deploy {id}`"),
        ));
    }
    let Some(name) = &args.name else {
        match args.json {
            true => screen.json(&to_json(&outputs, args.show_secrets, screen))?,
            false => screen.data(&to_lines(&project, &outputs, args.show_secrets, ""))?,
        }
        return Ok(0);
    };
    let output = outputs.get(name).ok_or_else(|| {
        let help = format!(
            "it has [{}]; a null output is not stored",
            ui::quoted(outputs.keys())
        );
        Failure::with_help(
            format!("stack `{id}` has no deployed output `{name}`"),
            help,
        )
    })?;
    if output.sensitive && !args.show_secrets {
        let summary = format!("the output `{name}` is sensitive");
        return Err(Failure::with_help(summary, "pass --show-secrets"));
    }
    match &output.value {
        Value::String(text) if !args.json => screen.data(&format!("{text}\n"))?,
        value => screen.json(value)?,
    }
    Ok(0)
}

/// Where `--outputs-file` goes, if it was given.
pub struct OutputsFile {
    path: Option<PathBuf>,
    show_secrets: bool,
}

impl OutputsFile {
    /// Finds out before the deployment whether the file can be written.
    pub fn prepare(args: &Deploy) -> Result<Self> {
        if let Some(path) = &args.outputs_file {
            if path.is_dir() {
                return Err(Failure::io("write", path, "it is a folder"));
            }
            stage(path).map_err(|error| Failure::io("write", path, error.kind()))?;
        }
        Ok(Self {
            path: args.outputs_file.clone(),
            show_secrets: args.show_secrets,
        })
    }
}

/// Shows the outputs of the stacks that were deployed, writes the file if all were, and returns
/// the outputs that are not sensitive, by stack.
pub fn after_deploy(
    project: &Project,
    report: &Report,
    file: OutputsFile,
    screen: &Screen,
) -> Result<Value> {
    let (mut public, mut written) = (Map::new(), Map::new());
    for deployed in report.stacks.iter().filter(|s| s.outcome.is_success()) {
        let id = &deployed.stack;
        let mut outputs = project.stack(id)?.outputs()?;
        if !outputs.is_empty() {
            let title = paint(format!("Outputs of `{id}`")).bold();
            screen.result(
                format!("\n{title}\n{}", to_lines(project, &outputs, false, "  ")).trim_end(),
            );
        }
        if file.path.is_some() {
            written.insert(id.clone(), to_json(&outputs, file.show_secrets, screen));
        }
        outputs.retain(|_, output| !output.sensitive);
        public.insert(id.clone(), to_json(&outputs, false, screen));
    }
    if let Some(path) = file.path.filter(|_| report.is_success()) {
        let write = || -> std::io::Result<()> {
            let mut staged = stage(&path)?;
            writeln!(staged, "{:#}", Value::from(written))?;
            staged.persist(&path)?;
            Ok(())
        };
        write().map_err(|error| Failure::io("write", &path, error))?;
    }
    Ok(public.into())
}

/// A file beside `path` that only its owner can read.
fn stage(path: &Path) -> std::io::Result<NamedTempFile> {
    NamedTempFile::new_in(path.parent().unwrap_or(path))
}

/// A hidden secret is left out, so that no script can take a placeholder for its value.
fn to_json(outputs: &Outputs, show_secrets: bool, screen: &Screen) -> Value {
    let is_shown = |(_, output): &(_, &OutputValue)| show_secrets || !output.sensitive;
    let (shown, hidden): (Vec<_>, Vec<_>) = outputs.iter().partition(is_shown);
    if !hidden.is_empty() {
        let names = ui::quoted(hidden.iter().map(|(name, _)| name));
        let summary = format!("sensitive outputs are left out: {names}");
        screen.status(&ui::warning(&summary, Some("pass --show-secrets")));
    }
    let values = shown.into_iter();
    Value::from_iter(values.map(|(name, output)| (name.clone(), output.value.clone())))
}

/// An output can repeat a secret without being sensitive, where a provider copies one.
fn to_lines(project: &Project, outputs: &Outputs, show_secrets: bool, indent: &str) -> String {
    let line = |(name, output): (_, &OutputValue)| {
        let value = match (show_secrets, output.sensitive) {
            (true, _) => output.value.to_string(),
            (false, true) => "(sensitive value)".to_owned(),
            (false, false) => project.mask(&output.value.to_string()),
        };
        format!("{indent}{name} = {value}\n")
    };
    outputs.iter().map(line).collect()
}
