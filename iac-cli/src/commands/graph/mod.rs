//! `graph`: stacks and resources as Mermaid or DOT.

mod references;

use std::collections::{BTreeMap, BTreeSet};

use iac_engine::Stack;

use crate::args::{Format, Graph};
use crate::failure::Result;
use crate::session;
use crate::ui::Screen;

/// Arrows point from what is made first to what needs it. Nodes get numbers for names, since an id
/// may be a keyword.
pub fn draw(args: &Graph, screen: &Screen) -> Result<u8> {
    let session = session::without_engine(&args.program, &args.selection, screen)?;
    let stacks = session.select_or_all(&args.selection)?;
    let dot = args.format == Format::Dot;
    let mut lines = vec![match dot {
        true => "digraph {\n  rankdir=LR\n  compound=true\n  node [shape=box]".to_owned(),
        false => "flowchart LR".to_owned(),
    }];
    for (index, stack) in stacks.iter().enumerate() {
        let name = format!("s{index}");
        if args.stacks_only {
            lines.push(format!("  {}", node(dot, &name, stack.id())));
        } else {
            lines.extend(cluster(
                dot,
                &name,
                stack.id(),
                &references::between_resources(stack)?,
            ));
        }
        let is_needed = |other: &Stack| stack.entry().depends_on.iter().any(|id| id == other.id());
        for (from, _) in stacks
            .iter()
            .enumerate()
            .filter(|(_, other)| is_needed(other))
        {
            lines.push(match (dot, args.stacks_only) {
                (false, _) => format!("  s{from} ==> {name}"),
                (true, true) => format!("  s{from} -> {name}"),
                (true, false) => format!(
                    "  s{from} -> {name} [ltail=cluster_s{from}, lhead=cluster_{name}, style=bold]"
                ),
            });
        }
    }
    lines.extend(dot.then(|| "}".to_owned()));
    screen.data(&(lines.join("\n") + "\n"))?;
    Ok(0)
}

fn cluster(
    dot: bool,
    name: &str,
    id: &str,
    needs: &BTreeMap<String, BTreeSet<String>>,
) -> Vec<String> {
    let id = escaped(dot, id);
    let mut lines = vec![match dot {
        // DOT joins clusters only through nodes inside them.
        true => format!(
            "  subgraph cluster_{name} {{\n    label=\"{id}\"\n    {name} [shape=point, style=invis]"
        ),
        false => format!("  subgraph {name} [\"{id}\"]"),
    }];
    let numbered = needs.keys().enumerate();
    let names: BTreeMap<_, _> = numbered
        .map(|(n, address)| (address, format!("{name}_{n}")))
        .collect();
    lines.extend(
        names
            .iter()
            .map(|(address, name)| format!("    {}", node(dot, name, address))),
    );
    let arrow = if dot { "->" } else { "-->" };
    for (address, needed) in needs {
        let to = &names[address];
        lines.extend(
            needed
                .iter()
                .map(|from| format!("    {} {arrow} {to}", names[from])),
        );
    }
    lines.push(if dot { "  }" } else { "  end" }.to_owned());
    lines
}

fn node(dot: bool, name: &str, label: &str) -> String {
    let label = escaped(dot, label);
    match dot {
        true => format!("{name} [label=\"{label}\"]"),
        false => format!("{name}[\"{label}\"]"),
    }
}

/// Text for between quotes. An override can give a resource any name.
fn escaped(dot: bool, text: &str) -> String {
    let letter = |letter: char| match (dot, letter) {
        (_, '_' | '-' | '.' | ' ') => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        (true, '\\') => "\\\\".to_owned(),
        (true, _) => format!("&#{};", u32::from(letter)),
        (false, _) => format!("#{};", u32::from(letter)),
    };
    text.chars().map(letter).collect()
}
