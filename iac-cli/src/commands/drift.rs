//! `drift`: what was changed outside.

use std::sync::Arc;

use iac_engine::{Options, Outcome, Plan};
use serde_json::json;

use super::run::exit_code;
use crate::args::Drift;
use crate::failure::Result;
use crate::session;
use crate::ui::{self, Screen};

pub fn drift(args: &Drift, screen: &Arc<Screen>) -> Result<u8> {
    let markdown = ui::markdown::File::prepare(&args.detail)?;
    let session = session::start(&args.context, &args.selection, screen)?;
    let stacks = session.select_or_all(&args.selection)?;
    // An export that the program has dropped, or one that it lacks yet, is no drift.
    let options = Options::new()
        .refresh_only(true)
        .ignore_readers(true)
        .preview(true);
    let options = options.all_attributes(args.detail.all_attributes);
    let review = |plan: &Plan| {
        if !plan.changes().is_empty() {
            screen.result(&ui::plan::render(plan, &args.detail)?);
        }
        Ok(())
    };
    let mut report = session.project.plan(&stacks, &options, review);
    for stack in &mut report.stacks {
        if stack.outcome.is_success() || (stack.outcome == Outcome::Waiting && stack.preview) {
            stack.outcome = if stack.changes.is_empty() {
                Outcome::Unchanged
            } else {
                Outcome::Planned
            };
            (stack.error, stack.preview) = (None, false);
            stack.blocked_by.clear();
            stack.output_changes.clear();
        }
    }
    screen.result(&ui::summary::render(&report));
    markdown.write("Drift", &report, &[])?;
    let success = report.is_success();
    let has_drift = report.stacks.iter().any(|it| !it.changes.is_empty());
    if args.json {
        screen.json(&json!({ "success": success, "drift": has_drift, "stacks": report.stacks }))?;
    }
    Ok(match exit_code(success, &session.interrupt) {
        0 if has_drift => 2,
        code => code,
    })
}
