//! `synth` and `list`.

use std::sync::Arc;

use iac_engine::{ErrorKind, Leftover, Project, Stack};
use serde_json::{Value, json};

use crate::args::{List, Synth};
use crate::failure::Result;
use crate::ui::{self, Screen, paint};
use crate::{session, synthesis};

pub fn synth(args: &Synth, screen: &Screen) -> Result<u8> {
    let project = synthesis::synthesize(&args.build, screen)?;
    if args.json {
        screen.json(&json!({ "stacks": describe(&project) }))?;
        return Ok(0);
    }
    let here = std::env::current_dir().unwrap_or_default();
    for stack in project.stacks() {
        let file = stack.directory().join(&stack.entry().file);
        let file = file.strip_prefix(&here).unwrap_or(&file);
        screen.result(&file.display().to_string());
    }
    Ok(0)
}

pub fn list(args: &List, screen: &Arc<Screen>) -> Result<u8> {
    let project = session::open_by(synthesis::open_to_list, &args.context, screen)?;
    let stacks = project.stacks();
    let width = stacks.iter().map(|stack| stack.id().len()).max();
    for stack in stacks.iter().filter(|_| !args.json) {
        screen.result(&match stack.entry().depends_on.join(", ") {
            none if none.is_empty() => stack.id().to_owned(),
            after => {
                let (width, after) = (width.unwrap_or(0), paint(format!("after {after}")).dim());
                format!("{:width$}  {after}", stack.id())
            }
        });
    }
    let leftovers = warn_of(project.leftovers(), screen);
    if args.json {
        screen.json(&json!({ "stacks": describe(&project), "leftovers": leftovers }))?;
    }
    Ok(0)
}

/// Stacks that left the program never stop the work on others.
pub fn warn_of(leftovers: iac_engine::Result<Vec<Leftover>>, screen: &Screen) -> Vec<Leftover> {
    let leftovers = leftovers.unwrap_or_else(|error| {
        let summary = "cannot tell whether a stack that left the program still has resources";
        if error.kind() != ErrorKind::Interrupted {
            screen.status(&ui::warning(&format!("{summary}\n{error}"), None));
        }
        Vec::new()
    });
    for leftover in &leftovers {
        screen.status(&ui::summary::leftover(leftover));
    }
    leftovers
}

fn describe(project: &Project) -> Vec<Value> {
    let describe = |stack: Stack| {
        let entry = stack.entry();
        json!({
            "stack": entry.id,
            "directory": stack.directory().to_string_lossy(),
            "depends_on": entry.depends_on,
            "variables": entry.variables,
        })
    };
    project.stacks().into_iter().map(describe).collect()
}
