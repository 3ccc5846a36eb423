//! From the shared arguments to a project and the stacks to work on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use iac_engine::{Engine, Interrupt, Project, Stack, Variables};

use crate::args::{Build, Context, Program, Selection};
use crate::failure::{Failure, Result};
use crate::originals::{FOLDER, Record};
use crate::revision::Revision;
use crate::ui::{self, Screen};
use crate::{cargo, signals, synthesis};

pub fn engine(chosen: Option<&OsString>) -> Result<Engine> {
    let converted = cargo::nearest_folder_with(&Record::path(Path::new("")));
    engine_of(converted.as_deref(), chosen)
}

/// A converted project stays with its engine, since the other would rewrite its lock file and its state.
fn engine_of(root: Option<&Path>, chosen: Option<&OsString>) -> Result<Engine> {
    let record = root.map(Record::read).transpose()?.flatten();
    engine_or(chosen, record.map(|it| it.engine()))
}

/// `usual` is the engine that the project has been run with.
pub fn engine_or(chosen: Option<&OsString>, usual: Option<&str>) -> Result<Engine> {
    let is_set = std::env::var_os("IAC_ENGINE").is_some_and(|it| !it.is_empty());
    match (chosen, usual) {
        (Some(chosen), _) => Ok(Engine::new(chosen)?),
        (None, Some(usual)) if !is_set => Engine::new(usual).map_err(|_| {
            Failure::with_help(
                format!("this project has been run with `{usual}`, which is not on the PATH"),
                "install it, or choose an engine with --engine or IAC_ENGINE",
            )
        }),
        _ => Ok(Engine::find()?),
    }
}

fn warn_of_edited_originals(root: &Path, screen: &Screen) -> Result<()> {
    for file in Record::read(root)?.iter().flat_map(|it| it.edited(root)) {
        screen.status(&ui::warning(
            &format!("{FOLDER}/{file} has changed, and is not deployed"),
            Some("make the same change in the Rust, then run `cargo iac convert --check`"),
        ));
    }
    Ok(())
}

/// A project that is open for work which Ctrl-C must stop gracefully.
pub struct Session {
    pub project: Project,
    pub interrupt: Interrupt,
    /// Under `--since`: the ids of the stacks that differ.
    differing: Option<Vec<String>>,
}

pub fn start(context: &Context, selection: &Selection, screen: &Arc<Screen>) -> Result<Session> {
    // Before the build, which can take a while.
    engine(context.engine.as_ref())?;
    let revision = revision(selection, &context.program.build, screen)?;
    let project = open(context, screen)?;
    warn_of_edited_originals(project.root(), screen)?;
    let engine = engine_of(Some(project.root()), context.engine.as_ref())?;
    let interrupt = signals::listen(screen)?;
    let differing = revision
        .map(|it| differing(&it, &project, &context.var_file))
        .transpose()?;
    Ok(Session {
        project: project.engine(engine).interrupt(&interrupt),
        interrupt,
        differing,
    })
}

/// The same, for a command that needs no engine.
pub fn without_engine(
    program: &Program,
    selection: &Selection,
    screen: &Screen,
) -> Result<Session> {
    let revision = revision(selection, &program.build, screen)?;
    let project = synthesis::open(program, screen)?;
    let differing = revision
        .map(|it| differing(&it, &project, &[]))
        .transpose()?;
    Ok(Session {
        project,
        interrupt: Interrupt::default(),
        differing,
    })
}

fn revision(selection: &Selection, build: &Build, screen: &Screen) -> Result<Option<Revision>> {
    let name = selection.since.as_ref();
    name.map(|name| Revision::synthesize(name, build, screen))
        .transpose()
}

/// A changed file of variables may affect any stack that has some.
fn differing(
    revision: &Revision,
    project: &Project,
    variable_files: &[PathBuf],
) -> Result<Vec<String>> {
    let mut files = variable_files
        .iter()
        .filter_map(|it| it.canonicalize().ok());
    let has_new_values = files.any(|file| revision.changed_files.contains(&file));
    let mut stacks = project.stacks();
    stacks.retain(|stack| has_new_values && !stack.entry().variables.is_empty());
    let ids = revision.diff(project)?.into_iter().map(|it| it.stack);
    Ok(ids
        .chain(stacks.iter().map(|it| it.id().to_owned()))
        .collect())
}

/// Synthesizes and opens the project. The engine is looked for when it is first needed.
pub fn open(context: &Context, screen: &Arc<Screen>) -> Result<Project> {
    open_by(synthesis::open, context, screen)
}

/// The same for a project that `source` gives.
pub fn open_by(
    source: fn(&Program, &Screen) -> Result<Project>,
    context: &Context,
    screen: &Arc<Screen>,
) -> Result<Project> {
    let mut files = context.var_file.iter();
    let mut variables = files.try_fold(Variables::new(), Variables::file)?;
    let mut typed = Vec::new();
    for assignment in &context.var {
        // The text is not repeated, since it may be a secret that lost its name.
        let missing = || Failure::new("--var takes NAME=VALUE, and one has no `=`");
        let (name, value) = assignment.split_once('=').ok_or_else(missing)?;
        variables = variables.text(name, value);
        typed.push(name);
    }

    let observer = Arc::clone(screen);
    let mut project = source(&context.program, screen)?
        .variables(variables)?
        .observe(move |stack, event| observer.follow(stack, event));
    if let Some(engine) = &context.engine {
        project = project.engine(Engine::new(engine)?);
    }
    if let Some(workspace) = &context.workspace {
        project = project.workspace(workspace)?;
    }
    project = project.locked_providers(context.locked_providers);
    for setting in &context.backend_config {
        project = project.backend_config(setting)?;
    }
    warn_of_unread_variable_files(&project, &context.var_file, screen);
    for name in typed {
        let stacks = project.stacks();
        let mut declared = stacks.iter().flat_map(|stack| &stack.entry().variables);
        if declared.any(|v| v.name == name && (v.sensitive || v.ephemeral)) {
            screen.status(&ui::warning(
                &format!("`{name}` is a secret, and other users of this machine can see --var"),
                Some(&format!("use --var-file, or set TF_VAR_{name}")),
            ));
        }
    }
    Ok(project)
}

/// The engine reads such files only in the folder that it runs in.
fn warn_of_unread_variable_files(project: &Project, given: &[PathBuf], screen: &Screen) {
    let (root, stacks) = (project.root(), project.stacks());
    let named = stacks.iter().flat_map(|it| &it.entry().variable_files);
    let given = given.iter().cloned().chain(named.map(|it| root.join(it)));
    let given = given.chain(stacks.iter().flat_map(|it| it.automatic_variable_files()));
    let given: Vec<_> = given.filter_map(|it| it.canonicalize().ok()).collect();
    for file in root.read_dir().into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let stem = name.strip_suffix(".json").unwrap_or(&name);
        let is_automatic = stem == "terraform.tfvars" || stem.ends_with(".auto.tfvars");
        if is_automatic
            && !file
                .path()
                .canonicalize()
                .is_ok_and(|it| given.contains(&it))
        {
            let summary = format!("{name} is not read, so its variables keep their defaults");
            screen.status(&ui::warning(
                &summary,
                Some(&format!(
                    "pass --var-file {name}, or call `variable_file({name:?})` on a stack"
                )),
            ));
        }
    }
}

impl Session {
    /// Stacks that left the program are chosen by their exact name, or when destroying.
    pub fn select(&self, selection: &Selection, destroying: bool) -> Result<Vec<Stack<'_>>> {
        let (project, names) = (&self.project, &selection.stacks);
        let mut stacks = match (&self.differing, selection.all, names.is_empty()) {
            (Some(_), ..) if destroying => {
                return Err(Failure::new(
                    "--since cannot choose what to destroy; name the stacks",
                ));
            }
            (Some(ids), ..) => return Ok(project.with_readers(ids)),
            (_, true, _) => project.all_stacks(),
            (_, false, true) => vec![only_stack(project, "name some, or pass --all")?],
            (_, false, false) => project.select(names)?,
        };
        let named = |stack: &Stack| names.iter().any(|name| name == stack.id());
        stacks.retain(|stack| !stack.entry().removed || destroying || named(stack));
        if stacks.is_empty() {
            return Err(Failure::new("the program has no such stack any more"));
        }
        Ok(stacks)
    }

    /// Like [`Session::select`], for commands that change nothing: no name means all.
    pub fn select_or_all(&self, selection: &Selection) -> Result<Vec<Stack<'_>>> {
        match selection.stacks.is_empty() && self.differing.is_none() {
            true => Ok(self.project.stacks()),
            false => self.select(selection, false),
        }
    }
}

pub fn only_stack<'a>(project: &'a Project, help: &str) -> Result<Stack<'a>> {
    match project.stacks().as_slice() {
        [] => Err(Failure::new("the program has no stacks")),
        [only] => Ok(*only),
        several => {
            let ids = ui::quoted(several.iter().map(Stack::id));
            let summary = format!("the program has several stacks: {ids}");
            Err(Failure::with_help(summary, help))
        }
    }
}
