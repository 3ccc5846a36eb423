//! A configuration's text, cut into its top-level blocks.

use std::collections::BTreeMap;

use serde_json::Value;

/// The text of each block by its address, unless the configuration cannot be parsed.
pub(super) fn of(file: &str, text: &str) -> Option<BTreeMap<String, String>> {
    let mut blocks = BTreeMap::<String, String>::new();
    let found = if file.ends_with(".json") {
        in_json(text)?
    } else {
        in_hcl(text)?
    };
    for (address, text) in found {
        blocks
            .entry(address)
            .or_default()
            .extend([text.trim(), "\n"]);
    }
    Some(blocks)
}

/// As the manifest's sources have it.
fn address(kind: &str, labels: &[&str]) -> String {
    let start = match kind {
        "resource" => None,
        "variable" => Some("var"),
        "locals" => Some("local"),
        other => Some(other),
    };
    Vec::from_iter(start.into_iter().chain(labels.iter().copied())).join(".")
}

fn in_json(text: &str) -> Option<Vec<(String, String)>> {
    let (all, mut found): (Value, _) = (serde_json::from_str(text).ok()?, Vec::new());
    for (kind, value) in all.as_object()?.iter().filter(|(kind, _)| *kind != "//") {
        let depth = match &**kind {
            "resource" | "data" | "ephemeral" => 2,
            "terraform" | "moved" | "import" | "removed" => 0,
            _ => 1,
        };
        let mut pending = vec![(Vec::new(), value)];
        while let Some((labels, value)) = pending.pop() {
            match value.as_object().filter(|_| labels.len() < depth) {
                Some(entries) => pending.extend(
                    entries
                        .iter()
                        .map(|(label, inner)| ([&labels[..], &[&**label]].concat(), inner)),
                ),
                None => found.push((address(kind, &labels), format!("{value:#}"))),
            }
        }
    }
    Some(found)
}

fn in_hcl(text: &str) -> Option<Vec<(String, String)>> {
    let mut found = Vec::new();
    for block in iac_hcl::parse_body(text).ok()?.blocks {
        if block.kind == "locals" {
            let locals = block.body.attributes.into_iter();
            found.extend(locals.map(|it| {
                (
                    address(&block.kind, &[&it.name]),
                    text[it.value.span].to_owned(),
                )
            }));
        } else {
            let labels = Vec::from_iter(block.labels.iter().map(String::as_str));
            found.push((address(&block.kind, &labels), text[block.span].to_owned()));
        }
    }
    Some(found)
}
