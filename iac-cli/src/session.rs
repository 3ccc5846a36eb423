//! From the shared arguments to a project and the stacks to work on.

use std::ffi::OsString;
use std::sync::Arc;

use iac_engine::{Engine, Interrupt, Project, Stack, Variables};

use crate::args::{Context, Selection};
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use crate::{signals, synthesis};

pub fn engine(chosen: Option<&OsString>) -> Result<Engine> {
    Ok(chosen.map_or_else(Engine::find, Engine::new)?)
}

/// Opens the project for work that Ctrl-C must stop gracefully.
pub fn start(context: &Context, screen: &Arc<Screen>) -> Result<(Project, Interrupt)> {
    // Before the build, which can take a while.
    let engine = engine(context.engine.as_ref())?;
    let project = open(context, screen)?.engine(engine);
    let interrupt = signals::listen(screen)?;
    Ok((project.interrupt(&interrupt), interrupt))
}

/// Synthesizes and opens the project. The engine is looked for when it is first needed.
pub fn open(context: &Context, screen: &Arc<Screen>) -> Result<Project> {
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
    let mut project = synthesis::open(&context.program, screen)?
        .variables(variables)?
        .observe(move |stack, event| observer.follow(stack, event));
    if let Some(engine) = &context.engine {
        project = project.engine(Engine::new(engine)?);
    }
    if let Some(workspace) = &context.workspace {
        project = project.workspace(workspace)?;
    }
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

/// Stacks that left the program are chosen by their exact name, or when destroying.
pub fn select<'a>(
    project: &'a Project,
    selection: &Selection,
    destroying: bool,
) -> Result<Vec<Stack<'a>>> {
    let names = &selection.stacks;
    let mut stacks = match (selection.all, names.is_empty()) {
        (true, _) => project.all_stacks(),
        (false, true) => vec![only_stack(project, "name some, or pass --all")?],
        (false, false) => project.select(names)?,
    };
    let named = |stack: &Stack| names.iter().any(|name| name == stack.id());
    stacks.retain(|stack| !stack.entry().removed || destroying || named(stack));
    if stacks.is_empty() {
        return Err(Failure::new("the program has no such stack any more"));
    }
    Ok(stacks)
}

/// Like [`select`], for commands that change nothing: no name means all.
pub fn select_or_all<'a>(project: &'a Project, selection: &Selection) -> Result<Vec<Stack<'a>>> {
    match selection.stacks.is_empty() {
        true => Ok(project.stacks()),
        false => select(project, selection, false),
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
