//! All that the user sees. Text is always styled here; the screen strips what a stream cannot show.

mod attributes;
pub mod diff;
pub mod markdown;
mod permissions;
pub mod plan;
mod progress;
mod screen;
pub mod summary;

use std::fmt::Display;

use annotate_snippets::{Level, Renderer};
use console::{Style, StyledObject};
use iac_engine::{Action, Error};
pub use screen::Screen;

pub fn paint<T>(text: T) -> StyledObject<T> {
    console::style(text).force_styling(true)
}

pub fn error(summary: &str, help: Option<&str>) -> String {
    message(Level::ERROR, summary, help)
}

pub fn warning(summary: &str, help: Option<&str>) -> String {
    message(Level::WARNING, summary, help)
}

fn message(level: Level, summary: &str, help: Option<&str>) -> String {
    let help = help.map(|help| Level::HELP.message(help));
    Renderer::styled().render(&[level.primary_title(summary).elements(help)])
}

pub fn diagnostics(error: &Error) -> String {
    let texts: Vec<_> = error.diagnostics().iter().map(|d| d.render(true)).collect();
    texts.join("\n\n")
}

pub fn quoted(names: impl IntoIterator<Item: Display>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.join(", ")
}

/// How an action is written: as an order, while under way, and when done.
struct Wording {
    order: &'static str,
    during: &'static str,
    done: &'static str,
    style: Style,
}

/// Orders that destroy are in capitals, so that they stand out without colour too.
fn wording(action: Action) -> Wording {
    let style = Style::new().force_styling(true);
    let (order, during, done, style) = match action {
        Action::Create => ("create", "creating", "created", style.green()),
        Action::Update => ("update", "updating", "updated", style.yellow()),
        Action::Replace => ("REPLACE", "replacing", "replaced", style.red().bold()),
        Action::Delete => ("DESTROY", "destroying", "destroyed", style.red().bold()),
        Action::Import => ("import", "importing", "imported", style.cyan()),
        Action::Move => ("move", "moving", "moved", style.cyan()),
        Action::Forget => ("forget", "forgetting", "forgotten", style.magenta()),
        Action::Read => ("read", "reading", "read", style.cyan()),
        Action::Refresh => ("refresh", "refreshing", "refreshed", style.cyan()),
        Action::Invoke => ("invoke", "invoking", "invoked", style.yellow()),
        _ => ("change", "changing", "changed", style.yellow()),
    };
    Wording {
        order,
        during,
        done,
        style,
    }
}
