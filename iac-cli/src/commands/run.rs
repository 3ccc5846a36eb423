//! `validate`, `plan`, `deploy` and `destroy`.

use std::path::Path;
use std::sync::Arc;

use iac_engine::{Interrupt, Leftover, Options, Outcome, Plan, Project, Report, Stack};
use serde_json::json;

use super::{list, output};
use crate::args::{self, Apply, Deploy, Mode, Run, Validate};
use crate::failure::{Failure, INTERRUPTED, Result};
use crate::session::{self, Session};
use crate::ui::{self, Screen};

pub fn validate(args: &Validate, screen: &Arc<Screen>) -> Result<u8> {
    let session = session::start(&args.context, &args.selection, screen)?;
    let Session {
        project, interrupt, ..
    } = &session;
    let stacks = session.select_or_all(&args.selection)?;
    let report = project.validate(&stacks, &Options::new());
    let success = report.is_success();
    screen.result(&ui::summary::render(&report));
    if args.json {
        screen.json(&json!({ "success": success, "stacks": report.stacks }))?;
    }
    Ok(exit_code(success, interrupt))
}

pub fn plan(args: &args::Plan, screen: &Arc<Screen>) -> Result<u8> {
    let run = &args.run;
    let markdown = ui::markdown::File::prepare(&run.detail)?;
    let session = session::start(&run.context, &run.selection, screen)?;
    let Session {
        project, interrupt, ..
    } = &session;
    let stacks = prepare(&session, run, &args.mode, args.destroy)?;
    let options = options(run, &args.mode, args.out.as_deref());
    let options = options.destroy(args.destroy).preview(true);
    let review = |plan: &Plan| {
        if plan.has_changes() {
            screen.result(&ui::plan::render(plan, &run.detail)?);
        }
        Ok(())
    };
    let report = project.plan(&stacks, &options, review);
    let leftovers = summarize(project, &report, screen);
    markdown.write("Plan", &report, &leftovers)?;

    // Waiting is the normal state of a new reader, and no failure of the plan.
    let outcomes = || report.stacks.iter().map(|stack| stack.outcome);
    let success = outcomes().all(|outcome| outcome.is_success() || outcome == Outcome::Waiting);
    if run.json {
        screen.json(
            &json!({ "success": success, "stacks": report.stacks, "leftovers": leftovers }),
        )?;
    }
    let has_changes = outcomes().any(|outcome| outcome != Outcome::Unchanged);
    Ok(match exit_code(success, interrupt) {
        0 if args.detailed_exitcode && has_changes => 2,
        code => code,
    })
}

pub fn deploy(args: &Deploy, screen: &Arc<Screen>) -> Result<u8> {
    apply(&args.apply, Some(args), screen)
}

pub fn destroy(args: &Apply, screen: &Arc<Screen>) -> Result<u8> {
    apply(args, None, screen)
}

/// Deploys, or destroys if there is no `deploy`.
fn apply(args: &Apply, deploy: Option<&Deploy>, screen: &Arc<Screen>) -> Result<u8> {
    let (run, destroying) = (&args.run, deploy.is_none());
    let verb = if destroying { "destroy" } else { "deploy" };
    if !args.auto_approve && !Screen::can_ask() {
        let summary = format!("refusing to {verb}: there is no terminal to ask for approval on");
        return Err(Failure::with_help(summary, "pass --auto-approve"));
    }
    let outputs_file = deploy.map(output::OutputsFile::prepare).transpose()?;
    let markdown = ui::markdown::File::prepare(&run.detail)?;
    let session = session::start(&run.context, &run.selection, screen)?;
    let Session {
        project, interrupt, ..
    } = &session;
    let whole = Mode::default();
    let mode = deploy.map_or(&whole, |deploy| &deploy.mode);
    let stacks = prepare(&session, run, mode, destroying)?;
    let options = options(run, mode, args.plans.as_deref()).destroy(destroying);
    let approve = |plan: &Plan| {
        if !plan.has_changes() {
            return Ok(true);
        }
        let text = ui::plan::render(plan, &run.detail)?;
        if args.auto_approve {
            screen.result(&text);
            return Ok(true);
        }
        let question = match destroying {
            true => format!("Destroy `{}`?", plan.stack().id()),
            false => format!("Deploy `{}`?", plan.stack().id()),
        };
        Ok(screen.ask(&text, &question, interrupt))
    };
    let report = project.deploy(&stacks, &options, approve);
    let leftovers = summarize(project, &report, screen);

    let mut success = report.is_success();
    if let Err(failure) = markdown.write("Deployment", &report, &leftovers) {
        screen.status(&failure.render());
        success = false;
    }
    let mut outputs = json!({});
    if let Some(file) = outputs_file.filter(|_| !interrupt.is_triggered()) {
        // The deployment's report must get out even if this fails.
        match output::after_deploy(project, &report, file, screen) {
            Ok(values) => outputs = values,
            Err(failure) => {
                screen.status(&failure.render());
                success = false;
            }
        }
    }
    if run.json {
        screen.json(&json!({
            "success": success,
            "stacks": report.stacks,
            "outputs": outputs,
            "leftovers": leftovers,
        }))?;
    }
    Ok(exit_code(success, interrupt))
}

/// Chooses the stacks, and gets their folders ready as asked.
fn prepare<'a>(
    session: &'a Session,
    run: &Run,
    mode: &Mode,
    destroying: bool,
) -> Result<Vec<Stack<'a>>> {
    let mut stacks = session.select(&run.selection, destroying)?;
    if run.renamed_from.is_some() && stacks.len() > 1 {
        return Err(Failure::new("--renamed-from takes one stack at a time"));
    }
    let options = options(run, mode, None);
    for stack in &stacks {
        if run.upgrade {
            stack.upgrade()?;
        }
        if run.recover_state {
            stack.recover_state(&options)?;
        }
        match &run.renamed_from {
            Some(former_id) => stack.migrate_state_from(former_id, &options)?,
            None if run.migrate_state => stack.migrate_state(&options)?,
            None => {}
        }
    }
    // The engine takes an address that matches nothing for "no changes".
    let holders = |address: &String| -> Result<Vec<&str>> {
        let mut holders = Vec::new();
        for stack in &stacks {
            holders.extend(stack.contains(address)?.then_some(stack.id()));
        }
        if holders.is_empty() {
            let ids = ui::quoted(stacks.iter().map(Stack::id));
            let summary = format!("there is no `{address}` in {ids}");
            return Err(Failure::with_help(
                summary,
                "`cargo iac graph` shows the addresses",
            ));
        }
        Ok(holders)
    };
    mode.replace
        .iter()
        .chain(&run.exclude)
        .try_for_each(|a| holders(a).map(drop))?;
    let targeted: Vec<_> = run.target.iter().map(holders).collect::<Result<_>>()?;
    stacks.retain(|stack| targeted.is_empty() || targeted.concat().contains(&stack.id()));
    Ok(stacks)
}

fn options(run: &Run, mode: &Mode, saved_plans: Option<&Path>) -> Options {
    let mut options = Options::new()
        .refresh_only(mode.refresh_only)
        .ignore_readers(run.ignore_readers)
        .no_destroy(run.no_destroy)
        .fresh_state(run.fresh_state)
        .all_attributes(run.detail.all_attributes)
        .no_refresh(run.no_refresh)
        .lock_timeout(run.lock_timeout);
    options = run.exclude.iter().fold(options, Options::exclude);
    options = run
        .parallelism
        .into_iter()
        .fold(options, Options::parallelism);
    options = run
        .allow_destroy
        .iter()
        .fold(options, Options::allow_destroy);
    options = run.target.iter().fold(options, Options::target);
    options = mode.replace.iter().fold(options, Options::replace);
    options = run.jobs.into_iter().fold(options, Options::jobs);
    saved_plans.into_iter().fold(options, Options::saved_plans)
}

/// Shows a run's summary, and what no run looks after any more.
fn summarize(project: &Project, report: &Report, screen: &Screen) -> Vec<Leftover> {
    screen.result(&ui::summary::render(report));
    list::warn_of(project.leftovers(), screen)
}

pub(super) fn exit_code(success: bool, interrupt: &Interrupt) -> u8 {
    match (success, interrupt.is_triggered()) {
        (_, true) => INTERRUPTED,
        (true, false) => 0,
        (false, false) => 1,
    }
}
