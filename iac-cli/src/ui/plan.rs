//! A plan as the user reviews it.

use std::collections::BTreeMap;

use iac_engine::{Action, Change, Plan};

use super::{paint, wording};

/// The engine's account, and under it what is destroyed, where the eye ends up. With `brief`,
/// every change is listed there instead.
pub fn render(plan: &Plan, brief: bool) -> iac_engine::Result<String> {
    let stack = plan.stack();
    let workspace = match stack.workspace().as_str() {
        "default" => String::new(),
        name => format!(" in workspace `{name}`"),
    };
    let title = paint(format!("Plan for `{}`{workspace}", stack.id())).bold();
    let mut lines = vec![format!("\n{title}")];
    if !brief {
        lines.push(restyle(&plan.details()?));
    }
    lines.push(String::new());
    let listed = plan.changes().iter();
    for change in listed.filter(|change| brief || change.action.is_destructive()) {
        let wording = wording(change.action);
        let row = format!("{:>9} {}", wording.order, change.address);
        let from = change.moved_from.as_ref().map(|old| format!(" from {old}"));
        let place = stack.location(&change.address);
        let place = place.filter(|_| !stack.entry().removed);
        let place = place.map(|at| format!("  {}:{}", at.file.display(), at.line));
        lines.push(format!(
            "{}{}{}",
            wording.style.apply_to(row),
            from.unwrap_or_default(),
            paint(place.unwrap_or_default()).dim()
        ));
    }
    for (name, action) in plan.output_changes().filter(|_| brief) {
        lines.push(format!(
            "{:>9} output.{name}",
            wording(action).order.to_lowercase()
        ));
    }
    let counts = counts(plan.changes().iter(), false);
    lines.push(format!("`{}`: {counts}\n", stack.id()));
    Ok(lines.join("\n"))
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

/// Colours the engine's text, and leaves out its legend and its own count.
fn restyle(details: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut in_legend = false;
    for line in details.lines() {
        let is_prose = !line.starts_with(' ');
        in_legend |= is_prose && line.contains("used the selected providers");
        let repeats_gap = line.is_empty() && lines.last().is_some_and(String::is_empty);
        let is_heading = is_prose && line.ends_with("will perform the following actions:");
        if in_legend {
            in_legend = !line.is_empty();
        } else if !(repeats_gap || is_heading || line.starts_with("Plan: ")) {
            lines.push(colour(line));
        }
    }
    lines.join("\n").trim_end().to_owned()
}

fn colour(line: &str) -> String {
    let text = paint(line);
    let alarming = ["will be destroyed", "replaced", "# forces replacement"];
    let is_alarming = alarming.iter().any(|words| line.contains(words));
    match line.split_whitespace().next() {
        None => return String::new(),
        Some("#") if is_alarming => text.red().bold(),
        Some("#") if line.starts_with("  # ") => text.bold(),
        Some("#") => text.dim(),
        _ if line.ends_with("# forces replacement") => text.red().bold(),
        Some("+") => text.green(),
        Some("~") => text.yellow(),
        Some("-" | "-/+" | "+/-") => text.red(),
        Some(_) => text,
    }
    .to_string()
}
