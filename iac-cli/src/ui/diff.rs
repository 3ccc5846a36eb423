//! How the configurations differ from earlier ones.

use iac_engine::{Action, BlockDiff, StackDiff};

use super::attributes::{differing_lines, visible};
use super::paint;
use super::plan::place;

pub fn render(stacks: &[StackDiff], earlier: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let mut lines = Vec::new();
    for stack in stacks {
        let verb = match stack.action {
            Action::Create => "is new",
            Action::Delete => "has left the program",
            _ => "differs",
        };
        lines.push(format!(
            "\n{}\n",
            paint(format!("`{}` {verb}", stack.stack)).bold()
        ));
        lines.extend(stack.blocks.iter().flat_map(block));
        let files = stack
            .files
            .iter()
            .map(|it| it.strip_prefix(&here).unwrap_or(it));
        lines.extend(
            files.map(|file| visible(&format!("    reads {}, which has changed", file.display()))),
        );
    }
    lines.push(match stacks.len() {
        0 => format!("No stack differs from {earlier}."),
        1 => format!("\n1 stack differs from {earlier}."),
        count => format!("\n{count} stacks differ from {earlier}."),
    });
    lines.join("\n")
}

fn block(block: &BlockDiff) -> Vec<String> {
    let (before, after) = (block.before.as_deref(), block.after.as_deref());
    let (verb, remark) = match (before, after) {
        (None, _) => (paint("added").green(), ""),
        (_, None) => (paint("removed").red(), ""),
        _ if before == after => (paint("changed").yellow(), " (a secret in it)"),
        _ => (paint("changed").yellow(), ""),
    };
    let place = paint(place(block.location.as_ref(), "  ")).dim();
    let heading = format!("{verb:>9} {}{remark}{place}", visible(&block.address));
    let lines = differing_lines(before.unwrap_or_default(), after.unwrap_or_default());
    [vec![heading], lines].concat()
}
