//! A plan as the user reviews it.

use std::collections::BTreeMap;

use iac_engine::{Action, Change, Location, Plan};

use super::{attributes, paint, quoted, warning, wording};
use crate::args::Detail;

/// Every change, with those that destroy last, where the eye ends up.
pub fn render(plan: &Plan, detail: &Detail) -> iac_engine::Result<String> {
    let stack = plan.stack();
    let workspace = match stack.workspace().as_str() {
        "default" => String::new(),
        name => format!(" in workspace `{name}`"),
    };
    let kind = if plan.is_preview() { "Preview" } else { "Plan" };
    let title = paint(format!("{kind} for `{}`{workspace}", stack.id())).bold();
    let producers = plan.is_preview().then(|| {
        format!(
            ", as it will be after the deployment of {}",
            quoted(stack.entry().imports.keys())
        )
    });
    let mut lines = vec![format!("\n{title}{}\n", producers.unwrap_or_default())];
    if detail.engine_text {
        lines.push(format!("{}\n", plan.details()?.trim()));
    }
    let resources = plan.changes().iter();
    let (harsh, mild): (Vec<_>, Vec<_>) = resources.partition(|it| it.action.is_destructive());
    let orders = |change: &Change| wording(change.action).order.to_owned();
    let outputs = plan
        .outputs()
        .iter()
        .map(|it| (it, orders(it).to_lowercase()));
    let [mild, harsh] = [mild, harsh].map(|all| all.into_iter().map(|it| (it, orders(it))));
    for (change, order) in mild.chain(outputs).chain(harsh) {
        lines.push(heading(change, &order));
        if !detail.brief {
            lines.extend(change.attributes.iter().flat_map(attributes::render));
        }
    }
    for rename in plan.renames() {
        let advice = rename.to_string();
        let (summary, help) = advice.split_once('\n').unwrap_or((&advice, ""));
        let help = format!("{help}{}", place(rename.location.as_ref(), ", at "));
        lines.push(format!(
            "\n{}",
            warning(summary.trim_end_matches('.'), Some(&help))
        ));
    }
    let counts = counts(plan.changes().iter(), false);
    lines.push(format!("\n`{}`: {counts}\n", stack.id()));
    Ok(lines.join("\n"))
}

pub(super) fn heading(change: &Change, order: &str) -> String {
    let row = format!("{order:>9} {}", change.address);
    let from = change.moved_from.as_ref().map(|old| format!(" from {old}"));
    let remark = match change.reason.as_deref().unwrap_or_default() {
        _ if change.deposed.is_some() => " (left by an earlier replacement)",
        "replace_because_tainted" => " (its creation failed)",
        "replace_by_request" => " (as asked)",
        "replace_by_triggers" => " (by replace_triggered_by)",
        _ => "",
    };
    format!(
        "{}{}{remark}{}",
        wording(change.action).style.apply_to(row),
        from.unwrap_or_default(),
        paint(place(change.location.as_ref(), "  ")).dim()
    )
}

pub(super) fn place(location: Option<&Location>, before: &str) -> String {
    let place = location.map(|at| format!("{before}{}:{}", at.file.display(), at.line));
    place.unwrap_or_default()
}

/// Such as `2 to create, 1 to DESTROY`, or `2 created, 1 destroyed` when `done`.
pub fn counts<'a>(changes: impl Iterator<Item = &'a Change>, done: bool) -> String {
    let mut counts = BTreeMap::<Action, usize>::new();
    for change in changes {
        *counts.entry(change.action).or_default() += 1;
    }
    let parts = counts.into_iter().map(|(action, count)| {
        let wording = wording(action);
        let text = match done {
            true => format!("{count} {}", wording.done),
            false => format!("{count} to {}", wording.order),
        };
        wording.style.apply_to(text).to_string()
    });
    match parts.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "no resource changes".to_owned(),
        parts => parts,
    }
}
