//! `exec`: the bare engine.

use std::process::Command;
use std::sync::Arc;

use crate::args::Exec;
use crate::failure::{Failure, Result};
use crate::session;
use crate::ui::Screen;

pub fn exec(args: &Exec, screen: &Arc<Screen>) -> Result<u8> {
    if !(args.context.var.is_empty() && args.context.var_file.is_empty()) {
        return Err(Failure::with_help(
            "`exec` cannot tell which of the engine's commands take variables",
            "set TF_VAR_name, or put -var-file=PATH after `--` with an absolute path",
        ));
    }
    let project = session::open(&args.context, screen)?;
    let stack = project.stack(&args.stack)?;
    let needs_init = |word: &_| !["init", "version", "fmt"].iter().any(|plain| word == plain);
    if args.arguments.first().is_some_and(needs_init)
        && !stack
            .directory()
            .join(".terraform/terraform.tfstate")
            .exists()
    {
        stack.init()?;
    }
    let mut command = stack.command()?;
    command.args(&args.arguments);
    hand_over(&mut command).map_err(|error| Failure::new(format!("cannot run the engine: {error}")))
}

/// The engine takes this process's place, so it gets the terminal and each signal exactly once.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> std::io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> std::io::Result<u8> {
    ctrlc::set_handler(|| {}).map_err(std::io::Error::other)?;
    let code = command.status()?.code();
    Ok(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
