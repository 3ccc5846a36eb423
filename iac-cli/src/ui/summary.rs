//! What a run did and did not do.

use iac_engine::{Leftover, Outcome, Progress, Report, StackReport};

use super::plan::counts;
use super::{paint, quoted, warning, wording};

pub fn render(report: &Report) -> String {
    if report.stacks.is_empty() {
        return "No stack is affected.".to_owned();
    }
    let names = report.stacks.iter().map(|stack| stack.stack.len());
    let width = names.max().unwrap_or(0);
    let mut lines = vec![format!("\n{}", paint("Summary").bold())];
    for stack in &report.stacks {
        let word = format!("{:?}", stack.outcome).to_lowercase();
        let word = paint(format!("{word:11}"));
        let word = match stack.outcome {
            outcome if outcome.is_success() => word.green(),
            Outcome::Failed | Outcome::Interrupted => word.red().bold(),
            _ => word.yellow(),
        };
        lines.push(format!(
            "  {:width$}  {word}  {}",
            stack.stack,
            remark(stack)
        ));
        if matches!(stack.outcome, Outcome::Failed | Outcome::Interrupted) && was_started(stack) {
            lines.extend(stack.changes.iter().map(|change| {
                let progress = match change.progress {
                    Progress::Applied => paint("    applied").green(),
                    Progress::Incomplete => paint(" incomplete").red(),
                    _ => paint("not applied").yellow(),
                };
                let order = wording(change.action).order;
                format!("    {progress}: {order} {}", change.address)
            }));
        }
    }
    lines.join("\n")
}

pub(super) fn was_started(stack: &StackReport) -> bool {
    let mut changes = stack.changes.iter();
    changes.any(|change| change.progress != Progress::Planned)
}

pub(super) fn remark(stack: &StackReport) -> String {
    let changes = stack.changes.iter();
    let first_error = stack.error.iter().flat_map(|e| e.diagnostics()).next();
    let reason = first_error.and_then(|error| error.summary.lines().next());
    let reason = reason.unwrap_or_default();
    match stack.outcome {
        Outcome::Planned if stack.preview => format!("{} (preview)", counts(changes, false)),
        Outcome::Waiting if stack.preview => {
            let (counts, producers) = (counts(changes, false), quoted(&stack.blocked_by));
            format!("{counts} (preview); deploy {producers} first")
        }
        Outcome::Planned => counts(changes, false),
        Outcome::Deployed | Outcome::Destroyed => counts(changes, true),
        Outcome::Unchanged => "no changes".to_owned(),
        Outcome::Valid => "no errors".to_owned(),
        Outcome::Waiting => format!("{reason}; deploy {} first", quoted(&stack.blocked_by)),
        Outcome::Declined => "nothing applied".to_owned(),
        Outcome::Skipped if stack.blocked_by.is_empty() => "not started".to_owned(),
        Outcome::Skipped => format!("not started because of {}", quoted(&stack.blocked_by)),
        _ if was_started(stack) => {
            let applied = changes.filter(|c| c.progress == Progress::Applied).count();
            format!(
                "{applied} of {} changes applied: {reason}",
                stack.changes.len()
            )
        }
        Outcome::Interrupted => "nothing applied".to_owned(),
        _ => reason.to_owned(),
    }
}

pub fn leftover(leftover: &Leftover) -> String {
    const SHOWN: usize = 5;
    let (id, resources) = (&leftover.stack, &leftover.resources);
    let mut listed = quoted(resources.iter().take(SHOWN));
    if resources.len() > SHOWN {
        listed += &format!(" and {} more", resources.len() - SHOWN);
    }
    let help = match (&leftover.successor, &leftover.recorded_in) {
        (Some(new), _) => {
            format!("if it was renamed `{new}`, run `cargo iac plan {new} --renamed-from {id}`")
        }
        (None, None) => format!("put it back, or run `cargo iac destroy {id}`"),
        (None, Some(place)) => format!(
            "{place} records them; put the stack back with its backend and providers, then run `cargo iac destroy {id}`"
        ),
    };
    let summary = format!("stack `{id}` has left the program but still has {listed}");
    warning(&summary, Some(&help))
}
